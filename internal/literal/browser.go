package literal

import (
	"strconv"
	"strings"

	"approxima/internal/journey"
)

var (
	newestTab = journey.Op{Kind: journey.Tab, How: journey.Newest}
	firstTab  = journey.Op{Kind: journey.Tab, How: journey.ByPosition, Values: []string{"1"}}
	closeTab  = journey.Op{Kind: journey.Tab, How: journey.Close}
	accept    = journey.Op{Kind: journey.Dialog, How: journey.Accept}
	dismiss   = journey.Op{Kind: journey.Dialog, How: journey.Dismiss}
)

// navigationRules read addresses, history, waiting and the viewport.
var navigationRules = []rule{
	on(`(<go>|open~ [up]|load~|launch~|access~|goto|browse~|start~ (at|on|from)) [the] [url|page|address|path|site|website|link] [at|:]
		{address} [page] [in (the|a) browser|in a new <tab>]`, func(m match) []phrase {
		op := journey.Op{Kind: journey.Open, Values: []string{m.text("address")}}
		if m.said("new") {
			op.How = journey.InNewTab
		}
		if m.get("address").is(inQuotes) && m.said("open") && !m.said("url", "address", "path", "site", "website", "page") {
			return nil // `Open $TITLE` clicks
		}
		return when(!m.said("link") || !m.get("address").is(inQuotes), costing(-2, plan(op)))
	}),
	on(`open~ a new <tab> (at|with|on|to|and <go>) {address}`, func(m match) []phrase {
		return plan(journey.Op{Kind: journey.Open, How: journey.InNewTab, Values: []string{m.text("address")}})
	}),
	on(`((go~|navigate~|move~|step~) (back|backward~) [(one|a) page|to the (previous|last) page|in [the] [browser] [history]]|
		(go~|return~|navigate~) to the previous page|browser back|
		(<click>|<push>|use~) [the] browser ['s] back [button|arrow]|(<click>|<push>) [the] back [button] (in|of|on) the browser) [{times}]`,
		history(journey.Back)),
	on(`((go~|navigate~|move~|step~) forward~ [(one|a) page|to the next page|in [the] [browser] [history]]|browser forward|
		(<click>|<push>|use~) [the] browser ['s] forward [button|arrow]|(<click>|<push>) [the] forward [button] (in|of|on) the browser) [{times}]`,
		history(journey.Forward)),
	on(`((reload~|refresh~|re-load~) [<page>|the browser|the <tab>]|(<click>|<push>) [the] browser ['s] (reload|refresh) [button]) [{times}]`,
		history(journey.Reload)),

	on(`(wait~|pause~|sleep~) [for] [about|another] {duration}`, func(m match) []phrase {
		return plan(journey.Op{Kind: journey.Wait, Values: []string{m.text("duration")}})
	}),
	on(`wait~ (for (<page>|it|everything) to [fully] (load|reload|settle|finish loading|be (ready|loaded|idle))|for [the] page load|
		for [the] network [to be] idle|for loading to (finish|end|complete)|
		(until|till) (<page>|the network) ([is|has] [fully] (loaded|settled|ready|idle|finished loading)|loads|settles|finishes loading))`,
		means(phrase{cost: -3, ops: journey.Plan{{Kind: journey.Wait}}})),

	on(`(resize~|set~|change~|make~) [the] (browser [window]|window|viewport|screen) [size|resolution] [to] {viewport}|
		resize~ to {viewport}`, func(m match) []phrase { return costing(-5, pass(m)) }),
	on(`(use~|switch~ to|change~ to|emulate~|set~) [a|the] {viewport} (viewport|screen|window|view|size|layout|resolution)|
		(use~|set~) a (viewport|window|screen) [size] of {viewport}`, func(m match) []phrase { return costing(-5, pass(m)) }),

	on(`scroll~ [back] [{area}] [all the way] [back] [{direction}] to [the] [very] {edge} [(of|in) {area}]`, func(m match) []phrase {
		return costing(-3, scrolling(m, m.text("edge"), nil))
	}),
	on(`scroll~ [{area}] all the way {direction}`, func(m match) []phrase {
		edge := map[string]string{"down": "bottom", "up": "top"}[m.text("direction")]
		return when(edge != "", scrolling(m, edge, nil))
	}),
	on(`scroll~ [back] [{area}] [to the] {direction} [by] [{length}|a (bit|little)] [{area}]|
		scroll~ [{area}] [by] {length} [of the way] [[to the] {direction}] [{area}]|
		scroll~ [{area}] halfway {direction} [{area}]|scroll~ {direction} {area} by {length}`, func(m match) []phrase {
		found := scrolling(m, m.text("direction"), nil)
		for _, meaning := range found {
			if op := &meaning.ops[0]; m.has("length") || m.said("halfway") {
				op.Values = []string{map[bool]string{true: "50%", false: m.text("length")}[m.said("halfway")]}
				if op.How == "" {
					op.How = journey.Down
				}
			}
		}
		return costing(-1, found)
	}),
	on(`(scroll~|keep~ scrolling) [back] [{direction}] [{area}] [{direction}] ((to [find|reveal|see]|until [<actor>] [can] (see|reach|find)) {target}|
		(until|till) {target} ((is|are|becomes) (<shown>|in view|loaded)|<appear>|comes into view))`, scrollingTo),
	on(`(scroll~|bring~) {target} into (view|the viewport)`, scrollingTo),
}

func history(kind journey.Kind) builder {
	return func(m match) []phrase { return costing(-5, repeated(m, plan(journey.Op{Kind: kind}))) }
}

var viewportRules = []rule{
	on(`{size}`, func(m match) []phrase { return plan(journey.Op{Kind: journey.Viewport, Values: texts(m.get("size"))}) }),
	on(`[a] (mobile|phone) [size]`, does(journey.Op{Kind: journey.Viewport, Values: []string{"mobile"}})),
	on(`[a] desktop [size]`, does(journey.Op{Kind: journey.Viewport, Values: []string{"desktop"}})),
}

var directionRules = []rule{
	on(`down|downward~`, means(phrase{text: string(journey.Down)})),
	on(`up|upward~`, means(phrase{text: string(journey.Up)})),
	on(`left`, means(phrase{text: string(journey.Left)})),
	on(`right`, means(phrase{text: string(journey.Right)})),
}

var edgeRules = []rule{
	on(`top|start|beginning`, means(phrase{text: string(journey.Top)})),
	on(`bottom|end`, means(phrase{text: string(journey.Bottom)})),
}

// areaRules read what is scrolled.
var areaRules = []rule{
	on(`[<in>|on] (<page>|the window)`, means(phrase{})),
	on(`[<in>|on|through] {target}`, func(m match) []phrase {
		area := m.get("target")
		words := m.parser.tokens[m.from:m.to]
		for _, t := range words {
			if t.among(setOf("to up down by")) {
				return nil
			}
		}
		return when(!area.is(indefinite) && (area.is(article|inQuotes) || area.named() && !words[0].data()), one(area.plus(swallowing(area))))
	}),
}

func scrolling(m match, how string, to *journey.Target) []phrase {
	seen := map[string]bool{}
	for _, slot := range m.slots {
		if seen[slot.as] {
			return nil
		}
		seen[slot.as] = true
	}
	return plan(journey.Op{Kind: journey.Scroll, Target: m.target("area"), How: journey.Manner(how), To: to})
}

func scrollingTo(m match) []phrase {
	to := m.get("target")
	return when(!to.is(indefinite) && (to.named() || to.target.Role != ""), scrolling(m, m.text("direction"), to.target))
}

// windowRules read dialogs and tabs.
var windowRules = []rule{
	on(`(accept~|confirm~|ok|okay|approve~|acknowledge~|agree~ to|(say~|answer~) (yes|ok) (to|in)) {dialog}`, answering(accept)),
	on(`(dismiss~|cancel~|reject~|decline~|close~|deny~|refuse~|(say~|answer~) no (to|in)) {dialog}`, answering(dismiss)),
	on(`(accept~|confirm~) {dialog} (with|using|(by|after) (entering|typing)|and (enter~|type~)) [the (text|value|answer)] {value}|
		(answer~|(reply~|respond~) to|fill~ [in]) {dialog} with {value} [<then> {ok}]|
		(answer~|reply~|respond~) [with] {value} (to|in|at) {dialog} [<then> {ok}]`, answering(accept)),
	on(`<type> {value} (in|into|at) [the] [browser] prompt [dialog] [<then> {ok}]|in the prompt [dialog] [,] <type> {value} [<then> {ok}]`, answering(accept)),
	on(`(<click>|<push>|<choose>) {answer} (in|on|of) <dialog>|(in|on) <dialog> [,] (<click>|<push>|<choose>) {answer}`, func(m match) []phrase {
		// The page's own modal has a real button, which is surer to click than to guess.
		if m.said("alert", "confirm", "prompt", "browser", "native", "javascript", "js") {
			return costing(-5, plan(m.get("answer").ops...))
		}
		return costing(5, plan(m.get("answer").ops...))
	}),

	on(`<switch> {window}`, func(m match) []phrase { return costing(-3, pass(m)) }),
	on(`<switch> [the] {number:ordinal} <tab>|<switch> <tab> [number] {number}`, func(m match) []phrase {
		op := journey.Op{Kind: journey.Tab, How: journey.ByPosition, Values: []string{strconv.Itoa(m.get("number").number)}}
		if m.get("number").number == -1 {
			op = newestTab
		}
		return when(m.get("number").number > 0 || op.How == journey.Newest, costing(-3, plan(op)))
	}),
	on(`<switch> [the] ({name} <tab>|<tab> [<called>|with [the] (url|address)|at|showing|whose (title|url) (is|contains)] {name})`, func(m match) []phrase {
		cost := 4 // after a tab of the page's own
		if m.said("browser", "window", "titled", "title", "url", "address") {
			cost = -2
		}
		return when(m.get("name").named(), costing(cost, plan(journey.Op{Kind: journey.Tab, Values: []string{m.text("name")}})))
	}),
	on(`close~ [the|this] [current|active] <tab>`, does(closeTab)),
	on(`close~ <new-tab>`, does(newestTab, closeTab)),
	on(`close~ [the] {number:ordinal} <tab>`, func(m match) []phrase {
		op := journey.Op{Kind: journey.Tab, How: journey.ByPosition, Values: []string{strconv.Itoa(m.get("number").number)}}
		return when(m.get("number").number > 0, plan(op, closeTab))
	}),

	on(`<store> {aspect} (as|in|into|to|under) [a|the] [variable] [called|named] {variableName} [variable]`, func(m match) []phrase {
		aspect, name := m.get("aspect"), m.get("variableName")
		// `Save the draft as "Notes"` is something the app does.
		sure := name.is(proper) || m.said("variable") || m.said("as") && m.said("store", "remember", "capture", "memorize", "memorise", "extract", "note")
		return when(sure && (aspect.check.Subject != journey.Text || aspect.target != nil),
			plan(journey.Op{Kind: journey.Store, Target: aspect.target, Check: &aspect.check, Values: []string{name.text}}))
	}),
}

// tabRules read a browser tab that needs no name.
var tabRules = []rule{
	on(`<new-tab>`, does(newestTab)),
	on(`<old-tab>`, does(firstTab)),
	on(`[the] (previous|prior|earlier) <tab>`, does(journey.Op{Kind: journey.Tab, How: journey.Previous})),
}

// dialogRules read a dialog to answer, with a check of its text if the step quotes one.
var dialogRules = []rule{
	on(`<dialog> [that (appears|opens|pops up)]`, means(phrase{})),
	on(`<dialog> [<called>|with] {quoted}|[the] {quoted} <dialog>`, func(m match) []phrase {
		return plan(expect(nil, journey.Check{Subject: journey.DialogText, Compare: journey.Contains, Value: m.text("quoted")}))
	}),
}

var okRules = []rule{
	on(`(accept~|confirm~|submit~) [it|<dialog>]|<push> enter`, means(phrase{})),
	on(`(<click>|<push>) {answer}`, func(m match) []phrase { return when(m.get("answer").ops[0].How == journey.Accept, pass(m)) }),
}

// answerRules read a dialog's button.
var answerRules = []rule{on(`[the] {name} [button]`, func(m match) []phrase {
	switch strings.ToLower(m.text("name")) {
	case "ok", "okay":
		return plan(accept)
	case "cancel":
		return plan(dismiss)
	default:
		return nil
	}
})}

func answering(op journey.Op) builder {
	return func(m match) []phrase {
		answer := op
		if m.has("value") {
			answer.Values = []string{m.text("value")}
		}
		return costing(-5, plan(append(append(journey.Plan{}, m.get("dialog").ops...), answer)...))
	}
}

func opening(m match) []phrase {
	return plan(journey.Op{Kind: journey.Open, Values: []string{m.text("address")}})
}
