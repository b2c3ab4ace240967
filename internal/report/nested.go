package report

import (
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// roundsSpelledOut is the most rounds whose steps are listed when they have passed and have nothing to remark.
const roundsSpelledOut = 3

// AllEvidence is that of a step and of all that ran inside it, in the order of WalkResults.
func AllEvidence(step journey.StepResult) []journey.Evidence {
	var all []journey.Evidence
	for each := range journey.WalkResults([]journey.StepResult{step}) {
		all = append(all, each.Evidence...)
	}
	return all
}

// Title is a step's text, with the branch that it took and a mark if it cleans up.
func Title(step journey.StepResult) string {
	title := step.Text + map[string]string{"then": " → yes", "else": " → no"}[step.Branch]
	if step.After {
		return "After: " + title
	}
	return title
}

// Innermost is the step inside this one that did not pass, or else this one.
func Innermost(step journey.StepResult) journey.StepResult {
	if at := slices.IndexFunc(step.Steps, func(inner journey.StepResult) bool { return Troubled(inner.Status) }); at >= 0 {
		return Innermost(step.Steps[at])
	}
	return step
}

// nestedLine is a step or a round inside a top-level step. A round has no number, since its text has it.
type nestedLine struct {
	journey.StepResult
	depth  int
	number string
}

// linesInside lists what ran inside a step, with the plain rounds of a long loop in a line each.
func linesInside(step journey.StepResult, depth int) []nestedLine {
	var lines []nestedLine
	for at, inner := range step.Steps {
		if inner.Status == journey.Skipped {
			continue
		}
		lines = append(lines, nestedLine{inner, depth, numberOf(at, inner)})
		if inner.Round == 0 || len(step.Steps) <= roundsSpelledOut || isRemarkable(inner) {
			lines = append(lines, linesInside(inner, depth+1)...)
		}
	}
	return lines
}

func numberOf(index int, step journey.StepResult) string {
	if step.Round > 0 {
		return ""
	}
	return fmt.Sprint(index + 1)
}

func isRemarkable(step journey.StepResult) bool {
	return Troubled(step.Status) || len(Remarks(step)) > 0 || slices.ContainsFunc(step.Steps, isRemarkable)
}

func (l nestedLine) String() string {
	return strings.TrimSpace(l.number + " " + OneLine(clip(Title(l.StepResult), lineLetters)))
}

// writeInside leaves the remarks on the step that ended the journey to its explanation.
func (t transcript) writeInside(out *strings.Builder, step journey.StepResult, indent int) {
	for _, line := range linesInside(step, 0) {
		fmt.Fprintf(out, "%*s%s %s\n", indent+2*line.depth, "", t.mark(line.Status), line)
		if !Troubled(line.Status) {
			t.writeFacts(out, Remarks(line.StepResult).cut(listValues, lineLetters), indent+2*line.depth+4)
		}
	}
}
