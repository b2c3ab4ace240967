package editor

import (
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/reading"
	"approxima/skills"
)

// needs finds the variables that skills use and do not set themselves, which are offered as their arguments.
type needs struct {
	skills map[string]catalog.Document
	found  map[string][]string
}

func needsAmong(entries []catalog.Entry) needs {
	n := needs{map[string]catalog.Document{}, map[string][]string{}}
	for _, entry := range entries {
		n.skills[skills.Key(entry.Name)] = entry.Document
	}
	return n
}

func (n needs) of(name string) []string {
	key := skills.Key(name)
	if names, isKnown := n.found[key]; isKnown {
		return names
	}
	// This ends a circle of skills.
	n.found[key] = nil
	skill, met := n.skills[key], map[string]bool{}
	var needed []string
	use := func(names []string) {
		for _, name := range names {
			if !met[name] && !slices.Contains(journey.BuiltInVariables, name) {
				needed, met[name] = append(needed, name), true
			}
		}
	}
	use(journey.VariablesIn(skill.Start + "\n" + skill.Goal))
	for _, step := range skill.AllSteps() {
		used, set := n.ofStep(step)
		use(used)
		for _, name := range set {
			met[name] = true
		}
	}
	use(journey.VariablesIn(skill.Expect))
	n.found[key] = needed
	return needed
}

func (n needs) ofStep(step catalog.Step) (used, set []string) {
	switch {
	case step.Skill != "":
		for _, name := range n.of(step.Skill) {
			if argument, isGiven := step.With[name]; isGiven {
				used = append(used, journey.VariablesIn(argument)...)
			} else {
				used = append(used, name)
			}
		}
		return used, nil
	case step.Form != nil:
		_, fields, _ := form.Read(step.Form.Fields)
		if definer, defines := fields.(form.Definer); defines {
			set = definer.Defines()
		}
		return journey.VariablesIn(string(catalog.MembersOf(step.Form.Fields).Without("code").JSON())), set
	default:
		return journey.VariablesIn(step.Text), reading.Steps(journey.Journey{Steps: []journey.Step{{Text: step.Text}}}, nil)[0].Stores()
	}
}
