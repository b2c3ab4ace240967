package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

const (
	// shortSymbol is the length in tokens up to which a symbol is cheap to try anywhere.
	shortSymbol = 6
	// maxPhrases is how many readings of one part of a step are kept.
	maxPhrases = 12
)

// symbol is a kind of phrase. It is read by rules, or by scan where spelling matters.
type symbol struct {
	rules []rule
	scan  func(p *parser, s span) []phrase
	// longest is its greatest length in tokens, if it has one.
	longest int
}

// rule gives the meanings of a pattern. Its build returns none to refuse.
type rule struct {
	pattern pattern
	build   builder
}

type builder func(m match) []phrase

func on(source string, build builder) rule { return rule{compile(source), build} }

// phrase is one meaning of some words. Each symbol fills the fields it needs.
type phrase struct {
	// cost ranks meanings, the lowest first. It adds up through the rules.
	cost  int
	marks mark
	// settles stops these marks of the phrase's parts from being inherited.
	settles  mark
	text     string
	number   int
	target   *journey.Target
	relation journey.Relation
	check    journey.Check
	// parts are the members of a list.
	parts []phrase
	ops   journey.Plan
	// about turns a predicate into the checks that it makes of a subject.
	about func(subject phrase) journey.Plan
}

// mark records how a phrase was worded, for the rules that use it.
type mark uint

const (
	inQuotes     mark = 1 << iota
	proper            // written as page text: capitalised, a number, a file name
	capital           // capitalised, though perhaps only as a sentence's first word
	article           // after "the" or "a"
	indefinite        // after "a"
	plural            // its noun is plural
	nounInName        // a name whose last word may be its noun: "Save button"
	bareRegion        // "Billing section" with no article, which a click takes as one name
	negated           // "is not", "no longer"
	loose             // some words are only hints, so a check may not use it
	infinitive        // "to appear", which needs "expect" or "wait for"
	alternatives      // "A or B", which only a negative check can use

	inherited = loose | infinitive | alternatives
)

func (p phrase) is(marks mark) bool { return p.marks&marks != 0 }

// named reports whether the phrase gives a name, as opposed to a description.
func (p phrase) named() bool { return p.is(inQuotes | proper | capital) }

func (p phrase) plus(cost int) phrase {
	p.cost += cost
	return p
}

// members are the parts of a list, or the phrase itself.
func (p phrase) members() []phrase {
	if p.parts != nil {
		return p.parts
	}
	return []phrase{p}
}

func one(p phrase) []phrase { return []phrase{p} }

// when keeps meanings only if ok.
func when(ok bool, meanings []phrase) []phrase {
	if !ok {
		return nil
	}
	return meanings
}

func either[T any](ok bool, yes, no T) T {
	if ok {
		return yes
	}
	return no
}

func costing(cost int, meanings []phrase) []phrase {
	dearer := make([]phrase, len(meanings))
	for i, meaning := range meanings {
		dearer[i] = meaning.plus(cost)
	}
	return dearer
}

// plan is the meaning that consists of ops, or none if there are none.
func plan(ops ...journey.Op) []phrase { return when(len(ops) > 0, one(phrase{ops: ops})) }

// means builds a fixed meaning.
func means(p phrase) builder { return func(match) []phrase { return one(p) } }

// does builds a fixed plan.
func does(ops ...journey.Op) builder { return means(phrase{ops: ops}) }

// pass hands on the meaning of the pattern's first slot.
func pass(m match) []phrase { return one(m.get(m.slots[0].as)) }

// list joins the slots "first" and "rest".
func list(m match) []phrase {
	joined := phrase{cost: 1, parts: append(one(m.get("first")), m.get("rest").members()...)}
	if m.said("or", "nor") {
		joined.marks = alternatives
	}
	return one(joined)
}

// match is a pattern that fits, with one meaning chosen for each slot.
type match struct {
	*alignment
	parser   *parser
	meanings []phrase
}

// get returns a slot's meaning, or nothing for an optional slot that is absent.
// The cost is left out, because the parser adds it.
func (m match) get(as string) phrase {
	for i, slot := range m.slots {
		if slot.as == as {
			meaning := m.meanings[i]
			meaning.cost, meaning.settles = 0, 0
			return meaning
		}
	}
	return phrase{}
}

func (m match) has(as string) bool {
	return slices.ContainsFunc(m.slots, func(slot boundSlot) bool { return slot.as == as })
}

func (m match) text(as string) string            { return m.get(as).text }
func (m match) target(as string) *journey.Target { return m.get(as).target }
func (m match) first() token                     { return m.parser.tokens[m.from] }

// said reports whether the pattern itself matched one of words.
func (m match) said(words ...string) bool {
	return slices.ContainsFunc(m.words, func(word string) bool { return slices.Contains(words, word) })
}

// marked reports whether any slot has one of marks.
func (m match) marked(marks mark) bool {
	return slices.ContainsFunc(m.meanings, func(p phrase) bool { return p.is(marks) })
}

// negation is negated when an odd number of slots are.
func (m match) negation() mark {
	var odd mark
	for _, meaning := range m.meanings {
		odd ^= meaning.marks & negated
	}
	return odd
}

type parser struct {
	grammar map[string]symbol
	source  string
	tokens  []token
	memo    map[memoKey][]phrase
	work    int
}

type memoKey struct {
	symbol string
	span
}

// parse returns the best meanings of a whole span as one symbol.
func (p *parser) parse(name string, s span) []phrase {
	key := memoKey{name, s}
	meanings, known := p.memo[key]
	if known || p.work > maxWork {
		return meanings
	}
	sym := p.grammar[name]
	if sym.scan != nil {
		meanings = sym.scan(p, s)
	}
	a := &alignment{span: s}
	for _, r := range sym.rules {
		p.align(r.pattern, s.from, a, func(end int) {
			if end == s.to {
				meanings = p.combine(r, match{alignment: a, parser: p}, meanings)
			}
		})
	}
	slices.SortStableFunc(meanings, func(a, b phrase) int { return a.cost - b.cost })
	kept := maxPhrases
	if name == "step" {
		kept = 2 * maxReadings // some are duplicates
	}
	p.memo[key] = meanings[:min(len(meanings), kept)]
	return p.memo[key]
}

// combine builds the rule with every choice of meanings for its remaining slots.
func (p *parser) combine(r rule, m match, found []phrase) []phrase {
	const buildWork = 10
	if p.work += buildWork; p.work > maxWork {
		return found
	}
	if next := len(m.meanings); next < len(m.slots) {
		chosen := m.meanings
		for _, meaning := range p.parse(m.slots[next].slot, m.slots[next].span) {
			m.meanings = append(slices.Clip(chosen), meaning)
			found = p.combine(r, m, found)
		}
		return found
	}
	for _, built := range r.build(m) {
		for _, part := range m.meanings {
			built.cost += part.cost
			built.marks |= part.marks & inherited
		}
		built.marks &^= built.settles
		found = append(found, built)
	}
	return found
}

// raw is a span as its author wrote it.
func (p *parser) raw(s span) string { return p.source[p.tokens[s.from].start:p.tokens[s.to-1].end] }

// lower is a span's words in lower case.
func (p *parser) lower(s span) string {
	words := make([]string, 0, s.to-s.from)
	for _, t := range p.tokens[s.from:s.to] {
		words = append(words, t.lower)
	}
	return strings.Join(words, " ")
}
