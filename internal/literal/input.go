package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// inputRules read typing, keys and files.
var inputRules = []rule{
	on(`<type> {typings}`, pass),
	on(`<type> [the (text|word|words|value)] {value}`, func(m match) []phrase {
		value, last := m.get("value"), m.parser.tokens[m.to-1]
		single := m.slots[0].to-m.slots[0].from == 1
		return when(single && (value.is(inQuotes) || last.data() || m.said("type")) && !m.said("fill", "insert", "put"),
			costing(1, plan(fill(nil, value.text))))
	}),
	on(`<type> {namedValues}`, func(m match) []phrase { return costing(2, pass(m)) }),
	on(`(in|into|for) {field} [,] [<actor>] <type> {value}`, func(m match) []phrase {
		return when(holdsValue(m.target("field")) || m.get("field").named(), costing(1, filling(m)))
	}),
	on(`search~ for {value} [(in|with|using) {field}]`, func(m match) []phrase {
		field := &journey.Target{Name: "search", Role: journey.RoleField, Noun: "field"}
		if m.has("field") {
			field = m.target("field")
		}
		return when(m.get("value").is(inQuotes) && holdsValue(field),
			plan(fill(field, m.text("value")), journey.Op{Kind: journey.Press, Values: []string{"Enter"}}))
	}),
	on(`<fill> {fillings}`, pass),
	on(`<set> {settings}`, pass),
	on(`rename~ {field} to {value}`, func(m match) []phrase { return when(holdsValue(m.target("field")), filling(m)) }),
	on(`(switch~|turn~) {field} to {value}`, func(m match) []phrase {
		return when(m.get("field").named() || holdsValue(m.target("field")), costing(2, filling(m)))
	}),
	on(`set~ {value} (as|for|in|into) {field}`, func(m match) []phrase { return when(m.get("value").is(inQuotes), costing(2, filling(m))) }),
	on(`use~ {value} (as|for) {field}`, func(m match) []phrase { return when(m.get("value").is(inQuotes), filling(m)) }),
	on(`(drag~|move~|slide~) {field} [handle] [up|down|left|right] to {value}`, func(m match) []phrase {
		return when(hasRole(m.target("field"), journey.RoleSlider) || m.said("slide"), filling(m))
	}),
	on(`(clear~|empty~) {field} and (type~|enter~|write~) {value} [instead|(in|into) it]`, filling),
	on(`append~ [the text] {value} (to|in|into|onto) [the end of] {field}`, appending),
	on(`(add~|<type>) [the text] {value} (at|to) the end of {field}`, func(m match) []phrase { return costing(-2, appending(m)) }),
	on(`{label} (:|=) {value}`, func(m match) []phrase {
		label := m.get("label")
		const longestLabel = 4
		words := strings.Fields(strings.ToLower(label.text))
		return when(len(words) <= longestLabel && !remarks[words[0]] && !stepVerbs[words[0]],
			costing(3, plan(fill(&journey.Target{Name: label.text}, m.text("value")))))
	}),
	on(`{name:quotedName} (:|=) {value}`, func(m match) []phrase {
		return plan(fill(&journey.Target{Name: m.text("name"), Quoted: true}, m.text("value")))
	}),

	on(`(clear~|empty~|blank~|wipe~) [out] {things:fields}`, clearing),
	on(`(clear~|erase~|delete~|remove~|wipe~) (<content>|everything (in|from)) {things:fields}`, func(m match) []phrase {
		return costing(-1, each(m, journey.Op{Kind: journey.Clear}))
	}),
	on(`erase~ {things:fields}`, func(m match) []phrase { return when(holdsValue(m.target("things")), clearing(m)) }),
	on(`(leave~|make~) {things:fields} (blank|empty)|set~ {things:fields} to (blank|empty|nothing)`, acting(journey.Clear, "")),

	on(`(<push>|send~|use~|strike~) {keys} [(in|on|inside|within|from) {target}] [{times}]`, pressing),
	on(`(<push>|send~) {keys} {times} (in|on|inside|within) {target}`, pressing),
	on(`(tap~|type~) {keys}`, func(m match) []phrase {
		return when(m.get("keys").members()[0].is(article), costing(-2, pressing(m)))
	}),
	on(`<push> {keys} [in order] to <purpose> [{ownWords}]`, func(m match) []phrase { return costing(3, pressing(m)) }),
	on(`(submit~|confirm~|search~|close~) [the form|it|<dialog>] (with|by (pressing|hitting)) {keys:keyOnly}`, func(m match) []phrase {
		return costing(-1, pressing(m))
	}),
	on(`{keys:key}`, func(m match) []phrase { return when(m.get("keys").number > 0 && m.to-m.from != 2, pressing(m)) }),
	on(`hold~ [down] {modifiers} and <push> {key}`, func(m match) []phrase {
		chord := strings.Join(append(texts(m.get("modifiers")), m.text("key")), "+")
		return plan(journey.Op{Kind: journey.Press, Values: []string{chord}})
	}),
	on(`select~ all [of] [the] text [(in|of) {field}]`, func(m match) []phrase {
		return plan(journey.Op{Kind: journey.Press, Target: m.target("field"), Values: []string{journey.ControlOrMeta + "+a"}})
	}),

	on(`(upload~|attach~) [the|a|an] [file~|image~|photo~|document~|picture~] [called|named] {files} [file~]
		[(to|in|into|as|for|on|at|using|via|with|through) {target}]`, uploading),
	on(`(<choose>|add~) [the] [file~] {files} (in|from) the file (chooser|picker|dialog|selector)`, uploading),
	on(`(<choose>|add~) [the] file~ {files} [(to|in|for|as) {target}]`, func(m match) []phrase { return costing(-1, uploading(m)) }),
}

// remarks open a line that is no form field, though it has a colon.
var remarks = setOf(`expected expect actual result todo given scenario feature background example examples precondition
	preconditions warning error step open go visit upload and then when`)

var valueRules = []rule{on(`{quoted}`, pass), on(`{bareValue}`, pass)}

// fieldRules read the target of typing.
var fieldRules = []rule{on(`[<content>] {target} ['s (value|text)]`, func(m match) []phrase {
	field := m.get("target")
	t := field.target
	if field.is(indefinite) || t.Name == "" && t.Role == "" && t.CSS == "" {
		return nil
	}
	if len(m.words) > 0 {
		field.cost -= 2
	}
	switch {
	case t.Role == "" || holdsValue(t) || tickable(t) || t.Role == journey.RoleCell:
		return one(field.plus(swallowing(field)))
	case hasRole(t, journey.RoleForm, journey.RoleSection, journey.RoleOption, journey.RoleList) && t.Quoted:
		field.target = withRole(t, "")
		return one(field.plus(1))
	default:
		return nil
	}
})}

// pairs reads "A with 1 and B with 2", in which the verb is said once.
func pairs(self, source string, build builder) []rule {
	return []rule{
		on(source, build),
		on(source+` <and> {rest:`+self+`}`, func(m match) []phrase {
			found := build(m)
			for i := range found {
				found[i].ops = slices.Concat(found[i].ops, m.get("rest").ops)
			}
			return when(!stepVerbs[m.parser.tokens[m.slots[len(m.slots)-1].from].lower], found)
		}),
	}
}

var (
	typingRules  = pairs("typings", `[the (text|word|words|value|number|code|date|digits)] {value} <into> {field}`, typing)
	fillingRules = pairs("fillings", `{field} (with|by|as|:) [the (text|value)] {value}`, filling)
	settingRules = pairs("settings", `{field} [from {quoted}|from {amount}] (to|=|so it (reads|says)) [be|read] {value}`, filling)
	// namedValueRules read `the username "ann"`.
	namedValueRules = pairs("namedValues", `{field} [as|:|of] {value}`, func(m match) []phrase {
		field := m.get("field")
		given := m.said(":") || m.get("value").is(inQuotes) || m.slots[1].to-m.slots[1].from == 1 && m.parser.tokens[m.slots[1].from].data() && !field.named()
		isFiller := textNouns[strings.ToLower(field.target.Name)] || slices.ContainsFunc(m.parser.tokens[m.from:m.slots[0].to], func(t token) bool {
			return t.among(setOf("in into to on for"))
		})
		return when(given && !field.is(inQuotes) && !isFiller, filling(m))
	})
)

func fill(field *journey.Target, value string) journey.Op {
	return journey.Op{Kind: journey.Fill, Target: field, Values: []string{value}}
}

func filling(m match) []phrase {
	// "Enter Password in the Password field" describes its value.
	if !m.get("value").is(inQuotes) && strings.EqualFold(m.text("value"), m.target("field").Name) {
		return nil
	}
	return plan(fill(m.target("field"), m.text("value")))
}

func typing(m match) []phrase {
	if m.said("as") && m.get("field").is(inQuotes) && !m.get("value").is(inQuotes) && !m.parser.tokens[m.slots[0].from].data() {
		return nil // `Enter Name as "Ann"` has its field first
	}
	return filling(m)
}

func appending(m match) []phrase {
	op := fill(m.target("field"), m.text("value"))
	op.How = journey.Append
	return plan(op)
}

// clearing needs a field or a name, because a cart or a filter is cleared another way.
func clearing(m match) []phrase {
	return when(!slices.ContainsFunc(m.get("things").members(), func(field phrase) bool {
		return tickable(field.target) || !holdsValue(field.target) && (!field.named() || field.is(nounInName))
	}), each(m, journey.Op{Kind: journey.Clear}))
}

// keyRules read one key. "the … key" settles that it is no button.
var keyRules = []rule{
	on(`[the] {chord}`, pass),
	on(`[the] {chord} (key~|shortcut|key combination|on the keyboard|key on the keyboard)|
		[the] (key~|[keyboard] shortcut|key combination|hotkey) {chord}`, func(m match) []phrase {
		return one(phrase{text: m.text("chord"), marks: article, cost: -1})
	}),
	on(`[the] space bar`, means(phrase{text: "Space", cost: -1})),
}

var keysRules = []rule{
	on(`{key}`, pass),
	on(`{first:key} (<and>|[,] [and] then|followed by) {rest:keys}`, func(m match) []phrase { return costing(-1, list(m)) }),
}

var keyOnlyRules = []rule{on(`{keys} [(in|on|inside|within|from|and|,) {anything}|<please>|to <purpose> [{anything}]]`, func(m match) []phrase {
	return when(!m.get("keys").members()[0].is(capital), pass(m))
})}

func pressing(m match) []phrase {
	keys := m.get("keys")
	op := journey.Op{Kind: journey.Press, Target: m.target("target"), Values: slices.Repeat(texts(keys), max(m.get("times").number, 1))}
	if !keys.members()[0].is(capital) {
		return costing(swallowing(m.get("target")), plan(op))
	}
	// `Press Delete in the Ann row` means a button; a key goes to a field or to the page.
	return when(m.said("press", "hit", "push") && (op.Target == nil || holdsValue(op.Target)), costing(4, plan(op)))
}

func uploading(m match) []phrase {
	to := m.get("target")
	if hasRole(to.target, journey.RoleForm, journey.RoleDialog, journey.RoleRow, journey.RoleItem) {
		to.target = &journey.Target{Role: journey.RoleField, Within: to.target}
	}
	return costing(swallowing(to), plan(journey.Op{Kind: journey.Upload, Target: to.target, Values: texts(m.get("files"))}))
}
