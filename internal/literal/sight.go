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
		t := m.get("sights").ops[0].Target
		isSetup := !m.has("does") && m.said("exist") && !m.has("places") && !isControl(t) && (t != nil || !m.get("sights").is(inQuotes))
		return when(!isSetup, present(m))
	}),
	on(`{sights} ({is} (open|opened)|[{does}] (open~ [up]|has opened))`, func(m match) []phrase { return when(opens(m), present(m)) }),
	on(`{sights} ({is} closed|[{does}] (close~|has closed))`, func(m match) []phrase { return when(opens(m), absent(m)) }),
	on(`[<actor>] [{does}] [be able to] (see~|get~|be shown) [that] {sights} [<shown>] [<later>] [{places}] [<later>]`, func(m match) []phrase {
		return when(!m.said("get") || m.has("does") && m.get("sights").is(inQuotes), present(m))
	}),
	on(`<actor> (am|{is}) (asked|told|warned|(greeted|welcomed|prompted) with) [:] {text}`, func(m match) []phrase {
		// The words may be on the page or in a native dialog, and an absence would have to cover both.
		inDialog := journey.Check{Subject: journey.DialogText, Compare: journey.Contains, Value: m.text("text")}
		return when(m.get("text").is(inQuotes) && m.negation() == 0,
			append(plan(expect(nil, containing(m.text("text")))), costing(1, plan(expect(nil, inDialog)))...))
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
		return when(ok, one(phrase{cost: swallowing(seen), marks: seen.marks & (inQuotes | plural), target: seen.target, ops: journey.Plan{op}}))
	}),
	on(`{counted}`, pass),
	on(`(no|any) {target}`, func(m match) []phrase {
		seen := m.get("target")
		op, ok := visible(seen)
		found := phrase{ops: journey.Plan{op}, marks: alternatives}
		if m.said("no") {
			found.marks = negated
		}
		if seen.is(plural) && seen.target.Name == "" {
			return nil // a count
		}
		return when(ok && !seen.is(article) && (!m.first().proper() || seen.is(inQuotes)), one(found))
	}),
	on(`[a|an|the] <native> [[<called>|with] {text}]|[the|a|an] {text:quoted} <native>|
		(<dialog>|[a|the] confirm) (saying|reading|asking|stating|containing|(that|which) (says|reads|asks)|with [the] (text|message)) {text}`, func(m match) []phrase {
		check := journey.Check{Subject: journey.DialogText}
		if m.has("text") {
			check.Compare, check.Value = journey.Contains, m.text("text")
		}
		// `Confirm "Saved" is shown` opens with a verb, and a bare "confirmation" may be a toast.
		isDialog := m.first().lower != "confirm" && !m.said("confirmation") || m.said("dialog", "box", "browser", "modal")
		return when(isDialog, costing(-1, plan(expect(nil, check))))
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
	on(`{first:sights} [,] (but|and) not {text}`, func(m match) []phrase {
		absence := signed(nil, containing(m.text("text")), negated)
		return when(!m.marked(negated), plan(slices.Concat(m.get("first").ops, absence)...))
	}),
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
	// In `"Tea" in the sidebar or the footer`, the footer is a second place.
	secondPlace := op.Target != nil && op.Check.Subject == journey.Text && next.Check.Subject == journey.State && !rest.is(inQuotes) && !isControl(next.Target)
	if m.marked(negated) || secondPlace {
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
	case anyDialog(t):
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
		return placeCheck(op, besideField(t, phrase{target: t.Within}))
	case t.Role == "":
		return shown, seen.is(inQuotes) || seen.is(proper) && seen.is(article) && !seen.is(nounInName|indefinite) && !describes(t.Name) ||
			seen.is(proper) && t.Noun != ""
	default:
		return shown, seen.is(inQuotes|proper) || isControl(t) && t.Role != journey.RoleOption || !seen.is(indefinite|plural) &&
			hasRole(t, journey.RoleSection, journey.RoleForm, journey.RoleDialog, journey.RoleMenu, journey.RoleSpinner, journey.RoleSidebar, journey.RoleTable)
	}
}

func anyDialog(t *journey.Target) bool {
	return hasRole(t, journey.RoleDialog) && t.Name == "" && t.Within == nil && t.Anchor == nil && t.Ordinal == 0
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
