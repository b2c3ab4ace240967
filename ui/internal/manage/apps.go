package manage

import (
	"net/http"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

type appCard struct {
	catalog.App
	standing
}

func (h handlers) apps(request *http.Request) (view.Page, error) {
	apps, err := h.Workspace.Apps(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	if len(apps) == 0 {
		return page("Welcome", "", welcome(), "manage-import.js"), nil
	}
	cards := make([]appCard, len(apps))
	hasDemo := false
	for i, app := range apps {
		overview, err := h.Workspace.Overview(request.Context(), app.ID, "")
		if err != nil {
			return view.Page{}, err
		}
		cards[i] = appCard{app, standingOf(overview.Journeys)}
		hasDemo = hasDemo || app.Demo
	}
	return page("Apps", "", appsPage(cards, hasDemo), "manage-import.js"), nil
}

func (h handlers) newApp(*http.Request) (view.Page, error) {
	return page("Add an app", "", newAppPage()), nil
}

func (h handlers) appSettings(request *http.Request, app catalog.App) (view.Page, error) {
	files, err := h.Workspace.Files(request.Context(), app.ID)
	return page("App settings", "settings", appSettingsPage(app, files), "manage-edit.js", "manage-files.js", "manage-import.js"), err
}
