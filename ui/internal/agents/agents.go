// Package agents has the pages that list, show and edit the versions of the agents.
package agents

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/view"
)

type pages struct{ *view.Router }

// Register adds the pages.
func Register(router *view.Router) {
	p := pages{router}
	router.Page("/agents", p.list)
	router.Page("/agents/{kind}/{version}", p.ofVersion(show))
	router.Page("/agents/{kind}/{version}/copy", p.ofVersion(copyOf))
	router.Page("/agents/{kind}/{version}/edit", p.ofVersion(edit))
}

func page(title string, body templ.Component, scripts ...string) view.Page {
	return view.Page{Title: title, Tab: "agents", Body: body, Styles: []string{"agents.css"}, Scripts: scripts}
}

func (p pages) list(request *http.Request) (view.Page, error) {
	var kinds [][]catalog.AgentVersion
	for _, kind := range journey.AgentKinds {
		versions, err := p.Workspace.AgentVersions(request.Context(), kind)
		if err != nil {
			return view.Page{}, err
		}
		kinds = append(kinds, versions)
	}
	apps, err := p.Workspace.Apps(request.Context())
	return page("Agents", list(kinds, apps)), err
}

func (p pages) ofVersion(build func(version, stable catalog.AgentVersion) view.Page) func(*http.Request) (view.Page, error) {
	return func(request *http.Request) (view.Page, error) {
		kind := journey.AgentKind(request.PathValue("kind"))
		version, err := p.Workspace.AgentVersion(request.Context(), kind, request.PathValue("version"))
		if err != nil {
			return view.Page{}, err
		}
		stable, err := p.Workspace.AgentVersion(request.Context(), kind, catalog.Stable)
		return build(version, stable), err
	}
}

func show(version, stable catalog.AgentVersion) view.Page {
	return page(version.Name(), versionPage(version, stable))
}

func copyOf(version, _ catalog.AgentVersion) view.Page {
	return page("Copy of "+version.Name(), form(version, true), "agents-form.js")
}

func edit(version, _ catalog.AgentVersion) view.Page {
	if version.Frozen {
		return view.Page{RedirectTo: address(version)}
	}
	return page("Edit "+version.Name(), form(version, false), "agents-form.js")
}

// address is that of a version's page, and of it in the API.
func address(version catalog.AgentVersion) string { return "/agents/" + version.Name() }

// filesOf lists the main prompt first and the settings last, which a journey agent has even with no such file.
func filesOf(version catalog.AgentVersion) []string {
	const main = "system.md"
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(version.Prompts)), func(name string) bool { return name == main || name == journey.SettingsFile })
	files := append([]string{main}, others...)
	if version.Kind == journey.JourneyAgent {
		files = append(files, journey.SettingsFile)
	}
	return files
}

func differenceIn(file string, stable, version catalog.AgentVersion) []view.Line {
	linesOf := func(text string) []string {
		return strings.FieldsFunc(text, func(c rune) bool { return c == '\n' })
	}
	return view.Difference(linesOf(stable.Prompts[file]), linesOf(version.Prompts[file]))
}

var kindWords = map[journey.AgentKind]struct{ title, purpose string }{
	journey.JourneyAgent: {"Journey agent", "Does each step that has no recording and cannot be read literally."},
	journey.ExploreAgent: {"Explore agent", "Finds the steps that reach a goal."},
}

// purposes are keyed by kind and file.
var purposes = map[string]string{
	"journey/system.md":     "What the model is told before it does a step.",
	"journey/audit.md":      "For the second reader, who decides whether the checks prove the step.",
	"journey/judge.md":      "For the judge of a claim that only a screenshot can show.",
	"journey/review.md":     "For the reviewer, who decides which better wordings are worth suggesting.",
	"journey/settings.yaml": `With "screenshots: on-request" the model sees no picture until it asks. Otherwise it gets one at every turn.`,
	"explore/system.md":     "What the model is told before it explores.",
	"explore/audit.md":      "For the second reader, who decides whether the checks prove the goal.",
}

func purposeOf(version catalog.AgentVersion, file string) string {
	return purposes[string(version.Kind)+"/"+file]
}

func stateOf(version catalog.AgentVersion) string {
	switch {
	case version.BuiltIn:
		return "Built in"
	case version.Frozen:
		return "Frozen"
	default:
		return "Editable"
	}
}
