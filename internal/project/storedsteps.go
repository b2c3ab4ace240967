package project

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/skills"
)

// stepTidier checks the steps of one document. A fault's key is a path such as "steps.2.then.0", and that of
// a form's field ends in the field's key.
type stepTidier struct {
	faults
	count int
	// hasData says that some step is more than one text.
	hasData bool
}

func (t *stepTidier) steps(path string, given []catalog.Step, depth int) []catalog.Step {
	var steps []catalog.Step
	for i, step := range given {
		key := fmt.Sprint(path, ".", i)
		step.Text, step.Skill = t.text(key, step.Text), t.text(key, step.Skill)
		if step.Text == "" && step.Skill == "" && step.Form == nil {
			continue
		}
		switch t.count++; {
		case t.count > skills.MaxSteps:
			t.faults["steps"] = "A journey may have 2,000 steps. Split it into several."
			return steps
		case depth > maxNesting:
			t.faults["steps"] = fmt.Sprintf("Ifs and loops may stand %d deep inside one another. Use fewer of them.", maxNesting)
			return steps
		case step.Form != nil:
			step = catalog.Step{Form: t.form(key, *step.Form, depth)}
		case step.Text != "" && step.Skill != "":
			t.faults[key] = "A step is a sentence or a skill, not both."
		case strings.HasPrefix(step.Text, "skill:"):
			t.faults[key] = `This would be read as a sentence, not as a skill. Insert the skill in its place, or begin with other words than "skill:".`
		}
		if step.Skill == "" || len(step.With) == 0 {
			step.With = nil
		}
		for _, name := range slices.Sorted(maps.Keys(step.With)) {
			if t.hasData = true; !journey.ValidVariableName(name) {
				t.faults[key+".with"] = journey.Quote(name) + " cannot name an argument. " + journey.VariableNameRule + "."
			}
		}
		steps = append(steps, step)
	}
	return steps
}

func (t *stepTidier) form(key string, f catalog.Form, depth int) *catalog.Form {
	members := catalog.MembersOf(catalog.Canonical(f.Fields))
	kind, found := form.Find(members.Keys()...)
	if t.hasData, f.Kind = true, kind.Key; found {
		// In JSON, null leaves a field out.
		described := form.Field{Fields: form.Describe(kind)}
		members = slices.DeleteFunc(members, func(m catalog.Member) bool {
			return string(m.Value) == "null" && m.Key != kind.Key && fieldAt(described, m.Key).Type != form.Any
		})
		f.Fields = fieldsOf(kind, members)
	}
	_, _, faults := form.Read(f.Fields)
	for field, fault := range faults {
		if fault = strings.TrimSuffix(fault, ".") + "."; found {
			fault = strings.TrimSpace(fault + " " + respelling(kind, field))
		}
		t.faults[strings.TrimSuffix(key+"."+field, ".")] = fault
	}
	for _, list := range catalog.ListKeys {
		if members.Get(list) != nil && kind.Key != "" {
			t.faults[key+"."+list] = "This key is not known here. " + whereStepsGo(kind) + "."
		}
	}
	for _, list := range f.Lists() {
		*list.Steps = t.steps(key+"."+list.Key, *list.Steps, depth+1)
	}
	if len(kind.Lists) > 0 && len(f.Steps)+len(f.Else) == 0 {
		t.faults[key] = cmp.Or(t.faults[key], "This holds no steps. Add one, or remove it.")
	}
	return &f
}

func storedSteps(steps []journey.Step) (stored []catalog.Step) {
	for _, step := range steps {
		each := catalog.Step{Text: step.Text, Skill: step.Skill, With: step.With}
		if f := step.Form; f != nil {
			each = catalog.Step{Form: &catalog.Form{Kind: f.Kind, Fields: f.Fields, Steps: storedSteps(f.Steps), Else: storedSteps(f.Else)}}
		}
		stored = append(stored, each)
	}
	return stored
}

func runnableSteps(stored []catalog.Step, origin journey.Origin) (steps []journey.Step) {
	for _, each := range stored {
		step := journey.Step{Text: each.Text, Skill: each.Skill, With: each.With, Origin: origin}
		if f := each.Form; f != nil {
			step.Text = each.Title()
			step.Form = &journey.Form{Kind: f.Kind, Fields: f.Fields, Steps: runnableSteps(f.Steps, origin), Else: runnableSteps(f.Else, origin)}
		}
		steps = append(steps, step)
	}
	return steps
}
