// Package compare decides whether what a page showed is what a check expects.
// It does no I/O.
package compare

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// tidy removes the differences that a reader does not see: the shape of quotes
// and dashes, invisible characters, and the amount of space. A run of space that
// holds a line break or a tab becomes one line break, and an empty line a fence.
func tidy(text string) string {
	var tidied strings.Builder
	var gap rune
	for _, r := range norm.NFKC.String(keepingNumbers(text)) {
		switch {
		case gap == fence && unicode.IsSpace(r):
			continue
		case r == '\n' && gap == '\n':
			gap = fence
			continue
		case r == '\n' || r == '\t':
			gap = '\n'
			continue
		case unicode.IsSpace(r):
			if gap == 0 {
				gap = ' '
			}
			continue
		case r < utf8.RuneSelf:
		case unicode.Is(unicode.Cf, r) || r == '\ufe0f':
			continue
		case strings.ContainsRune("‘’‚′", r):
			r = '\''
		case strings.ContainsRune("“”„«»", r):
			r = '"'
		case unicode.Is(unicode.Pd, r) || r == '−':
			r = '-'
		}
		if gap != 0 && tidied.Len() > 0 {
			tidied.WriteRune(gap)
		}
		gap = 0
		tidied.WriteRune(r)
	}
	return tidied.String()
}

// fence parts rows and list items. No pattern's \s matches it.
const fence = '\v'

var (
	groupingSpace = regexp.MustCompile(`(\d)[\x{a0}\x{2009}\x{202f}](\d\d)`)
	superscript   = regexp.MustCompile(`\d[²³¹⁰⁴-⁹]`)
)

// keepingNumbers guards the numbers that normalising would split or join.
func keepingNumbers(text string) string {
	if !strings.ContainsAny(text, "\u00a0\u2009\u202f²³¹⁰⁴⁵⁶⁷⁸⁹") {
		return text
	}
	text = superscript.ReplaceAllStringFunc(text, func(power string) string { return power[:1] + "^" + power[1:] })
	return groupingSpace.ReplaceAllString(text, "$1'$2")
}

func fold(text string) string { return cases.Fold().String(tidy(text)) }

// isWordly reports whether a rune continues a word. Scripts that are written
// without spaces have no boundaries to respect.
func isWordly(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) &&
		(r < 0x0e00 || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

// phrasePattern matches a tidied phrase. Markup adds and drops space beside
// punctuation, so there it is optional, except inside a number.
func phrasePattern(phrase string) string {
	var pattern strings.Builder
	runes := []rune(phrase)
	isDigitAt := func(i int) bool { return i >= 0 && i < len(runes) && unicode.IsDigit(runes[i]) }
	for i, r := range runes {
		switch {
		case (unicode.IsSpace(r) || r == '\'') && isDigitAt(i-1) && isDigitAt(i+1):
			pattern.WriteString(`[\s']`)
		case r == fence:
			pattern.WriteString(`[\s\v]`)
		case unicode.IsSpace(r) && (isWordly(runes[i-1]) && isWordly(runes[i+1]) || isDigitAt(i-2) && isDigitAt(i+1)):
			pattern.WriteString(`\s`)
		case unicode.IsSpace(r):
			pattern.WriteString(`\s?`)
		default:
			inNumber := isDigitAt(i-1) && isDigitAt(i+1) || isDigitAt(i-2) && isDigitAt(i)
			if i > 0 && (!isWordly(r) || !isWordly(runes[i-1])) && !inNumber {
				pattern.WriteString(`\s?`)
			}
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return pattern.String()
}

var (
	numberRunsIn  = regexp.MustCompile(`\d[.,:']$|\p{Sc}\.$|(^|[^\pL\pN])-\p{Sc}?$`)
	numberRunsOn  = regexp.MustCompile(`^[.,:']\d`)
	addressRunsIn = regexp.MustCompile(`\w[-.+_]$`)
	addressRunsOn = regexp.MustCompile(`^[-.]\w`)
	beginsAmount  = regexp.MustCompile(`^\p{Sc}?\d`)
	beginsKey     = regexp.MustCompile(`[a-z]{2}[._]$`)
	capitalised   = regexp.MustCompile(`^\p{Lu}\p{Ll}+$`)
	endsInNegator = regexp.MustCompile(`(^|[^\pL])(not|no|never|no longer|cannot|\pL+n't)( (yet|be|been))? $|(^|[^\pL])(un|non)-$`)
)

// standsWhole reports whether text[start:end] cuts through no word or number.
func standsWhole(text string, start, end int) bool {
	before, match, after := text[max(0, start-8):start], text[start:end], text[end:min(len(text), end+8)]
	previous, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(match)
	last, _ := utf8.DecodeLastRuneInString(match)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case isWordly(first) && isWordly(previous), isWordly(last) && (isWordly(next) || strings.HasPrefix(after, "'t")):
		return false
	case strings.Contains(strings.Trim(match, "@"), "@") && (addressRunsIn.MatchString(before) || addressRunsOn.MatchString(after)):
		return false
	case beginsAmount.MatchString(match) && numberRunsIn.MatchString(before):
		return false
	default:
		return !unicode.IsDigit(last) || !numberRunsOn.MatchString(after)
	}
}

// occurs reports whether a phrase stands whole in a folded text, at a place that accept takes.
func occurs(text, phrase string, accept func(start, end int) bool) bool {
	pattern, err := regexp.Compile(phrasePattern(fold(phrase)))
	if err != nil || fold(phrase) == "" {
		return false
	}
	for from := 0; from < len(text); {
		place := pattern.FindStringIndex(text[from:])
		if place == nil {
			break
		}
		start, end := from+place[0], from+place[1]
		if standsWhole(text, start, end) && accept(start, end) {
			return true
		}
		_, size := utf8.DecodeRuneInString(text[start:])
		from = start + size
	}
	return false
}

// Mentions reports whether the words of a phrase are in a text at all.
func Mentions(text, phrase string) bool {
	return occurs(fold(text), phrase, func(int, int) bool { return true })
}

// Shows is Mentions, except that neither "Not saved" nor the untranslated key "cart.saved" shows "Saved".
func Shows(text, phrase string) bool {
	folded := fold(text)
	return occurs(folded, phrase, func(start, end int) bool {
		before := folded[max(0, start-24):start]
		key := beginsKey.FindString(before)
		isKey := key != "" && capitalised.MatchString(phrase) && strings.Contains(text, key+folded[start:end])
		return !isKey && !endsInNegator.MatchString(before)
	})
}

// Same reports whether two texts read alike, apart from enclosing quotes and closing punctuation.
func Same(a, b string) bool {
	bare := func(text string) string {
		text = strings.ReplaceAll(text, "\n\n", "\n")
		if trimmed := strings.TrimRight(strings.Trim(fold(text), `"`), ".!:"); trimmed != "" {
			return strings.TrimSpace(trimmed)
		}
		return fold(text)
	}
	pattern, err := regexp.Compile("^" + phrasePattern(bare(b)) + "$")
	return err == nil && pattern.MatchString(bare(a))
}

const (
	excerptLength = 200
	nearMisses    = 3
)

// Excerpt is the part of a long text that bears most on a phrase.
func Excerpt(text, phrase string) string {
	lines := strings.FieldsFunc(strings.ReplaceAll(text, "\t", " "), func(r rune) bool { return r == '\n' })
	if len(text) <= excerptLength && len(lines) <= 3 {
		return strings.Join(lines, " ")
	}
	wanted := fold(phrase)
	words := strings.Fields(wanted)
	var best []string
	bestScore := 0
	for _, line := range lines {
		score, folded := 0, fold(line)
		if wanted != "" && strings.Contains(folded, wanted) {
			score = len(wanted)
		}
		for _, word := range words {
			if strings.Contains(folded, word) {
				score += len(word)
			}
		}
		if score > bestScore {
			best, bestScore = []string{line}, score
		} else if score == bestScore && score > 0 && len(best) < nearMisses && !strings.Contains(folded, wanted) && !slices.Contains(best, line) {
			// Of lines that are equally near, the first is often only the page's heading.
			best = append(best, line)
		}
	}
	if len(best) > 0 && 2*bestScore >= len(wanted)-len(words) {
		return shorten(strings.Join(best, " · "), phrase)
	}
	return shorten(strings.Join(lines[:min(len(lines), excerptLength)], " · "), "")
}

// shorten cuts only between words, so that no part of a secret is left for redaction to miss.
func shorten(line, around string) string {
	prefix := ""
	if at := strings.Index(line, around); len(line) > excerptLength && at > excerptLength/2 {
		prefix, line = "…", line[strings.LastIndex(line[:at-excerptLength/4], " ")+1:]
	}
	if len(line) <= excerptLength {
		return prefix + line
	}
	return prefix + line[:max(0, strings.LastIndex(line[:excerptLength], " "))] + "…"
}
