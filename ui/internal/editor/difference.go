package editor

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

// line is one line of a difference. Its kind is also its CSS class.
type line struct{ kind, text string }

const (
	added   = "added"
	removed = "removed"
	same    = "same"
	folded  = "folded"
)

// contextLines is how many unchanged lines are shown on each side of a change.
const contextLines = 2

// difference is empty for documents that say the same.
func difference(before, after catalog.Document) []line {
	old, now := linesOf(before), linesOf(after)
	var lines []line
	done := 0
	for _, edit := range lcs.DiffLines(old, now) {
		lines = slices.Concat(lines, unchanged(old[done:edit.Start]), marked(removed, old[edit.Start:edit.End]), marked(added, now[edit.ReplStart:edit.ReplEnd]))
		done = edit.End
	}
	if len(lines) == 0 {
		return nil
	}
	return append(lines, unchanged(old[done:])...)
}

func marked(kind string, texts []string) []line {
	lines := make([]line, len(texts))
	for i, text := range texts {
		lines[i] = line{kind, text}
	}
	return lines
}

func unchanged(texts []string) []line {
	hidden := len(texts) - 2*contextLines
	if hidden < 2 {
		return marked(same, texts)
	}
	fold := []line{{folded, view.Count(hidden, "unchanged line")}}
	return slices.Concat(marked(same, texts[:contextLines]), fold, marked(same, texts[contextLines+hidden:]))
}

// linesOf words a document with the editor's labels, in the editor's order.
func linesOf(d catalog.Document) []string {
	var lines []string
	field := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+value)
		}
	}
	field("Name", d.Name)
	field("Start page", d.Start)
	for _, step := range d.Steps {
		if field("Skill", step.Skill); step.Skill == "" {
			lines = append(lines, step.Text)
		}
	}
	field("Goal", d.Goal)
	field("Closing check", d.Expect)
	field("Description", d.Description)
	field("Tags", strings.Join(d.Tags, ", "))
	if d.Disabled {
		lines = append(lines, "Disabled")
	}
	field("Viewport", d.Viewport)
	field("Locale", d.Locale)
	field("Time zone", d.Timezone)
	field("Time limit", string(d.TimeLimit))
	field("Turn limit", string(d.TurnLimit))
	field("Cost limit", string(d.CostLimit))
	if d.AsTask {
		lines = append(lines, "Run as one task")
	}
	if d.ShouldFail {
		lines = append(lines, "Should fail")
	}
	if d.NoShadow() {
		lines = append(lines, "No shadow runs")
	}
	return lines
}
