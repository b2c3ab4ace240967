//go:build services

package fleet

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"approxima/internal/crew"
)

func TestServiceLargeMessagesArriveAndSecretsAreNeitherSeenNorStored(t *testing.T) {
	s := newSite(t, "max_payload: 65536")
	const secret = "correct-horse-battery"
	order := append(make([]byte, 30<<20), secret...)
	rand.Read(order[:30<<20])
	large := order[:300_000]
	question := slices.Concat(large, []byte(secret))
	w := s.worker("early", 1, func(ctx context.Context, got []byte, link crew.Link) []byte {
		answer, err := link.Ask(ctx, question)
		if !bytes.Equal(got, order) || err != nil || string(answer) != "re: "+string(question) {
			t.Errorf("the order has %d bytes, and the answer %d with %v", len(got), len(answer), err)
		}
		link.Tell(question)
		for i := range 500 {
			link.Tell([]byte(strconv.Itoa(i)))
		}
		link.Keep("large", large)
		link.Keep("empty", nil)
		return slices.Concat(large, []byte("a plain verdict"))
	})
	var wasSeen atomic.Bool
	_, err := w.conn.Subscribe("approxima.>", func(m *nats.Msg) {
		if bytes.Contains(m.Data, []byte(secret)) {
			wasSeen.Store(true)
		}
	})
	must(t, err)
	p := newTrip("run", order).on(s.server())
	receive(t, p.done)
	s.until("the scan finds what is stored", func() bool { return s.storeHolds("a plain verdict") })
	if s.storeHolds(secret) || wasSeen.Load() {
		t.Error("the secret was stored, or sent in the clear")
	}
	p.expect(t, string(large)+"a plain verdict")
	if !slices.Equal(p.keys, []string{"large", "empty"}) || !bytes.Equal(p.files[0], large) || len(p.files[1]) != 0 {
		t.Errorf("kept %v", p.keys)
	}
	if len(p.news) != 501 || !bytes.Equal(p.news[0], question) {
		t.Fatalf("heard %d pieces of news", len(p.news))
	}
	for i, news := range p.news[1:] {
		if string(news) != strconv.Itoa(i) {
			t.Fatalf("news %d is %q", i, news)
		}
	}
	s.untilStreamsAreEmpty(w)
}

func TestServiceLabelsAndSlotsAreKeptTo(t *testing.T) {
	s := newSite(t, "")
	d := s.server()
	var changes atomic.Int32
	d.OnChange(func() { changes.Store(int32(d.Slots(""))) })
	limited := func(slots int32) crew.Perform {
		var busy atomic.Int32
		return func(ctx context.Context, order []byte, link crew.Link) []byte {
			defer busy.Add(-1)
			if busy.Add(1) > slots {
				t.Error("a worker has more errands than slots")
			}
			answer, _ := link.Ask(ctx, order)
			return answer
		}
	}
	w := s.worker("plain", 3, limited(3))
	s.worker("inside", 1, limited(1), "office vpn.*", "gpu", "gpu")
	s.until("both have joined", func() bool { return changes.Load() == 4 })
	if d.Slots("gpu") != 1 || d.Slots("other") != 0 {
		t.Errorf("gpu has %d slots, and other %d", d.Slots("gpu"), d.Slots("other"))
	}
	var trips []*trip
	for i := range 90 {
		p := newTrip(fmt.Sprint("run", i), []byte(strconv.Itoa(i)))
		p.Label = []string{"", "gpu", "office vpn.*"}[i%3]
		trips = append(trips, p.on(d))
	}
	for i, p := range trips {
		p.expect(t, fmt.Sprint("re: ", i))
		if lease := <-p.leases; len(p.leases) > 0 || p.Label != "" && lease.WorkerName != "inside" {
			t.Errorf("%s went to %s, and %d more", p.RunID, lease.WorkerName, len(p.leases))
		}
	}
	s.until("the workers have counted them", func() bool { all := d.Workers(); return all[0].Ended+all[1].Ended == 90 })
	s.untilStreamsAreEmpty(w)
}

func TestServiceDuplicateAndLateMessagesChangeNothing(t *testing.T) {
	s := newSite(t, "")
	d, g := s.server(), newGate()
	w := s.worker("one", 3, func(ctx context.Context, order []byte, link crew.Link) []byte {
		link.Tell([]byte("news"))
		return g.perform(ctx, order, link)
	})
	// Every message of the installation is sent again at once, and once more at the end.
	twin := s.idleWorker("twin", 1, echo).conn
	seen, late := map[string]bool{}, newQueue[*nats.Msg]()
	_, err := twin.Subscribe("approxima.>", func(m *nats.Msg) {
		if id := m.Subject + string(m.Data); !seen[id] && !bytes.Contains(m.Data, []byte(`"pulse"`)) {
			seen[id] = true
			_ = twin.Publish(m.Subject, m.Data)
			late.add(m)
		}
	})
	must(t, errors.Join(err, twin.Flush()))
	p := newTrip("run", []byte("ask"))
	// The answer is slow enough for a reminder.
	answer := p.Answer
	p.Answer = func(ctx context.Context, question []byte) []byte {
		pause(ctx, remindAfter+retryWait)
		return answer(ctx, question)
	}
	close(g.open)
	p.on(d).expect(t, "re: ask")
	for _, m := range late.take() {
		must(t, twin.Publish(m.Subject, m.Data))
	}
	must(t, twin.Flush())
	s.untilStreamsAreEmpty(w)
	if len(p.leases) != 1 || len(g.entered) != 1 || p.asks.Load() != 1 || len(p.news) != 1 || len(p.keys) != 2 || d.Slots("") != 3 {
		t.Errorf("%d grants, %d starts, %d answers, news %q, files %v, %d slots", len(p.leases), len(g.entered), p.asks.Load(), p.news, p.keys, d.Slots(""))
	}
}

func TestServiceWatchingAndCancellingReachTheWorker(t *testing.T) {
	s := newSite(t, "")
	d := s.server()
	reason := errors.New("cancelled by a person")
	queued := newTrip("queued", nil).on(d)
	watching := make(chan bool, 2)
	w := s.idleWorker("one", 1, func(ctx context.Context, _ []byte, link crew.Link) []byte {
		watching <- link.IsWatched()
		for !link.IsWatched() && pause(ctx, time.Millisecond) {
		}
		watching <- link.IsWatched()
		<-ctx.Done()
		return []byte("stopped")
	})
	s.until("the ticket is stored", func() bool { return s.stored(w, w.names.jobStream()) == 1 })
	queued.cancel(reason)
	if receive(t, queued.done); !errors.Is(queued.err, reason) {
		t.Errorf("a queued errand ended with %v", queued.err)
	}
	go func() { _ = w.Serve(t.Context()) }()
	p := newTrip("running", nil).on(d)
	before := receive(t, watching)
	p.watched.Store(true)
	if after := receive(t, watching); before || !after {
		t.Errorf("watched: %t, then %t", before, after)
	}
	p.cancel(reason)
	p.expect(t, "stopped")

	refused := newTrip("refused", nil)
	refused.Grant = func(crew.Lease) ([]byte, error) { return nil, reason }
	if receive(t, refused.on(d).done); !errors.Is(refused.err, reason) || len(queued.leases) != 0 {
		t.Errorf("a refused grant ended with %v, and the cancelled errand had %d", refused.err, len(queued.leases))
	}
	s.untilStreamsAreEmpty(w)
}

func TestServiceOnlyTheLatestFrameWaitsForASlowLine(t *testing.T) {
	s := newSite(t, "")
	w := s.idleWorker("one", 1, nil)
	w.Perform = func(_ context.Context, _ []byte, link crew.Link) []byte {
		// Nothing can be sent meanwhile.
		w.mu.Lock()
		defer w.mu.Unlock()
		link.Tell([]byte("step"))
		for i := range 100 {
			link.Show([]byte(strconv.Itoa(i)))
		}
		return nil
	}
	go func() { _ = w.Serve(t.Context()) }()
	p := newTrip("run", nil).on(s.server())
	p.expect(t, "")
	if got := fmt.Sprintf("%s", p.news); got != "[step 99]" {
		t.Errorf("heard %s", got)
	}
}

func TestServiceADrainedWorkerFinishesAndAStoppedOneGivesUp(t *testing.T) {
	s := newSite(t, "")
	// With the usual lease time, only a goodbye is quick enough.
	d, err := NewDispatcher(t.Context(), s.Connection, DispatcherOptions{WorkerTimeout: time.Hour})
	must(t, err)
	defer d.Close()
	g := newGate()
	w := s.worker("draining", 3, g.perform)
	first := newTrip("first", []byte("ask")).on(d)
	receive(t, g.entered)
	drained := make(chan struct{})
	go func() { w.Drain(t.Context()); close(drained) }()
	s.until("it is draining", func() bool { return d.Workers()[0].Draining && d.Slots("") == 1 })
	second := newTrip("second", []byte("second"))
	second.again.Store(true)
	second.on(d)
	close(g.open)
	first.expect(t, "re: ask")
	receive(t, drained)
	s.until("it has left", func() bool { return len(d.Workers()) == 0 && d.Slots("") == 0 })

	g = newGate()
	w = s.worker("stopped", 1, g.perform)
	receive(t, g.entered)
	w.Close()
	w = s.worker("last", 1, echo)
	second.expect(t, "second")
	s.wantTicketsPublished(w, 2)
	if names := []string{(<-second.leases).WorkerName, (<-second.leases).WorkerName}; !slices.Equal(names, []string{"stopped", "last"}) {
		t.Errorf("it went to %v", names)
	}
}

func TestServiceAnotherProtocolAndASecondServerAreRefused(t *testing.T) {
	s := newSite(t, "")
	d := s.server()
	w := s.idleWorker("elder", 1, echo)
	w.identity.Protocol, w.identity.Version = protocol+1, "9.9"
	err := w.Serve(t.Context())
	for where, text := range map[string]string{"worker": fmt.Sprint(err), "list": d.Workers()[0].Refused, "log": s.log.String()} {
		for _, want := range []string{"elder", "version 9.9", "version 1.0"} {
			if !strings.Contains(text, want) {
				t.Errorf("the %s says %q, without %q", where, text, want)
			}
		}
	}
	if d.Slots("") != 0 {
		t.Error("a refused worker's slots count")
	}
	if _, err := NewDispatcher(t.Context(), s.Connection, DispatcherOptions{}); err == nil || !strings.Contains(err.Error(), "another server") {
		t.Errorf("a second server got %v", err)
	}
	// One that slips past the roll call gives way when the two meet.
	s.Prefix = "other"
	later := s.server()
	p := newTrip("run", nil).on(later)
	s.until("the later has given way", func() bool {
		must(t, d.conn.Publish(later.names.beats(), encode(beat{identity: identity{ID: d.id}, Pulse: true, Since: d.since})))
		return !later.Connected()
	})
	if receive(t, p.done); !strings.Contains(fmt.Sprint(p.err), "another server") || !d.Connected() {
		t.Errorf("its errand ended with %v", p.err)
	}
}
