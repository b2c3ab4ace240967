package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"approxima/internal/catalog"
	"approxima/internal/demo"
	"approxima/internal/transfer"
	"approxima/internal/workspace"
)

const (
	demoName  = "Demo shop"
	demoSuite = "Every journey"
)

// variants are the demo's environments, of which the first is the default.
var variants = []struct {
	name    string
	options demo.Options
}{
	{"shop", demo.Options{}},
	{"redesign", demo.Options{Redesign: true}},
	{"bugs", demo.Options{Bugs: true}},
}

// demoShops serves the built-in shop, and keeps its app pointed at it.
type demoShops struct {
	workspace *workspace.Workspace

	mutex sync.Mutex
	// running has an environment for each of the variants that have started.
	running []catalog.Environment
	stops   []func()
}

// resume opens the demo if it is wanted, or if an earlier process left its app.
func (d *demoShops) resume(ctx context.Context, wanted bool) error {
	apps, err := d.workspace.Apps(ctx)
	if err == nil && (wanted || slices.ContainsFunc(apps, isDemo)) {
		_, err = d.open(ctx)
	}
	return err
}

func isDemo(app catalog.App) bool { return app.Demo }

func (d *demoShops) open(ctx context.Context) (app catalog.App, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, variant := range variants[len(d.running):] {
		url, stop, err := demo.Serve(variant.options)
		if err != nil {
			return app, err
		}
		d.running, d.stops = append(d.running, catalog.Environment{Name: variant.name, URL: url}), append(d.stops, stop)
	}
	err = d.workspace.Atomically(ctx, func(w *workspace.Workspace) error {
		apps, err := w.Apps(ctx)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(apps, isDemo); i >= 0 {
			app, err = d.readdress(ctx, w, apps[i])
		} else {
			app, err = d.install(ctx, w, freeName(apps))
		}
		return err
	})
	return app, err
}

// readdress leaves alone the environments that a user has added, renamed or pointed elsewhere.
func (d *demoShops) readdress(ctx context.Context, w *workspace.Workspace, app catalog.App) (_ catalog.App, err error) {
	for _, shop := range d.running {
		stale := slices.IndexFunc(app.Environments, func(stored catalog.Environment) bool {
			return stored.Name == shop.Name && stored.URL != shop.URL && strings.HasPrefix(stored.URL, "http://127.0.0.1:")
		})
		if stale < 0 {
			continue
		}
		shop.Connection = app.Environments[stale].Connection
		if app, err = w.SaveEnvironment(ctx, app.ID, shop.Name, shop, false); err != nil {
			return app, err
		}
	}
	return app, nil
}

func (d *demoShops) install(ctx context.Context, w *workspace.Workspace, name string) (catalog.App, error) {
	app, err := w.CreateApp(ctx, catalog.AppFields{Name: name, URL: d.running[0].URL})
	if err != nil {
		return app, err
	}
	imported, err := transfer.Import(ctx, w, demo.Journeys(), transfer.Options{AppID: app.ID, Force: true})
	if err != nil {
		return app, err
	}
	if _, err := w.UpdateApp(ctx, app.ID, catalog.AppFields{Name: name}); err != nil {
		return app, err
	}
	former := imported.App.Environments[0].Name
	for _, shop := range d.running {
		if _, err := w.SaveEnvironment(ctx, app.ID, former, shop, false); err != nil {
			return app, err
		}
		former = ""
	}
	if _, err := w.CreateSuite(ctx, app.ID, catalog.SuiteFields{Name: demoSuite}); err != nil {
		return app, err
	}
	if err := w.MarkDemo(ctx, app.ID); err != nil {
		return app, err
	}
	return w.App(ctx, app.ID)
}

func freeName(apps []catalog.App) string {
	name := demoName
	for number := 2; slices.ContainsFunc(apps, func(app catalog.App) bool { return strings.EqualFold(app.Name, name) }); number++ {
		name = fmt.Sprint(demoName, " ", number)
	}
	return name
}

func (d *demoShops) close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, stop := range d.stops {
		stop()
	}
}
