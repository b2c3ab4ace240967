package literal

import (
	"cmp"
	"slices"
	"strings"
)

// A pattern is a sequence of:
//
//	word          that word, in any case
//	word~         the word or its -s form
//	(a b|c)       one of several
//	[a b|c]       one of several, or nothing
//	<list>        a pattern from the synonyms table
//	{symbol}      a run of tokens that the symbol reads
//	{as:symbol}   the same, under another name
type pattern []element

type element struct {
	forms    []string
	choices  []pattern
	slot, as string
}

var patternSpacer = strings.NewReplacer("(", " ( ", ")", " ) ", "[", " [ ", "]", " ] ", "|", " | ")

func compile(source string) pattern {
	choices, _ := compileChoices(strings.Fields(patternSpacer.Replace(source)))
	if len(choices) == 1 {
		return choices[0]
	}
	return pattern{{choices: choices}}
}

// compileChoices reads up to a closing bracket and returns what follows it.
func compileChoices(parts []string) (choices []pattern, rest []string) {
	var current pattern
	for len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		switch {
		case part == ")" || part == "]":
			return append(choices, current), parts
		case part == "|":
			choices, current = append(choices, current), nil
		case part == "(" || part == "[":
			var inner []pattern
			inner, parts = compileChoices(parts)
			if part == "[" {
				inner = append(inner, nil)
			}
			current = append(current, element{choices: inner})
		case len(part) > 2 && part[0] == '<':
			list, known := synonyms[strings.Trim(part, "<>")]
			if !known {
				panic("literal: no synonyms " + part)
			}
			current = append(current, compile(list)...)
		case part[0] == '{':
			as, slot, _ := strings.Cut(strings.Trim(part, "{}"), ":")
			current = append(current, element{slot: cmp.Or(slot, as), as: as})
		case strings.HasSuffix(part, "~"):
			stem := strings.TrimSuffix(part, "~")
			current = append(current, element{forms: []string{stem, sForm(stem)}})
		default:
			current = append(current, element{forms: []string{part}})
		}
	}
	return append(choices, current), nil
}

// sForm is a noun's plural and a verb's third person.
func sForm(stem string) string {
	switch {
	case hasSuffix(stem, "s", "x", "ch", "sh", "go"):
		return stem + "es"
	case hasSuffix(stem, "y") && !hasSuffix(stem, "ay", "ey"):
		return strings.TrimSuffix(stem, "y") + "ies"
	default:
		return stem + "s"
	}
}

// span is the tokens from one index up to another.
type span struct{ from, to int }

// alignment is one way to lay a pattern over a span.
type alignment struct {
	span
	slots []boundSlot
	words []string
}

type boundSlot struct {
	element
	span
}

// align calls then with the end of each way in which the pattern fits from the token at.
func (p *parser) align(elements pattern, at int, a *alignment, then func(at int)) {
	if p.work++; p.work > maxWork {
		return
	}
	if len(elements) == 0 {
		then(at)
		return
	}
	first, rest := elements[0], elements[1:]
	switch {
	case first.choices != nil:
		proceed := func(at int) { p.align(rest, at, a, then) }
		for _, choice := range first.choices {
			if len(choice) == 0 || choice[0].forms == nil || at < a.to && slices.Contains(choice[0].forms, p.tokens[at].lower) {
				p.align(choice, at, a, proceed)
			}
		}
	case first.slot != "":
		// Short symbols are read at once, to cut the search. A long one waits until the words after it fit.
		if last := len(a.slots) - 1; at == a.to || last >= 0 && len(p.parse(a.slots[last].slot, a.slots[last].span)) == 0 {
			return
		}
		longest := cmp.Or(p.grammar[first.slot].longest, maxTokens)
		for end := at + 1; end <= min(a.to, at+longest); end++ {
			if longest <= shortSymbol && len(p.parse(first.slot, span{at, end})) == 0 {
				continue
			}
			a.slots = append(a.slots, boundSlot{first, span{at, end}})
			p.align(rest, end, a, then)
			a.slots = a.slots[:len(a.slots)-1]
		}
	case at < a.to && slices.Contains(first.forms, p.tokens[at].lower):
		a.words = append(a.words, first.forms[0])
		p.align(rest, at+1, a, then)
		a.words = a.words[:len(a.words)-1]
	}
}
