package manage

import (
	"net/http"

	"github.com/a-h/templ"

	"approxima/ui/internal/view"
)

// writeOnly masks a field, and asks browsers and password managers not to fill it.
var writeOnly = templ.Attributes{"type": "password", "autocomplete": "new-password", "data-1p-ignore": true, "data-lpignore": "true", "data-bwignore": true}

func (h handlers) settings(request *http.Request) (view.Page, error) {
	mail, err := h.Workspace.MailState(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	state, err := h.Workspace.ModelState(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	cost, err := h.Workspace.CostState(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	kept, err := h.Store.Retention(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	browsers, err := h.Workspace.Browsers(request.Context())
	if err != nil {
		return view.Page{}, err
	}
	tokens, err := h.Tokens.Tokens(request.Context())
	body := settingsPage(state, mail, h.Version, browsersCard(browsers), tokensCard(tokens), retentionCard(kept), upkeepCards(cost, h.Workspace.KeyIsInEnvironment()))
	return page("Settings", "settings", body, "manage-model.js", "manage-tokens.js"), err
}
