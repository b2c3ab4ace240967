// Package monitor tells operators what a server does: a line in the log for each run and batch that ends, and Prometheus metrics.
package monitor

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
)

// rememberedBatches bounds the memory of which batches have had their line.
const rememberedBatches = 1000

// Monitor follows one server.
type Monitor struct {
	workspace *workspace.Workspace
	log       *slog.Logger
	*metrics

	mutex sync.Mutex
	ended []string
	wake  chan struct{}
	told  map[string]bool
}

// New reports nothing until Serve is called.
func New(workspace *workspace.Workspace, log *slog.Logger, version string) *Monitor {
	return &Monitor{workspace: workspace, log: log, metrics: newMetrics(workspace, version), wake: make(chan struct{}, 1), told: map[string]bool{}}
}

// RunEnded takes the id of a run whose end is stored. It never waits.
func (m *Monitor) RunEnded(id string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.ended = append(m.ended, id)
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// Serve returns once ctx has ended and all that came before is reported.
func (m *Monitor) Serve(ctx context.Context) {
	for serving := true; serving; {
		select {
		case <-m.wake:
		case <-ctx.Done():
			serving = false
		}
		m.mutex.Lock()
		ended := m.ended
		m.ended = nil
		m.mutex.Unlock()
		m.report(context.WithoutCancel(ctx), ended)
	}
}

// report passes over what cannot be read, which has been deleted since.
func (m *Monitor) report(ctx context.Context, ids []string) {
	batches := map[string]string{}
	for _, id := range ids {
		run, err := m.workspace.Store().StoredRun(ctx, id)
		if err != nil {
			continue
		}
		app, err := m.workspace.App(ctx, run.AppID)
		if err != nil {
			continue
		}
		m.count(app.Name, run)
		if run.Pairing == nil {
			m.logRun(app.Name, run)
			batches[run.BatchID] = app.Name
		}
	}
	for id, app := range batches {
		batch, err := m.workspace.Store().Batch(ctx, id)
		if err != nil || batch.Status.Open() || m.told[id] {
			continue
		}
		if len(m.told) >= rememberedBatches {
			clear(m.told)
		}
		m.told[id] = true
		m.log.Info("batch ended", "batch", id, "app", app, "name", batch.Name, "trigger", string(batch.Trigger), "status", string(batch.Status),
			"runs", batch.Total, "duration_ms", int64(batch.EndedAt.Sub(batch.CreatedAt)/time.Millisecond), "cost_usd", batch.CostUSD)
	}
}

func (m *Monitor) logRun(app string, run catalog.Run) {
	fields := []any{
		"run", run.ID, "batch", run.BatchID, "app", app, "journey", run.Name, "environment", run.Environment, "status", string(run.Status),
		"duration_ms", run.DurationMS, "model_calls", run.ModelCalls, "cost_usd", run.Usage.CostUSD,
	}
	if run.Worker != "" {
		fields = append(fields, "worker", run.Worker)
	}
	if run.Reason != "" {
		fields = append(fields, "reason", run.Reason)
	}
	m.log.Info("run ended", fields...)
}
