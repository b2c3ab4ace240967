// Package report shows results: live in a terminal, and as JSON, JUnit and HTML files.
package report

import (
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// statuses is the order in which verdicts deserve attention.
var statuses = []journey.Status{journey.Failed, journey.Indeterminate, journey.Passed, journey.Skipped}

var marks = map[journey.Status]string{
	journey.Passed: "✓", journey.Failed: "✗", journey.Indeterminate: "?", journey.Skipped: "-",
}

func word(status journey.Status) string {
	if status == journey.Indeterminate {
		return "no verdict"
	}
	return string(status)
}

// Troubled reports whether a verdict needs explaining.
func Troubled(status journey.Status) bool {
	return status == journey.Failed || status == journey.Indeterminate
}

// overall never calls a run of nothing a pass.
func overall(results []journey.Result) journey.Status {
	if len(results) == 0 {
		return journey.Indeterminate
	}
	return journey.Overall(results)
}

func count(results []journey.Result, status journey.Status) int {
	total := 0
	for _, result := range results {
		if result.Status == status {
			total++
		}
	}
	return total
}

// DecidingStep is the index of the step that ended the journey, or -1.
func DecidingStep(result journey.Result) int {
	return slices.IndexFunc(result.Steps, func(step journey.StepResult) bool { return Troubled(step.Status) })
}

// Fact is one labelled part of an explanation.
type Fact struct {
	Label  string
	Values []string
}

// Facts are told in order.
type Facts []Fact

func (f Facts) with(label string, values ...string) Facts {
	if !slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		return f
	}
	return append(f, Fact{label, values})
}

// cut bounds the number of values of each fact, and the length of each value.
func (f Facts) cut(values, letters int) Facts {
	var kept Facts
	for _, whole := range f {
		short := Fact{Label: whole.Label}
		for _, value := range whole.Values[:min(values, len(whole.Values))] {
			short.Values = append(short.Values, clip(value, letters))
		}
		if more := len(whole.Values) - values; more > 0 {
			short.Values = append(short.Values, fmt.Sprintf("and %d more", more))
		}
		kept = append(kept, short)
	}
	return kept
}

// EvidenceFacts say what an action or a check met.
func EvidenceFacts(evidence journey.Evidence) Facts {
	return Facts{}.
		with("expected", evidence.Expected).
		with("seen", evidence.Seen).
		with("where", evidence.Where).
		with("waited for", evidence.Waited...).
		with("candidates", evidence.Candidates...)
}

// Explain says why a journey did not pass.
func Explain(result journey.Result) Facts {
	index := DecidingStep(result)
	if index < 0 {
		return Facts{}.with("reason", result.Reason)
	}
	return explainStep(result.Steps[index], result.Reason)
}

// explainStep takes the journey's reason where the step has none, or where only that names the path into it.
func explainStep(top journey.StepResult, journeys string) Facts {
	step := Innermost(top)
	reason := step.Reason
	if reason == "" || len(top.Steps) > 0 && journeys != "" {
		reason = journeys
	}
	found := Facts{}.with("at", place(step.Origin)).with("reason", reason)
	for _, evidence := range slices.Backward(step.Evidence) {
		if Troubled(evidence.Status) {
			found = append(found, EvidenceFacts(evidence)...).with("page", evidence.URL)
			break
		}
	}
	return append(found, Remarks(step)...)
}

// place has the file:line form that editors and terminals turn into a link.
func place(origin journey.Origin) string {
	text := origin.File
	if text != "" && origin.Line > 0 {
		text += fmt.Sprintf(":%d", origin.Line)
	}
	if origin.Skill != "" {
		text += " (skill " + journey.Quote(origin.Skill) + ")"
	}
	return strings.TrimSpace(text)
}
