package literal

import (
	"strconv"
	"strings"

	"approxima/internal/journey"
)

// countedRules read "3 rows" as the check that there are so many.
var countedRules = []rule{
	on(`{quantity} {countable} [in total|below (its|the) header|[,] (excluding|not counting|besides) (its|the) header]`, func(m match) []phrase {
		quantity, things := m.get("quantity"), m.get("countable")
		check := quantity.check
		check.Subject = journey.Count
		if _, known := nouns[things.target.Noun]; quantity.is(indefinite) && (!known || things.target.Name != "") {
			return nil // "no duplicates" is no count, and `no "Delete" link` is an absence
		}
		cost := 0
		if things.target.Role == journey.RoleItem && !quantity.is(article) && !things.is(article) {
			cost = 3 // "3 results" is more often the page's own words
		}
		if things.target.Role == journey.RoleTab && things.target.Name == "" {
			return nil // of the page or of the browser?
		}
		return costing(cost, plan(expect(things.target, check)))
	}),
	on(`{quantity} (open [browser] (tab~|window~)|browser (tab~|window~))`, tabCount),
}

// quantityRules read how many. One that cannot be page text is marked article, and "no" indefinite.
var quantityRules = []rule{
	on(`{number:tally}`, func(m match) []phrase {
		found := phrase{check: journey.Check{Compare: journey.Equals, Value: m.text("number")}}
		if !m.first().data() {
			found.marks = article
		}
		return one(found)
	}),
	on(`(exactly|only|just|precisely|a total of) {number:tally}`, quantity(journey.Equals)),
	on(`(at least|no (fewer|less) than|a minimum of) {number:tally}|{number:tally} or more`, quantity(journey.AtLeast)),
	on(`(at most|no more than|up to|a maximum of) {number:tally}|{number:tally} or (fewer|less)`, quantity(journey.AtMost)),
	on(`(more than|over) {number:tally}`, quantity(journey.Greater)),
	on(`(fewer than|less than|under) {number:tally}`, quantity(journey.Less)),
	on(`[only] a single`, means(phrase{marks: article, check: journey.Check{Compare: journey.Equals, Value: "1"}})),
	on(`no`, func(m match) []phrase {
		return when(!m.first().proper(), one(phrase{cost: 1, marks: article | indefinite, check: journey.Check{Compare: journey.Equals, Value: "0"}}))
	}),
}

func quantity(compare journey.Comparison) builder {
	return func(m match) []phrase {
		return one(phrase{marks: article, check: journey.Check{Compare: compare, Value: m.text("number")}})
	}
}

var tallyRules = []rule{on(`{number}`, pass), on(`{quoted}`, func(m match) []phrase {
	return when(m.first().kind == variableToken, pass(m))
})}

// countableRules read what is counted. One that is plainly an element is marked article.
var countableRules = []rule{
	on(`{noun}`, func(m match) []phrase {
		noun := m.get("noun")
		if hasSuffix(noun.target.Noun, "card", "cards", "list item", "list items", "tile", "tiles") {
			noun.marks |= article
		}
		// Any message would count as an error.
		return when(noun.target.Role != "" && (noun.target.Role != journey.RoleMessage || strings.HasPrefix(noun.target.Noun, "toast")), one(noun))
	}),
	on(`{word}`, func(m match) []phrase {
		_, known := nouns[m.first().lower]
		return when(!known && m.first().small() && !setOf("time times px pixels pixel")[m.first().lower],
			one(phrase{cost: -2, target: &journey.Target{Role: journey.RoleItem, Noun: m.first().lower}}))
	}),
	on(`{head}`, func(m match) []phrase {
		counted := m.get("head")
		t := counted.target
		fits := t.CSS != "" || t.Name != "" && (t.Quoted || t.Role != "" && (counted.named() || isControl(t) && t.Role != journey.RoleOption))
		if !fits || counted.is(article) || t.Ordinal != 0 {
			return nil
		}
		counted.marks |= article
		return one(counted)
	}),
}

func tabCount(m match) []phrase {
	check := m.get("quantity").check
	check.Subject = journey.TabCount
	return costing(-1, checks(m, journey.Plan{expect(nil, check)}))
}

// countRules read the sentences about numbers that name no place.
var countRules = []rule{
	on(`there {is} no (console|javascript|js) (error|errors) [in the [browser] console]|there {is} no (error|errors) in the [browser] console|`+
		`no (console|javascript|js) (error|errors) [{is} (logged|thrown|<shown>)|<appear>]|no (error|errors) [{is} (logged|<shown>)|<appear>] (in|to) the [browser] console|`+
		`the [browser] console (has|shows) no (error|errors)|the page has no (console|javascript|js) (error|errors)`, func(m match) []phrase {
		return when(!m.marked(negated), costing(-8, plan(journey.Op{Kind: journey.ExpectNot, Check: &journey.Check{Subject: journey.ConsoleError}})))
	}),
	on(`{quantity} <tabs> {is} open|there {is} {quantity} <tabs> open`, tabCount),
	on(`(a new <tab>|a (pop-up|popup) window|a second <tab>|another <tab>) ([{does}] (open~|appear~|has opened)|{is} (open|opened))`, func(m match) []phrase {
		return costing(-3, checks(m, journey.Plan{expect(nil, journey.Check{Subject: journey.TabCount, Compare: journey.Greater, Value: "1"})}))
	}),
	on(`<new-tab> ([{does}] (close~ [itself]|has closed)|{is} closed)`, func(m match) []phrase {
		return costing(-3, checks(m, journey.Plan{expect(nil, equal(journey.TabCount, "", "1"))}))
	}),
	on(`{name:quotedName} ({is} <shown>|[{does}] <appear>) [exactly|only] (once|{times}) [{places}]`, func(m match) []phrase {
		count := journey.Check{Subject: journey.Count, Compare: journey.Equals, Value: strconv.Itoa(max(m.get("times").number, 1))}
		return sighted(m, journey.Plan{expect(&journey.Target{Name: m.text("name"), Quoted: true}, count)}, 0)
	}),
}
