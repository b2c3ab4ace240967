package literal

import (
	"slices"

	"approxima/internal/journey"
)

func present(m match) []phrase { return sighted(m, m.get("sights").ops, 0) }
func absent(m match) []phrase  { return sighted(m, m.get("sights").ops, negated) }

func sighted(m match, ops journey.Plan, flip mark) []phrase {
	place := besideField(m.target("sights"), m.get("places"))
	ops, ok := placeAll(ops, place)
	if !ok {
		return nil
	}
	counts := m.has("sights") && hasRole(place.target, journey.RoleTable, journey.RoleList)
	return costing(countCost(m, counts), asserted(m, ops, m.negation()^flip))
}

// besideField moves an error that a field "shows" next to it, since it is not the field's value.
func besideField(seen *journey.Target, place phrase) phrase {
	if hasRole(seen, journey.RoleMessage) && holdsValue(place.target) && place.relation == "" {
		place.relation = journey.Near
	}
	return place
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
	// `The store has a product "Lamp"` sets up data.
	if !canBeSubject(m) || m.said("has", "have") && t.Role == "" && !isCount ||
		holder.is(nounInName) && hasSuffix(t.Name, " field", " input", " dropdown") {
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
	if ops, ok = placeAll(ops, besideField(sights.target, phrase{target: t})); !ok {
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
	if len(ops) == 0 || m.marked(loose) || negation == 0 && m.marked(alternatives) || slices.ContainsFunc(ops, vacuousCount) {
		return nil
	}
	if negation == 0 {
		ops = slices.Clone(ops)
		for i, op := range ops {
			// "The dialog says" may mean a native one. Its negative keeps the target, which has to exist.
			if op.Kind == journey.Expect && op.Check.Subject == journey.Text && anyDialog(op.Target) {
				ops[i] = expect(nil, journey.Check{Subject: journey.DialogText, Compare: op.Check.Compare, Value: op.Check.Value})
			}
		}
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

// vacuousCount recognises "there are no results", which holds wherever the word "results" is misunderstood.
func vacuousCount(op journey.Op) bool {
	check := op.Check
	return check.Subject == journey.Count && op.Target.Role == journey.RoleItem && op.Target.Name == "" && op.Target.Within == nil &&
		check.Compare == journey.Equals && check.Value == "0" && !hasSuffix(op.Target.Noun, "cards", "tiles", "list items")
}

func isAbsence(op journey.Op) bool {
	return op.Kind == journey.ExpectNot && op.Check.Subject == journey.State && op.Check.Name == journey.Visible
}
