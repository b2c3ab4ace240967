package literal

import (
	"slices"
	"strconv"
	"strings"

	"approxima/internal/journey"
)

// choiceRules read choosing from a dropdown, list or suggestions.
var choiceRules = []rule{
	on(`<choose> {choices}`, pass),
	on(`<choose> {options}`, func(m match) []phrase {
		options := m.get("options").members()
		sure := !slices.ContainsFunc(options, func(option phrase) bool { return !option.named() && !option.is(article) })
		return when(sure, costing(2, plan(selection(journey.Select, m.get("options"), nil))))
	}),
	on(`<choose> {thing}`, func(m match) []phrase {
		t := m.target("thing")
		byClick := hasRole(t, journey.RoleTab, journey.RoleButton, journey.RoleLink, journey.RoleRow, journey.RoleItem,
			journey.RoleIcon, journey.RoleImage, journey.RoleCell) || t.Role == "" && t.Noun != "" && t.Noun != "option" && !textNouns[t.Noun] ||
			m.get("thing").named() && t.Role == "" && (t.Anchor != nil || t.Within != nil && !offersOptions(t.Within))
		return when(byClick && (m.get("thing").named() || t.Ordinal != 0), costing(1, click(m)))
	}),
	on(`<choose> [the] {label} {options:quoted}`, func(m match) []phrase {
		_, isNoun := nouns[strings.ToLower(m.text("label"))]
		return when(!isNoun && !m.get("label").is(inQuotes), costing(1, plan(selection(journey.Select, m.get("options"), &journey.Target{Name: m.text("label")}))))
	}),
	on(`<unpick> {options} [(from|in|under) {source}]`, func(m match) []phrase {
		return when(m.has("source") || m.get("options").members()[0].named(),
			costing(listCost(m), plan(selection(journey.Deselect, m.get("options"), m.target("source")))))
	}),
	on(`remove~ {options} from [the selection in] {source}`, func(m match) []phrase {
		return when(hasRole(m.target("source"), journey.RoleDropdown) && m.target("source").Name != "",
			plan(selection(journey.Deselect, m.get("options"), m.target("source"))))
	}),
}

var choicesRules = pairs("choices", `{options} (from|in|on|for|as|under|within|inside) {source}`, func(m match) []phrase {
	return costing(listCost(m), plan(selection(journey.Select, m.get("options"), m.target("source"))))
})

// listCost keeps "Trinidad and Tobago" whole for Country, but splits "French and Hausa" for Languages.
func listCost(m match) int {
	options, source := m.get("options"), m.target("source")
	const dearerThanWhole = 4
	if len(options.parts) == 2 && !options.parts[0].is(inQuotes) &&
		(source == nil || !strings.HasSuffix(source.Name, "s") && !strings.Contains(source.Noun, "multi")) {
		return dearerThanWhole
	}
	return 0
}

// optionRules read one entry. Its manner is held in check.Name.
var optionRules = []rule{
	on(`{value}`, func(m match) []phrase {
		last := m.parser.tokens[m.to-1]
		noun, isNoun := nouns[last.lower]
		return when(!isNoun || !last.small() || m.to-m.from == 1 || !isControl(&journey.Target{Role: noun.role}), pass(m))
	}),
	on(`[the] {value} (option~|suggestion~|entry|choice|value)|[the] (option~|suggestion~|entry|choice) [<called>] {value}|the {value:quoted}`,
		func(m match) []phrase {
			return one(phrase{text: m.text("value"), marks: m.get("value").marks | article})
		}),
	on(`[the] (option (with|whose|by) [the]|by) value [is] ({value}|{value:word})|[the] value {value}|{value} by value`, func(m match) []phrase {
		return one(phrase{cost: -1, text: m.text("value"), marks: article, check: journey.Check{Name: string(journey.ByValue)}})
	}),
	on(`[the] {number:ordinal} (option|suggestion|entry|choice|one|value)|[the] option (number|at position|#) {number}|option {number}`, position),
	on(`[the] {number:ordinal} (item|result)`, func(m match) []phrase { return costing(1, position(m)) }),
}

func position(m match) []phrase {
	number := m.get("number").number
	if m.first().proper() && !m.first().data() {
		return nil // "Option 2" is an entry's text
	}
	return when(number > 0 || number == -1,
		one(phrase{cost: -1, text: strconv.Itoa(number), marks: article, check: journey.Check{Name: string(journey.ByPosition)}}))
}

var optionsRules = []rule{
	on(`{option}`, pass),
	on(`[both] {first:option} <and> {rest:options}`, func(m match) []phrase {
		first, next := m.get("first"), m.get("rest").members()[0]
		return when(first.check.Name == next.check.Name && first.named() == next.named() && !buttonVerbs[next.text], list(m))
	}),
}

// sourceRules read what is chosen from. With no target, it is whatever offers the option.
var sourceRules = []rule{
	on(`[the] ([autocomplete|search] (suggestion~|suggestion~ list|results)|list of (suggestions|options|results)|options|
		autocomplete [list|dropdown]|(dropdown|drop-down|drop down) [menu|list|options]|list) [that (appears|opens)|shown]`, means(phrase{cost: -3})),
	on(`{target} [options|suggestions]`, func(m match) []phrase {
		source := m.get("target")
		if source.is(indefinite) || isControl(source.target) && !offersOptions(source.target) && source.target.Role != journey.RoleTab {
			return nil
		}
		if !offersOptions(source.target) && !hasRole(source.target, journey.RoleRow, journey.RoleForm, journey.RoleCell) {
			source.cost += 3 // after a click on the name
		}
		source.cost += swallowing(source) - 2*len(m.words)
		source.target = chooser(source.target)
		return one(source)
	}),
}

func offersOptions(t *journey.Target) bool {
	return holdsValue(t) || hasRole(t, "", journey.RoleList, journey.RoleRadio, journey.RoleOption) || t.Noun == "group"
}

// chooser is the control that offers options in a place.
func chooser(place *journey.Target) *journey.Target {
	switch {
	case hasRole(place, journey.RoleRadio, journey.RoleOption, journey.RoleMenu) && place.Name != "" || place.Noun == "group" || place.Noun == "radio group":
		return withRole(place, "")
	case offersOptions(place) || place.Role == journey.RoleMenu:
		return place
	default:
		return &journey.Target{Role: journey.RoleDropdown, Within: place}
	}
}

func selection(kind journey.Kind, options phrase, source *journey.Target) journey.Op {
	return journey.Op{Kind: kind, Target: source, Values: texts(options), How: journey.Manner(options.members()[0].check.Name)}
}
