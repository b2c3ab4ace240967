package literal

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"approxima/internal/journey"
)

// The spellings of single tokens.
var (
	ordinalForm = regexp.MustCompile(`^([1-9]\d{0,3})(st|nd|rd|th)$`)
	amountForm  = regexp.MustCompile(`^[-+]?\p{Sc}?\d[\d.,]*(\p{Sc}|%|px)?$`)
	lengthForm  = regexp.MustCompile(`^(\d{1,6}(?:\.\d+)?) ?(px|pixels?|%|percent|per cent)?$`)
	timeForm    = regexp.MustCompile(`^(\d*\.?\d+|[a-z]+ |half a )[ -]?(ms|milliseconds?|s|secs?|seconds?|mins?|minutes?)$`)
	sizeForm    = regexp.MustCompile(`^(\d{2,5}) ?(?:px)? ?(?:x|×|by|\*) ?(\d{2,5}) ?(?:px|pixels)?$`)
	pointForm   = regexp.MustCompile(`^(?:at |near |around )?(?:x ?[=:]? ?)?(\d{1,5}) ?, ?(?:y ?[=:]? ?)?(\d{1,5})$`)
	fileForm    = regexp.MustCompile(`^[^\s@]*[^\s.@]\.[A-Za-z][A-Za-z0-9]{0,7}$`)
	hostForm    = regexp.MustCompile(`^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev|app|edu|gov|test|co\.uk))(:\d+)?([/?#]|$)`)
	localForm   = regexp.MustCompile(`^(localhost|\d{1,3}(\.\d{1,3}){3})(:\d+)?([/?#]|$)`)
)

// ordinalOf is the position that a token names, or 0. "Last" in the middle of a sentence is a name.
func ordinalOf(t token) int {
	if groups := ordinalForm.FindStringSubmatch(t.lower); groups != nil {
		position, _ := strconv.Atoi(groups[1]) // the form admits only digits
		return position
	}
	switch {
	case t.proper():
		return 0
	case t.lower == "last" || t.lower == "final":
		return -1
	case t.lower == "penultimate" || t.lower == "second-last" || t.lower == "second-to-last":
		return -2
	default:
		return slices.Index(ordinalWords, t.lower) + 1
	}
}

func scanOrdinal(p *parser, s span) []phrase {
	position := ordinalOf(p.tokens[s.from])
	if s.to < len(p.tokens) && afterOrdinal[p.tokens[s.to].lower] {
		return nil
	}
	switch p.lower(span{s.from + 1, s.to}) {
	case "":
		return when(position != 0 && s.to == s.from+1, one(phrase{number: position}))
	case "last", "to last", "from last":
		return when(position > 1, one(phrase{number: -position}))
	default:
		return nil
	}
}

// scanNumber reads a whole number, in figures or words.
func scanNumber(p *parser, s span) []phrase {
	word := p.tokens[s.from].lower
	number, err := strconv.Atoi(word)
	if err != nil {
		number = slices.Index(numberWords, word)
	}
	return when(number >= 0, one(phrase{number: number, text: strconv.Itoa(number)}))
}

// scanAmount reads what a number can be compared with: 3, $18.00, 120 EUR, or a variable.
func scanAmount(p *parser, s span) []phrase {
	first, last := p.tokens[s.from], p.tokens[s.to-1]
	if s.to-s.from == 2 {
		isCurrency := last.kind == wordToken && len(last.text) == 3 && last.text == strings.ToUpper(last.text)
		return when(amountForm.MatchString(first.lower) && isCurrency, one(phrase{text: p.raw(s)}))
	}
	if first.kind == variableToken || amountForm.MatchString(first.text) ||
		first.kind == quotedToken && strings.ContainsAny(first.text, "0123456789${") {
		return one(phrase{text: first.text})
	}
	return scanNumber(p, s)
}

// scanLength reads pixels as "300" and a share as "50%".
func scanLength(p *parser, s span) []phrase {
	groups := lengthForm.FindStringSubmatch(p.lower(s))
	if groups == nil {
		return nil
	}
	if groups[2] == "%" || strings.HasPrefix(groups[2], "per") {
		groups[1] += "%"
	}
	return one(phrase{text: groups[1]})
}

func scanDuration(p *parser, s span) []phrase {
	groups := timeForm.FindStringSubmatch(p.lower(s))
	if groups == nil {
		return nil
	}
	amount, unit := strings.TrimSpace(groups[1]), groups[2][:1]
	if groups[2] == "ms" || strings.HasPrefix(groups[2], "milli") {
		unit = "ms"
	}
	switch number := slices.Index(numberWords, amount); {
	case number >= 0:
		amount = strconv.Itoa(number)
	case amount == "a":
		amount = "1"
	case amount == "half a":
		amount = "0.5"
	}
	duration, err := time.ParseDuration(amount + unit)
	return when(err == nil, one(phrase{text: duration.String()}))
}

func scanSize(p *parser, s span) []phrase {
	groups := sizeForm.FindStringSubmatch(strings.ToLower(strings.Trim(p.raw(s), `"'`)))
	if groups == nil {
		return nil
	}
	return one(phrase{parts: []phrase{{text: groups[1]}, {text: groups[2]}}})
}

func scanPoint(p *parser, s span) []phrase {
	at := pointIn(strings.Trim(p.raw(s), "()"))
	return when(at != nil, one(phrase{marks: loose, target: &journey.Target{At: at}}))
}

func pointIn(text string) *journey.Point {
	groups := pointForm.FindStringSubmatch(strings.ToLower(text))
	var at journey.Point
	if groups == nil {
		return nil
	}
	if _, err := fmt.Sscan(groups[1]+" "+groups[2], &at.X, &at.Y); err != nil {
		return nil
	}
	return &at
}

// scanAddress reads a URL or path. A lone variable is marked inQuotes unless its name says that it holds one.
func scanAddress(p *parser, s span) []phrase {
	text := p.tokens[s.from].text
	lower := strings.ToLower(text)
	switch {
	case text == "" || p.tokens[s.from].kind == asideToken:
		return nil
	case variableSize(text) == len(text) && !hasSuffix(strings.Trim(lower, "} "), "url", "uri", "link", "path", "address", "href"):
		return one(phrase{text: text, marks: inQuotes})
	case variableSize(text) == len(text), variableSize(text) > 0 && text[variableSize(text)] == '/',
		prefixAmong(lower, []string{"/", "http://", "https://", "./", "../", "#/"}) != "":
		return one(phrase{text: text})
	case localForm.MatchString(lower):
		return one(phrase{text: "http://" + text})
	case hostForm.MatchString(lower):
		return one(phrase{text: "https://" + text})
	case !strings.Contains(text, " ") && hasSuffix(lower, ".html", ".htm", ".php", ".aspx"):
		return one(phrase{text: text, marks: inQuotes})
	default:
		return nil
	}
}

func scanFile(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	return when(t.kind == variableToken || t.kind == quotedToken && t.text != "" || t.kind == wordToken && fileForm.MatchString(t.text),
		one(phrase{text: t.text}))
}

// scanVariableName reads where to store something. It is marked proper when it is written as a variable.
func scanVariableName(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	if t.text == "" || t.kind == asideToken {
		return nil
	}
	if names := journey.VariablesIn(t.text); len(names) == 1 && variableSize(t.text) == len(t.text) {
		return one(phrase{text: names[0], marks: proper})
	}
	name := phrase{text: t.text}
	if strings.Contains(t.text, "_") || t.text == strings.ToUpper(t.text) && !setOf("PDF CSV PNG JSON HTML XML")[t.text] {
		name.marks = proper
	}
	braced := "${" + t.text + "}"
	return when(variableSize(braced) == len(braced) && !t.among(glueWords) && !t.among(clauseWords), one(name))
}

// keysOnly name nothing but a key. Other keys, such as Delete and Home, may be buttons.
var keysOnly = setOf(`enter return tab esc escape backspace space spacebar shift ctrl alt cmd meta pgup pgdn pageup pagedown`)

// scanKey reads a key or chord. It is marked capital if it might as well be a button's name.
func scanKey(p *parser, s span) []phrase {
	words := make([]string, 0, s.to-s.from)
	for _, t := range p.tokens[s.from:s.to] {
		if t.kind != wordToken && t.kind != quotedToken {
			return nil
		}
		words = append(words, t.text)
	}
	text := strings.Join(words, " ")
	chord, ok := journey.ParseChord(text)
	if !ok && len(words) > 1 && !slices.Contains(words, "+") {
		text = strings.Join(words, "+") // "Ctrl A"
		chord, ok = journey.ParseChord(text)
	}
	key, squeezed := phrase{text: text}, strings.ToLower(strings.ReplaceAll(text, " ", ""))
	isFunctionKey := len(chord.Key) > 1 && chord.Key[0] == 'F'
	if len(chord.Modifiers) > 0 {
		key.number = len(chord.Modifiers)
	} else if !keysOnly[squeezed] && !strings.Contains(squeezed, "arrow") && !isFunctionKey {
		key.marks = capital
	}
	return when(ok, one(key))
}

// scanModifiers reads the keys held during a click: "Shift", "Ctrl+Shift", "Shift-click".
func scanModifiers(p *parser, s span) []phrase {
	held := strings.ReplaceAll(p.lower(s), " ", "")
	var modifiers phrase
	for _, suffix := range []string{"-click", "+click", "-clicks", "+clicks"} {
		if rest, found := strings.CutSuffix(held, suffix); found {
			held, modifiers.text = rest, "click"
		}
	}
	chord, ok := journey.ParseChord(held + "+a")
	for _, key := range chord.Modifiers {
		modifiers.parts = append(modifiers.parts, phrase{text: key})
	}
	allWords := !slices.ContainsFunc(p.tokens[s.from:s.to], func(t token) bool { return t.kind != wordToken })
	return when(ok && allWords && modifiers.parts != nil, one(modifiers))
}

func texts(p phrase) []string {
	var all []string
	for _, member := range p.members() {
		all = append(all, member.text)
	}
	return all
}
