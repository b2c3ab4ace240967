package project

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// yamlQuoted is the form in which YAML reads text exactly.
func yamlQuoted(text string) string {
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"\\\t") {
		return `"` + text + `"`
	}
	return singleQuoted(text)
}

// closingQuote returns the index at which YAML ends a text that quote opened, or -1.
func closingQuote(text string, quote byte) int {
	for i := 0; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i
		}
	}
	return -1
}

var closers = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}

func inWord(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// quotation follows the quotes of a sentence as a person would: an apostrophe
// or an inch mark opens nothing.
type quotation struct {
	opener, previous rune
	depth            int
}

// read takes in the character c, which the text after follows.
func (q *quotation) read(c rune, after string) {
	next, _ := utf8.DecodeRuneInString(after)
	apostrophe := (c == '\'' || c == '’') && inWord(q.previous) && inWord(next)
	switch {
	case q.depth > 0 && c == closers[q.opener] && !apostrophe:
		q.depth--
	case closers[c] != 0 && !inWord(q.previous) && (q.depth == 0 || c == q.opener):
		q.opener = c
		q.depth++
	}
	q.previous = c
}

func endsInsideQuotes(text string) bool {
	var q quotation
	for i, c := range text {
		q.read(c, text[i+utf8.RuneLen(c):])
	}
	return q.depth > 0
}

// cutCurly splits text that opens with a curly quote into what is quoted and what follows.
func cutCurly(text string) (inside, after string, found bool) {
	if !strings.HasPrefix(text, "“") && !strings.HasPrefix(text, "‘") {
		return "", "", false
	}
	var q quotation
	for i, c := range text {
		after = text[i+utf8.RuneLen(c):]
		if q.read(c, after); q.depth == 0 {
			return text[len("“"):i], after, true
		}
	}
	return "", "", false
}

// cutComment returns text without its comment, which is " # " and some words,
// outside quotes. It also reports whether YAML would cut sooner than that.
func cutComment(text string) (meant string, cutShort bool) {
	var q quotation
	lastCloser := map[rune]int{}
	for opener, closer := range closers {
		lastCloser[opener] = strings.LastIndex(text, string(closer))
	}
	for i, c := range text {
		if c == '#' && (i == 0 || q.previous == ' ' || q.previous == '\t') {
			quoted := q.depth > 0 && lastCloser[q.opener] > i
			if isComment(text[i:]) && !quoted {
				return strings.TrimSpace(text[:i]), cutShort
			}
			cutShort = true
		}
		q.read(c, text[i+utf8.RuneLen(c):])
	}
	return strings.TrimSpace(text), cutShort
}

func isComment(text string) bool {
	rest, found := strings.CutPrefix(text, "#")
	next, _ := utf8.DecodeRuneInString(rest)
	return found && unicode.IsSpace(next) && strings.TrimSpace(rest) != ""
}

// finished reports whether only a comment, or nothing, follows a closing quote or bracket.
func finished(after string) bool {
	rest := strings.TrimSpace(after)
	return rest == "" || rest[0] == '#' && after[0] != '#'
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func doubleQuoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
