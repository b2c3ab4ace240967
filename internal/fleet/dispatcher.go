package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"approxima/internal/crew"
)

// DispatcherOptions are a server's settings.
type DispatcherOptions struct {
	// Version is the release, for people.
	Version string
	// WorkerTimeout is how long a worker may be silent. Zero means DefaultWorkerTimeout.
	WorkerTimeout time.Duration
	Log           *slog.Logger
}

// Dispatcher is a server's end of NATS.
type Dispatcher struct {
	DispatcherOptions
	id    string
	since time.Time
	keys  keyPair
	names names
	conn  *nats.Conn
	js    jetstream.JetStream

	life   context.Context
	end    context.CancelCauseFunc
	loops  sync.WaitGroup
	broken bell
	// changed is rung when the slots have changed.
	changed bell

	mu       sync.Mutex
	onChange func()
	clock    pulseClock
	members  map[string]*member
	refused  map[string]crew.Worker
	slots    map[string]int
	errands  map[string]*errand
	// unstored has the leases whose results must stay in the stream though no errand is here to take them.
	unstored map[string]bool
	// spent has the leases of earlier servers that have ended here.
	spent map[string]bool
	// parked has, by lease, results that came when nobody could take them yet.
	parked map[string][]jetstream.Msg
}

var _ crew.Dispatcher = (*Dispatcher)(nil)

var errClosed = fmt.Errorf("the connection to NATS is closed: %w", crew.ErrLeaving)

// NewDispatcher connects, and makes the streams. ctx bounds only the start.
func NewDispatcher(ctx context.Context, connection Connection, options DispatcherOptions) (*Dispatcher, error) {
	options.WorkerTimeout = cmp.Or(options.WorkerTimeout, DefaultWorkerTimeout)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	if options.WorkerTimeout < MinWorkerTimeout {
		return nil, fmt.Errorf("the worker timeout must be at least %s", MinWorkerTimeout)
	}
	keys, err := newKeyPair()
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{
		DispatcherOptions: options, id: rand.Text()[:12], since: time.Now(), keys: keys, names: names(connection.prefix()),
		broken: newBell(), changed: newBell(), clock: newPulseClock(options.WorkerTimeout),
		members: map[string]*member{}, refused: map[string]crew.Worker{}, slots: map[string]int{}, errands: map[string]*errand{},
		unstored: map[string]bool{}, spent: map[string]bool{}, parked: map[string][]jetstream.Msg{},
	}
	d.conn, d.js, err = connection.open(ctx, "approxima server", d.Log, d.reconnected, nats.CustomInboxPrefix(d.names.serverInbox()))
	if err != nil {
		return nil, err
	}
	d.life, d.end = context.WithCancelCause(context.WithoutCancel(ctx))
	if err := d.start(ctx); err != nil {
		d.Close()
		return nil, fmt.Errorf("cannot use NATS at %s: %w", connection, err)
	}
	return d, nil
}

func (d *Dispatcher) start(ctx context.Context) error {
	if err := d.standAlone(ctx); err != nil {
		return err
	}
	reader, err := d.openStreams(ctx)
	if err != nil {
		return err
	}
	d.loops.Go(func() { d.mendStreams(reader) })
	if _, err := d.conn.Subscribe(d.names.serverLetters(), letterbox(d.route)); err != nil {
		return err
	}
	if _, err := d.conn.Subscribe(d.names.beats(), d.hearBeat); err != nil {
		return err
	}
	d.loops.Go(d.sendPulses)
	d.loops.Go(d.announceChanges)
	return d.conn.Publish(d.names.summons(), nil)
}

// standAlone asks whether the prefix has a server, and from then on answers the same question.
func (d *Dispatcher) standAlone(ctx context.Context) error {
	// A killed server's subscription can outlive it, and then nothing answers.
	askCtx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if _, err := d.conn.RequestWithContext(askCtx, d.names.rollCall(), nil); err == nil {
		return d.rivalError()
	}
	_, err := d.conn.Subscribe(d.names.rollCall(), func(question *nats.Msg) { _ = question.Respond(nil) })
	return errors.Join(err, ctx.Err())
}

func (d *Dispatcher) rivalError() error {
	return fmt.Errorf("another server already uses the prefix %q: stop it, or give this one and its workers another --nats-prefix", d.names)
}

func (d *Dispatcher) reconnected() {
	d.mu.Lock()
	d.clock.allowReconnection()
	d.mu.Unlock()
	d.broken.ring()
}

// Connected says whether NATS can be reached now.
func (d *Dispatcher) Connected() bool { return d.conn.IsConnected() }

// Close lets go of every errand and leaves its worker going, for the next server to take up.
func (d *Dispatcher) Close() {
	d.end(errClosed)
	d.loops.Wait()
	// The last acknowledgements spare the next server some reading, and no more.
	_ = d.conn.FlushTimeout(time.Second)
	d.conn.Close()
}

// OnChange sets what is called after Slots has changed.
func (d *Dispatcher) OnChange(onChange func()) {
	d.mu.Lock()
	d.onChange = onChange
	d.mu.Unlock()
	d.changed.ring()
}

func (d *Dispatcher) announceChanges() {
	for {
		select {
		case <-d.life.Done():
			return
		case <-d.changed:
		}
		d.mu.Lock()
		onChange := d.onChange
		d.mu.Unlock()
		if onChange != nil {
			onChange()
		}
	}
}
