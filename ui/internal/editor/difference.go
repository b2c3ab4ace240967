package editor

import (
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/form"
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
	lines = append(lines, stepLines(d.Steps, "")...)
	field("Goal", d.Goal)
	field("Closing check", d.Expect)
	if len(d.After) > 0 {
		lines = append(append(lines, "Afterwards:"), stepLines(d.After, indent)...)
	}
	field("Description", d.Description)
	field("Case ID", d.CaseID)
	field("Preconditions", d.Preconditions)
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

const indent = "    "

// stepLines gives each field of a step a line of its own, since a title does not show every change.
func stepLines(steps []catalog.Step, margin string) (lines []string) {
	for _, step := range steps {
		switch {
		case step.Skill != "":
			lines = append(lines, margin+"Skill: "+step.Skill)
			for _, name := range slices.Sorted(maps.Keys(step.With)) {
				lines = append(lines, margin+indent+name+": "+step.With[name])
			}
		case step.Form != nil:
			lines = append(lines, formLines(step.Form, margin)...)
		default:
			lines = append(lines, margin+step.Text)
		}
	}
	return lines
}

func formLines(f *catalog.Form, margin string) []string {
	members := catalog.MembersOf(f.Fields)
	lines := valueLines(margin, f.Kind, members.Get(f.Kind))
	for _, key := range members.Without(f.Kind).Keys() {
		lines = append(lines, valueLines(margin+indent, key, members.Get(key))...)
	}
	for _, list := range f.Lists() {
		if len(*list.Steps) > 0 {
			lines = append(append(lines, margin+indent+labelOf(list.Key)+":"), stepLines(*list.Steps, margin+indent+indent)...)
		}
	}
	return lines
}

// valueLines splits code, so that a change to one of its lines stands out.
func valueLines(margin, key string, value form.Value) []string {
	return strings.Split(margin+labelOf(key)+": "+strings.ReplaceAll(form.TextOf(value), "\n", "\n"+margin+indent+indent), "\n")
}
