package literal

import (
	"strings"

	"approxima/internal/journey"
)

// isRules and doesRules read the verb's helpers, for their negation.
var (
	isRules = []rule{
		on(`(is|are|was|were|becomes|become|remains|remain|stays|stay|gets|(has|have) been) [<adverb>] [<not>]`, helper),
		on(`(isn't|aren't|wasn't|weren't|(hasn't|haven't|(has|have) not) been) [<adverb>]`, means(phrase{marks: negated})),
		on(`{does} <be> [<adverb>]`, pass),
	}
	doesRules = []rule{
		on(`[<adverb>] (<modal>|does|do|did) [<adverb>] [<not>]|<adverb>|no longer|never`, helper),
		on(`[<adverb>] (<modaln>|doesn't|don't|didn't) [<adverb>]`, means(phrase{marks: negated})),
		on(`to [<not>]|not to`, func(m match) []phrase { return one(phrase{marks: helper(m)[0].marks | infinitive}) }),
	}
)

func helper(m match) []phrase {
	if m.said("not", "no", "never") {
		return one(phrase{marks: negated})
	}
	return one(phrase{})
}

// propertyRules read what is true of something that is there.
var propertyRules = []rule{
	on(`{aspect} {comparison} [<later>]`, comparing),
	on(`{subjects} {predicates} [<later>]`, func(m match) []phrase {
		var ops journey.Plan
		for _, subject := range m.get("subjects").members() {
			about := m.get("predicates").about(subject)
			if about == nil || subject.is(indefinite) && !subject.named() {
				return nil
			}
			ops = append(ops, about...)
		}
		return when(canBeSubject(m), asserted(m, ops, 0))
	}),
	on(`{option} {is} (selected|chosen) (in|from|for|as) {source}`, func(m match) []phrase {
		if m.target("source") == nil || m.get("option").check.Name != "" || !canBeSubject(m) {
			return nil
		}
		return costing(-2, checks(m, journey.Plan{expect(m.target("source"), journey.Check{Subject: journey.Value, Compare: journey.Contains, Value: m.text("option")})}))
	}),
	on(`{option} {is} (an option|offered|available|one of the options) (in|of|for) {source}`, func(m match) []phrase {
		return when(hasRole(m.target("source"), journey.RoleDropdown) || m.target("source") != nil && m.said("option", "options"),
			checks(m, journey.Plan{expect(m.target("source"), journey.Check{Subject: journey.Options, Compare: journey.Contains, Value: m.text("option")})}))
	}),
	on(`[the] focus ({is} (on|in)|[{does}] (move~|go~|return~) to) {target}`, func(m match) []phrase {
		return costing(-3, checks(m, journey.Plan{expect(m.target("target"), state(journey.Focused))}))
	}),
	on(`(<actor>|<page>|the browser) ({is} (redirected|taken|sent|returned|brought) [back] to|{does} be [back] (on|at)|
		[{does}] (land~ (on|at)|end~ up (on|at)|arrive~ (on|at)|redirect~ to)|am (redirected|taken|sent) to) [the] [page|url] {address} [page]`, atAddress),
	on(`[the] page [{does}] (has|have) [the|a] (title|url) [of] {text}|<page> {is} titled {text}`, func(m match) []phrase {
		subject := either(m.said("url"), journey.URL, journey.Title)
		return costing(-5, checks(m, journey.Plan{expect(nil, journey.Check{Subject: subject, Compare: journey.Equals, Value: m.text("text")})}))
	}),
	on(`(no file|nothing) {is} downloaded`, func(m match) []phrase {
		return asserted(m, journey.Plan{expect(nil, journey.Check{Subject: journey.DownloadName})}, m.negation()^negated)
	}),
	on(`([a|the] [file|download] [named|called] {file} [file]|(a|the) file) ({is} downloaded|[{does}] (download~|has downloaded))|
		(a|the) download [(of|named|called) {file}] ([{does}] (start~|begin~|finish~|complete~)|{is} (started|complete|finished))|
		(the browser|<page>|it) [{does}] download~ (a file|[a file (named|called)] {file})`, func(m match) []phrase {
		check := journey.Check{Subject: journey.DownloadName}
		if m.has("file") {
			check.Compare, check.Value = journey.Equals, m.text("file")
		}
		return costing(-3, checks(m, journey.Plan{expect(nil, check)}))
	}),
}

func atAddress(m match) []phrase {
	return costing(-3, checks(m, journey.Plan{expect(nil, journey.Check{Subject: journey.URL, Compare: journey.Equals, Value: m.text("address")})}))
}

// canBeSubject refuses a subject that has swallowed the step's verb, as in "Verify Total is 5".
func canBeSubject(m match) bool {
	first, second := m.first(), m.parser.tokens[m.from+1]
	if noun, known := nouns[second.lower]; known && isControl(&journey.Target{Role: noun.role}) || second.lower == "all" {
		return true
	}
	switch first.lower {
	case "confirm":
		return setOf("password email new")[second.lower]
	case "check":
		return setOf("in out")[second.lower]
	case "remember":
		return setOf("me my this")[second.lower]
	case "type", "store":
		return second.lower == "is" || second.lower == "should"
	default:
		return !stepVerbs[first.lower] && !setOf("clicking pressing selecting entering typing hovering reloading opening tapping")[first.lower]
	}
}

var subjectRules = []rule{on(`{target}`, func(m match) []phrase {
	return one(m.get("target").plus(swallowing(m.get("target"))))
})}

// aspectRules read what a comparison or a store looks at.
var aspectRules = []rule{
	on(`{target}`, func(m match) []phrase {
		found := m.get("target")
		t := found.target
		if found.is(indefinite) && t.Role != journey.RoleMessage || tickable(t) {
			return nil
		}
		found.check.Subject = either(holdsValue(t), journey.Value, journey.Text)
		found.text = "itself"
		return one(found.plus(swallowing(found)))
	}),
	on(`[the] (text|content~|label|wording) (of|in|on|inside|from) {target}|{target} ['s] (text|label)`, aspect(journey.Text, "")),
	on(`[the] [current] value (of|in|from) {target}|{target} ['s] value`, func(m match) []phrase {
		// What is not a field has a value all the same: the text that it labels.
		return aspect(either(holdsValue(m.target("target")), journey.Value, journey.Text), "")(m)
	}),
	on(`[the] (selected|chosen) (option|value|item) (of|in|for) {target}`, aspect(journey.Value, "")),
	on(`[the] options (of|in|for) {target}|{target} ['s] options`, aspect(journey.Options, "")),
	on(`<url>`, aspect(journey.URL, "")),
	on(`<title>`, aspect(journey.Title, "")),
	on(`the title`, func(m match) []phrase {
		return when(!m.parser.tokens[m.to-1].proper(), aspect(journey.Title, "")(m))
	}),
	on(`[the|a|an] <native> ['s] [text|message]|<dialog> ['s] (text|message)|[the] (text|message) (of|in) <dialog>|the confirmation`, func(m match) []phrase {
		found := aspect(journey.DialogText, "")(m)
		if m.said("confirmation") && !m.said("browser", "native", "javascript", "js", "dialog", "box") {
			return costing(6, found) // after a message on the page
		}
		return costing(-1, found)
	}),
	on(`<download> ['s] (name|filename|file name)|[the] (name|filename|file name) of <download>|[the] downloaded filename`, aspect(journey.DownloadName, "")),
	on(`[[the] (content~|text) of] (<download> [{file}]|[the] downloaded {file} [file])|<download> ['s] content~`, func(m match) []phrase {
		return aspect(journey.DownloadContent, m.text("file"))(m)
	}),
	on(`[[the] (content~|text) of] [the file] {file}`, func(m match) []phrase {
		isData := hasSuffix(strings.ToLower(m.text("file")), ".csv", ".txt", ".json", ".xml", ".tsv", ".md", ".ics", ".log")
		return when(isData, aspect(journey.DownloadContent, m.text("file"))(m))
	}),
	on(`[the] (number|count) of <tabs>|[the] tab count`, aspect(journey.TabCount, "")),
	on(`[the] (number|count) of {countable} [<shown>] [{places}]|[the] {countable:noun} count [{places}]`, func(m match) []phrase {
		t := m.target("countable")
		if m.said("count") && !m.said("of") && t.Role != journey.RoleRow {
			return nil
		}
		t = locate(t, m.get("places"))
		return when(t != nil, one(phrase{cost: -3, target: t, check: journey.Check{Subject: journey.Count}}))
	}),
	on(`[the] {property} (of|on|for) {target}|{target} ['s] {property}`, func(m match) []phrase {
		property := m.get("property")
		found := aspect(property.check.Subject, property.check.Name)(m)
		if !m.said("of", "on", "for", "'s") && m.target("target").Role == "" && !m.get("target").is(inQuotes) {
			return nil // "Shirt colour" is a label
		}
		return found
	}),
}

func aspect(subject journey.Subject, name string) builder {
	return func(m match) []phrase {
		of := m.get("target")
		cost := swallowing(of) - 3
		if of.target != nil && m.from == m.slots[0].from && !m.said("'s") && of.target.Role == "" && !of.is(inQuotes) {
			cost = 3 // "Order value" is a label before it is the value of "Order"
		}
		return when(!of.is(indefinite), one(phrase{cost: cost, target: of.target, check: journey.Check{Subject: subject, Name: name}}))
	}
}
