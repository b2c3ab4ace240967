package manage

import (
	"context"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/view"
)

const usersNamed = 3

// variableUsers has, for each variable that an app's journeys and skills name, the names of those.
func (h handlers) variableUsers(ctx context.Context, appID string) (map[string][]string, error) {
	users := map[string][]string{}
	for _, kind := range []catalog.Kind{catalog.Skill, catalog.Journey} {
		entries, err := h.Workspace.AllEntries(ctx, appID, kind)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			names := slices.Concat(journey.VariablesIn(entry.Start), journey.VariablesIn(entry.Goal), journey.VariablesIn(entry.Expect))
			for _, step := range entry.Steps {
				names = append(names, journey.VariablesIn(step.Text)...)
			}
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				users[name] = append(users[name], entry.Name)
			}
		}
	}
	return users, nil
}

// deletionWarning asks before a variable is deleted.
func deletionWarning(label string, users []string) string {
	if len(users) == 0 {
		return "Delete " + label + "? Steps that name it will need another value."
	}
	named := "“" + strings.Join(users[:min(len(users), usersNamed)], "”, “") + "”"
	if more := len(users) - usersNamed; more > 0 {
		named += " and " + view.Count(more, "other")
	}
	return "Delete " + label + "? It is used by " + named + ", which will need another value."
}

// needsBraces says that $NAME would take in only the beginning of a name.
func needsBraces(name string) bool {
	return journey.VariablePattern.FindString("$"+name) != "$"+name
}
