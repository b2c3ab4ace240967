package monitor

import (
	"context"
	"maps"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"approxima/internal/catalog"
	"approxima/internal/crew"
	"approxima/internal/workspace"
)

// Crew is what a server with NATS knows of its workers.
type Crew interface {
	Workers() []crew.Worker
	Connected() bool
}

// Roster is the workers and their load at one moment.
type Roster struct {
	// Enabled says that the server was started with --nats, and Connected that it reaches NATS now.
	Enabled   bool          `json:"enabled"`
	Connected bool          `json:"connected"`
	Workers   []crew.Worker `json:"workers"`
	// Slots counts those of the workers that take runs, and Busy the runs that any worker has.
	Slots  int           `json:"slots"`
	Busy   int           `json:"busy"`
	Labels []WorkerLabel `json:"labels"`
}

// WorkerLabel is one that a worker has or an app wants. With apps and no slots, their runs wait.
type WorkerLabel struct {
	Name  string        `json:"name"`
	Slots int           `json:"slots"`
	Apps  []LabelledApp `json:"apps"`
}

// LabelledApp names an app that wants a label.
type LabelledApp struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// ReadRoster takes a nil Crew for a server without NATS.
func ReadRoster(ctx context.Context, workers Crew, workspace *workspace.Workspace) (Roster, error) {
	if workers == nil {
		return Roster{}, nil
	}
	apps, err := workspace.Apps(ctx)
	return rosterOf(workers, apps), err
}

func rosterOf(workers Crew, apps []catalog.App) Roster {
	roster := Roster{Enabled: true, Connected: workers.Connected(), Workers: workers.Workers()}
	labels := map[string]WorkerLabel{}
	for _, worker := range roster.Workers {
		roster.Busy += len(worker.Runs)
		if stateOf(worker) != "ready" {
			continue
		}
		roster.Slots += worker.Slots
		for _, name := range worker.Labels {
			labels[name] = WorkerLabel{Name: name, Slots: labels[name].Slots + worker.Slots}
		}
	}
	for _, app := range apps {
		if name := app.WorkerLabel; name != "" {
			labels[name] = WorkerLabel{name, labels[name].Slots, append(labels[name].Apps, LabelledApp{app.ID, app.Name})}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		roster.Labels = append(roster.Labels, labels[name])
	}
	return roster
}

func stateOf(worker crew.Worker) string {
	switch {
	case worker.Refused != "":
		return "refused"
	case worker.Draining:
		return "draining"
	}
	return "ready"
}

var (
	natsConnected = prometheus.NewDesc("approxima_nats_connected", "Whether the server reaches NATS.", nil, nil)
	workerCount   = prometheus.NewDesc("approxima_workers", "Workers that have been heard from.", []string{"state"}, nil)
	workerSlots   = prometheus.NewDesc("approxima_worker_slots", "Runs that the ready workers can have at once.", nil, nil)
	workerRuns    = prometheus.NewDesc("approxima_worker_runs", "Runs that workers have now.", nil, nil)
	labelSlots    = prometheus.NewDesc("approxima_worker_label_slots", "Slots of the ready workers, for each label that an app wants.", []string{"label"}, nil)
)

// Follow adds the metrics of workers. None names a worker, since they come and go.
func (m *Monitor) Follow(workers Crew) {
	m.registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(context.Background(), scrapePatience)
		defer cancel()
		// A database that cannot be read is reported by the other collector.
		roster, _ := ReadRoster(ctx, workers, m.workspace)
		set := func(description *prometheus.Desc, value int, labels ...string) {
			out <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
		}
		connected := 0
		if roster.Connected {
			connected = 1
		}
		set(natsConnected, connected)
		set(workerSlots, roster.Slots)
		set(workerRuns, roster.Busy)
		states := map[string]int{"ready": 0, "draining": 0, "refused": 0}
		for _, worker := range roster.Workers {
			states[stateOf(worker)]++
		}
		for state, count := range states {
			set(workerCount, count, state)
		}
		for _, label := range roster.Labels {
			if len(label.Apps) > 0 {
				set(labelSlots, label.Slots, label.Name)
			}
		}
	}))
}
