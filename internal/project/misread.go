package project

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"approxima/internal/journey"
)

var (
	blockPattern = regexp.MustCompile(`^[|>][-+1-9]{0,2}\s*(?:\s#.*)?$`)
	// signPattern finds a start that YAML takes for syntax.
	signPattern  = regexp.MustCompile("^(?:[@`%|>,\\]}]|\\{\\{|<<|---|\\.\\.\\.|[-?:](?:\\s|$))")
	colonPattern = regexp.MustCompile(`:(?:\s|$)`)
)

const (
	cutAtHash = `YAML drops everything from the "#" on, as a comment`
	noAliases = "anchors, aliases and tags are not supported"
)

// value checks the value of e, and returns the index of its last line.
func (p *proofreader) value(e entry) int {
	if inside, after, found := cutCurly(e.value); found && finished(after) {
		p.lines[e.index] = e.head + yamlQuoted(inside)
		return e.index
	}
	switch {
	case e.value == "", isComment(e.value), e.value[0] == '#' && p.hasChildren(e):
		p.lines[e.index], p.awaiting = e.head, &e
		return e.index
	case blockPattern.MatchString(e.value):
		return p.block(e)
	case e.value[0] == '"' || e.value[0] == '\'':
		return p.quoted(e)
	case strings.ContainsAny(e.value[:1], "*&!"):
		return p.refuse(e, "YAML reads a leading "+e.value[:1]+" as syntax, and "+noAliases)
	case signPattern.MatchString(e.value):
		return p.refuse(e, "YAML reads the leading "+strings.TrimSpace(signPattern.FindString(e.value))+" as syntax")
	case e.value[0] == '[' || e.value[0] == '{':
		return p.bracketed(e)
	default:
		return p.plain(e)
	}
}

// block gives the lines of a block back the tabs and spaces that follow its margin, which matter in code.
func (p *proofreader) block(e entry) int {
	last, margin := p.below(e), 0
	for i := e.index + 1; i <= last; i++ {
		if margin = cmp.Or(margin, indentation(p.lines[i])); margin > 0 && indentation(p.typed[i]) >= margin {
			p.lines[i] = p.typed[i]
		}
	}
	return last
}

// refuse reports a value that YAML would misread, and shows it in quotes.
func (p *proofreader) refuse(e entry, cause string) int {
	meant, _ := cutComment(e.value)
	p.report(e.index+1, cause, "Put the whole text in quotes: "+strings.TrimLeft(e.head, " ")+yamlQuoted(meant))
	last := p.below(e)
	clear(p.lines[e.index : last+1])
	p.lines[e.index] = e.head + "'?'"
	return last
}

func (p *proofreader) quoted(e entry) int {
	quote, text := e.value[0], e.value[1:]
	for i, last := e.index, p.below(e); i <= last; i++ {
		if i > e.index {
			text = p.lines[i]
		}
		if quote == '"' {
			p.spellTabs(i, text, 0)
		}
		end := closingQuote(text, quote)
		if end < 0 {
			continue
		}
		if finished(text[end+1:]) {
			return i
		}
		if i > e.index {
			break
		}
		next, _ := utf8.DecodeRuneInString(text[end+1:])
		if whole := strings.TrimSpace(text); inWord(next) && whole[len(whole)-1] == quote {
			// The outer quotes were meant for YAML, as in 'It's shown'.
			e.value = whole[:len(whole)-1]
		}
		return p.refuse(e, "YAML ends a text that begins with a quote at the next such quote")
	}
	return p.refuse(e, "the opening quote is never closed")
}

var tabEscapes = strings.NewReplacer(`\\`, `\\`, "\\\t", `\t`, "\t", `\t`)

// spellTabs escapes the tabs of the texts in double quotes that go on at those places of rest, the end of a line.
// For each bare one the parser skips a character after the closing quote, which can cost a whole step.
func (p *proofreader) spellTabs(index int, rest string, places ...int) {
	if len(places) == 0 || !strings.Contains(rest, "\t") {
		return
	}
	var line strings.Builder
	line.WriteString(strings.TrimSuffix(p.lines[index], rest))
	done := 0
	for _, at := range places {
		line.WriteString(rest[done:at])
		inside := rest[at:]
		if end := closingQuote(inside, '"'); end >= 0 {
			inside, done = inside[:end], at+end
		} else {
			inside, done = strings.TrimRight(inside, " \t"), len(rest)
		}
		line.WriteString(tabEscapes.Replace(inside))
	}
	p.lines[index] = line.String() + rest[done:]
}

// bracketed skips a list or mapping in brackets, which may span lines.
func (p *proofreader) bracketed(e entry) int {
	const quoteEnded = '\n' // No line holds one.
	var quote, previous byte
	depth := 0
	for i := e.index; i < len(p.lines); i++ {
		line := p.lines[i]
		if i == e.index {
			line = e.value
		}
		var inDoubleQuotes []int
		for at := 0; at < len(line); at++ {
			if quote == '"' {
				inDoubleQuotes = append(inDoubleQuotes, at)
			}
			if quote != 0 {
				end := closingQuote(line[at:], quote)
				if end < 0 {
					break
				}
				at, quote, previous = at+end, 0, quoteEnded
				continue
			}
			c, between := line[at], strings.IndexByte("[]{},:", previous) >= 0
			switch {
			case c == ' ' || c == '\t':
				continue
			case c == '#' && (at == 0 || line[at-1] == ' ' || line[at-1] == '\t'):
				if !isComment(line[at:]) && isContent(line) {
					p.report(i+1, cutAtHash, `Put the text that holds it in quotes, or start a comment with "# "`)
				}
				at = len(line)
				continue
			case previous == quoteEnded && strings.IndexByte("]},:", c) < 0:
				p.report(i+1, "a text in quotes is not followed by a comma", "Add one, or put the whole text in quotes")
				return p.abandon(e)
			case (c == '"' || c == '\'') && between:
				quote = c
			case c == '[' || c == '{':
				depth++
			case c == ']' || c == '}':
				depth--
			}
			if previous = c; c == ',' || c == ':' || c == '[' || c == '{' {
				p.separators++
			}
			if p.separators > 2*maxEntries {
				p.report(i+1, tooManyEntries, splitIt)
				return p.abandon(e)
			}
			if depth == 0 && i == e.index && !finished(line[at+1:]) {
				return p.refuse(e, "YAML reads the leading "+e.value[:1]+" as syntax")
			}
			if depth == 0 {
				p.spellTabs(i, line, inDoubleQuotes...)
				return i
			}
		}
		p.spellTabs(i, line, inDoubleQuotes...)
	}
	p.refuse(e, "the opening "+e.value[:1]+" is never closed")
	return p.abandon(e)
}

// abandon drops the rest of the file, whose structure can no longer be told.
func (p *proofreader) abandon(e entry) int {
	clear(p.lines[e.index:])
	return len(p.lines)
}

func (p *proofreader) plain(e entry) int {
	meant, cutShort := cutComment(e.value)
	if cutShort {
		return p.refuse(e, cutAtHash)
	}
	if colonPattern.MatchString(meant) {
		return p.refuse(e, "YAML reads the text before the colon as a key")
	}
	last, previous := p.below(e), e.head+meant
	open := endsInsideQuotes(meant)
	for i := e.index + 1; i <= last; i++ {
		text, cut := cutComment(strings.TrimSpace(p.lines[i]))
		switch {
		case text == "" || text[0] == '#' && !open:
			continue
		case cut:
			p.report(i+1, cutAtHash, "Put the whole text in quotes")
		case colonPattern.MatchString(text):
			p.report(i+1, "the line is indented under a text, and YAML cannot read its colon there",
				"Line a key up with the other keys, or put the whole text in quotes")
		case p.isSentence(e) && !open && !wraps(previous, text):
			p.report(i+1, "YAML joins this line to the one above, as "+journey.Quote(meant+" "+text), p.unfolding(text))
		default:
			// Joining the lines here spares the parser its own reading of them.
			meant, previous = meant+" "+text, p.lines[i]
			open = endsInsideQuotes(meant)
		}
		if len(meant) > maxWrappedLength {
			p.report(i+1, "the text runs on for more than 10,000 characters", "Put a long text under a line that ends in >-")
			break
		}
	}
	clear(p.lines[e.index : last+1])
	p.lines[e.index] = e.head + meant
	if last > e.index || strings.ContainsFunc(meant, unicode.IsSpace) {
		p.lines[e.index] = e.head + yamlQuoted(meant)
	}
	return last
}

const maxWrappedLength = 10_000

// isSentence reports whether a second line would change what e does, rather than only lengthen prose.
func (p *proofreader) isSentence(e entry) bool {
	return e.item || p.section == "expect" || p.section == "start"
}

func (p *proofreader) unfolding(text string) string {
	if p.inSteps() {
		return "If it is a step, line it up with the others as " + journey.Quote("- "+bulletPattern.ReplaceAllString(text, "")) +
			"; if not, put the whole text on one line or in quotes"
	}
	return "Put one text on one line or in quotes; several checks belong under steps"
}

// Words that mark a wrapped line. "Sign in" and "Save as" show why the lists differ.
var (
	neverFirst = strings.Fields("and or in into to from of for with as at by is are be should contains shows than")
	neverLast  = strings.Fields("and or then the into of is are be should contains shows than")
)

// wraps reports whether next plainly goes on with the sentence of the line before it.
func wraps(before, next string) bool {
	words, first := strings.Fields(before), strings.Fields(next)[0]
	final := words[len(words)-1]
	initial, _ := utf8.DecodeRuneInString(first)
	// Formatters wrap where the next word would pass column 80.
	full := len(before)+1+len(first) > 80 && (unicode.IsLower(initial) || closers[initial] != 0)
	return first != "-" && (full || slices.Contains(neverFirst, first) || slices.Contains(neverLast, final) ||
		strings.HasSuffix(final, ","))
}
