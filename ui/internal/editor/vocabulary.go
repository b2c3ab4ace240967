package editor

import (
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// vocabulary is what an app offers to its steps, as the editor's scripts read it.
type vocabulary struct {
	Variables []completion   `json:"variables"`
	Skills    []offeredSkill `json:"skills"`
	HasModel  bool           `json:"has_model"`
}

type offeredSkill struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	Needs []string `json:"needs,omitempty"`
}

// completion is a variable as it is offered. Of several with one name, the first is shown.
type completion struct {
	Name string `json:"name"`
	Note string `json:"note"`
}

func vocabularyOf(variables []catalog.Variable, skills []catalog.Entry, hasModel bool) vocabulary {
	v := vocabulary{Skills: []offeredSkill{}, HasModel: hasModel}
	for _, variable := range variables {
		note := "Variable"
		if variable.Secret {
			note = "Secret"
		}
		if variable.Environment != "" {
			note += " of " + variable.Environment
		}
		v.Variables = append(v.Variables, completion{variable.Name, note})
	}
	for _, name := range journey.BuiltInVariables {
		v.Variables = append(v.Variables, completion{name, "Built in"})
	}
	needed := needsAmong(skills)
	for _, skill := range skills {
		v.Skills = append(v.Skills, offeredSkill{skill.ID, skill.Name, needed.of(skill.Name)})
	}
	return v
}

// examples are for someone who has never written a step. None needs a model.
var examples = []struct {
	title     string
	sentences []string
}{
	{"Do something", []string{
		`Click "Sign in"`,
		`Type "lamp" into the Search field`,
		`Select "Canada" as the Country`,
		`Click "Edit" in the row for "Rosa"`,
		`Enter $RANDOM_EMAIL in the Email field`,
	}},
	{"Check something", []string{
		`I should see "Welcome"`,
		`I should not see "Error"`,
		`The total should be "$48.00"`,
		`The "Pay" button is enabled`,
		`The URL ends with "/done"`,
	}},
}
