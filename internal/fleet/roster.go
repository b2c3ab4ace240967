package fleet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"approxima/internal/crew"
)

// A refused worker exits at once, and is listed for long enough that somebody sees why.
const refusalShown = time.Hour

// member is a worker as of its last beat.
type member struct {
	beat
	key     *sharedKey
	seenAt  time.Time
	heardAt pulse
}

// capacity counts only the errands in hand for a draining worker, so that they are not charged to the others.
func (b beat) capacity() int {
	if b.Goodbye {
		return 0
	}
	if b.Draining {
		return len(b.runs())
	}
	return b.Slots
}

func (b beat) runs() []string {
	runs := []string{}
	for _, held := range b.Holds {
		if held.Lease != "" && !held.Done {
			runs = append(runs, held.RunID)
		}
	}
	return runs
}

// Slots is how many errands with a label the workers can hold at once. The empty label counts all workers.
func (d *Dispatcher) Slots(label string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.slots[label]
}

// Workers lists those that have been heard from, refused ones too, by name.
func (d *Dispatcher) Workers() []crew.Worker {
	d.mu.Lock()
	workers := slices.AppendSeq(make([]crew.Worker, 0, len(d.members)), maps.Values(d.refused))
	for _, m := range d.members {
		if !m.Goodbye {
			workers = append(workers, crew.Worker{
				ID: m.ID, Name: m.Name, Version: m.Version, Labels: append([]string{}, m.Labels...), Slots: m.Slots,
				Runs: m.runs(), Ended: m.Ended, Draining: m.Draining, Since: m.Since, SeenAt: m.seenAt,
			})
		}
	}
	d.mu.Unlock()
	slices.SortFunc(workers, func(a, b crew.Worker) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.ID, b.ID))
	})
	return workers
}

func (d *Dispatcher) hearBeat(message *nats.Msg) {
	// Another version's beat may not fit, and still fills the fields that do.
	var heard beat
	err := json.Unmarshal(message.Data, &heard)
	switch {
	case heard.Pulse:
		d.hearPulse(heard)
	case heard.ID == "":
	case heard.Protocol != protocol:
		_ = message.Respond(encode(status{Refused: d.refuse(heard.identity)}))
	case err == nil && len(heard.Key) == len(d.keys.public) && digest(heard.Key) == heard.ID:
		if d.enrol(heard) {
			// A reply that is lost is made good by the next.
			_ = message.Respond(encode(d.statusFor(heard)))
		}
	}
}

func (d *Dispatcher) refuse(who identity) string {
	reason := fmt.Sprintf("the worker %q is version %s (protocol %d) and the server is version %s (protocol %d): run the same release on both",
		who.Name, who.Version, who.Protocol, d.Version, protocol)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.refused[who.Name].ID != who.ID {
		d.Log.Error("refused a worker", "worker", who.Name, "reason", reason)
	}
	now := time.Now()
	d.refused[who.Name] = crew.Worker{
		ID: who.ID, Name: who.Name, Version: who.Version, Labels: []string{}, Runs: []string{}, Since: now, SeenAt: now, Refused: reason,
	}
	return reason
}

// enrol notes a beat, and says whether it deserves a reply.
func (d *Dispatcher) enrol(heard beat) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	m := d.members[heard.ID]
	if m == nil {
		m = &member{key: d.keys.sharedWith(heard.Key)}
		d.members[heard.ID] = m
		delete(d.refused, heard.Name)
		d.Log.Info("a worker joined", "worker", heard.Name, "slots", heard.Slots, "labels", heard.Labels)
	} else if heard.Number <= m.Number {
		return false
	}
	d.count(heard.Labels, heard.capacity()-m.capacity())
	m.beat, m.seenAt, m.heardAt = heard, time.Now(), d.clock.now
	if heard.Goodbye {
		d.Log.Info("a worker left", "worker", heard.Name)
		d.abandon(heard.ID)
	}
	return !heard.Goodbye
}

// count needs the lock.
func (d *Dispatcher) count(labels []string, change int) {
	if change == 0 {
		return
	}
	for _, label := range append([]string{""}, labels...) {
		if d.slots[label] += change; d.slots[label] == 0 {
			delete(d.slots, label)
		}
	}
	d.changed.ring()
}

// statusFor renews the leases that a beat names, and says what has become of each.
func (d *Dispatcher) statusFor(heard beat) status {
	leases := map[string]terms{}
	watchers := map[string]func() bool{}
	d.mu.Lock()
	for _, held := range heard.Holds {
		e := d.errands[held.RunID]
		switch {
		case e != nil && e.holder != nil && e.holder.isNamedBy(heard.ID, held):
			e.holder.heardAt = d.clock.now
			leases[e.holder.ID] = terms{Cancelled: e.isCancelled}
			watchers[e.holder.ID] = e.isWatched
		case held.Lease != "" && d.isOver(held.RunID, held.Lease):
			leases[held.Lease] = terms{Over: true}
		}
	}
	d.mu.Unlock()
	for id, isWatched := range watchers {
		leases[id] = terms{Cancelled: leases[id].Cancelled, Watched: isWatched()}
	}
	return d.statusWith(leases)
}

func (d *Dispatcher) statusWith(leases map[string]terms) status {
	return status{Key: d.keys.public[:], Timeout: d.WorkerTimeout, Leases: leases}
}

// forgetSilent needs the lock.
func (d *Dispatcher) forgetSilent() {
	for id, m := range d.members {
		if d.clock.isSilent(m.heardAt, d.clock.now) {
			if !m.Goodbye {
				d.Log.Warn("a worker fell silent", "worker", m.Name)
			}
			d.count(m.Labels, -m.capacity())
			delete(d.members, id)
		}
	}
	maps.DeleteFunc(d.refused, func(_ string, w crew.Worker) bool { return time.Since(w.SeenAt) > refusalShown })
}
