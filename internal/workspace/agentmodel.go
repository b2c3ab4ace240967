package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/store"
)

// ModelFor is the model that a job calls, under the daily cap, or nil if there is none.
func (w *Workspace) ModelFor(ctx context.Context, job journey.Job) (llm.Model, error) {
	model, err := w.modelOf(ctx, job)
	if model == nil || err != nil {
		return nil, err
	}
	return cappedModel{model, w}, nil
}

// modelOf is Model, unless the job's agent version names a model of its own.
func (w *Workspace) modelOf(ctx context.Context, job journey.Job) (llm.Model, error) {
	version := job.Agent
	if job.Journey.OnlyGoal() {
		version = job.Explorer
	}
	if version.Model == "" {
		return w.Model(ctx)
	}
	saved, err := w.store.Model(ctx)
	if err != nil {
		return nil, err
	}
	model, fault := w.connectNamed(version.Model, saved)
	if fault != nil {
		fault = fmt.Errorf("%s uses %s, which is not set up. Choose %s in Settings, or put its key in the server's environment: %s",
			version.Name(), version.Model, providerOf(version.Model), firstFault(fault))
		return unusableModel{version.Model, fault}, nil
	}
	return model, nil
}

// CanCall reports whether the stable version of an agent has a model that is set up, be it its own or the configured one.
func (w *Workspace) CanCall(ctx context.Context, kind journey.AgentKind) (bool, error) {
	version, err := w.AgentVersion(ctx, kind, catalog.Stable)
	if err != nil {
		return false, err
	}
	model, err := w.modelOf(ctx, journey.Job{Agent: version.Agent})
	_, isUnusable := model.(unusableModel)
	return model != nil && !isUnusable, err
}

// UnpricedModels names the models of the journey agent's versions whose calls count as free, and so reach no cap or limit.
func (w *Workspace) UnpricedModels(ctx context.Context) (names []string, err error) {
	versions, err := w.AgentVersions(ctx, journey.JourneyAgent)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		model, err := w.modelOf(ctx, journey.Job{Agent: version.Agent})
		if err != nil {
			return nil, err
		}
		if model != nil && !model.Priced() && !slices.Contains(names, model.Name()) {
			names = append(names, model.Name())
		}
	}
	return names, nil
}

// connectNamed lends a model the key and address that were set for its own provider, and never another's.
// A price that was set is that of one model only.
func (w *Workspace) connectNamed(name string, saved store.Model) (llm.Model, error) {
	flags, settings := w.options.Model, store.Model{Name: name}
	inUse, _, _ := w.modelInUse(saved)
	if inUse == nil || !strings.EqualFold(inUse.Name(), name) {
		flags.Price, saved.Price = nil, ""
	}
	if inUse == nil || providerOf(inUse.Name()) != providerOf(name) {
		flags.BaseURL = ""
	}
	if providerOf(flags.Model) != providerOf(name) && providerOf(saved.Name) == providerOf(name) {
		settings.URL, settings.Price, settings.Sealed = saved.URL, saved.Price, saved.Sealed
	}
	lent := *w
	lent.options.Model = flags
	return lent.connect(settings, "", false)
}
