//go:build services && unix

package fleet

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"

	"approxima/internal/crew"
)

func TestServiceALostWorkersErrandGoesToAnotherOnlyIfAllowed(t *testing.T) {
	s := newSite(t, "")
	d, g := s.server(), newGate()
	doomed := s.worker("doomed", 2, g.perform)
	fresh, acted := newTrip("fresh", []byte("fresh")), newTrip("acted", nil)
	fresh.again.Store(true)
	fresh.on(d)
	acted.on(d)
	receive(t, g.entered)
	receive(t, g.entered)
	doomed.conn.Close()
	w := s.worker("heir", 1, echo)
	fresh.expect(t, "fresh")
	if receive(t, acted.done); !errors.Is(acted.err, crew.ErrLost) || len(acted.leases) != 1 || fresh.losses.Load() != 1 {
		t.Errorf("ended with %v after %d grants; the other was lost %d times", acted.err, len(acted.leases), fresh.losses.Load())
	}
	s.until("only the heir is listed", func() bool { return len(d.Workers()) == 1 && d.Slots("") == 1 })
	s.untilStreamsAreEmpty(w)
	s.wantTicketsPublished(w, 2)
}

func TestServiceAWorkerThatWakesAfterItsLeaseIsStopped(t *testing.T) {
	s := newSite(t, "")
	d, g := s.server(), newGate()
	w := s.worker("frozen", 1, g.perform)
	p := newTrip("run", []byte("ask")).on(d)
	receive(t, g.entered)
	w.mu.Lock()
	close(g.open)
	receive(t, p.done)
	w.mu.Unlock()
	s.until("it has joined again, idle", func() bool { all := d.Workers(); return len(all) == 1 && all[0].Ended == 1 && len(all[0].Runs) == 0 })
	if !errors.Is(p.err, crew.ErrLost) || p.asks.Load() != 0 {
		t.Errorf("ended with %v, and %d answers", p.err, p.asks.Load())
	}
	s.untilStreamsAreEmpty(w)
}

func TestServiceABreakInNATSLosesNothing(t *testing.T) {
	for _, fault := range []string{"killed", "wiped", "frozen"} {
		t.Run(fault, func(t *testing.T) {
			s := newSite(t, "")
			d, g := s.server(), newGate()
			w := s.worker("one", 1, g.perform)
			running := newTrip("running", []byte("ask")).on(d)
			receive(t, g.entered)
			queued := newTrip("queued", []byte("queued")).on(d)
			s.until("both tickets are stored", func() bool { return s.stored(w, w.names.jobStream()) == 2 })
			if fault == "frozen" {
				must(t, s.process.Process.Signal(syscall.SIGSTOP))
			} else {
				s.kill()
			}
			during := newTrip("during", []byte("during")).on(d)
			// The break outlasts the lease time and the time for reconnecting.
			s.until("the server has tried for long", func() bool {
				d.mu.Lock()
				defer d.mu.Unlock()
				return d.clock.isSilent(d.clock.now, pulse(d.clock.sent-3))
			})
			if fault == "wiped" {
				must(t, os.RemoveAll(s.store))
			}
			if fault == "frozen" {
				must(t, s.process.Process.Signal(syscall.SIGCONT))
			} else {
				s.start()
			}
			close(g.open)
			for p, want := range map[*trip]string{running: "re: ask", queued: "queued", during: "during"} {
				p.expect(t, want)
				if len(p.leases) != 1 || p.losses.Load() != 0 || !slices.Equal(p.keys, []string{"first", "last"}) {
					t.Errorf("%s had %d grants, %d losses and the files %v", p.RunID, len(p.leases), p.losses.Load(), p.keys)
				}
			}
			s.untilStreamsAreEmpty(w)
		})
	}
}

// leave stops a server that has one errand running, and gives the lease.
func leave(s *site, g gate, order string) crew.Lease {
	d := s.server()
	p := newTrip("run", []byte(order)).on(d)
	receive(s.T, g.entered)
	p.cancel(crew.ErrLeaving)
	if receive(s.T, p.done); !errors.Is(p.err, crew.ErrLeaving) {
		s.Fatalf("ended with %v", p.err)
	}
	d.Close()
	return <-p.leases
}

func TestServiceTheNextServerTakesUpALeaseAndATicket(t *testing.T) {
	s := newSite(t, "")
	g := newGate()
	w := s.worker("one", 2, g.perform)
	lease := leave(s, g, "ask")
	close(g.open)
	_, err := w.js.Publish(t.Context(), w.names.jobs(""), encode(ticket{Protocol: protocol, RunID: "queued"}))
	must(t, err)
	// This one has another lease time, which the consumers must take.
	d, err := NewDispatcher(t.Context(), s.Connection, DispatcherOptions{WorkerTimeout: MinWorkerTimeout * 3 / 2})
	must(t, err)
	defer d.Close()
	s.outlastLease(d)
	p := newTrip("run", nil).resuming(lease).on(d)
	p.expect(t, "re: ask")
	newTrip("queued", []byte("queued")).on(d).expect(t, "queued")
	if len(p.leases) != 0 || len(g.stopped) != 0 {
		t.Errorf("%d grants and %d stops", len(p.leases), len(g.stopped))
	}
	s.untilStreamsAreEmpty(w)
}

func TestServiceAnOutcomeOutlivesItsWorkerAndServersUntilStored(t *testing.T) {
	s := newSite(t, "")
	g := newGate()
	w := s.worker("one", 1, g.perform)
	lease := leave(s, g, "verdict")
	close(g.open)
	w.Drain(t.Context())

	// The first server never takes up the lease, and the second does not store the outcome.
	d := s.server()
	s.outlastLease(d)
	d.Close()
	d = s.server()
	p := newTrip("run", nil).resuming(lease).on(d)
	if receive(t, p.done); string(p.outcome.Content) != "verdict" || !slices.Contains(p.keys, "last") {
		t.Fatalf("ended with %q, %v and the files %v", p.outcome.Content, p.err, p.keys)
	}
	d.Close()
	newTrip("run", nil).resuming(lease).on(s.server()).expect(t, "verdict")
	s.untilStreamsAreEmpty(w)
}

func TestServiceAnOutcomeBehindASlowFileIsReadBeforeItsWorkerIsLost(t *testing.T) {
	s := newSite(t, "")
	d, g := s.server(), newGate()
	w := s.worker("one", 1, g.perform)
	p, disk := newTrip("run", []byte("verdict")), make(chan struct{})
	p.Keep = func(string, []byte) { <-disk }
	p.on(d)
	receive(t, g.entered)
	close(g.open)
	s.until("the outcome is in the stream", func() bool { return s.stored(w, w.names.resultStream()) == 3 })
	w.conn.Close()
	s.outlastLease(d)
	close(disk)
	if p.expect(t, "verdict"); p.losses.Load() != 0 {
		t.Error("its worker was called lost")
	}
}

func TestServiceAnOutcomeThatWasWipedUnreadIsSentAgain(t *testing.T) {
	s := newSite(t, "")
	g := newGate()
	w := s.worker("one", 1, g.perform)
	lease := leave(s, g, "verdict")
	close(g.open)
	w.awaitBusyBelow(t.Context(), 1)
	s.kill()
	must(t, os.RemoveAll(s.store))
	s.start()
	p := newTrip("run", nil).resuming(lease).on(s.server())
	if p.expect(t, "verdict"); !slices.Equal(p.keys, []string{"first", "last"}) {
		t.Errorf("kept %v", p.keys)
	}
}

func TestServiceATicketFromBeforeAWipeRetiresNoOther(t *testing.T) {
	s := newSite(t, "")
	d, g := s.server(), newGate()
	w := s.worker("one", 2, g.perform)
	running := newTrip("running", []byte("running")).on(d)
	receive(t, g.entered)
	s.kill()
	must(t, os.RemoveAll(s.store))
	s.start()
	// Its ticket has the number that the running errand's had.
	queued := newTrip("queued", []byte("queued"))
	queued.Label = "far"
	queued.on(d)
	s.until("the worker waits for tickets again", func() bool {
		_, err := w.js.Consumer(t.Context(), w.names.jobStream(), queueOf(""))
		return err == nil && s.stored(w, w.names.jobStream()) > 0
	})
	close(g.open)
	running.expect(t, "running")
	s.worker("distant", 1, echo, "far")
	queued.expect(t, "queued")
}
