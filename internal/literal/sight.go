package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// presenceRules read that something is on the page, or is not.
var presenceRules = []rule{
	on(`{sights} ({is} <shown>|[{does}] <appear>) [<later>] [{places}] [<later>]`, present),
	on(`{sights} ({is} <hidden>|[{does}] <vanish>) [<later>] [{places}] [<later>]`, absent),
	on(`{sights} {is} {places} [<later>]`, func(m match) []phrase {
		place := m.get("places")
		return when(place.relation == "" && !m.get("sights").is(capital), costing(2, present(m)))
	}),
	on(`{sights} [{does}] (exist~|remain~) [{places}] [<later>]`, func(m match) []phrase {
		// `A product "Lamp" exists` sets up data.
		isSetup := !m.has("does") && m.said("exist") && !m.has("places") && !isControl(m.get("sights").ops[0].Target)
		return when(!isSetup, present(m))
	}),
	on(`{sights} ({is} (open|opened)|[{does}] (open~ [up]|has opened))`, func(m match) []phrase { return when(opens(m), present(m)) }),
	on(`{sights} ({is} closed|[{does}] (close~|has closed))`, func(m match) []phrase { return when(opens(m), absent(m)) }),
	on(`[<actor>] [{does}] [be able to] (see~|get~|be shown) [that] {sights} [<shown>] [<later>] [{places}] [<later>]`, func(m match) []phrase {
		return when(!m.said("get") || m.has("does") && m.get("sights").is(inQuotes), present(m))
	}),
	on(`there ({is}|'s) {sights} [<shown>|left|open] [{places}] [<later>]`, func(m match) []phrase {
		return costing(countCost(m, true), present(m))
	}),
	on(`(<page>|it) [{does}] (<say>|<show>|<hold>|has|have) {sights} [<later>] [{places}] [<later>]`, func(m match) []phrase {
		return when(!m.said("it") || m.said("say", "read"), costing(countCost(m, m.said("list", "has", "have"))-2, present(m)))
	}),
	on(`(says|shows|displays) {sights}`, present),
	on(`{target} [{does}] (<say>|<show>|<hold>|has|have) [:] {sights} [<later>] [{places}] [<later>]`, holding),
	on(`{target} (containing|with|listing|showing) {sights} ({is} <shown>|<appear>)`, func(m match) []phrase {
		return when(m.negation() == 0 && hasRole(m.target("target"), journey.RoleDropdown, journey.RoleMenu, journey.RoleList, journey.RoleTable),
			costing(1, holding(m)))
	}),
	on(`{text} {is} {target}`, func(m match) []phrase {
		// `"Ann" is the first row`
		t := m.target("target")
		return when(t.Ordinal != 0 && t.Name == "", checks(m, journey.Plan{expect(t, containing(m.text("text")))}))
	}),
}

// sightRules read one thing that can be seen, as the check that it is there.
var sightRules = []rule{
	on(`[the (text|word|words|value|amount|number)] {text}`, func(m match) []phrase {
		text := m.get("text")
		if isSelector(text.text) {
			return nil
		}
		return one(phrase{marks: text.marks, ops: journey.Plan{expect(nil, containing(text.text))}})
	}),
	on(`{target}`, func(m match) []phrase {
		seen := m.get("target")
		op, ok := visible(seen)
		return when(ok, one(phrase{cost: swallowing(seen), marks: seen.marks & (inQuotes | plural), ops: journey.Plan{op}}))
	}),
	on(`{counted}`, pass),
	on(`(no|any) {target}`, func(m match) []phrase {
		seen := m.get("target")
		op, ok := visible(seen)
		found := phrase{ops: journey.Plan{op}, marks: alternatives}
		if m.said("no") {
			found.marks = negated
		}
		return when(ok && !seen.is(article) && (!m.first().proper() || seen.is(inQuotes)), one(found))
	}),
	on(`[a|an|the] <native> [[<called>|with] {text}]|[the|a|an] {text:quoted} <native>`, func(m match) []phrase {
		check := journey.Check{Subject: journey.DialogText}
		if m.has("text") {
			check.Compare, check.Value = journey.Contains, m.text("text")
		}
		return costing(-1, plan(expect(nil, check)))
	}),
	on(`[a|the] page (with [the] (title|heading)|titled) {text}|the page title {text}`, func(m match) []phrase {
		heading := &journey.Target{Name: m.text("text"), Quoted: m.get("text").is(inQuotes), Role: journey.RoleHeading, Noun: "title"}
		title := journey.Check{Subject: journey.Title, Compare: journey.Contains, Value: m.text("text")}
		return costing(-2, append(plan(expect(heading, state(journey.Visible))), plan(expect(nil, title))...))
	}),
}

var sightsRules = []rule{
	on(`[both] {sight}`, pass),
	on(`[both|either] {first:sight} (<and>|<or>) {rest:sights}`, joinSights),
	on(`neither {first:sight} nor {rest:sights}`, func(m match) []phrase {
		found := joinSights(m)
		for i := range found {
			found[i].marks, found[i].settles = found[i].marks|negated, alternatives
		}
		return found
	}),
}

// joinSights shares a plural noun or a place after the last name: `"Cancel" and "Save" buttons`.
func joinSights(m match) []phrase {
	first, rest := m.get("first"), m.get("rest")
	op, next := first.ops[0], rest.ops[0]
	if m.marked(negated) {
		return nil
	}
	if op.Target == nil && op.Check.Subject == journey.Text {
		switch {
		case rest.is(plural) && next.Check.Subject == journey.State:
			next.Target = edited(next.Target, func(t *journey.Target) { t.Name, t.Quoted = op.Check.Value, first.is(inQuotes) })
			op = next
		case next.Check.Subject == journey.Text && next.Target != nil:
			op.Target = next.Target
		}
	}
	joined := list(m)[0]
	return one(phrase{cost: 1, marks: joined.marks | rest.marks&(plural|inQuotes), ops: slices.Concat(journey.Plan{op}, first.ops[1:], rest.ops)})
}

var textRules = []rule{
	on(`{quoted}`, func(m match) []phrase {
		text := m.text("quoted")
		return when(strings.TrimSpace(text) != "" && !isShortened(text) && !isAlias(text), pass(m))
	}),
	on(`{bareText}`, pass),
}

func expect(t *journey.Target, check journey.Check) journey.Op {
	return journey.Op{Kind: journey.Expect, Target: t, Check: &check}
}

func containing(text string) journey.Check {
	return journey.Check{Subject: journey.Text, Compare: journey.Contains, Value: text}
}

func state(name string) journey.Check { return journey.Check{Subject: journey.State, Name: name} }

// visible is the check that an element is there. It refuses a description, whose absence would prove nothing.
func visible(seen phrase) (journey.Op, bool) {
	t := seen.target
	shown := expect(t, state(journey.Visible))
	isText := t.Role == journey.RoleMessage || t.Role == "" && (textNouns[t.Noun] || t.Noun == "" && t.Quoted && !isSelector(t.Name))
	switch {
	case t.CSS != "" || t.Column != "" || t.Role == "" && isSelector(t.Name):
		return shown, true
	case t.Name == "" && t.Role == journey.RoleDialog && t.Within == nil && t.Anchor == nil && t.Ordinal == 0:
		return expect(nil, journey.Check{Subject: journey.DialogText}), true
	case t.Name == "" && t.Role == journey.RoleMessage:
		// Any message would pass for "an error".
		return shown, setOf("toast toasts notification snackbar")[t.Noun]
	case t.Name == "":
		return shown, t.Ordinal != 0 || !seen.is(plural) && !hasRole(t, journey.RoleItem, journey.RoleSection, journey.RoleList, journey.RoleOption)
	case isShortened(t.Name) && isText:
		return shown, false
	case isText && t.Ordinal == 0 && seen.is(inQuotes|proper):
		op := expect(nil, containing(t.Name))
		if t.Anchor != nil {
			return expect(withRole(t, ""), state(journey.Visible)), true
		}
		if t.Within == nil {
			return op, true
		}
		return placeCheck(op, phrase{target: t.Within})
	case t.Role == "":
		return shown, seen.is(inQuotes) || seen.is(proper) && seen.is(article) && !seen.is(nounInName|indefinite) && !describes(t.Name) ||
			seen.is(proper) && t.Noun != ""
	default:
		return shown, seen.is(inQuotes|proper) || isControl(t) && t.Role != journey.RoleOption || !seen.is(indefinite|plural) &&
			hasRole(t, journey.RoleSection, journey.RoleForm, journey.RoleDialog, journey.RoleMenu, journey.RoleSpinner, journey.RoleSidebar, journey.RoleTable)
	}
}

// describes reports whether a name ends in a lower-case word, as "the Orders page" does.
func describes(name string) bool {
	last := name[strings.LastIndex(name, " ")+1:]
	return last != "" && token{text: last}.small()
}

func opens(m match) bool {
	op := m.get("sights").ops[0]
	return op.Check.Subject == journey.DialogText || op.Check.Subject == journey.State &&
		(hasRole(op.Target, journey.RoleDialog, journey.RoleForm, journey.RoleSidebar, journey.RoleEditor, journey.RoleMenu) ||
			hasSuffix(op.Target.Noun, "panel", "drawer", "pane", "banner"))
}

func present(m match) []phrase { return sighted(m, m.get("sights").ops, 0) }
func absent(m match) []phrase  { return sighted(m, m.get("sights").ops, negated) }

func sighted(m match, ops journey.Plan, flip mark) []phrase {
	ops, ok := placeAll(ops, m.get("places"))
	if !ok {
		return nil
	}
	return asserted(m, ops, m.negation()^flip)
}

func placeAll(ops journey.Plan, place phrase) (journey.Plan, bool) {
	confined := make(journey.Plan, len(ops))
	for i, op := range ops {
		var ok bool
		if confined[i], ok = placeOp(op, place); !ok {
			return nil, false
		}
	}
	return confined, true
}

// placeCheck confines a check to a place.
func placeCheck(op journey.Op, place phrase) (journey.Op, bool) {
	where, check := place.target, *op.Check
	op.Check = &check
	switch {
	case op.Target != nil && holdsValue(where) && place.relation == "" && check.Subject == journey.State:
		if op.Target.Role != journey.RoleOption || op.Target.Name == "" || check.Name != journey.Visible {
			return op, false
		}
		check = journey.Check{Subject: journey.Options, Compare: journey.Contains, Value: op.Target.Name}
		op.Target = where
	case op.Target != nil:
		op.Target = locate(op.Target, place)
	case check.Subject != journey.Text:
		return op, false
	case place.relation != "":
		if op.Kind == journey.ExpectNot {
			op.Target = asRegion(where, place.relation)
			break
		}
		op.Target = locate(&journey.Target{Name: check.Value, Quoted: true}, place)
		check = state(journey.Visible)
	case where.Role == journey.RoleDialog && where.Name == "" && where.Within == nil && op.Kind == journey.Expect:
		check.Subject = journey.DialogText
		return op, true
	case where.Role == journey.RoleDropdown:
		op.Target, check.Subject = where, journey.Options
	case holdsValue(where):
		op.Target, check.Subject = where, journey.Value
	default:
		op.Target = where
	}
	return op, op.Target != nil
}

// asRegion turns "under X" into the section X, in which a text can be shown to be absent.
func asRegion(anchor *journey.Target, relation journey.Relation) *journey.Target {
	if relation != journey.Under || anchor.Name == "" || !hasRole(anchor, "", journey.RoleHeading, journey.RoleSection) {
		return nil
	}
	return withRole(anchor, journey.RoleSection)
}

// holding reads "the X shows Y".
func holding(m match) []phrase {
	holder, sights, place := m.get("target"), m.get("sights"), m.get("places")
	t, first := holder.target, sights.ops[0]
	isCount := first.Check.Subject == journey.Count
	if !canBeSubject(m) || m.said("has", "have") && (t.Role == "" && !isCount || !isCount && holdsValue(t) && first.Target == nil) ||
		holdsValue(t) && first.Target == nil && !m.parser.tokens[m.to-1].proper() && m.parser.tokens[m.to-1].kind == wordToken && !m.has("places") && !m.said("more", "anymore", "now", "longer") {
		return nil
	}
	if t.Role == journey.RoleRow && first.Target != nil && first.Target.Role == "" && first.Target.Relation == journey.Under {
		return nil // a column, which the other reading takes
	}
	if t.Role == journey.RoleRow && place.target != nil && first.Target == nil &&
		(place.target.Role == journey.RoleColumn || place.target.Role == "" && place.relation != journey.Above && place.target.Name != "") {
		t, place = cellOf(place.target, t), phrase{}
	}
	ops := slices.Clone(sights.ops)
	var ok bool
	if place.target != nil && place.relation == "" && first.Target == nil {
		if ops, ok = placeAll(ops, place); !ok {
			return nil
		}
		place = phrase{}
	}
	if ops, ok = placeAll(ops, place); !ok {
		return nil
	}
	if ops, ok = placeAll(ops, phrase{target: t}); !ok {
		return nil
	}
	for _, op := range ops {
		if op.Check.Subject == journey.Options && first.Target == nil && m.said("show", "display", "say", "read", "showing") && len(ops) == 1 {
			op.Check.Subject = journey.Value // placeAll made this check anew
		}
	}
	counts := m.said("list", "has", "have", "contain", "hold", "include", "offer") || hasRole(t, journey.RoleTable, journey.RoleList)
	return costing(swallowing(holder)+countCost(m, counts && !m.said("say", "read")), checks(m, ops))
}

// countCost decides whether "3 items" is a number of things or the words on the page.
func countCost(m match, counts bool) int {
	const outranksText = -4
	if counts && m.get("sights").ops[0].Check.Subject == journey.Count {
		return outranksText
	}
	return 0
}

func checks(m match, ops journey.Plan) []phrase { return asserted(m, ops, m.negation()) }

// asserted finishes a check, negating it if the sentence does.
func asserted(m match, ops journey.Plan, negation mark) []phrase {
	if len(ops) == 0 || m.marked(loose) || negation == 0 && m.marked(alternatives) {
		return nil
	}
	if negation == 0 {
		return plan(ops...)
	}
	var denied, asText journey.Plan
	for _, op := range ops {
		if op.Kind == journey.ExpectNot {
			op.Kind = journey.Expect
		} else {
			op.Kind = journey.ExpectNot
		}
		textual := op
		// A name matches whole, so its absence does not show that the text is absent.
		if t := op.Target; isAbsence(op) && t != nil && t.Role == "" && t.CSS == "" && t.Ordinal == 0 {
			check := containing(t.Name)
			textual.Target, textual.Check = t.Within, &check
			if t.Anchor != nil {
				if textual.Target = asRegion(t.Anchor, t.Relation); textual.Target == nil || t.Within != nil {
					return nil
				}
				op = textual
			}
		}
		denied, asText = append(denied, op), append(asText, textual)
	}
	return []phrase{{ops: denied, settles: alternatives}, {ops: asText, settles: alternatives}}
}

func isAbsence(op journey.Op) bool {
	return op.Kind == journey.ExpectNot && op.Check.Subject == journey.State && op.Check.Name == journey.Visible
}
