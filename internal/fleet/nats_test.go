//go:build services

package fleet

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/crew"
	"approxima/internal/porttest"
)

const patience = 20 * time.Second

// site is a nats-server of one test's own.
type site struct {
	*testing.T
	Connection
	address, store, config string
	process                *exec.Cmd
	log                    logBook
}

type logBook struct {
	sync.Mutex
	text bytes.Buffer
}

func (l *logBook) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(line)
}

func (l *logBook) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

func newSite(t *testing.T, config string) *site {
	t.Parallel()
	s := &site{T: t, address: "127.0.0.1:" + porttest.Spare(), store: t.TempDir(), config: filepath.Join(t.TempDir(), "nats.conf")}
	s.URL = "nats://" + s.address
	s.configure(fmt.Sprintf("jetstream { store_dir: %q }\n%s", s.store, config))
	s.start()
	t.Cleanup(func() {
		s.kill()
		if t.Failed() {
			t.Log(s.log.String())
		}
	})
	return s
}

func (s *site) configure(config string) {
	must(s.T, os.WriteFile(s.config, []byte("listen: "+s.address+"\n"+config), 0o600))
}

func (s *site) start() {
	s.process = exec.Command("nats-server", "-c", s.config)
	must(s.T, s.process.Start())
	s.until("NATS greets", func() bool {
		conn, err := net.Dial("tcp", s.address)
		if err != nil {
			return false
		}
		defer conn.Close()
		_, err = conn.Read(make([]byte, 1))
		return err == nil
	})
}

func (s *site) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *site) logger() *slog.Logger { return slog.New(slog.NewTextHandler(&s.log, nil)) }

func (s *site) server() *Dispatcher {
	s.Helper()
	d, err := NewDispatcher(s.Context(), s.Connection, DispatcherOptions{Version: "1.0", WorkerTimeout: time.Second, Log: s.logger()})
	must(s.T, err)
	s.Cleanup(d.Close)
	return d
}

func (s *site) idleWorker(name string, slots int, perform crew.Perform, labels ...string) *Worker {
	s.Helper()
	w, err := NewWorker(s.Context(), s.Connection, WorkerOptions{Name: name, Version: "1.0", Slots: slots, Labels: labels, Perform: perform, Log: s.logger()})
	must(s.T, err)
	s.Cleanup(w.Close)
	return w
}

func (s *site) worker(name string, slots int, perform crew.Perform, labels ...string) *Worker {
	s.Helper()
	w := s.idleWorker(name, slots, perform, labels...)
	go func() { _ = w.Serve(context.Background()) }()
	return w
}

func (s *site) until(what string, isSo func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !isSo(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting until %s", what)
		}
	}
}

// stored counts a stream's messages, or is -1.
func (s *site) stored(w *Worker, name string) int {
	stream, err := w.js.Stream(s.Context(), name)
	if err != nil {
		return -1
	}
	return int(stream.CachedInfo().State.Msgs)
}

func (s *site) wantTicketsPublished(w *Worker, want uint64) {
	s.Helper()
	stream, err := w.js.Stream(s.Context(), w.names.jobStream())
	must(s.T, err)
	if got := stream.CachedInfo().State.LastSeq; got != want {
		s.Errorf("%d tickets were published, want %d: redelivery is JetStream's", got, want)
	}
}

func (s *site) untilStreamsAreEmpty(w *Worker) {
	s.Helper()
	s.until("the streams are empty", func() bool {
		return s.stored(w, w.names.jobStream()) == 0 && s.stored(w, w.names.resultStream()) == 0
	})
}

func (s *site) storeHolds(text string) (found bool) {
	must(s.T, filepath.WalkDir(s.store, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		found = found || bytes.Contains(content, []byte(text))
		return nil
	}))
	return found
}

// outlastLease lets the server's clock run for longer than any silence that it would put up with.
func (s *site) outlastLease(d *Dispatcher) {
	s.Helper()
	d.mu.Lock()
	from := d.clock.now
	d.mu.Unlock()
	s.until("the lease time has passed", func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		return d.clock.isSilent(from, d.clock.now-3)
	})
}

// trip is one call of Dispatch, and what it was told.
type trip struct {
	crew.Errand
	leases         chan crew.Lease
	losses, asks   atomic.Int32
	again, watched atomic.Bool
	cancel         context.CancelCauseFunc
	done           chan struct{}
	// These are read after done.
	news    [][]byte
	keys    []string
	files   [][]byte
	outcome crew.Outcome
	err     error
}

func newTrip(runID string, order []byte) *trip {
	p := &trip{leases: make(chan crew.Lease, 10), done: make(chan struct{})}
	p.Errand = crew.Errand{
		RunID: runID,
		Grant: func(lease crew.Lease) ([]byte, error) { p.leases <- lease; return order, nil },
		Lost:  func() bool { p.losses.Add(1); return p.again.Load() },
		Answer: func(_ context.Context, question []byte) []byte {
			p.asks.Add(1)
			return append([]byte("re: "), question...)
		},
		Hear:      func(news []byte) { p.news = append(p.news, news) },
		Keep:      func(key string, content []byte) { p.keys, p.files = append(p.keys, key), append(p.files, content) },
		IsWatched: p.watched.Load,
	}
	return p
}

func (p *trip) on(d *Dispatcher) *trip {
	var ctx context.Context
	ctx, p.cancel = context.WithCancelCause(context.Background())
	go func() {
		defer close(p.done)
		p.outcome, p.err = d.Dispatch(ctx, p.Errand)
	}()
	return p
}

func (p *trip) resuming(lease crew.Lease) *trip {
	p.Lease = &lease
	return p
}

func (p *trip) expect(t *testing.T, outcome string) {
	t.Helper()
	receive(t, p.done)
	if p.err != nil || string(p.outcome.Content) != outcome {
		t.Fatalf("%s ended with %.80q and %v, want %.80q", p.RunID, p.outcome.Content, p.err, outcome)
	}
	p.outcome.Stored()
}

// gate is a Perform that waits, then asks, keeps a file, and gives the answer as its outcome.
type gate struct {
	entered, open chan struct{}
	stopped       chan error
}

func newGate() gate {
	return gate{make(chan struct{}, 10), make(chan struct{}), make(chan error, 10)}
}

func (g gate) perform(ctx context.Context, order []byte, link crew.Link) []byte {
	link.Keep("first", order)
	g.entered <- struct{}{}
	select {
	case <-ctx.Done():
		g.stopped <- context.Cause(ctx)
		return []byte("stopped")
	case <-g.open:
	}
	if string(order) == "ask" {
		order, _ = link.Ask(ctx, order)
	}
	link.Keep("last", order)
	return order
}

func echo(_ context.Context, order []byte, _ crew.Link) []byte { return order }

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("gave up waiting")
		panic("unreachable")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
