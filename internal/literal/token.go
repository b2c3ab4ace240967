package literal

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"approxima/internal/journey"
)

type tokenKind int

const (
	wordToken tokenKind = iota
	punctuationToken
	quotedToken
	variableToken
	asideToken // (in parentheses)
	jsonToken
)

type token struct {
	kind tokenKind
	// text is the token as written, less its quotes or parentheses.
	text string
	// lower is what patterns match. Only words and punctuation have it.
	lower      string
	start, end int
	// initial says that the token opens a sentence, so that its capital means nothing.
	initial bool
}

// quotePairs lists what may close each opening quote. Editors curl quotes one
// at a time, so a pair is often mixed.
var quotePairs = []struct {
	opener  string
	closers []string
}{
	{`"`, []string{`"`, "”"}}, {"“", []string{"”", `"`, "“"}}, {"”", []string{"”"}}, {"„", []string{"“", "”", `"`}},
	{"'", []string{"'", "’"}}, {"‘", []string{"’", "'"}}, {"‚", []string{"‘", "’"}},
	{"«", []string{"»"}}, {"»", []string{"«"}}, {"‹", []string{"›"}}, {"「", []string{"」"}},
	{"`", []string{"`"}}, {"**", []string{"**"}}, {`\"`, []string{`\"`}},
}

// mayStandAlone are the openers that are also apostrophes, arrows or asterisks.
var mayStandAlone = setOf(`' » › **`)

var errOpenQuote = errors.New("a quote is opened and never closed")

// tokenize stops once it is past maxTokens, which bounds its own cost too.
func tokenize(step string) ([]token, error) {
	var tokens []token
	for at := 0; at < len(step) && len(tokens) <= maxTokens; {
		r, size := utf8.DecodeRuneInString(step[at:])
		if unicode.IsSpace(r) || r == '\uFEFF' {
			at += size
			continue
		}
		attached := len(tokens) > 0 && tokens[len(tokens)-1].end == at
		next, err := scan(step[at:], attached)
		if err != nil {
			return nil, err
		}
		next.start, next.end = at, at+next.end
		tokens, at = append(tokens, next), next.end
	}
	return tokens, nil
}

// scan reads the token that opens rest. Its end is relative to rest.
func scan(rest string, attached bool) (token, error) {
	if size := possessiveSize(rest); attached && size > 0 {
		return token{text: rest[:size], lower: "'s", end: size}, nil
	}
	if size := punctuationSize(rest); size > 0 {
		return token{kind: punctuationToken, text: rest[:size], lower: rest[:size], end: size}, nil
	}
	for _, pair := range quotePairs {
		if !strings.HasPrefix(rest, pair.opener) {
			continue
		}
		if quote, closed := scanQuote(rest, pair.opener, pair.closers); closed {
			return quote, nil
		}
		if !mayStandAlone[pair.opener] {
			return token{}, errOpenQuote
		}
	}
	if bracketed, found := scanBrackets(rest); found {
		return bracketed, nil
	}
	return scanWord(rest), nil
}

// scanQuote closes a quote only at the end of a word, so apostrophes and quotes within quotes survive.
func scanQuote(rest, opener string, closers []string) (token, bool) {
	if (opener == "»" || opener == "›") && endsWord(rest[len(opener):]) {
		return token{}, false // an arrow in a path
	}
	var text strings.Builder
	depth := 0
	for at := len(opener); at < len(rest); at++ {
		closer := prefixAmong(rest[at:], closers)
		if escaped := prefixAmong(rest[at+1:], closers); closer == "" && rest[at] == '\\' && escaped != "" {
			text.WriteString(escaped)
			at += len(escaped)
			continue
		}
		nests := opener == `"` || opener == "“"
		switch {
		case closer != "" && endsWord(rest[at+len(closer):]) && depth == 0:
			return token{kind: quotedToken, text: unpadded(opener, text.String()), end: at + len(closer)}, true
		case closer != "" && endsWord(rest[at+len(closer):]):
			depth--
		case nests && rest[at-1] == ' ' && strings.HasPrefix(rest[at:], opener):
			depth++
		}
		text.WriteByte(rest[at])
	}
	return token{}, false
}

// unpadded drops what belongs to the quoting: the spaces in « Save » and the inner quotes of **"Save"**.
func unpadded(opener, text string) string {
	switch {
	case opener == "«":
		return strings.TrimSpace(text)
	case opener == "**" && len(text) > 2 && strings.Count(text, `"`) == 2 && text[0] == '"' && text[len(text)-1] == '"':
		return text[1 : len(text)-1]
	default:
		return text
	}
}

func scanBrackets(rest string) (token, bool) {
	closer := map[byte]byte{'(': ')', '[': ']', '{': '}'}[rest[0]]
	if closer == 0 || variableSize(rest) > 0 {
		return token{}, false
	}
	depth, inString := 0, false
	for at := 0; at < len(rest); at++ {
		switch c := rest[at]; {
		case inString && c == '\\':
			at++
		case c == '"' && closer != ')':
			inString = !inString
		case !inString && c == rest[0]:
			depth++
		case !inString && c == closer:
			if depth--; depth == 0 {
				bracketed, found := classifyBrackets(rest[:at+1])
				return bracketed, found && endsWord(rest[at+1:])
			}
		}
	}
	return token{}, false
}

func classifyBrackets(whole string) (token, bool) {
	inner := whole[1 : len(whole)-1]
	first, _ := utf8.DecodeRuneInString(inner)
	switch {
	case whole[0] == '(':
		return token{kind: asideToken, text: inner, end: len(whole)}, true
	case json.Valid([]byte(journey.VariablePattern.ReplaceAllString(whole, "0"))):
		return token{kind: jsonToken, text: whole, end: len(whole)}, true
	default:
		// Manual test cases draw a button as [Save].
		return token{kind: quotedToken, text: inner, end: len(whole)}, whole[0] == '[' && unicode.IsUpper(first)
	}
}

func scanWord(rest string) token {
	end := 0
	for end == 0 || !endsWord(rest[end:]) {
		_, size := utf8.DecodeRuneInString(rest[end:])
		end += max(size, variableSize(rest[end:]))
	}
	if strings.HasPrefix(rest[end:], ". ") && abbreviations[rest[:end]] {
		end++
	}
	if variableSize(rest) == end {
		return token{kind: variableToken, text: rest[:end], end: end}
	}
	return token{text: rest[:end], lower: strings.ToLower(strings.ReplaceAll(rest[:end], "’", "'")), end: end}
}

func variableSize(rest string) int {
	if rest[0] != '$' && rest[0] != '{' {
		return 0
	}
	const longestVariable = 128
	found := journey.VariablePattern.FindStringIndex(rest[:min(len(rest), longestVariable)])
	if found == nil || found[0] != 0 {
		return 0
	}
	return found[1]
}

func endsWord(rest string) bool {
	return atSpace(rest) || punctuationSize(rest) > 0 || possessiveSize(rest) > 0
}

func atSpace(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || unicode.IsSpace(r)
}

// punctuationSize leaves alone the marks inside 1,200.50, 10:30 and a.txt.
func punctuationSize(rest string) int {
	if stop := prefixAmong(rest, []string{"...", ".", ",", ";", ":"}); stop != "" && atSpace(rest[len(stop):]) {
		return len(stop)
	}
	if strings.HasPrefix(rest, `,"`) {
		return 1
	}
	return 0
}

func possessiveSize(rest string) int {
	if suffix := prefixAmong(rest, []string{"'s", "’s"}); suffix != "" && strings.HasPrefix(rest[len(suffix):], " ") {
		return len(suffix)
	}
	return 0
}

func prefixAmong(text string, prefixes []string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return prefix
		}
	}
	return ""
}

// data reports whether the token is a number, date, address, file name or variable rather than English.
func (t token) data() bool {
	return t.kind == variableToken || t.kind == jsonToken ||
		t.kind != quotedToken && t.kind != punctuationToken && strings.ContainsAny(t.text, "0123456789@._$") ||
		t.kind == wordToken && (t.text[0] == '/' || t.text[0] == '#' || !strings.ContainsFunc(t.text, unicode.IsLetter))
}

// small reports whether the token is an ordinary lower-case word.
func (t token) small() bool {
	return t.kind == wordToken && !t.data() && strings.ContainsFunc(t.text, unicode.IsLower) &&
		!strings.ContainsFunc(t.text, unicode.IsUpper)
}

// proper reports whether the way the token is written marks it as the page's text.
func (t token) proper() bool {
	if t.kind != wordToken || t.data() {
		return t.data()
	}
	_, size := utf8.DecodeRuneInString(t.text)
	return !t.small() && (!t.initial || !token{text: "a" + t.text[size:]}.small())
}

// among reports whether the token is one of words in its everyday sense, not part of a capitalised name.
func (t token) among(words wordSet) bool { return words[t.lower] && !t.proper() }
