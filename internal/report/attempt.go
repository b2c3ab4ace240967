package report

import (
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// Labels are what sets a run apart from a journey's only one.
func Labels(result journey.Result) []string {
	var labels []string
	if result.Repeat > 0 {
		labels = append(labels, fmt.Sprint("repeat ", result.Repeat))
	}
	if result.Attempt > 0 {
		labels = append(labels, fmt.Sprint("attempt ", result.Attempt))
	}
	if result.Flaky {
		labels = append(labels, "flaky")
	}
	if result.Quarantined {
		labels = append(labels, "quarantined")
	}
	return labels
}

// otherAttempts has a line for each attempt that was folded into a result.
func otherAttempts(result journey.Result) Facts {
	var found Facts
	for _, attempt := range result.Attempts {
		found = found.with(fmt.Sprint("attempt ", attempt.Attempt), strings.TrimSuffix(word(attempt.Status)+": "+attempt.Reason, ": "))
	}
	return found
}

// unfolded has each result followed by its other attempts.
func unfolded(results []journey.Result) []journey.Result {
	var all []journey.Result
	for _, result := range results {
		all = append(append(all, result), result.Attempts...)
	}
	return all
}

// counting are the results that set the overall verdict.
func counting(results []journey.Result) []journey.Result {
	return slices.DeleteFunc(slices.Clone(results), func(result journey.Result) bool { return result.Quarantined })
}

// noun is what a number of results counts.
func noun(results []journey.Result) string {
	if slices.ContainsFunc(results, func(result journey.Result) bool { return result.Repeat > 0 }) {
		return "run"
	}
	return "journey"
}

// caveat says what the overall verdict does not, or is empty.
func caveat(results []journey.Result) string {
	flaky, excused := 0, 0
	for _, result := range results {
		if result.Flaky {
			flaky++
		}
		if result.Quarantined && Troubled(result.Status) {
			excused++
		}
	}
	var sentences []string
	if flaky > 0 {
		sentences = append(sentences, Counted(flaky, "flaky journey")+" passed only on a retry.")
	}
	if excused > 0 {
		sentences = append(sentences, Counted(excused, "quarantined "+noun(results))+" did not pass, which does not count.")
	}
	if journey.OnlyQuarantined(results) {
		sentences = append(sentences, journey.OnlyQuarantinedNote)
	}
	return strings.Join(sentences, " ")
}

// repeats sums up each repeated journey in a line.
func (t transcript) repeats(results []journey.Result) string {
	var out strings.Builder
	for _, each := range journey.FlakinessOf(results) {
		status, remark := journey.Failed, ""
		if each.Flaky {
			remark = "  " + t.paint(yellow, "flaky")
		} else if each.Passed > 0 {
			status = journey.Passed
		}
		fmt.Fprintf(&out, "%s %s  %s%s\n", t.mark(status), OneLine(each.Name), each.Summary, remark)
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	return out.String()
}

func (t transcript) labels(result journey.Result) string {
	if labels := Labels(result); len(labels) > 0 {
		return " " + t.paint(yellow, "("+strings.Join(labels, ", ")+")")
	}
	return ""
}
