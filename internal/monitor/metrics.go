package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"approxima/internal/catalog"
	"approxima/internal/workspace"
)

var secondsBuckets = []float64{1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600}

// metrics count what has ended since the start. No label names a journey or a run, of which there is no end.
type metrics struct {
	registry                  *prometheus.Registry
	runs, calls, tokens, cost *prometheus.CounterVec
	durations, waits          prometheus.Histogram
}

func newMetrics(workspace *workspace.Workspace, version string) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), state{workspace})
	add := promauto.With(registry)
	add.NewGauge(prometheus.GaugeOpts{Name: "approxima_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version}}).Set(1)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append([]string{"app"}, labels...))
	}
	histogram := func(name, help string) prometheus.Histogram {
		return add.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: secondsBuckets})
	}
	return &metrics{
		registry:  registry,
		runs:      counter("approxima_runs_total", "Runs that have ended.", "status"),
		calls:     counter("approxima_model_calls_total", "Model calls of runs and comparisons."),
		tokens:    counter("approxima_model_tokens_total", "Tokens of those calls.", "kind"),
		cost:      counter("approxima_model_cost_dollars_total", "What those calls cost."),
		durations: histogram("approxima_run_duration_seconds", "How long runs took."),
		waits:     histogram("approxima_run_wait_seconds", "How long runs were queued."),
	}
}

// Handler serves the metrics in Prometheus's text format.
func (m *metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) count(app string, run catalog.Run) {
	m.calls.WithLabelValues(app).Add(float64(run.ModelCalls))
	m.tokens.WithLabelValues(app, "input").Add(float64(run.Usage.InputTokens))
	m.tokens.WithLabelValues(app, "output").Add(float64(run.Usage.OutputTokens))
	m.cost.WithLabelValues(app).Add(run.Usage.CostUSD)
	if run.Pairing != nil {
		return
	}
	m.runs.WithLabelValues(app, string(run.Status)).Inc()
	if !run.StartedAt.IsZero() {
		m.durations.Observe(float64(run.DurationMS) / 1000)
		m.waits.Observe(max(run.StartedAt.Sub(run.QueuedAt).Seconds(), 0))
	}
}
