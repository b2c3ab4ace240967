package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var errNoEnvironment = fmt.Errorf("the environment was %w", catalog.ErrNotFound)

func environmentIndex(app catalog.App, name string) int {
	return slices.IndexFunc(app.Environments, func(e catalog.Environment) bool { return e.Name == name })
}

// environment finds one by name or, given none, the default.
func (f faults) environment(app catalog.App, name string) catalog.Environment {
	index := environmentIndex(app, name)
	if index < 0 && name != "" {
		var names []string
		for _, e := range app.Environments {
			names = append(names, e.Name)
		}
		f.add("environment", "The app has no environment %s. Choose among: %s.", journey.Quote(name), strings.Join(names, ", "))
	}
	return app.Environments[max(index, 0)]
}

// SaveEnvironment adds an environment or, given its former name, changes it. A new name takes its variables and suites along.
func (w *Workspace) SaveEnvironment(ctx context.Context, appID, former string, environment catalog.Environment, makeDefault bool) (catalog.App, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.App, error) {
		app, err := w.App(ctx, appID)
		if err != nil {
			return app, err
		}
		index := environmentIndex(app, former)
		var before journey.Connection
		switch {
		case index >= 0:
			before = app.Environments[index].Connection
			app.Environments = slices.Delete(app.Environments, index, index+1)
		case former != "":
			return app, errNoEnvironment
		case len(app.Environments) >= maxEnvironments:
			return app, tooMany(maxEnvironments, "environments in one app")
		default:
			index = len(app.Environments)
		}
		f := faults{}
		environment = catalog.Environment{Name: f.name(environment.Name), URL: f.url("url", environment.URL), Connection: f.connection(environment.Connection)}
		if slices.ContainsFunc(app.Environments, func(e catalog.Environment) bool { return strings.EqualFold(e.Name, environment.Name) }) {
			f.add("name", "Another environment is called %s. Choose a different name.", journey.Quote(environment.Name))
		}
		if err := f.err(); err != nil {
			return app, err
		}
		if environment.Connection, err = w.keepConnectionSecrets(ctx, appID, environment, before); err != nil {
			return app, err
		}
		if former != "" && former != environment.Name {
			if err := w.renameEnvironment(ctx, appID, former, environment.Name); err != nil {
				return app, err
			}
		}
		if makeDefault {
			index = 0
		}
		app.Environments = slices.Insert(app.Environments, index, environment)
		return w.putApp(ctx, app)
	})
}

func (w *Workspace) renameEnvironment(ctx context.Context, appID, former, name string) error {
	if err := w.moveVariables(ctx, appID, former, name); err != nil {
		return err
	}
	if err := w.moveSuggestions(ctx, appID, former, name); err != nil {
		return err
	}
	suites, err := w.store.Suites(ctx, appID)
	if err != nil {
		return err
	}
	for _, suite := range suites {
		if suite.Environment != former {
			continue
		}
		suite.Environment = name
		if err := w.store.PutSuite(ctx, suite); err != nil {
			return err
		}
	}
	return nil
}

// DeleteEnvironment removes it with its variables. The last one, or one that a suite names, is refused.
func (w *Workspace) DeleteEnvironment(ctx context.Context, appID, name string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		app, err := w.App(ctx, appID)
		if err != nil {
			return err
		}
		index := environmentIndex(app, name)
		if index < 0 {
			return errNoEnvironment
		}
		if len(app.Environments) == 1 {
			return catalog.Refused("An app needs an environment. Add another before you delete this one.")
		}
		suites, err := w.store.Suites(ctx, appID)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(suites, func(s catalog.Suite) bool { return s.Environment == name }); i >= 0 {
			return catalog.Refused("The suite " + journey.Quote(suites[i].Name) + " runs in this environment. Give it another first.")
		}
		variables, err := w.variablesOf(ctx, appID, name)
		if err != nil {
			return err
		}
		for _, variable := range variables {
			if err := w.store.DeleteVariable(ctx, appID, name, variable.Name); err != nil {
				return err
			}
		}
		app.Environments = slices.Delete(app.Environments, index, index+1)
		return w.store.PutApp(ctx, app)
	})
}
