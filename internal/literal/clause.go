package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// stepRules join clauses and put them in a place.
var stepRules = []rule{
	on(`{clause}`, pass),
	on(`{clause} <then> ({rest:step}|{rest:sequel})`, func(m match) []phrase {
		return costing(1, plan(slices.Concat(m.get("clause").ops, m.get("rest").ops)...))
	}),
	on(`{clause} [,] ([and|but] (do not|don't) (<push>) enter|without (pressing|hitting) enter|without submitting)`, func(m match) []phrase {
		return when(m.get("clause").ops[0].Kind == journey.Fill, pass(m))
	}),
	on(`[back] (in|on) {window} [,] {step}`, func(m match) []phrase {
		return costing(-3, plan(slices.Concat(m.get("window").ops, m.get("step").ops)...))
	}),
	on(`[back] {places} [,|:|-] {step}`, scoped),
	on(`(once|after|as soon as) {check} , [then] {step}`, func(m match) []phrase {
		awaited := markingLapses(m.parser.raw(m.slots[0].span), m.get("check").ops)
		return when(!m.marked(infinitive), plan(slices.Concat(awaited, m.get("step").ops)...))
	}),
}

// scoped confines the opening ops. A check that follows an action looks at the whole page again.
func scoped(m match) []phrase {
	place, ops := m.get("places"), slices.Clone(m.get("step").ops)
	if m.first().lower == "of" || place.is(loose) && ops[0].IsCheck() {
		return nil
	}
	for i, op := range ops {
		if op.IsCheck() != ops[0].IsCheck() {
			break
		}
		confined, ok := placeOp(op, place)
		switch {
		case i > 0 && holdsValue(place.target):
			return plan(ops...) // a field holds no second control
		case ok:
			ops[i] = confined
		case i == 0:
			return nil
		}
	}
	found := plan(ops...)
	if first := m.get("step").ops[0]; first.Kind == journey.Select && first.Target == nil && first.How == "" && len(first.Values) == 1 &&
		place.target != nil && (place.relation != "" || !offersOptions(place.target)) {
		// In a sidebar or under a heading, choosing may be a click.
		clicked := slices.Clone(ops)
		clicked[0] = journey.Op{Kind: journey.Click, Target: locate(&journey.Target{Name: first.Value(), Quoted: true}, place)}
		found = append(found, plan(clicked...)...)
	}
	return found
}

var clauseRules = []rule{
	on(`[<filler> [,]] [<actor> [<filler>]] {action} [<please>]`, func(m match) []phrase {
		if m.slots[0].to < m.to {
			return costing(2, pass(m)) // "Try again" is a name first
		}
		return pass(m)
	}),
	on(`[<filler> [,]] [<actor>] {action} {place}`, func(m match) []phrase {
		// A place after a value: `Set Status to "Paid" in the Ann row`.
		ops, place := m.get("action").ops, m.get("place")
		ops, ok := placeAll(ops, place)
		endsInValue := ok && ops[0].Kind == journey.Fill && ops[0].Target != nil && !holdsValue(place.target)
		return when(endsInValue && (place.is(article) || place.named()), costing(1, plan(ops...)))
	}),
	on(`[<filler> [,]] [<actor>] ({action}|{action:verified}) (in|on) {window}`, func(m match) []phrase {
		ops := m.get("action").ops
		if m.parser.tokens[m.slots[1].from].lower == "a" {
			return nil // a tab that is yet to be opened
		}
		return costing(-4, plan(slices.Concat(m.get("window").ops, ops)...))
	}),
	on(`[<filler> [,]] {verified} [{waiver}]`, pass),
}

// verifiedRules read a check with the words that introduce it.
var verifiedRules = []rule{
	on(`[[<actor> [should]] (<verify>|wait~ (until|till|for)) [to see] [that|if|whether|:]] {check}`, func(m match) []phrase {
		found := m.get("check")
		if found.is(infinitive) && !m.said("expect", "for") {
			return nil
		}
		found.settles, found.ops = infinitive, markingLapses(m.parser.raw(m.span), found.ops)
		if len(m.words) > 0 {
			found.cost = 1
		}
		return one(found)
	}),
	on(`[<actor>] (expect~|verify~|assert~|(wait~|check~|look~) for|(verify~|check~|assert~) the presence of) [:] {sights} [{places}]`, func(m match) []phrase {
		sights := m.get("sights")
		// "Verify the header" does not say what about it.
		return when(sights.is(inQuotes) || m.said("wait", "expect", "presence"), costing(2, present(m)))
	}),
}

// sequelRules read what can only follow another clause.
var sequelRules = []rule{on(`{word}`, func(m match) []phrase {
	found := when(m.first().among(buttonVerbs), plan(journey.Op{Kind: journey.Click, Target: &journey.Target{Name: m.text("word")}}))
	return append(found, when(m.first().among(setOf("confirm accept")), costing(1, plan(accept)))...)
})}

// scanWaiver reads an aside that asks for less, which a check may ignore.
func scanWaiver(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	return when(t.kind == asideToken && strings.HasPrefix(strings.ToLower(t.text), "no need to "), one(phrase{}))
}
