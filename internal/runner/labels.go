package runner

import (
	"context"
	"maps"
	"strings"
	"time"

	"approxima/internal/journey"
)

// labelPulse is how soon the runs that wait follow a change of their app's label.
const labelPulse = time.Second

const noneConnected = " (none is connected)"

// isForLong reports whether it lasts until someone starts a worker.
func (o obstacle) isForLong() bool { return o.isWorker && strings.HasSuffix(o.text, noneConnected) }

func workerText(label string) string {
	if label == "" {
		return "Waiting for a worker"
	}
	return "Waiting for a worker with the label " + journey.Quote(label)
}

// followCrew keeps the turns told of the workers' slots and the apps' labels until ctx ends.
func (q *Queue) followCrew(ctx context.Context) {
	changed := make(chan struct{}, 1)
	q.runner.options.Crew.OnChange(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	for pulses := time.Tick(labelPulse); ; {
		q.readCrew(ctx)
		select {
		case <-changed:
		case <-pulses:
		case <-ctx.Done():
			return
		}
	}
}

// readCrew does that once. The queue's mutex must not be held.
func (q *Queue) readCrew(ctx context.Context) {
	workers, t := q.runner.options.Crew, q.runner.turns
	if workers == nil {
		return
	}
	q.readingCrew.Lock()
	defer q.readingCrew.Unlock()
	labels, err := q.store.WorkerLabels(context.WithoutCancel(ctx))
	if err != nil {
		q.warn("%v", err)
		return
	}
	slots := map[string]int{"": workers.Slots("")}
	for _, label := range labels {
		if _, isKnown := slots[label]; !isKnown {
			slots[label] = workers.Slots(label)
		}
	}
	// Only this function writes them.
	if !maps.Equal(labels, t.labels) || !maps.Equal(slots, t.slots) {
		t.change(func() { t.labels, t.slots, t.workers = labels, slots, slots[""] })
	}
}

// lackOfWorkers is what keeps an app's runs from the workers that could take them, apart from all being busy.
func (t *turns) lackOfWorkers(appID string) obstacle {
	switch label := t.labels[appID]; {
	case t.slots == nil:
		return obstacle{}
	case t.slots[label] == 0:
		return obstacle{text: workerText(label) + noneConnected, isWorker: true}
	case label != "" && t.labelled[label] >= t.slots[label]:
		return obstacle{text: workerText(label) + " (all are busy)", isWorker: true}
	default:
		return obstacle{}
	}
}

// busy counts the slots that are taken, or are about to be.
func (t *turns) busy() int { return t.working - t.unplaced }

// setUnplaced says whether the job has long been waiting for a worker with its label. Meanwhile it keeps nobody from the others.
func (p *pass) setUnplaced(is bool) {
	p.turns.change(func() {
		if p.label == "" || is == p.isUnplaced {
			return
		}
		if p.isUnplaced = is; is {
			p.turns.unplaced++
		} else {
			p.turns.unplaced--
		}
	})
}

func (p *pass) hasOldLabel() bool {
	p.turns.mutex.Lock()
	defer p.turns.mutex.Unlock()
	return p.label != p.turns.labels[p.need.appID]
}

// takeNewLabel is for a job that has its worker's slot, and is not unplaced.
func (p *pass) takeNewLabel() {
	p.turns.change(func() {
		p.dropWorker()
		p.label = p.turns.labels[p.need.appID]
		p.takeWorker()
	})
}

// waitsOnlyForLabels reports whether no run in the line could use a free worker, even with its credential.
func (l *line) waitsOnlyForLabels() bool {
	for lane := range l.lanes() {
		if !lane.obstacle.isWorker {
			return false
		}
	}
	return true
}

// capacity is how many runs can go at once.
func (r *Runner) capacity() int {
	if r.options.Crew == nil {
		return r.options.Workers
	}
	r.turns.mutex.Lock()
	defer r.turns.mutex.Unlock()
	return r.turns.workers
}
