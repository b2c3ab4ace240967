package editor

import (
	"strings"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

// difference is empty for documents that say the same.
func difference(before, after catalog.Document) []view.Line {
	return view.Difference(linesOf(before), linesOf(after))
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
	field("Credential", d.Credential)
	if d.Disabled {
		lines = append(lines, "Disabled")
	}
	if d.Quarantined {
		lines = append(lines, "Quarantined")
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
