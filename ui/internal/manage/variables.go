package manage

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/ui/internal/view"
)

const usersNamed = 3

// variableUsers has, for each variable that an app's journeys, skills, suites, credentials and environments name, the names of those.
func (h handlers) variableUsers(ctx context.Context, app catalog.App) (map[string][]string, error) {
	users := map[string][]string{}
	use := func(user string, texts ...string) {
		names := journey.VariablesIn(strings.Join(texts, "\n"))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			users[name] = append(users[name], user)
		}
	}
	for _, kind := range []catalog.Kind{catalog.Skill, catalog.Journey} {
		entries, err := h.Workspace.AllEntries(ctx, app.ID, kind)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			texts := []string{entry.Start, entry.Goal, entry.Expect}
			for _, step := range entry.AllSteps() {
				texts = append(texts, project.TextsOf(step)...)
			}
			use(entry.Name, texts...)
		}
	}
	suites, err := h.Store.Suites(ctx, app.ID)
	if err != nil {
		return nil, err
	}
	for _, suite := range suites {
		var texts []string
		for _, notification := range suite.Notify {
			texts = append(texts, notification.Webhook, notification.Secret)
		}
		use(suite.Name, texts...)
	}
	credentials, err := h.Store.Credentials(ctx, app.ID)
	for _, c := range credentials {
		use(c.Name, c.Login, c.Username, c.Password, c.TOTP, c.Check)
	}
	for _, e := range app.Environments {
		c := e.Connection
		use(e.Name, append(slices.Collect(maps.Values(c.Headers)), c.BasicAuth.Username, c.BasicAuth.Password, c.Proxy)...)
	}
	return users, err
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

func (h handlers) variables(request *http.Request, app catalog.App) (view.Page, error) {
	variables, err := h.Workspace.Variables(request.Context(), app.ID)
	if err != nil {
		return view.Page{}, err
	}
	users, err := h.variableUsers(request.Context(), app)
	body := variablesPage(app, variables, users, h.Workspace.KeyFault(request.Context()))
	return page("Variables", "variables", body, "manage-variables.js"), err
}
