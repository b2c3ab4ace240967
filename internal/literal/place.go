package literal

import (
	"slices"
	"strconv"

	"approxima/internal/journey"
)

// targetRules read an element with its surroundings.
var targetRules = []rule{
	on(`{head}`, pass),
	on(`{target} {place}`, func(m match) []phrase {
		return when(separable(m.get("target"), m.get("place")), placed(m.get("target"), m.get("place")))
	}),
	on(`{target} ({hint:aside}|[,] {hint:position})`, func(m match) []phrase {
		found, hint := m.get("target"), m.target("hint")
		found.target = edited(found.target, func(t *journey.Target) {
			t.Hints = slices.Concat(t.Hints, hint.Hints)
			if hint.At != nil {
				t.At = hint.At
			}
		})
		return when(found.named() || found.target.Name != "" && isControl(found.target) || hint.At != nil, one(found))
	}),
	on(`[the] {name} 's {head}`, func(m match) []phrase {
		owner, owned := m.get("name"), m.get("head")
		anchor := &journey.Target{Name: owner.text, Quoted: owner.is(inQuotes)}
		return when(isOwner(owner) && (owned.target.Name != "" && owned.target.Name != "row" || isControl(owned.target)),
			costing(2, placed(owned, phrase{target: anchor, relation: journey.Near, text: "for"})))
	}),
	on(`[the cell (at|in)] {row:head} (,|and) {column:head}`, crossing),
	on(`[the cell (at|in)] {column:head} (,|and) {row:head}`, crossing),
	on(`[the cell (at|in)] row {row:number} column {column:number}`, func(m match) []phrase {
		row := &journey.Target{Role: journey.RoleRow, Noun: "row", Ordinal: m.get("row").number}
		return one(phrase{cost: -2, marks: proper, target: &journey.Target{Role: journey.RoleCell, Column: m.text("column"), Within: row}})
	}),
}

var positionRules = []rule{
	on(`(at|on|in|to|near) [the] [far|very] {looks} [hand] [corner|side] [of <page>]`, func(m match) []phrase {
		hints := hintsIn(m.text("looks"))
		return when(len(hints) > 0 && sides[hints[0]], one(phrase{target: &journey.Target{Hints: hints}}))
	}),
	on(`(at|near|around) [position|point|coordinates] {point}`, pass),
}

// placeRules read where something is. A place with no relation is a scope, and one with no target is the whole page.
var placeRules = []rule{
	on(`(<in>|on|from|of) {head}`, scope),
	on(`(in|on|from) <page>`, means(phrase{marks: article})),
	on(`(in|on|from) [the] ({name} (page|screen|view)|dashboard|homepage|home page)`, means(phrase{cost: 2, marks: loose | article})),
	on(`{relation} {head}`, func(m match) []phrase {
		anchor := m.get("head")
		anchor.relation, anchor.text = m.get("relation").relation, m.text("relation")
		return when(!anchor.is(indefinite), one(anchor.plus(1+swallowing(anchor))))
	}),
	on(`for {name:reference}`, func(m match) []phrase {
		return one(phrase{cost: 2, marks: proper, relation: journey.Near, text: "for", target: &journey.Target{Name: m.text("name")}})
	}),
}

var relationRules = []rule{
	on(`<near>`, means(phrase{relation: journey.Near})),
	on(`for|belonging to`, means(phrase{relation: journey.Near, text: "for"})),
	on(`[directly|just|right] (under|below|beneath|underneath|after)`, means(phrase{relation: journey.Under})),
	on(`[directly|just|right] (above|before)`, means(phrase{relation: journey.Above})),
	on(`[(to|on) the] left [side] of`, means(phrase{relation: journey.LeftOf})),
	on(`[(to|on) the] right [side] of`, means(phrase{relation: journey.RightOf})),
}

// swallowing is the cost of keeping a noun in a name where an article is often left out.
func swallowing(p phrase) int {
	if p.is(nounInName) {
		return 2
	}
	return 0
}

func scope(m match) []phrase {
	found := m.get("head")
	t := found.target
	switch {
	case found.is(indefinite) && !hasRole(t, journey.RoleDialog, journey.RoleMessage),
		hasRole(t, journey.RoleButton, journey.RoleLink, journey.RoleIcon) || tickable(t),
		t.Role == "" && !found.named() && !found.is(article),
		t.Role == "" && !t.Quoted && hasSuffix(t.Name, " page", " screen", " window", " field", " button", " link"):
		return nil
	case m.said("of") && t.Role == "":
		// "the price of Lamp"
		found.relation, found.text = journey.Near, "for"
		return when(found.named(), one(found.plus(2+swallowing(found))))
	case t.Role == journey.RoleMessage && (t.Noun == "alert" || t.Noun == "confirmation"):
		found.target = withRole(t, journey.RoleDialog)
	}
	return one(found.plus(1 + swallowing(found)))
}

// separable reports whether a place may be cut off a name: not from "Name on card" or "Apply for Loan button".
func separable(element, place phrase) bool {
	if element.is(inQuotes) || element.target.Role != "" || element.target.Within != nil || place.is(article|inQuotes) {
		return true
	}
	return place.named() && !isControl(place.target)
}

func placed(element, place phrase) []phrase {
	element.target = locate(element.target, place)
	return when(element.target != nil, one(element))
}

// locate puts the outermost part of a target in a place. It returns nil if that makes no sense.
func locate(t *journey.Target, place phrase) *journey.Target {
	where := place.target
	if where == nil {
		return t
	}
	if cell := asCell(t, place); cell != nil {
		return cell
	}
	switch {
	case t.Within != nil:
		outer := locate(t.Within, place)
		if outer == nil {
			return nil
		}
		return edited(t, func(t *journey.Target) { t.Within = outer })
	case place.relation == "":
		return edited(t, func(t *journey.Target) { t.Within = where })
	case t.Anchor != nil, place.text == "for" && t.Name == "" && hasRole(t, journey.RoleRow, journey.RoleItem):
		// "The row for Ann" holds Ann; a row beside her is another row.
		return nil
	default:
		return edited(t, func(t *journey.Target) { t.Anchor, t.Relation = where, place.relation })
	}
}

// asCell recognises a row meeting a column, in either order.
func asCell(t *journey.Target, place phrase) *journey.Target {
	where := place.target
	inside := place.relation == ""
	isColumn := hasRole(t, journey.RoleColumn, journey.RoleCell) && t.Within == nil && t.Anchor == nil
	switch {
	case isColumn && inside && where.Role == journey.RoleRow:
		return cellOf(t, where)
	case isColumn && place.text == "for" && where.Role == "" && t.Name+t.Column != "":
		return cellOf(t, withRole(where, journey.RoleRow))
	case t.Role == journey.RoleRow && inside && where.Role == journey.RoleColumn,
		t.Role == journey.RoleRow && place.relation == journey.Under && where.Role == journey.RoleColumn:
		return cellOf(where, t)
	case t.Role == journey.RoleCell && t.Name+t.Column == "" && t.Ordinal == 0 && (inside && where.Role == journey.RoleColumn ||
		place.relation == journey.Under && hasRole(where, "", journey.RoleColumn)):
		return cellOf(where, t.Within)
	default:
		return nil
	}
}

func cellOf(column, row *journey.Target) *journey.Target {
	cell := &journey.Target{Role: journey.RoleCell, Column: column.Column + column.Name, Within: row}
	if cell.Column == "" && column.Ordinal > 0 {
		cell.Column = strconv.Itoa(column.Ordinal)
	} else {
		cell.Ordinal = column.Ordinal
	}
	return cell
}

func crossing(m match) []phrase {
	if !hasRole(m.target("row"), journey.RoleRow) || !hasRole(m.target("column"), journey.RoleColumn) {
		return nil
	}
	return one(phrase{cost: -1, marks: proper, target: cellOf(m.target("column"), m.target("row"))})
}

// placesRules read a chain of places: "in the Ann row of the Staff table".
var placesRules = []rule{
	on(`{place}`, pass),
	on(`{places} {place}`, func(m match) []phrase {
		inner := m.get("places")
		if inner.target == nil {
			return nil
		}
		if inner.relation != "" && m.get("place").relation == "" {
			return costing(1, placed(inner, m.get("place")))
		}
		return when(separable(inner, m.get("place")), placed(inner, m.get("place")))
	}),
	on(`{places} {position}`, func(m match) []phrase {
		inner := m.get("places")
		if inner.target == nil {
			return nil
		}
		inner.target = edited(inner.target, func(t *journey.Target) { t.Hints = slices.Concat(t.Hints, m.target("position").Hints) })
		return one(inner)
	}),
	on(`(in|at) {row:head} (,|and) {column:head}`, crossing),
}

// placeOp confines an op to a place. It returns false if the op cannot be confined.
func placeOp(op journey.Op, place phrase) (journey.Op, bool) {
	switch {
	case place.target == nil:
		return op, true
	case op.IsCheck():
		return placeCheck(op, place)
	case op.Target != nil:
		op.Target = locate(op.Target, place)
	case op.Kind == journey.Select || op.Kind == journey.Deselect:
		op.Target = chooser(place.target)
	case op.Kind == journey.Scroll && place.relation == "":
		op.Target = place.target
	case op.Kind == journey.Fill || op.Kind == journey.Press || op.Kind == journey.Upload:
		op.Target = place.target
		if !holdsValue(place.target) && place.target.Role != "" {
			if op.Kind == journey.Press {
				return op, false
			}
			op.Target = locate(&journey.Target{Role: journey.RoleField}, place)
		}
	}
	return op, op.Target != nil
}
