package workspace

import (
	"cmp"
	"context"

	"approxima/internal/catalog"
	"approxima/internal/deployment"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// Probe asks once whether the app answers where a suite would run, over the connection that its browsers would have.
func (w *Workspace) Probe(ctx context.Context, suiteID string, probe catalog.Probe) (deployment.Readiness, error) {
	suite, err := w.store.Suite(ctx, suiteID)
	if err != nil {
		return deployment.Readiness{}, err
	}
	probe.Environment = cmp.Or(probe.Environment, suite.Environment)
	// What a run would refuse is refused before anyone waits for it.
	if _, err := w.Select(ctx, catalog.Request{SuiteID: suiteID, RunOptions: probe.RunOptions, Unchecked: true}); err != nil {
		return deployment.Readiness{}, err
	}
	job, err := w.Job(ctx, suite.AppID, journey.Journey{}, probe.RunOptions)
	if err != nil {
		return deployment.Readiness{}, err
	}
	found := deployment.Probe(ctx, deployment.Under(job.BaseURL, probe.Path), job.BaseURL, job.Connection)
	redactor := secret.NewRedactor()
	for _, name := range job.Secrets {
		redactor.Add(name, job.Variables[name])
	}
	found.Seen = redactor.Redact(found.Seen)
	return found, nil
}
