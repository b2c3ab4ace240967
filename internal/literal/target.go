package literal

import (
	"cmp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// leadRules read what stands before a name: "the second green".
var leadRules = []rule{
	on(`(the|a|an|this|my) [very] [{ordinal}] [{looks}]`, lead),
	on(`{ordinal} [{looks}]`, lead),
	on(`{looks}`, lead),
}

func lead(m match) []phrase {
	led := m.get("looks")
	led.number = m.get("ordinal").number
	if len(m.words) > 0 {
		led.marks |= article
		if m.first().proper() {
			led.cost = 3 // "The Hobbit" is more likely a name
		}
	}
	if m.said("a", "an") {
		led.marks |= indefinite
	}
	return one(led)
}

func scanLooks(p *parser, s span) []phrase {
	all := !slices.ContainsFunc(p.tokens[s.from:s.to], func(t token) bool { return !lookWord(t) })
	return when(all, one(phrase{text: p.lower(s), marks: loose}))
}

// headRules read an element without its surroundings.
var headRules = []rule{
	on(`[{lead}] {name}`, nameAlone),
	on(`[{lead}] {name} {noun}`, nameThenNoun),
	on(`[{lead}] {noun}`, nounAlone),
	on(`[{lead}] {name:quotedName} {noun:kind}`, func(m match) []phrase {
		found := head(m)
		if !m.get("lead").is(article) && len(found) > 0 && found[0].target.Role == "" {
			found[0].marks |= loose // `"Done" struck` may end in an adjective
		}
		return found
	}),
	on(`[{lead}] ({noun}|{noun:kind}) [<called>] {name:quotedName}`, func(m match) []phrase {
		// In `Set "X"`, the first word is no noun.
		return when(m.has("lead") || !m.first().initial || m.target("noun").Role != "" || textNouns[m.target("noun").Noun], head(m))
	}),
	on(`[{lead}] ({noun}|{noun:kind}) <called> {name:label}`, func(m match) []phrase {
		return when(m.get("name").named() || !m.said("with", ":"), head(m))
	}),
	on(`[{lead}] {noun} {name:label}`, func(m match) []phrase {
		numbered := m.get("name").text[0] <= '9' && hasRole(m.target("noun"), journey.RoleRow, journey.RoleColumn, journey.RoleItem)
		return when(m.get("name").named() && !m.get("noun").is(proper) && !numbered, costing(1, head(m)))
	}),
	on(`[{lead}] {noun} <holding> [the] {name}`, func(m match) []phrase {
		t := m.target("noun")
		fits := hasRole(t, journey.RoleRow, journey.RoleItem, journey.RoleSection, journey.RoleDialog, journey.RoleMessage,
			journey.RoleForm, journey.RoleTable, journey.RoleList) && m.get("name").named() && !m.get("name").is(nounInName) ||
			m.said("for") && (holdsValue(t) || tickable(t)) && !m.get("name").is(nounInName) ||
			m.said("with", "containing") && m.get("name").is(inQuotes) && !holdsValue(t)
		heads := head(m)
		if m.said("containing", "contains", "mentions") && hasRole(t, journey.RoleRow, journey.RoleItem) {
			for i := range heads {
				heads[i].target = edited(heads[i].target, func(t *journey.Target) { t.Partial = true })
			}
		}
		return when(fits && !m.get("noun").is(proper), heads)
	}),
	on(`[{lead}] {noun} (for|of|with|containing) [the] {kind} {name:quotedName}`, func(m match) []phrase {
		return when(hasRole(m.target("noun"), journey.RoleRow, journey.RoleItem) && !m.marked(loose), costing(1, head(m)))
	}),
	on(`[{lead}] {noun} for {name:reference}`, func(m match) []phrase {
		return when(hasRole(m.target("noun"), journey.RoleRow, journey.RoleItem), head(m))
	}),
	on(`[{lead}] ({noun}|{noun:kind}) to {name:quotedName}`, func(m match) []phrase {
		return when(hasRole(m.target("noun"), journey.RoleLink) && !isAddress(m.text("name")), head(m))
	}),
	on(`[the] {noun} [number|no .|#] {number}`, func(m match) []phrase {
		t := edited(m.target("noun"), func(t *journey.Target) { t.Ordinal = m.get("number").number })
		counted := hasRole(t, journey.RoleRow, journey.RoleColumn, journey.RoleCell) || hasRole(t, journey.RoleItem) && m.first().small()
		return when(counted && t.Ordinal > 0, one(phrase{cost: -1, target: t, marks: article}))
	}),
	on(`[the] {name} 's {noun}`, func(m match) []phrase {
		return when(isOwner(m.get("name")) && !isControl(m.target("noun")), head(m))
	}),
	on(`[{lead}] search (bar|area)`, func(m match) []phrase {
		return one(phrase{cost: -1, marks: article,
			target: &journey.Target{Name: "search", Role: journey.RoleField, Noun: "bar", Ordinal: m.get("lead").number}})
	}),
	on(`[{lead}] [element~ (with|matching|at) [the]] (css [selector]|selector) {quoted}`, selector),
	on(`[{lead}] element~ matching {quoted}`, selector),
	on(`[{lead}] ({noun}) with [the] (id|test id|testid|data-testid) {quoted}`, func(m match) []phrase {
		attribute := either(m.said("test", "testid", "data-testid"), "data-testid", "id")
		css := "[" + attribute + `="` + m.text("quoted") + `"]`
		return when(!strings.ContainsAny(m.text("quoted"), "\"\\\n") && hasRole(m.target("noun"), "", journey.RoleButton, journey.RoleField),
			one(phrase{cost: -1, marks: inQuotes, target: &journey.Target{CSS: css, Ordinal: m.get("lead").number}}))
	}),
}

func selector(m match) []phrase {
	return when(m.text("quoted") != "",
		one(phrase{cost: -2, marks: inQuotes, target: &journey.Target{CSS: m.text("quoted"), Ordinal: m.get("lead").number}}))
}

// isOwner keeps "Delete in Ann" from owning the row in "Delete in Ann's row".
func isOwner(name phrase) bool {
	return name.is(inQuotes) || name.named() && !slices.ContainsFunc(strings.Fields(name.text), func(word string) bool { return placeWords[word] })
}

func isAddress(text string) bool {
	return prefixAmong(text, []string{"/", "http://", "https://"}) != ""
}

// head puts together the slots "lead", "name" and "noun".
func head(m match) []phrase {
	led, name, noun := m.get("lead"), m.get("name"), m.get("noun")
	t := *cmp.Or(noun.target, &journey.Target{})
	t.Name, t.Quoted, t.Ordinal, t.Hints = name.text, name.is(inQuotes), led.number, hintsIn(led.text)
	found := phrase{target: &t, marks: led.marks | name.marks | noun.marks&plural}
	if m.has("noun") {
		found.marks &^= nounInName
	}
	if led.is(loose) && !name.named() {
		// Looks alone tell nothing, but there are few sidebars to choose from.
		bySide := len(t.Hints) > 0 && sides[t.Hints[0]] && hasRole(&t, journey.RoleSidebar, journey.RoleNavigation,
			journey.RoleMenu, journey.RoleToolbar, journey.RoleHeader, journey.RoleSection, journey.RoleFrame)
		if !bySide {
			return nil
		}
		found.settles = loose
	}
	return one(found)
}

func nameAlone(m match) []phrase {
	led, name := m.get("lead"), m.get("name")
	found := head(m)
	if found == nil || name.is(inQuotes) && !name.is(proper) {
		return found
	}
	entry, isNoun := nouns[strings.ToLower(name.text)]
	switch {
	case isNoun && !name.is(proper):
		// "the message" may be a field's name; "the table" is not.
		t := &journey.Target{Role: entry.role}
		mayBeName := hasRole(t, "", journey.RoleMessage, journey.RoleMenu, journey.RoleHeading, journey.RoleItem, journey.RoleImage) ||
			!led.is(article) && led.number == 0
		return when(mayBeName && led.number == 0, costing(2, found))
	case led.number != 0 && !name.named():
		item := &journey.Target{Role: journey.RoleItem, Noun: name.text, Ordinal: led.number}
		return when(!strings.Contains(name.text, " ") || name.is(nounInName), append(costing(2, found),
			when(!name.is(nounInName), one(phrase{cost: 3, target: item, marks: led.marks}))...))
	case name.is(nounInName) && strings.Contains(name.text, " and "):
		return costing(8, found)
	case m.has("lead"):
		return costing(2, found)
	default:
		return found
	}
}

func nameThenNoun(m match) []phrase {
	name, noun := m.get("name"), m.get("noun")
	found := head(m)
	if found == nil || name.is(inQuotes) && !name.is(proper) {
		return found
	}
	t := found[0].target
	words := strings.Fields(strings.ToLower(name.text))
	if _, longer := nouns[words[len(words)-1]+" "+t.Noun]; longer {
		// "Title text field" is the text field "Title" before it is the field "Title text".
		if !name.is(proper) {
			return nil
		}
		found[0].cost += 2
	}
	if noun.is(plural) && len(words) == 1 && (amountForm.MatchString(words[0]) || words[0] == "no" || words[0] == "all" || slices.Contains(numberWords, words[0])) {
		return nil // a count
	}
	if noun.is(plural) && slices.Contains(words, "and") {
		found[0].cost += 6 // "the Name and Email fields"
	}
	switch {
	case !name.is(proper) && len(words) == 1 && passingWords[words[0]] && !hasRole(t, journey.RoleButton, journey.RoleLink),
		!name.named() && !holdsValue(t) && !tickable(t) && (colours[words[0]] || shapes[words[0]] && len(words) == 1 || sides[words[0]]),
		!name.named() && t.Role == "":
		return nil
	case !name.named() && t.Role == journey.RoleMessage:
		t.Name, t.Noun = "", name.text+" "+t.Noun
		return costing(3, found)
	case !m.has("lead"):
		if !isControl(t) {
			found[0].marks |= bareRegion
		}
		return costing(1, found)
	case t.Noun == "box":
		region := found[0].plus(1)
		region.target = withRole(t, journey.RoleSection)
		return append(found, region)
	case noun.is(proper) && !isControl(t):
		return costing(3, found)
	default:
		return found
	}
}

func nounAlone(m match) []phrase {
	noun := m.get("noun")
	if noun.target.Role == "" || noun.is(proper) && !m.has("lead") {
		return nil
	}
	cost := 0
	if noun.is(proper) || !m.has("lead") && m.first().initial && hasRole(noun.target, journey.RoleHeading, journey.RoleMessage, journey.RoleItem) {
		cost = 3 // "the Title" is more likely a field
	}
	return costing(cost, head(m))
}

// scanReference reads "order 12" and "user ann@example.com", in which the last word is the name.
func scanReference(p *parser, s span) []phrase {
	kind, name := p.tokens[s.from], p.tokens[s.to-1]
	if s.to-s.from != 2 || !kind.small() || !plainWord(kind) || !name.proper() {
		return nil
	}
	return one(phrase{cost: 1, text: name.text, marks: proper})
}
