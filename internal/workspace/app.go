package workspace

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

// Apps lists all apps by name.
func (w *Workspace) Apps(ctx context.Context) ([]catalog.App, error) {
	apps, err := w.store.Apps(ctx)
	return byName(apps, func(a catalog.App) string { return a.Name }), err
}

// App reads one app.
func (w *Workspace) App(ctx context.Context, id string) (catalog.App, error) {
	return w.store.App(ctx, id)
}

// CreateApp makes an app with one environment, named "default".
func (w *Workspace) CreateApp(ctx context.Context, fields catalog.AppFields) (catalog.App, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.App, error) {
		return w.setApp(ctx, catalog.App{ID: catalog.NewID(), Environments: []catalog.Environment{{Name: "default"}}, CreatedAt: w.now()}, fields)
	})
}

// UpdateApp sets the fields that are given. An empty list of hosts that is not nil clears them.
func (w *Workspace) UpdateApp(ctx context.Context, id string, fields catalog.AppFields) (catalog.App, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.App, error) {
		app, err := w.App(ctx, id)
		if err != nil {
			return app, err
		}
		return w.setApp(ctx, app, fields)
	})
}

func (w *Workspace) setApp(ctx context.Context, app catalog.App, fields catalog.AppFields) (catalog.App, error) {
	apps, err := w.store.Apps(ctx)
	if err != nil {
		return app, err
	}
	f, isNew := faults{}, app.Name == ""
	if isNew && len(apps) >= maxApps {
		return app, tooMany(maxApps, "apps")
	}
	if isNew || fields.Name != "" {
		app.Name = f.name(fields.Name)
	}
	if slices.ContainsFunc(apps, func(other catalog.App) bool { return other.ID != app.ID && strings.EqualFold(other.Name, app.Name) }) {
		f.add("name", "Another app is called %s. Choose a different name.", journey.Quote(app.Name))
	}
	if isNew || fields.URL != "" {
		app.Environments[0].URL = f.url("url", fields.URL)
	}
	if fields.AllowedHosts != nil {
		app.AllowedHosts = f.hosts("allowed_hosts", fields.AllowedHosts)
	}
	if fields.Limits != nil {
		app.Limits = f.limits(*fields.Limits)
	}
	if fields.WorkerLabel != nil {
		if app.WorkerLabel = strings.TrimSpace(*fields.WorkerLabel); app.WorkerLabel != "" && !catalog.ValidWorkerLabel(app.WorkerLabel) {
			f.add("worker_label", "%s cannot be a label. %s.", journey.Quote(app.WorkerLabel), catalog.WorkerLabelRule)
		}
	}
	if err := f.err(); err != nil {
		return app, err
	}
	return w.putApp(ctx, app)
}

func (w *Workspace) putApp(ctx context.Context, app catalog.App) (catalog.App, error) {
	if err := w.store.PutApp(ctx, app); err != nil {
		return app, err
	}
	return w.App(ctx, app.ID)
}

// url completes and checks a base URL. Its faults do not repeat it, since it may hold a password.
func (f faults) url(field, typed string) string {
	address, valid := project.BaseURL(typed)
	parsed, err := url.Parse(address)
	switch {
	case !valid || err != nil:
		f.add(field, "Give an http or https address, such as http://localhost:3000.")
	case parsed.User != nil:
		f.add(field, "The address may not hold a user name or password. Give those as the environment's basic auth, or in a credential.")
	case len(address) > maxURLLength:
		f.add(field, "An address may have up to %d characters. Shorten it.", maxURLLength)
	}
	return address
}

func (f faults) hosts(field string, typed []string) []string {
	if len(typed) > maxHosts {
		f.add(field, `An app may allow up to %d hosts. "*.example.com" stands for many.`, maxHosts)
		return nil
	}
	var hosts []string
	for _, host := range typed {
		host = strings.ToLower(strings.TrimSpace(host))
		switch {
		case host == "" || slices.Contains(hosts, host):
		case len(host) > maxURLLength || !project.ValidHost(host):
			f.add(field, "%s is not a host. Write it like example.com, localhost:3000 or *.example.com.", journey.Quote(host))
		default:
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// limits holds an app's to the rules of a journey's.
func (f faults) limits(typed catalog.LimitFields) catalog.LimitFields {
	checked, invalid := project.CheckDocument(catalog.Document{TimeLimit: typed.TimeLimit, TurnLimit: typed.TurnLimit, CostLimit: typed.CostLimit})
	for field, fault := range invalid {
		f.add("limits."+field, "%s", fault)
	}
	return catalog.LimitFields{TimeLimit: checked.TimeLimit, TurnLimit: checked.TurnLimit, CostLimit: checked.CostLimit}
}

// MarkDemo makes an app the built-in shop.
func (w *Workspace) MarkDemo(ctx context.Context, id string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		app, err := w.App(ctx, id)
		if err != nil {
			return err
		}
		app.Demo = true
		return w.store.PutApp(ctx, app)
	})
}

// DeleteApp removes an app with all that it holds, runs too. It is refused while a run is open.
// It does not belong inside Atomically, which cannot bring the runs' artifacts back.
func (w *Workspace) DeleteApp(ctx context.Context, id string) error {
	runs, err := changing(ctx, w, func(w *Workspace) ([]string, error) {
		if err := w.forgetAppLogins(ctx, id); err != nil {
			return nil, err
		}
		if err := w.store.DeleteApp(ctx, id); err != nil {
			return nil, err
		}
		return w.store.DeleteHistory(ctx, id)
	})
	if err != nil || w.options.Artifacts == nil {
		return err
	}
	w.options.Artifacts.Discard(runs)
	var failures []error
	for _, run := range runs {
		failures = append(failures, w.options.Artifacts.Remove(run))
	}
	return errors.Join(failures...)
}
