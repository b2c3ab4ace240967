package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// stateRules read a state's name. Its opposite is marked negated.
var stateRules = []rule{
	on(`enabled|clickable`, inState(journey.Enabled, 0)),
	on(`disabled|(greyed|grayed) out|greyed-out|grayed-out`, inState(journey.Disabled, 0)),
	on(`checked|ticked|[switched|turned|toggled] on`, inState(journey.Checked, 0)),
	on(`unchecked|unticked|[switched|turned|toggled] off`, inState(journey.Checked, negated)),
	on(`selected|chosen|active|current|pressed|the (active|current|selected) (tab|one)`, inState(journey.Selected, 0)),
	on(`unselected|deselected|inactive`, inState(journey.Selected, negated)),
	on(`expanded|unfolded|open`, inState(journey.Expanded, 0)),
	on(`collapsed|folded|closed`, inState(journey.Expanded, negated)),
	on(`focused|focussed|in focus`, inState(journey.Focused, 0)),
	on(`empty|blank|cleared`, inState(journey.Empty, 0)),
	on(`filled [in]`, inState(journey.Empty, negated)),
	on(`read-only|readonly|read only|uneditable`, inState(journey.ReadOnly, 0)),
	on(`editable`, inState(journey.ReadOnly, negated)),
	on(`required|mandatory`, inState(journey.Required, 0)),
	on(`optional`, inState(journey.Required, negated)),
	on(`invalid`, inState(journey.Invalid, 0)),
	on(`valid`, inState(journey.Invalid, negated)),
	on(`[visible|scrolled] (in|into|within|inside) (view|the viewport)`, inState(journey.InView, 0)),
	on(`[scrolled] (out of|outside [of]) (view|the viewport)|off-screen|offscreen|off screen`, inState(journey.InView, negated)),
}

func inState(name string, negation mark) builder {
	return func(m match) []phrase {
		found := phrase{text: name, marks: negation, cost: -1}
		if m.said("open", "closed") {
			found.marks |= capital
		}
		if name == journey.InView {
			found.cost = -6 // "the viewport" is no region of the page
		}
		if m.first().proper() {
			found.cost = 5 // "Status is Active" gives a value
		}
		return one(found)
	}
}

// predicateRules read what is said of an element.
var predicateRules = []rule{
	on(`{is} [marked [as]|shown as|displayed as|in [a|an|the]] {state} [state|by default]`, func(m match) []phrase {
		return stating(m.get("state"), m.get("is").marks&negated)
	}),
	on(`[{does}] (has|have|get~|receive~|keep~) [the] [keyboard] focus`, func(m match) []phrase { return stating(phrase{text: journey.Focused}, m.negation()) }),
	on(`[{does}] (has|have) no (value|text)`, func(m match) []phrase { return stating(phrase{text: journey.Empty}, m.negation()) }),
	on(`[{does}] (expand~|collapse~)`, func(m match) []phrase {
		return stating(phrase{text: journey.Expanded}, m.negation()^either(m.said("collapse"), negated, 0))
	}),
	on(`[{does}] (has|have) [the|a|an] (disabled|required|readonly) attribute`, func(m match) []phrase {
		name := strings.Replace(m.words[len(m.words)-2], "readonly", journey.ReadOnly, 1)
		return stating(phrase{text: name}, m.negation())
	}),
	on(`[{does}] (has|have|hold~|contain~|show~|keep~) [the|a] value [of] {operand}`, func(m match) []phrase {
		return costing(-3, says(m, equal(journey.Value, "", m.text("operand"))))
	}),
	on(`{is} (prefilled|pre-filled|prepopulated|pre-populated|populated|filled [in]) with {operand:quoted}`, func(m match) []phrase {
		holds := says(m, equal(journey.Value, "", m.text("operand")))[0]
		return one(phrase{marks: holds.marks, about: func(subject phrase) journey.Plan {
			if !holdsValue(subject.target) {
				return nil // a list is populated with more than one thing
			}
			return holds.about(subject)
		}})
	}),
	on(`[{does}] (has|have) [the] [exact] text {operand:text}`, func(m match) []phrase {
		return costing(-3, says(m, equal(journey.Text, "", m.text("operand"))))
	}),
	on(`[{does}] (has|have|show~) {operand} (selected|chosen)`, func(m match) []phrase {
		return costing(-3, says(m, journey.Check{Subject: journey.Value, Compare: journey.Contains, Value: m.text("operand")}))
	}),
	on(`[{does}] (has|have) [the|a|an] ({property} [of|set to|equal to|=|with [the] value|containing|that contains] {operand}|{operand} {property})`, func(m match) []phrase {
		check := m.get("property").check
		compare := journey.Equals
		if m.said("containing", "contains") || check.Name == "class" {
			compare = journey.Contains
		}
		check = *applied(nil, check, journey.Plan{expect(nil, journey.Check{Compare: compare, Value: m.text("operand")})})[0].Check
		return costing(-3, says(m, check))
	}),
	on(`[{does}] (link~|point~|lead~) to {address}`, func(m match) []phrase { return says(m, equal(journey.Attribute, "href", m.text("address"))) }),
	on(`{is} [{bound}] {length} (wide|tall|high|in (width|height))`, func(m match) []phrase {
		check := equal(journey.Box, either(m.said("wide", "width"), "width", "height"), m.text("length"))
		if m.has("bound") {
			check.Compare = m.get("bound").check.Compare
		}
		return when(!strings.HasSuffix(check.Value, "%"), costing(-4, says(m, check)))
	}),
	on(`{is} {size}`, func(m match) []phrase {
		size := texts(m.get("size"))
		return when(m.negation() == 0 && hasSuffix(m.parser.lower(m.span), "px", "pixels"), costing(-4,
			joinPredicates(says(m, equal(journey.Box, "width", size[0]))[0], says(m, equal(journey.Box, "height", size[1]))[0])))
	}),
	on(`{is} {looks}`, func(m match) []phrase {
		// Only a text is sure to mean its letters rather than its background.
		colour := says(m, equal(journey.Style, "color", m.text("looks")))[0]
		return when(colours[m.text("looks")], one(phrase{settles: loose, about: func(subject phrase) journey.Plan {
			if !textNouns[subject.target.Noun] {
				return nil
			}
			return colour.about(subject)
		}}))
	}),
	on(`{is} (wider|narrower|taller|shorter) than {length}`, func(m match) []phrase {
		check := equal(journey.Box, either(m.said("wider", "narrower"), "width", "height"), m.text("length"))
		check.Compare = either(m.said("wider", "taller"), journey.Greater, journey.Less)
		return when(!strings.HasSuffix(check.Value, "%"), says(m, check))
	}),
	on(`({is} [positioned|located|placed]|[{does}] (come~|sit~)) {relation} {other:subject}`, placing),
	on(`({is} <shown>|[{does}] <appear>) {relation} {other:subject}`, func(m match) []phrase {
		// "Under" a heading and "next to" a label tell where to look, and have their own rule.
		relation := m.get("relation").relation
		isOrder := relation != journey.Near && m.parser.tokens[m.slots[len(m.slots)-2].to-1].lower != "under"
		return when(isOrder, costing(-2, placing(m)))
	}),
}

var boundRules = []rule{
	on(`exactly`, means(phrase{check: journey.Check{Compare: journey.Equals}})),
	on(`at least`, means(phrase{check: journey.Check{Compare: journey.AtLeast}})),
	on(`at most|no more than`, means(phrase{check: journey.Check{Compare: journey.AtMost}})),
	on(`more than|over`, means(phrase{check: journey.Check{Compare: journey.Greater}})),
	on(`less than|under`, means(phrase{check: journey.Check{Compare: journey.Less}})),
}

var predicatesRules = []rule{
	on(`{predicate}`, pass),
	on(`{first:predicate} ([,] (and|but)|,) {rest:predicates}`, bothPredicates),
	on(`{first:predicate} (and|but) [not] {state}`, func(m match) []phrase {
		rest := stating(m.get("state"), either(m.said("not"), negated, 0))
		return when(!m.get("first").is(negated), joinPredicates(m.get("first"), rest[0]))
	}),
	on(`{is} <shown> (and|but) ([not] {state}|{rest:predicates})`, func(m match) []phrase {
		shown := phrase{about: func(subject phrase) journey.Plan {
			if op, ok := visible(subject); ok {
				return journey.Plan{op}
			}
			return nil
		}}
		rest := m.get("rest")
		if m.has("state") {
			rest = stating(m.get("state"), either(m.said("not"), negated, 0))[0]
		}
		return when(!m.get("is").is(negated), joinPredicates(shown, rest))
	}),
}

func bothPredicates(m match) []phrase { return joinPredicates(m.get("first"), m.get("rest")) }

func joinPredicates(first, rest phrase) []phrase {
	return one(phrase{about: func(subject phrase) journey.Plan {
		a, b := first.about(subject), rest.about(subject)
		if a == nil || b == nil {
			return nil
		}
		return slices.Concat(a, b)
	}})
}

func equal(subject journey.Subject, name, value string) journey.Check {
	return journey.Check{Subject: subject, Name: name, Compare: journey.Equals, Value: value}
}

func signed(t *journey.Target, check journey.Check, negation mark) journey.Plan {
	op := expect(t, check)
	if negation != 0 {
		op.Kind = journey.ExpectNot
	}
	return journey.Plan{op}
}

// says is the predicate that makes one check of any subject.
func says(m match, check journey.Check) []phrase {
	negation := m.negation()
	return one(phrase{marks: negation, about: func(subject phrase) journey.Plan {
		made := check
		if subject.target.Role == journey.RoleCell && made.Subject == journey.Value {
			made.Subject = journey.Text
		}
		return signed(subject.target, made, negation)
	}})
}

func stating(named phrase, denied mark) []phrase {
	negation := denied ^ named.marks&negated
	return one(phrase{marks: negation, about: func(subject phrase) journey.Plan {
		t, name := subject.target, named.text
		switch {
		case t.Role == "" && !subject.named() && t.CSS == "", // "the account is disabled"
			t.Name == "" && subject.is(plural),
			named.is(capital) && !hasRole(t, journey.RoleDropdown, journey.RoleButton) && !hasSuffix(t.Noun, "section", "accordion", "node", "folder"):
			return nil
		case name == journey.Selected && tickable(t):
			name = journey.Checked
		case name == journey.Checked && t.Noun == "box":
			t = withRole(t, journey.RoleCheckbox)
		case name == journey.Empty && hasRole(t, journey.RoleTable, journey.RoleList):
			items := &journey.Target{Role: journey.RoleItem, Within: t}
			return signed(items, equal(journey.Count, "", "0"), negation)
		}
		return signed(t, state(name), negation)
	}})
}

func placing(m match) []phrase {
	other, negation := m.get("other"), m.negation()
	check := journey.Check{Subject: journey.Placement, Name: string(m.get("relation").relation), Other: other.target}
	if m.text("relation") == "for" || amountForm.MatchString(other.target.Name) || !isElement(other) ||
		!other.is(inQuotes) && len(m.parser.parse("measure", m.slots[len(m.slots)-1].span)) > 0 {
		return nil
	}
	cost := 0
	if m.parser.tokens[m.to-1].kind == variableToken {
		cost = 2 // "above $LIMIT" compares numbers
	}
	return one(phrase{cost: cost, marks: negation, about: func(subject phrase) journey.Plan {
		if !isElement(subject) {
			return nil
		}
		return signed(subject.target, check, negation)
	}})
}

// isElement tells "the logo" from "the average".
func isElement(p phrase) bool {
	_, isNoun := nouns[p.target.Name]
	return p.named() || p.target.Role != "" || isNoun
}

// traitRules read an attribute, a CSS property or a dimension.
var traitRules = []rule{
	on(`href|src|placeholder|alt [text]|[css] class|maxlength`, func(m match) []phrase {
		name := m.words[0]
		if name == "css" {
			name = "class"
		}
		return trait(journey.Attribute, name)
	}),
	on(`{name:traitName} attribute|attribute {name:traitName}`, func(m match) []phrase { return trait(journey.Attribute, m.text("name")) }),
	on(`{name:traitName}`, func(m match) []phrase {
		return when(prefixAmong(m.text("name"), []string{"aria-", "data-"}) != "", trait(journey.Attribute, m.text("name")))
	}),
	on(`{name:traitName} (css [property]|style)|(css [property]|[computed] style) {name:traitName}`, func(m match) []phrase {
		return when(m.text("name") != "class", trait(journey.Style, m.text("name")))
	}),
	on(`[text|font] (color|colour)`, means(phrase{check: journey.Check{Subject: journey.Style, Name: "color"}})),
	on(`background [color|colour]|background-color|background-colour`, means(phrase{cost: -1, check: journey.Check{Subject: journey.Style, Name: "background-color"}})),
	on(`border (color|colour|radius|width)|font (size|weight|family|style)|text (decoration|align|transform)|line height|opacity|cursor|z-index|
		border-color|border-radius|font-size|font-weight|font-family|font-style|text-decoration|text-align|line-height`, func(m match) []phrase {
		return costing(-1, trait(journey.Style, strings.Replace(strings.Join(m.words, "-"), "colour", "color", 1)))
	}),
	on(`width|height|(x|y) (position|coordinate)`, func(m match) []phrase { return trait(journey.Box, m.words[0]) }),
}

func trait(subject journey.Subject, name string) []phrase {
	return one(phrase{check: journey.Check{Subject: subject, Name: name}})
}

func scanTraitName(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	return when(t.kind == quotedToken && t.text != "" && !strings.Contains(t.text, " ") || plainWord(t), one(phrase{text: t.text}))
}
