package literal

import "strings"

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// synonyms are the lists that patterns name in angle brackets.
var synonyms = map[string]string{
	"actor":  `i|we|you|they|he|she|[the|a] (user|visitor|customer|tester)`,
	"filler": `please|now|then|next|first|finally|lastly|also|again|afterwards|after that|just|simply`,
	"then":   `[,] and [then]|[,] then|,|; [and]|.|[,] but|->|→`,
	"and":    `, [and]|and|as well as|&`,
	"or":     `[,] (or|nor)`,
	"arrow":  `>|>>|->|-->|=>|→|➜|➔|›|»|▸`,
	"in":     `in|inside [of]|within`,
	"into":   `in|into|in to|inside|on|onto|to|as|for|under|at`,
	"called": `called|named|labelled|labeled|titled|entitled|captioned|marked|headed|saying|reading|stating|asking|
		(that|which) (says|reads|is (called|named|labelled|labeled))|:|
		with [the|a] (text|label|name|title|caption|heading|message|placeholder|tooltip|alt text|aria-label|words)`,
	"holding": `for|of|with|containing|showing|about|(that|which) (contains|has|shows|mentions)|containing [the] text`,
	"near":    `next to|beside|near|alongside|adjacent to|closest to|nearest [to]|close to`,
	"page":    `[the|this] [current|web|whole] (page|screen|site|website|app|application|webpage|ui)`,
	"pixels":  `px|pixel~`,
	"please":  `again|once|once more|once again|one more time|a second time|[,] please|too|as well`,

	"click": `(click~|tap~|left-click~|left click~|single-click~|single click~|touch~) [once|again] [on|onto|upon|:]`,
	"push":  `press~|hit~|push~`,
	"type": `(type~|enter~|input~|write~|key~|fill~|put~|insert~|paste~|provide~|supply~|punch~) [in|out|:]|
		(re-enter~|reenter~|retype~|re-type~)`,
	"fill":    `fill~ [in|out|up]|populate~|complete~|replace~|overwrite~|update~`,
	"set":     `set~|change~|update~|edit~|adjust~|modify~|correct~|alter~`,
	"choose":  `select~|choose~|pick~|opt~ for`,
	"unpick":  `deselect~|unselect~|de-select~|un-select~`,
	"go":      `(go~|navigate~|browse~|head~|return~|proceed~) [back|over|directly|straight] to|visit~`,
	"switch":  `(switch~|go~|move~|change~|return~|navigate~|jump~|come~) [back|over|focus] to|focus~ [on]|activate~`,
	"store":   `store~|remember~|save~|note~ [down]|record~|capture~|keep~|extract~|memorize~|memorise~|copy~|grab~|read~|get~`,
	"content": `[all] [of] [the] [existing|current] (text|content~|value) (in|of|from|inside)`,

	"tab":     `[browser] (tab|window)`,
	"tabs":    `[open] [browser] (tab~|window~)`,
	"new-tab": `[the|a] ((new|newest|latest|newly opened|opened|just opened) <tab>|(pop-up|popup|pop up) (window|tab))`,
	"old-tab": `[the] (main|original|parent|initial|starting) (<tab>)`,
	"native": `[browser|native|javascript|js] (alert|confirm|prompt) [dialog|box|pop-up|popup|window|dialog box]|
		(browser|native|javascript|js) (dialog|confirmation [dialog])`,
	"dialog": `[the|a|an|this] (<native>|[browser] confirmation|
		[confirmation|modal] (dialog|dialogue|modal|pop-up|popup|pop up) [box]|confirmation (box|prompt|alert))`,

	"verify": `verify~|check~|confirm~|ensure~|assert~|validate~|make~ (sure|certain)|expect~|see~|observe~|notice~|
		double-check~|be sure|note~ that|test~ that`,
	"modal":  `should|must|will|shall|can|would|ought to|needs to|has to|is expected to`,
	"modaln": `shouldn't|mustn't|won't|cannot|can't`,
	"adverb": `still|now|also|again|then|already|currently|eventually|immediately|finally|all|both`,
	"not":    `not [yet]|no longer|never`,
	"be":     `be|become|remain|stay|get|have been`,
	"shown": `visible|shown|displayed|present|listed|showing|rendered|seen|there|on (screen|display)|
		appearing|being (shown|displayed)|found|presented|included`,
	"hidden": `hidden|invisible|gone|absent|missing|removed|dismissed|nowhere [to be (seen|found)]`,
	"appear": `appear~|reappear~|show~ [up]|pop~ up|come~ (up|back)|turn~ up|display~|appeared|
		(has|have) (appeared|shown up|popped up)`,
	"vanish": `disappear~|vanish~|go~ away|fade~ (out|away)|hide~|[has|have] (disappeared|vanished)|(has|have) gone [away]`,
	"later":  `any more|anymore|any longer|again|now|yet|briefly|anywhere|somewhere|too|as well`,
	"say":    `say~|read~|state~|ask~|report~|mention~|announce~|warn~|tell~ (me|us|the user)|(greet~|welcome~) (me|us|the user) with`,
	"show":   `show~|display~|present~|indicate~|(is|are|be) (showing|displaying)`,
	"hold":   `contain~|include~|list~|hold~|offer~`,
	"url": `[the] [current] [page ['s]|browser ['s]] (url|uri|path|pathname)|[the] (address|url|location) bar|
		[the] [current] (page ['s]|web|browser) address|[the] (url|address) of <page>|[the] url (path|in the address bar)`,
	"title":    `[the] [current] (page|browser|tab|document|window|browser tab) ['s] title|[the] title of (<page>|the <tab>)`,
	"download": `[the] (downloaded (file|document|csv|report)|download|file that was downloaded)`,
	"purpose": `open|view|see|show|close|continue|proceed|save|submit|confirm|go|start|begin|finish|complete|reveal|
		display|expand|collapse|dismiss|return|log|sign|apply|send|create|add|delete|remove|edit|get|access|cancel`,
}

var abbreviations = setOf(`Mr Mrs Ms Dr St Prof e.g i.e`)

// clauseWords belong to a sentence's grammar or make it vague. No unquoted name or value holds one.
var clauseWords = setOf(`if unless when whenever while whether until till once because since although though but so
	that which who whose where what how than then or nor either neither otherwise else except without etc e.g. i.e.
	is are was were be been being am isn't aren't wasn't has have had hasn't does doesn't don't do did not never
	should shouldn't must will won't shall can cannot can't could would may might still there
	shows says contains displays appears appear disappears disappear opens closes reads includes lists equals exists
	shown displayed visible called named labelled labeled titled saying containing showing using via
	any some each every both several few many another other same different various certain whichever whatever
	something anything nothing everything someone anyone anywhere somewhere elsewhere outside these those its their his her them they he she
	twice thrice times beside near above below under beneath underneath within inside between before after
	correctly properly successfully randomly slowly quickly only just earlier previously respectively`)

// glueWords may stand inside a capitalised name: "Add to the basket".
var glueWords = setOf(`a an the and of to in into on onto at by for from with as up down out off over about through
	it this i we you your our my me us no again now here too`)

// lowerGlue may stand inside a lower-case name: "date of birth", "sign in".
var lowerGlue = setOf(`to in of up out me now`)

// danglers cannot end a name.
var danglers = setOf(`a an the and of to into onto at for from with as your our my , : 's`)

// scopeWords open a place.
var scopeWords = setOf(`in on at of for from with to into by as`)

// vagueWords describe a thing or value where its name is needed.
var vagueWords = setOf(`valid invalid random correct incorrect wrong right appropriate relevant suitable proper desired
	required expected corresponding matching existing available unique arbitrary dummy fake sensible
	given chosen selected newly latest newest oldest cheapest highest lowest largest smallest biggest longest
	disabled enabled highlighted active inactive checked unchecked empty blank`)

// passingWords tell a thing by its history when they are its whole name: "the new row".
var passingWords = setOf(`new old added created deleted removed updated edited changed saved posted uploaded
	current typed entered remaining main more`)

// valueKinds stand for a value that the step does not give: "Enter password".
var valueKinds = setOf(`text data value values details credentials information info input password username email name
	address number date characters character string keyword keywords term query amount code comment description
	message title content errors words today tomorrow yesterday default maximum minimum max min long short`)

var (
	colours = setOf(`red green blue yellow orange purple pink grey gray black white brown violet teal gold`)
	shapes  = setOf(`big small large little tiny round square circular dark light bold primary wide narrow`)
	sides   = setOf(`top bottom left right upper lower top-left top-right bottom-left bottom-right
		upper-left upper-right lower-left lower-right left-hand right-hand leftmost rightmost topmost`)
)

// stepVerbs start a new action or check after "and" or a comma, and never continue a name.
var stepVerbs = setOf(`click clicks tap taps press presses hit hits type types enter enters select selects choose chooses
	pick picks verify verifies check checks ensure assert expect expects wait waits hover hovers tick ticks untick
	uncheck fill fills scroll scrolls see sees make set sets double-click right-click drag drags reload refresh
	store remember switch validate observe write navigate`)

// buttonVerbs are actions that name their own button: "Tick Terms and save".
var buttonVerbs = setOf(`save submit continue close confirm apply exit cancel send search`)

var (
	numberWords = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen
		fourteen fifteen sixteen seventeen eighteen nineteen twenty`)
	ordinalWords = strings.Fields(`first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth`)
)
