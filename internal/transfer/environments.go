package transfer

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// completeEnvironments finds an address for each environment that the files leave without one.
func (m *merge) completeEnvironments() error {
	given := m.given.settings.Environments
	for i, e := range given {
		if held := m.environment(e.Name); e.URL == "" {
			given[i].URL = cmp.Or(held.URL, m.options.URL)
		}
		if given[i].URL == "" {
			return faultAt("url", "The environment %s has no address. Give one, or add its url to approxima.yaml.", journey.Quote(e.Name))
		}
	}
	if m.app.ID != "" {
		if first := m.app.Environments[0]; m.options.URL != "" && m.options.URL != first.URL {
			m.others = append(m.others, Change{Kind: environmentKind, Name: first.Name, Action: update, Diff: unified(first.Name, first.URL+"\n", m.options.URL+"\n")})
		}
		return nil
	}
	if m.app.URL = m.firstAddress(); m.app.URL == "" {
		return faultAt("url", "The app's address is not known. Give it, or add an environment to approxima.yaml.")
	}
	return nil
}

func (m *merge) environment(name string) catalog.Environment {
	if i := slices.IndexFunc(m.app.Environments, func(e catalog.Environment) bool { return e.Name == name }); i >= 0 {
		return m.app.Environments[i]
	}
	return catalog.Environment{}
}

// firstAddress falls back on where the journeys start, if each of them gives a whole address.
func (m *merge) firstAddress() string {
	if given := m.given.settings.Environments; len(given) > 0 {
		return given[0].URL
	}
	if m.options.URL != "" {
		return m.options.URL
	}
	first := ""
	for _, path := range slices.Sorted(maps.Keys(m.given.journeys)) {
		start, err := url.Parse(m.given.journeys[path].Start)
		if err != nil || start.Host == "" {
			return ""
		}
		address, _ := project.BaseURL(start.Scheme + "://" + start.Host)
		first = cmp.Or(first, address)
	}
	return first
}

func (m *merge) applyApp(ctx context.Context, w *workspace.Workspace) (err error) {
	if m.app.ID == "" {
		if m.app, err = w.CreateApp(ctx, catalog.AppFields{Name: m.app.Name, URL: m.app.URL}); err != nil {
			return err
		}
		if given := m.given.settings.Environments; len(given) > 0 {
			if m.app, err = w.SaveEnvironment(ctx, m.app.ID, m.app.Environments[0].Name, catalog.Environment{Name: given[0].Name, URL: given[0].URL}, true); err != nil {
				return err
			}
		}
	}
	var fields catalog.AppFields
	if d := m.decisions[nameKey]; d != nil && d.outcome == taken {
		fields.Name = m.given.settings.Name
	}
	if d := m.decisions[hostsKey]; d != nil && d.outcome == taken {
		fields.AllowedHosts = append([]string{}, m.given.settings.AllowedHosts...)
	}
	if d := m.decisions[labelKey]; d != nil && d.outcome == taken {
		fields.WorkerLabel = &m.given.settings.WorkerLabel
	}
	limits := m.app.Limits
	for k, limit := range limitsIn(&limits) {
		if d := m.decisions[k]; d != nil && d.outcome == taken {
			*limit, fields.Limits = *limitsIn(&m.given.settings.Limits)[k], &limits
		}
	}
	if m.app, err = w.UpdateApp(ctx, m.app.ID, fields); err != nil {
		return err
	}
	for _, e := range m.given.settings.Environments {
		if m.decisions[key{kind: environmentKind, name: e.Name}].writes() {
			e.Connection = m.environment(e.Name).Connection
			if m.app, err = w.SaveEnvironment(ctx, m.app.ID, m.environment(e.Name).Name, e, false); err != nil {
				return err
			}
		}
	}
	return nil
}

// applyConnections comes after the variables, which they name.
func (m *merge) applyConnections(ctx context.Context, w *workspace.Workspace) (err error) {
	for _, given := range m.given.settings.Environments {
		d, e := m.decisions[key{kind: connectionKind, name: given.Name}], m.environment(given.Name)
		if d == nil || d.outcome != taken || e.Name == "" {
			continue
		}
		e.Connection = given.Connection
		if m.app, err = w.SaveEnvironment(ctx, m.app.ID, e.Name, e, false); err != nil {
			return blame(err, m.given.settingsPath, d.String())
		}
	}
	return nil
}

// finishEnvironments comes after the suites, which may have named one that goes.
func (m *merge) finishEnvironments(ctx context.Context, w *workspace.Workspace) (err error) {
	for _, d := range m.of(environmentKind) {
		if d.removes() {
			if err := w.DeleteEnvironment(ctx, m.app.ID, d.name); err != nil {
				return err
			}
		}
	}
	if m.app, err = w.App(ctx, m.app.ID); err != nil {
		return err
	}
	if order := m.order(); !slices.Equal(order, environmentNames(m.app.Environments)) {
		// Each goes to the front in turn.
		for _, name := range slices.Backward(order) {
			if m.app, err = w.SaveEnvironment(ctx, m.app.ID, name, m.environment(name), true); err != nil {
				return err
			}
		}
	}
	m.app, err = w.UpdateApp(ctx, m.app.ID, catalog.AppFields{URL: m.options.URL})
	return err
}

// order has the files' order if that has changed, and their default unless the dashboard chose another.
func (m *merge) order() []string {
	held := environmentNames(m.app.Environments)
	given := among(environmentNames(m.given.settings.Environments), held)
	if len(given) == 0 {
		return held
	}
	wishes := []string{held[0]}
	if m.decisions[defaultKey].outcome == taken {
		wishes[0] = given[0]
	}
	if m.decisions[orderKey].outcome == taken {
		wishes = append(wishes, given...)
	}
	var order []string
	for _, name := range append(wishes, held...) {
		if !slices.Contains(order, name) {
			order = append(order, name)
		}
	}
	return order
}
