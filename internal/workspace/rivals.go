package workspace

import (
	"cmp"
	"context"
	"errors"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Rivals finds two versions of the journey agent, which are the stable and the beta unless named.
// It gives a catalog.Refused if there is no beta, or either has no model that it could call.
func (w *Workspace) Rivals(ctx context.Context, a, b string) (rivals catalog.Rivals, err error) {
	for _, side := range []struct {
		field, name string
		version     *string
	}{{"a", a, &rivals.A}, {"b", cmp.Or(b, catalog.Beta), &rivals.B}} {
		version, err := w.AgentVersion(ctx, journey.JourneyAgent, side.name)
		switch {
		case errors.Is(err, catalog.ErrNotFound) && side.name == catalog.Beta:
			return rivals, catalog.Refused("No version of the journey agent is the beta. Make one the beta under Agents.")
		case errors.Is(err, catalog.ErrNotFound):
			return rivals, catalog.Invalid{side.field: err.Error()}
		case err != nil:
			return rivals, err
		}
		model, err := w.modelOf(ctx, journey.Job{Agent: version.Agent})
		if err != nil {
			return rivals, err
		}
		if model == nil {
			return rivals, catalog.Refused("No model is set up, and an agent needs one. Choose one in Settings.")
		}
		if unusable, is := model.(unusableModel); is {
			return rivals, catalog.Refused("The model of " + version.Version + " cannot be used: " + firstFault(unusable.fault))
		}
		if *side.version = version.Version; version.Model == "" {
			rivals.Model = model.Name()
		}
	}
	if rivals.A == rivals.B {
		return rivals, catalog.Invalid{"b": "Choose two different versions. Under Agents you can copy one and change it."}
	}
	return rivals, nil
}

// FreezeRivals keeps both versions as they are, for runs that may wait a long time.
func (w *Workspace) FreezeRivals(ctx context.Context, rivals catalog.Rivals) error {
	_, errA := w.TakeAgent(ctx, journey.JourneyAgent, rivals.A)
	_, errB := w.TakeAgent(ctx, journey.JourneyAgent, rivals.B)
	return errors.Join(errA, errB)
}
