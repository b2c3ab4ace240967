package intake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"approxima/internal/cases"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

const longestName = 200

// Incoming is a case as a journey.
type Incoming struct {
	catalog.Document
	Origin
	Line, Checks int
}

// Journeys turns the cases into checked documents, and adds to the warnings. A reference to
// other than variables, and what a case itself stores, stays text.
func (f *File) Journeys(variables []string) ([]Incoming, error) {
	c := converter{File: f, variables: slices.Concat(variables, journey.BuiltInVariables), escaped: map[string]bool{}}
	journeys, firstWithID := make([]Incoming, len(f.Cases)), map[string]int{}
	for at, each := range f.Cases {
		var err error
		if journeys[at], err = c.convert(each); err != nil {
			return nil, err
		}
		if line, seen := firstWithID[each.ID]; seen && each.ID != "" {
			f.Warn(each.Line, "the id %s is also that of the case on line %d. Both are imported", cases.Excerpt(each.ID), line)
		}
		firstWithID[each.ID] = each.Line
	}
	if len(c.escaped) > 0 {
		f.Warn(0, "no variable is defined for %s, so that stays plain text. To have it filled in, define it and import again", quoted(slices.Sorted(maps.Keys(c.escaped))))
	}
	slices.SortStableFunc(f.Warnings, func(a, b cases.Remark) int { return cmp.Compare(a.Line, b.Line) })
	return journeys, nil
}

type converter struct {
	*File
	variables []string
	escaped   map[string]bool
}

func (c converter) convert(from cases.Case) (Incoming, error) {
	name := []rune(strings.Join(strings.Fields(label(cmp.Or(from.Title, from.ID, "Untitled case"))), " "))
	if len(name) > longestName {
		from.Description = cases.Joined(string(name), from.Description)
		name = append(name[:longestName-1], '…')
		c.Warn(from.Line, "the title is cut to 200 characters, and is kept whole in the description")
	}
	var attached, stored []string
	text := func(text string) string {
		if !strings.ContainsAny(text, "!<^") {
			return visible(text)
		}
		return attachment.ReplaceAllStringFunc(visible(text), func(found string) string {
			attached = append(attached, cmp.Or(attachment.FindStringSubmatch(found)[1:]...))
			return "[attachment not imported: " + attached[len(attached)-1] + "]"
		})
	}
	in := Incoming{Line: from.Line, Document: catalog.Document{
		Name: string(name), CaseID: label(from.ID), Description: text(from.Description), Preconditions: text(from.Preconditions), Start: from.Start,
	}}
	for _, tag := range from.Tags {
		in.Tags = append(in.Tags, label(tag))
	}
	for _, step := range from.Steps {
		if step.Check {
			in.Checks++
		}
		var made catalog.Step
		if step.Form == nil {
			made.Text = c.escape(text(step.Sentence()), &stored)
		} else if err := json.Unmarshal([]byte(c.escape(string(step.Form), &stored)), &made); err != nil {
			return in, cases.Remark{Line: step.Line, Text: err.Error()}
		}
		in.Steps = append(in.Steps, made)
	}
	if len(attached) > 0 {
		c.Warn(from.Line, "%s has %s, which the file only points to. A note stands in the place of each", cases.Excerpt(in.Name), counted(len(attached), "attachment"))
	}
	if len(in.Steps) == 0 {
		c.Warn(from.Line, "%s has no steps, so it is skipped in runs until it gets some", cases.Excerpt(in.Name))
	}
	var faults catalog.Invalid
	if in.Document, faults = project.CheckDocument(in.Document); faults != nil {
		return in, cases.Remark{Line: from.Line, Text: fmt.Sprintf("%s cannot be a journey: %s", cases.Excerpt(in.Name), strings.ReplaceAll(faults.Error(), "\n", " "))}
	}
	in.Origin = Origin{File: c.Name, Key: titleKey(from.Group, in.Name), Sum: sumOf(in.Document)}
	return in, nil
}

func (c converter) escape(text string, stored *[]string) string {
	if !strings.Contains(text, "$") && !strings.Contains(text, "{{") {
		return text
	}
	*stored = append(*stored, project.DefinedBy(text)...)
	return journey.VariablePattern.ReplaceAllStringFunc(text, func(reference string) string {
		names := journey.VariablesIn(reference)
		if len(names) > 0 && (slices.Contains(c.variables, names[0]) || slices.Contains(*stored, names[0])) {
			return reference
		}
		c.escaped[reference] = true
		return journey.Escape(reference)
	})
}

// label is for a text that things are matched by, whichever way its accents were typed.
func label(text string) string { return norm.NFC.String(visible(text)) }

// visible replaces the control characters that no journey can hold. Word puts a vertical tab for a line break.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\v' || r == '\f':
			return '\n'
		case r == '\u00a0' || r >= 0x7f && r <= 0x9f || r < ' ' && r != '\n' && r != '\t':
			return ' '
		}
		return r
	}, text)
}
