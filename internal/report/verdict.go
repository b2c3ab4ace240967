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

// troubled reports whether a verdict needs explaining.
func troubled(status journey.Status) bool {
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

// decidingStep is the index of the step that ended the journey, or -1.
func decidingStep(result journey.Result) int {
	return slices.IndexFunc(result.Steps, func(step journey.StepResult) bool { return troubled(step.Status) })
}

// fact is one labelled part of an explanation.
type fact struct {
	Label  string
	Values []string
}

type facts []fact

func (f facts) with(label string, values ...string) facts {
	if !slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		return f
	}
	return append(f, fact{label, values})
}

// cut bounds the number of values of each fact, and the length of each value.
func (f facts) cut(values, letters int) facts {
	var kept facts
	for _, whole := range f {
		short := fact{Label: whole.Label}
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

func evidenceFacts(evidence journey.Evidence) facts {
	return facts{}.
		with("expected", evidence.Expected).
		with("seen", evidence.Seen).
		with("where", evidence.Where).
		with("waited for", evidence.Waited...).
		with("candidates", evidence.Candidates...)
}

// explain says why a journey did not pass.
func explain(result journey.Result) facts {
	index := decidingStep(result)
	if index < 0 {
		return facts{}.with("reason", result.Reason)
	}
	step := result.Steps[index]
	reason := step.Reason
	if reason == "" {
		reason = result.Reason
	}
	found := facts{}.with("at", place(step.Origin)).with("reason", reason)
	for _, evidence := range slices.Backward(step.Evidence) {
		if troubled(evidence.Status) {
			found = append(found, evidenceFacts(evidence)...).with("page", evidence.URL)
			break
		}
	}
	return append(found, remarks(step)...)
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
