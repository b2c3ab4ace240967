package literal

import (
	"regexp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// comparisonRules read the rest of "the total is at least 5", as ops with no target.
var comparisonRules = []rule{
	on(`({is} [exactly|equal to|set to|the same as|shown as|displayed as]|[{does}] (equal~|<say> exactly|<show> exactly|(change~|update~) to)|=|==) {operand}`,
		compared(journey.Equals)),
	on(`{is} (different (from|to)|other than) {operand}`, func(m match) []phrase {
		found := compared(journey.Equals)(m)
		found[0].marks ^= negated
		return found
	}),
	on(`{is} (named|called) {operand:file}`, func(m match) []phrase {
		found := compared(journey.Equals)(m)
		found[0].text = "named"
		return found
	}),
	on(`[{does}] (<say>|<show>|contain~|include~|has|have) [the (text|word|words|string|line)] {operand:operands}`, compared(journey.Contains)),
	on(`[{does}] (start~|begin~) with {operand}`, compared(journey.StartsWith)),
	on(`[{does}] (end~|finish~) (with|in) {operand}`, compared(journey.EndsWith)),
	on(`[{does}] match~ [the] [pattern|regex|regexp|regular expression] {operand:expression}`, func(m match) []phrase {
		// `matches "$18.00"` means equality; only a declared or obvious pattern is one.
		source := m.text("operand")
		if !m.said("pattern", "regex", "regexp", "regular") && !m.get("operand").is(proper) {
			return compared(journey.Equals)(m)
		}
		_, err := regexp.Compile(source)
		return when(err == nil, compared(journey.Matches)(m))
	}),
	on(`({is} ((greater|more|higher|larger|bigger) than|above|over|>)|[{does}] exceed~|>) {operand:measure}`, compared(journey.Greater)),
	on(`({is} ((less|fewer|lower|smaller) than|below|under|<)|<) {operand:measure}`, compared(journey.Less)),
	on(`({is} (at least|(greater|more) than or equal to|no (less|fewer|lower) than|>=|≥)|>=|≥) {operand:measure}|{is} {operand:measure} or (more|higher|greater)`,
		compared(journey.AtLeast)),
	on(`({is} (at most|less than or equal to|no (more|greater|higher) than|<=|≤)|<=|≤) {operand:measure}|{is} {operand:measure} or (less|fewer|lower)`,
		compared(journey.AtMost)),
	on(`{is} between {low:measure} and {high:measure}`, func(m match) []phrase {
		return when(m.negation() == 0, plan(
			expect(nil, journey.Check{Compare: journey.AtLeast, Value: m.text("low")}),
			expect(nil, journey.Check{Compare: journey.AtMost, Value: m.text("high")})))
	}),
}

var measureRules = []rule{on(`{amount} [<pixels>]`, pass)}

// operandRules read an expected value. A lone lower-case word is marked indefinite: it may be an adjective.
var operandRules = []rule{
	on(`{quoted}`, func(m match) []phrase { return when(!isShortened(m.text("quoted")), pass(m)) }),
	on(`{bareText}`, pass),
	on(`{number} [<pixels>]`, pass),
	on(`{word}`, func(m match) []phrase { return one(phrase{text: m.text("word"), marks: indefinite}) }),
	on(`{colourFunction}`, pass),
}

var operandsRules = []rule{
	on(`{operand}`, pass),
	on(`[both] {first:operand} (<and>|<or>) {rest:operands}`, func(m match) []phrase {
		return when(!m.marked(indefinite), list(m))
	}),
}

// scanExpression reads a quoted text or /pattern/. One that can only be a pattern is marked proper.
func scanExpression(p *parser, s span) []phrase {
	t := p.tokens[s.from]
	if len(t.text) > 2 && t.text[0] == '/' && strings.HasSuffix(t.text, "/") && (t.kind == wordToken || strings.ContainsAny(t.text, `\^[*+`)) {
		return one(phrase{text: t.text[1 : len(t.text)-1], marks: proper})
	}
	found := scanQuoted(p, s)
	if found != nil && (strings.HasPrefix(t.text, "^") || slices.ContainsFunc([]string{`\d`, `\w`, `\s`, ".*", ".+", "]+", "]{"},
		func(operator string) bool { return strings.Contains(t.text, operator) })) {
		found[0].marks |= proper
	}
	return found
}

// scanColourFunction reads rgb(1, 2, 3), which the tokenizer cuts at its commas.
func scanColourFunction(p *parser, s span) []phrase {
	text := p.raw(s)
	return when(prefixAmong(text, []string{"rgb(", "rgba(", "hsl("}) != "" && strings.Index(text, ")") == len(text)-1, one(phrase{cost: -9, text: text}))
}

func compared(compare journey.Comparison) builder {
	return func(m match) []phrase {
		found := phrase{marks: m.negation() | m.get("operand").marks&indefinite}
		for _, value := range texts(m.get("operand")) {
			found.ops = append(found.ops, expect(nil, journey.Check{Compare: compare, Value: value}))
		}
		return one(found)
	}
}

func comparing(m match) []phrase {
	subject, comparison := m.get("aspect"), m.get("comparison")
	itself, compare := subject.text == "itself", comparison.ops[0].Check.Compare
	isFile := subject.check.Subject == journey.DownloadContent
	if comparison.text == "named" || isFile && compare == journey.Equals && fileForm.MatchString(comparison.ops[0].Check.Value) {
		// A file that the subject has named already would lose that name.
		if !isFile || subject.check.Name != "" {
			return nil
		}
		subject.check = journey.Check{Subject: journey.DownloadName}
	}
	adjective := comparison.is(indefinite) && !token{text: comparison.ops[0].Check.Value + "a"}.data()
	switch kind := subject.check.Subject; {
	case !canBeSubject(m),
		adjective && !takesAnyWord(subject, compare),
		itself && compare == journey.Contains && (!adjective || kind != journey.Value), // holding reads these
		(kind == journey.Count || kind == journey.TabCount || kind == journey.Box) && (compare == journey.Contains || !numeric(comparison.ops)),
		kind == journey.Options && compare != journey.Contains:
		return nil
	}
	return checks(m, applied(subject.target, subject.check, comparison.ops))
}

// takesAnyWord reports whether a lower-case word after this subject can only be its value.
func takesAnyWord(subject phrase, compare journey.Comparison) bool {
	switch subject.check.Subject {
	case journey.Style, journey.Attribute:
		return true
	case journey.URL:
		return compare != journey.Equals
	case journey.Value:
		return compare != journey.Equals || subject.text != "itself"
	default:
		return false
	}
}

func numeric(ops journey.Plan) bool {
	return !slices.ContainsFunc(ops, func(op journey.Op) bool {
		return !amountForm.MatchString(op.Check.Value) && len(journey.VariablesIn(op.Check.Value)) == 0
	})
}

// applied gives comparisons their subject.
func applied(t *journey.Target, subject journey.Check, comparisons journey.Plan) journey.Plan {
	var ops journey.Plan
	for _, comparison := range comparisons {
		subject.Compare, subject.Value = comparison.Check.Compare, comparison.Check.Value
		if subject.Subject == journey.Box {
			subject.Value = strings.TrimSuffix(subject.Value, "px")
		}
		ops = append(ops, expect(t, subject))
	}
	return ops
}
