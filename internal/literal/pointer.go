package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// maxRepeats is the greatest N in "N times".
const maxRepeats = 100

// pointerRules read clicking, hovering, ticking and dragging.
var pointerRules = []rule{
	on(`(<click>|<push> [on]|follow~|activate~) {things} [{times}]`, func(m match) []phrase {
		return when(!pressesKey(m), repeated(m, each(m, journey.Op{Kind: journey.Click})))
	}),
	on(`(<click>|<push>) {thing} [in order] to <purpose> [{ownWords}]`, func(m match) []phrase {
		named := m.get("thing").named() || m.target("thing").Name != "" && isControl(m.target("thing"))
		return when(named && !pressesKey(m), costing(3, click(m)))
	}),
	on(`<click> {thing} as [the|my] {name}`, func(m match) []phrase {
		return when(m.get("thing").is(inQuotes), costing(2, plan(journey.Op{Kind: journey.Select, Values: []string{m.target("thing").Name},
			Target: &journey.Target{Name: m.text("name"), Quoted: m.get("name").is(inQuotes)}})))
	}),
	on(`{thing} (is|gets) (clicked|tapped|pressed) [on]`, click),
	on(`(submit~ [the form|it]|(log~|sign~) (in|out|up)|save~|confirm~|continue~|search~|close~ <dialog>)
		(with|using|via|by (clicking|pressing|tapping) [on]) {thing}`, func(m match) []phrase {
		return when(hasRole(m.target("thing"), journey.RoleButton, journey.RoleLink) || m.said("by") && m.get("thing").named(), click(m))
	}),
	on(`(<go>|open~ [up]|switch~ [back|over] to|launch~) {thing}`, func(m match) []phrase {
		thing := m.get("thing")
		t := thing.target
		isPage := hasSuffix(strings.ToLower(" "+t.Name+" "+t.Noun), " page ", " page", " screen", " screen ", " window", " window ")
		if address := m.parser.parse("address", m.slots[0].span); len(address) > 0 && !address[0].is(inQuotes) ||
			isPage && (t.Noun != "" || !t.Quoted) || t.Role == journey.RoleFrame || t.Name == "" && t.Ordinal == 0 && t.Role != journey.RoleDropdown {
			return nil
		}
		return when(thing.named() || t.Ordinal != 0 || !thing.is(nounInName) &&
			(hasRole(t, journey.RoleTab, journey.RoleLink, journey.RoleMenu, journey.RoleDropdown) || t.Noun == "menu"), costing(1, click(m)))
	}),
	on(`open~ {thing} in a new <tab>`, func(m match) []phrase {
		return when(m.get("thing").named() || hasRole(m.target("thing"), journey.RoleLink), costing(-1, plan(
			journey.Op{Kind: journey.Click, Target: m.target("thing"), Values: []string{journey.ControlOrMeta}}, newestTab)))
	}),
	on(`[<click>|<go>|open~|<choose>] {path}`, func(m match) []phrase {
		verbless := len(m.words) == 0
		return when(!verbless || !stepVerbs[m.first().lower] && !setOf("go open visit")[m.first().lower], pass(m))
	}),
	on(`(double-click~|double click~|doubleclick~|dblclick~|double-tap~|double tap~) [on] {things}`, acting(journey.DoubleClick, "")),
	on(`(right-click~|right click~|rightclick~|context-click~|context click~|secondary-click~) [on] {things}`, acting(journey.RightClick, "")),
	on(`(open~|bring~ up) the context menu (on|of|for) {things}`, func(m match) []phrase {
		return costing(-3, each(m, journey.Op{Kind: journey.RightClick}))
	}),
	on(`{modifiers} [click~] [on] {things}`, func(m match) []phrase {
		return when(m.said("click") != (m.text("modifiers") == "click"), clickHolding(m))
	}),
	on(`(hold~|holding|while holding) [down] [the] {modifiers} [key] [down] (and|,|while) (<click>|clicking [on]) {things}`, clickHolding),
	on(`<click> {things} (while (holding|pressing)|holding|with) [down] [the] {modifiers} [key] [held|pressed] [down]`, func(m match) []phrase {
		return costing(-1, clickHolding(m))
	}),
	on(`(hover~ [the (mouse|cursor|pointer)] [over|on|above]|mouse~ over|mouseover~|mouse-over~|point~ (at|to)|
		(move~|put~|place~|rest~|hold~) [the|your|my] (mouse [pointer|cursor]|cursor|pointer) (over|to|onto|on)) {things}`, acting(journey.Hover, "")),
	on(`[click~ to] (expand~|unfold~) {things}`, sure(acting(journey.Click, journey.Expand))),
	on(`[click~ to] (collapse~|fold~) {things}`, sure(acting(journey.Click, journey.Collapse))),
	on(`(toggle~|flip~) {things}`, func(m match) []phrase { return costing(3, sure(acting(journey.Click, ""))(m)) }),
	on(`(focus~ [on]|click~ (in|into|inside)) {things:field}`, func(m match) []phrase {
		return when(holdsValue(m.target("things")) || m.get("things").named() && m.target("things").Role == "", each(m, journey.Op{Kind: journey.Click}))
	}),
	on(`download~ [the file] {things}`, func(m match) []phrase {
		return when(m.get("things").is(inQuotes) || m.parser.tokens[m.to-1].data() || hasRole(m.target("things"), journey.RoleLink),
			each(m, journey.Op{Kind: journey.Download}))
	}),
	on(`download~ [{ownWords}|{file}] (with|using|via|from|by (clicking|pressing) [on]) {things}`, func(m match) []phrase {
		ops := each(m, journey.Op{Kind: journey.Download})
		if m.has("file") && ops != nil {
			ops[0].ops = append(ops[0].ops, expect(nil, journey.Check{Subject: journey.DownloadName, Compare: journey.Equals, Value: m.text("file")}))
		}
		return when(isControl(m.target("things")) || m.said("by") && m.get("things").named(), costing(-1, ops))
	}),
	on(`<click> {things} to download [{ownWords}]`, sure(acting(journey.Download, ""))),

	on(`(tick~ [off]|check~ [off]|enable~|(switch~|turn~|toggle~|flip~) on) {things:boxes}`, ticking(journey.Tick)),
	on(`(switch~|turn~|toggle~|flip~) {things:boxes} [back|to] on`, ticking(journey.Tick)),
	on(`mark~ {things:boxes} as (checked|ticked)`, ticking(journey.Tick)),
	on(`(untick~|un-tick~|uncheck~|un-check~|unmark~|disable~|(switch~|turn~|toggle~|flip~) off) {things:boxes}`, ticking(journey.Untick)),
	on(`(switch~|turn~|toggle~|flip~) {things:boxes} [back|to] off`, ticking(journey.Untick)),
	on(`(<choose>|mark~|activate~) {things:boxes}`, onlyBoxes(journey.Tick)),
	on(`(<unpick>|clear~|deactivate~) {things:boxes}`, onlyBoxes(journey.Untick)),

	on(`(drag~ [(and|&) drop~]|drag-and-drop~) {thing} [and drop~ it] (to|onto|into|on|in|over|on to|on top of|over to) {to:dropPlace}`, drag),
	on(`drop~ {thing} (on|onto|into|in) {to:dropPlace}`, drag),
	on(`move~ {thing} (to|onto|into) {to:dropPlace}`, func(m match) []phrase {
		return when(m.get("thing").named() && hasRole(m.target("to"), journey.RoleColumn, journey.RoleCanvas), drag(m))
	}),
	on(`(drag~|move~) {thing} [by] {offset} [[,] [and] {more:offset}]`, func(m match) []phrase {
		values := []string{"0", "0"}
		for _, offset := range []phrase{m.get("more"), m.get("offset")} {
			if offset.text != "" {
				if values[offset.number] != "0" {
					return nil
				}
				values[offset.number] = offset.text
			}
		}
		return costing(-2, plan(journey.Op{Kind: journey.Drag, Target: m.target("thing"), Values: values}))
	}),
}

// thingRules read the target of a pointer.
var thingRules = []rule{on(`{target}`, func(m match) []phrase {
	thing := m.get("target")
	t := thing.target
	if thing.is(bareRegion) && !thing.is(inQuotes) || thing.is(indefinite) && !thing.is(inQuotes) ||
		t.Name+t.CSS+t.Column == "" && t.Ordinal == 0 && t.Within == nil && t.Anchor == nil &&
			(thing.is(plural) || hasRole(t, journey.RoleMenu, journey.RoleItem, journey.RoleOption, journey.RoleSection)) {
		return nil
	}
	if t.Name == "" {
		return one(thing)
	}
	text := thing
	text.target = withRole(t, "")
	switch {
	case hasRole(t, journey.RoleItem, journey.RoleSection, journey.RoleMenu, journey.RoleDialog, journey.RoleForm, journey.RoleList) && t.Ordinal == 0:
		// The middle of a card may be dead, and a closed menu is only its name.
		return []phrase{text, thing}
	case hasRole(t, journey.RoleOption, journey.RoleIcon, journey.RoleHeader, journey.RoleColumn, journey.RoleHeading) && thing.named():
		return []phrase{thing, text.plus(2)}
	default:
		return one(thing)
	}
})}

// boxRules read a checkbox, radio button or switch.
var boxRules = []rule{on(`{target}`, func(m match) []phrase {
	box := m.get("target")
	t := box.target
	switch {
	case box.is(indefinite), box.is(plural) && t.Name == "":
		return nil
	case t.Noun == "box" || t.Noun == "boxes":
		box.target = withRole(t, journey.RoleCheckbox)
	case t.Role == journey.RoleOption && t.Name != "":
		box.target = withRole(t, "")
	case hasRole(t, journey.RoleRow, journey.RoleItem) && !box.is(bareRegion) && (t.Name != "" || t.Ordinal != 0):
		box.target, box.text = &journey.Target{Role: journey.RoleCheckbox, Within: t}, "holder"
	case t.Role != "" && !tickable(t):
		return nil
	}
	return one(box)
})}

var dropPlaceRules = []rule{on(`[the (middle|centre|center) of] {target}`, func(m match) []phrase {
	place := m.get("target")
	return when(place.named() || place.target.Role != "" || place.is(article), one(place.plus(swallowing(place))))
})}

// offsetRules read a move as signed pixels, with the axis as the number.
var offsetRules = []rule{on(`{length} [to the] {direction}|[to the] {direction} [by] {length}`, func(m match) []phrase {
	offset, direction := m.get("length"), journey.Manner(m.text("direction"))
	if direction == journey.Left || direction == journey.Up {
		offset.text = "-" + offset.text
	}
	if direction == journey.Up || direction == journey.Down {
		offset.number = 1
	}
	return when(!strings.HasSuffix(offset.text, "%"), one(offset))
})}

var pathRules = []rule{on(`{first:head} <arrow> ({last:thing}|{rest:path})`, func(m match) []phrase {
	ops := journey.Plan{{Kind: journey.Click, Target: m.target("first")}}
	if m.has("last") {
		ops = append(ops, journey.Op{Kind: journey.Click, Target: m.target("last")})
	}
	verbLed := m.has("last") && stepVerbs[m.parser.tokens[m.slots[1].from].lower] && m.slots[1].to-m.slots[1].from > 1
	return when(m.get("first").named() && !verbLed, plan(append(ops, m.get("rest").ops...)...))
})}

var timesRules = []rule{
	on(`twice`, means(phrase{number: 2})),
	on(`thrice`, means(phrase{number: 3})),
	on(`{number} [more] time~ [in a row]`, func(m match) []phrase {
		return when(m.get("number").number >= 1 && m.get("number").number <= maxRepeats, pass(m))
	}),
}

// pressesKey reports whether "press" is followed by what can only be a key.
func pressesKey(m match) bool {
	return m.said("press", "hit", "push") && len(m.parser.parse("keyOnly", m.slots[0].span)) > 0
}

func repeated(m match, meanings []phrase) []phrase {
	for i := range meanings {
		meanings[i].ops = slices.Repeat(meanings[i].ops, max(m.get("times").number, 1))
	}
	return meanings
}

func click(m match) []phrase { return plan(journey.Op{Kind: journey.Click, Target: m.target("thing")}) }

func clickHolding(m match) []phrase {
	return each(m, journey.Op{Kind: journey.Click, Values: texts(m.get("modifiers"))})
}

// each applies op to every member of the slot "things".
func each(m match, op journey.Op) []phrase {
	var ops journey.Plan
	for _, thing := range m.get("things").members() {
		op.Target = thing.target
		ops = append(ops, op)
	}
	return plan(ops...)
}

func acting(kind journey.Kind, how journey.Manner) builder {
	return func(m match) []phrase { return each(m, journey.Op{Kind: kind, How: how}) }
}

// sure restricts a verb with other senses to things that are named or have a role.
func sure(build builder) builder {
	return func(m match) []phrase {
		return when(!slices.ContainsFunc(m.get("things").members(), func(thing phrase) bool {
			return !thing.named() && thing.target.Role == "" && thing.target.Noun == ""
		}), build(m))
	}
}

func ticking(kind journey.Kind) builder {
	return func(m match) []phrase {
		// "Check the total" and "Disable the account" are not about boxes.
		ambiguous := m.said("check", "enable", "disable") && !m.said("off")
		for _, box := range m.get("things").members() {
			isBox := tickable(box.target) && box.text != "holder" || box.target.Noun == "option" || box.target.Noun == "setting"
			if ambiguous && !isBox && (!box.named() || !box.is(inQuotes) && box.is(article) || box.target.Noun != "" || box.text == "holder") {
				return nil
			}
		}
		return each(m, journey.Op{Kind: kind})
	}
}

func onlyBoxes(kind journey.Kind) builder {
	return func(m match) []phrase {
		for _, box := range m.get("things").members() {
			if !tickable(box.target) || box.text == "holder" || m.said("clear") && box.target.Noun == "box" {
				return nil
			}
		}
		return costing(-2, each(m, journey.Op{Kind: kind}))
	}
}

func drag(m match) []phrase {
	from := m.target("thing")
	if from.Role == "" && hasSuffix(from.Name, "slider") || from.Role == journey.RoleSlider {
		return nil
	}
	return plan(journey.Op{Kind: journey.Drag, Target: from, To: m.target("to")})
}

// listOf reads one or more of a symbol. A plural noun or a place after the last name is shared by all.
func listOf(member, whole string) []rule {
	return []rule{
		on(`{`+member+`}`, pass),
		on(`[both] {first:`+member+`} <and> {rest:`+whole+`}`, func(m match) []phrase {
			joined := list(m)
			first, next := &joined[0].parts[0], joined[0].parts[1]
			if first.target.Role == "" && first.target.Noun == "" && next.is(plural) && next.target.Name != "" {
				first.marks |= plural
				first.target = edited(first.target, func(t *journey.Target) { t.Role, t.Noun = next.target.Role, next.target.Noun })
			}
			if first.target.Within == nil && first.target.Anchor == nil && first.target.Role == next.target.Role && first.target.Name != "" {
				first.target = edited(first.target, func(t *journey.Target) {
					t.Within, t.Anchor, t.Relation = next.target.Within, next.target.Anchor, next.target.Relation
				})
			}
			// In "Click Save and leave the editor", the rest is another action.
			isName := next.named() || next.target.Role != "" && (next.is(article) || next.is(plural))
			return when(isName, joined)
		}),
	}
}
