package report

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// MaxSummary is the size in bytes past which GitHub drops the summary of a step.
const MaxSummary = 1 << 20

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation is a note that GitHub shows on a run, and at a line of a pull request.
type Annotation struct {
	Warning bool
	// File is slash-separated, from the workspace. It may be empty, and Line may be 0.
	File           string
	Line           int
	Title, Message string
}

// String is the workflow command, without its line's end.
func (a Annotation) String() string {
	level, place := "error", ""
	if a.Warning {
		level = "warning"
	}
	if a.File != "" {
		if place = "file=" + propertyEscapes.Replace(a.File) + ","; a.Line > 0 {
			place += fmt.Sprintf("line=%d,", a.Line)
		}
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", level, place, propertyEscapes.Replace(OneLine(clip(a.Title, 200))), messageEscapes.Replace(a.Message))
}

// Annotations has an error for each journey that did not pass, or a warning if it is in quarantine
// or passed on a retry. locate gives the path of a file from the workspace, or "".
func Annotations(results []journey.Result, locate func(file string) string) []Annotation {
	var all []Annotation
	for _, result := range results {
		explained, needed := mishap(result)
		if !needed {
			continue
		}
		origin := journey.Origin{File: result.File}
		if step, stopped := innermost(explained.Steps); stopped && step.Origin.File != "" {
			origin = step.Origin
		}
		all = append(all, Annotation{
			Warning: result.Quarantined || result.Flaky, File: locate(origin.File), Line: origin.Line,
			Title: clip(result.Name, 150) + ": " + standing(result), Message: strings.Join(Explanation(explained), "\n"),
		})
	}
	return all
}

// mishap is the attempt that needs explaining, if one does.
func mishap(result journey.Result) (journey.Result, bool) {
	if i := slices.IndexFunc(result.Attempts, func(attempt journey.Result) bool { return Troubled(attempt.Status) }); result.Flaky && i >= 0 {
		return result.Attempts[i], true
	}
	return result, result.Flaky || Troubled(result.Status)
}

// innermost is the step that stopped a journey, within any loops and conditions.
func innermost(steps []journey.StepResult) (journey.StepResult, bool) {
	index := DecidingStep(journey.Result{Steps: steps})
	if index < 0 {
		return journey.StepResult{}, false
	}
	return Innermost(steps[index]), true
}

func standing(result journey.Result) string {
	return word(result.Status) + transcript{}.labels(result)
}

// Explanation says why a journey did not pass, in lines that each start with a label.
func Explanation(result journey.Result) []string {
	var lines []string
	if step, stopped := innermost(result.Steps); stopped {
		lines = append(lines, "step: "+OneLine(clip(step.Text, lineLetters)))
	}
	for _, fact := range Explain(result).cut(listValues, lineLetters) {
		lines = append(lines, fact.Label+": "+OneLine(strings.Join(fact.Values, "; ")))
	}
	return lines
}

// WriteSummary writes a job summary of at most room bytes, with what needs attention first.
// Each row is one line of HTML, in which GitHub reads no Markdown, and it makes no links within code.
func WriteSummary(w io.Writer, results []journey.Result, room int) error {
	const roomToEnd = 200
	var totals []string
	for _, status := range statuses {
		if number := count(results, status); number > 0 {
			totals = append(totals, fmt.Sprintf("%s: %d", word(status), number))
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n## Approxima: %s\n\n%s\n\n<table>\n<tr><th>Verdict</th><th>Journey</th><th>Time</th><th>Why</th></tr>\n", word(overall(results)),
		strings.TrimSpace(Counted(len(results), noun(results))+" ("+strings.Join(totals, ", ")+"). "+caveat(results)))
	if out.Len()+roomToEnd > room {
		return fmt.Errorf("earlier output of this step has used up GitHub's limit of %d MiB", MaxSummary>>20)
	}
	rank := func(result journey.Result) int {
		switch {
		case Troubled(result.Status) && !result.Quarantined:
			return slices.Index(statuses, result.Status)
		case Troubled(result.Status) || result.Flaky:
			return len(statuses)
		}
		return len(statuses) + slices.Index(statuses, result.Status)
	}
	left := len(results)
	for _, result := range slices.SortedStableFunc(slices.Values(results), func(a, b journey.Result) int { return cmp.Compare(rank(a), rank(b)) }) {
		row := summaryRow(result)
		if out.Len()+len(row)+roomToEnd > room {
			break
		}
		out.WriteString(row)
		left--
	}
	out.WriteString("</table>\n\n")
	if left > 0 {
		fmt.Fprintf(&out, "%d more did not fit in GitHub's limit. The log has them all.\n\n", left)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func summaryRow(result journey.Result) string {
	code := func(text string) string { return "<code>" + html.EscapeString(text) + "</code>" }
	var why []string
	if explained, needed := mishap(result); needed || result.Status == journey.Skipped {
		for _, line := range Explanation(explained) {
			why = append(why, code(line))
		}
	}
	return fmt.Sprintf("<tr><td>%s %s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n", marks[result.Status], html.EscapeString(standing(result)),
		code(OneLine(clip(result.Name, lineLetters))), duration(result.DurationMS), strings.Join(why, "<br>"))
}
