package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"approxima/internal/crew"
)

// WorkerOptions are a worker's settings.
type WorkerOptions struct {
	// Name and Version, the release, are for people.
	Name    string
	Version string
	Labels  []string
	// Slots is how many errands it takes at once.
	Slots   int
	Perform crew.Perform
	Log     *slog.Logger
}

// Worker is a worker's end of NATS.
type Worker struct {
	WorkerOptions
	identity identity
	since    time.Time
	keys     keyPair
	names    names
	conn     *nats.Conn
	js       jetstream.JetStream

	// life ends when errands must stop, and intake, before it, when no more are wanted.
	life       context.Context
	stop       context.CancelCauseFunc
	intake     context.Context
	stopIntake context.CancelFunc
	serving    sync.WaitGroup
	beatNow    bell

	mu        sync.Mutex
	serverKey []byte
	isAlone   bool
	key       *sharedKey
	timeout   time.Duration
	// era ends when the connection or the server is a new one, to which whatever is awaited must be put again.
	era    context.Context
	endEra context.CancelFunc
	// session ends only with the connection.
	session    context.Context
	endSession context.CancelFunc
	jobs       map[*job]bool
	busy       int
	// freed is closed, and replaced, when a slot becomes free.
	freed chan struct{}
	calls map[string]chan letter
	beats int64
	ended int
}

var errStopping = errors.New("the worker is stopping")

// refusal is the server's reason for giving a worker no work.
type refusal string

func (r refusal) Error() string { return "the server refused this worker: " + string(r) }

// NewWorker connects. The server need not be there yet. ctx bounds only the start.
func NewWorker(ctx context.Context, connection Connection, options WorkerOptions) (*Worker, error) {
	if options.Slots < 1 {
		return nil, fmt.Errorf("a worker needs at least 1 slot, not %d", options.Slots)
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	options.Labels = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(options.Labels))), func(label string) bool { return label == "" })
	keys, err := newKeyPair()
	if err != nil {
		return nil, err
	}
	id := digest(keys.public[:])
	w := &Worker{
		WorkerOptions: options, since: time.Now(), keys: keys, names: names(connection.prefix()), timeout: DefaultWorkerTimeout,
		identity: identity{Protocol: protocol, ID: id, Name: cmp.Or(options.Name, id), Version: options.Version},
		beatNow:  newBell(), jobs: map[*job]bool{}, freed: make(chan struct{}), calls: map[string]chan letter{},
	}
	w.life, w.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	w.intake, w.stopIntake = context.WithCancel(w.life)
	w.era, w.endEra = context.WithCancel(context.Background())
	w.session, w.endSession = context.WithCancel(context.Background())
	w.conn, w.js, err = connection.open(ctx, "approxima worker "+w.identity.Name, w.Log, w.reconnected)
	if err != nil {
		return nil, err
	}
	if need := int64(beatRoom + holdRoom*w.Slots); w.conn.MaxPayload() < need {
		w.Close()
		return nil, fmt.Errorf("a worker of %d slots needs a max_payload of at least %d bytes in NATS, which has %d", w.Slots, need, w.conn.MaxPayload())
	}
	for subject, handler := range map[string]nats.MsgHandler{
		w.names.statusOf(id):  w.hearStatus,
		w.names.lettersTo(id): letterbox(w.hearReply),
		w.names.summons():     func(*nats.Msg) { w.beatNow.ring() },
	} {
		if _, err := w.conn.Subscribe(subject, handler); err != nil {
			w.Close()
			return nil, fmt.Errorf("cannot use NATS at %s: %w", connection, err)
		}
	}
	_ = w.conn.FlushTimeout(requestTimeout) // Any denial comes before its answer. A connection that has dropped mends itself.
	if err := connection.denial(w.conn); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Serve takes errands until ctx ends, Drain has finished, or the server refuses the worker, which is its only error.
// Errands that it still has then are stopped and given up: the server treats them as a lost worker's.
func (w *Worker) Serve(ctx context.Context) error {
	w.mu.Lock()
	if w.life.Err() != nil {
		w.mu.Unlock()
		return nil
	}
	w.serving.Add(1)
	w.mu.Unlock()
	defer w.serving.Done()
	defer context.AfterFunc(ctx, func() { w.stop(errStopping) })()

	// The beats go on until the last page has closed, so that nobody else is given its errand before.
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var heart, work sync.WaitGroup
	heart.Go(func() { w.keepBeating(beating) })
	for _, label := range append([]string{""}, w.Labels...) {
		work.Go(func() { w.takeTickets(label, &work) })
	}
	<-w.life.Done()
	work.Wait()
	stopBeating()
	heart.Wait()
	w.sendBeat(true)
	_ = w.conn.FlushTimeout(time.Second) // Without a goodbye, the server waits out the lease time.

	if refused, ok := errors.AsType[refusal](context.Cause(w.life)); ok {
		return refused
	}
	return nil
}

// Drain takes no more errands and waits for those in hand, or for ctx's end. Serve then returns.
func (w *Worker) Drain(ctx context.Context) {
	w.stopIntake()
	w.beatNow.ring()
	w.awaitBusyBelow(ctx, 1)
	w.halt()
}

// Close stops what Serve is doing, and disconnects.
func (w *Worker) Close() {
	w.halt()
	w.conn.Close()
}

func (w *Worker) halt() {
	w.mu.Lock()
	w.stop(errStopping)
	w.mu.Unlock()
	w.serving.Wait()
}

// awaitBusyBelow says whether it came to that before ctx ended.
func (w *Worker) awaitBusyBelow(ctx context.Context, limit int) bool {
	for ctx.Err() == nil {
		w.mu.Lock()
		busy, freed := w.busy, w.freed
		w.mu.Unlock()
		if busy < limit {
			return true
		}
		select {
		case <-freed:
		case <-ctx.Done():
		}
	}
	return false
}

func (w *Worker) reconnected() {
	w.mu.Lock()
	w.beginEra()
	w.endSession()
	w.session, w.endSession = context.WithCancel(context.Background())
	w.mu.Unlock()
	w.beatNow.ring()
}

// beginEra needs the lock.
func (w *Worker) beginEra() {
	w.endEra()
	w.era, w.endEra = context.WithCancel(context.Background())
}

// line is what a worker knows of its server at one moment. It has no key until a server has answered.
type line struct {
	key     *sharedKey
	timeout time.Duration
	era     context.Context
	session context.Context
}

func (w *Worker) line() line {
	w.mu.Lock()
	defer w.mu.Unlock()
	return line{w.key, w.timeout, w.era, w.session}
}

// within gives a context that also ends with another, and after a time.
func within(ctx, other context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	detach := context.AfterFunc(other, cancel)
	return ctx, func() { detach(); cancel() }
}
