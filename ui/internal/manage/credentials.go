package manage

import (
	"net/http"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/view"
)

// credentialList is an app's credentials, and what their form and commands need.
type credentialList struct {
	app         catalog.App
	credentials []catalog.Credential
	skills      []catalog.Entry
}

func (h handlers) credentials(request *http.Request, app catalog.App) (view.Page, error) {
	credentials, err := h.Workspace.Credentials(request.Context(), app.ID)
	if err != nil {
		return view.Page{}, err
	}
	skills, err := h.Workspace.AllEntries(request.Context(), app.ID, catalog.Skill)
	body := credentialsPage(credentialList{app, credentials, skills}, h.Workspace.KeyFault(request.Context()))
	shown := page("Credentials", "credentials", body, "manage-credentials.js")
	shown.Styles = append(shown.Styles, "screen.css")
	return shown, err
}

// credential answers a link to one with the list that it is in.
func (h handlers) credential(request *http.Request) (view.Page, error) {
	credential, err := h.Workspace.Credential(request.Context(), request.PathValue("id"))
	if err != nil {
		return view.Page{}, err
	}
	app, err := h.Workspace.App(request.Context(), credential.AppID)
	if err != nil {
		return view.Page{}, err
	}
	shown, err := h.credentials(request, app)
	shown.App = &app
	return shown, err
}

func signsInByHand(c catalog.Credential) bool {
	return c.Skill == "" && c.Username == "" && c.Password == ""
}

// method says how a credential signs in.
func method(c catalog.Credential) string {
	switch {
	case c.Skill != "":
		return "With the skill “" + c.Skill + "”"
	case signsInByHand(c):
		return "By hand"
	case c.Login != "":
		return "With the form at " + c.Login
	default:
		return "With the form that the start page leads to"
	}
}

// captureCommand lacks the server's address, which only the browser knows for certain.
func captureCommand(app catalog.App, c catalog.Credential) string {
	return "approxima credential capture " + journey.ShellWord(c.Name) + " --app " + journey.ShellWord(app.Name)
}

// connectionFacts names what is set of an environment's connection.
func connectionFacts(e catalog.Environment) []string {
	var facts []string
	if e.Connection.BasicAuth.Username != "" || e.Connection.BasicAuth.Password != "" {
		facts = append(facts, "Basic auth")
	}
	if count := len(e.Connection.Headers); count > 0 {
		facts = append(facts, view.Count(count, "header"))
	}
	if e.Connection.Proxy != "" {
		facts = append(facts, "Proxy")
	}
	if e.Connection.SelfSigned {
		facts = append(facts, "Self-signed")
	}
	return facts
}
