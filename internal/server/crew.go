package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"approxima/internal/crew"
	"approxima/internal/monitor"
	"approxima/internal/runner"
)

// Fleet is the way to workers. It is an interface so that only the command line links the NATS client.
type Fleet interface {
	// Lead connects the server's end.
	Lead(ctx context.Context) (Dispatcher, error)
	// Join connects a worker with no label.
	Join(ctx context.Context, name string, slots int, perform crew.Perform) (Worker, error)
}

// Dispatcher is a Fleet's end at the server.
type Dispatcher interface {
	crew.Dispatcher
	Connected() bool
	Close()
}

// Worker is a Fleet's worker.
type Worker interface {
	Serve(ctx context.Context) error
	Drain(ctx context.Context)
	Close()
}

// OwnWorkerName is the name of the worker inside the server.
const OwnWorkerName = "server"

// lead must follow the folder's lock, so that a second server on the folder takes no outcome from the first.
// Without a Fleet it gives nil.
func (s *Server) lead(ctx context.Context, fleet Fleet, watcher *monitor.Monitor) (crew.Dispatcher, error) {
	if fleet == nil {
		return nil, nil
	}
	dispatcher, err := fleet.Lead(ctx)
	if err != nil {
		return nil, err
	}
	s.onClose(dispatcher.Close)
	s.Crew = dispatcher
	watcher.Follow(dispatcher)
	s.own = &ownErrands{Dispatcher: dispatcher, held: map[string]chan struct{}{}}
	return s.own, nil
}

// join starts the worker inside the server. It must follow the queue's start, so that it stops first and the queue hears of it.
func (s *Server) join(ctx context.Context, browsers *runner.Runner, options Options) error {
	if options.Fleet == nil || options.Workers == 0 {
		return nil
	}
	hand, err := browsers.NewHand(runner.HandOptions{AllowScripts: options.Defaults.AllowScripts, Warn: func(message string) { s.Log.Warn(message) }})
	if err != nil {
		return fmt.Errorf("start the server's own worker: %w", err)
	}
	s.onClose(hand.Close)
	if s.worker, err = options.Fleet.Join(ctx, OwnWorkerName, options.Workers, hand.Perform); err != nil {
		return fmt.Errorf("start the server's own worker: %w", err)
	}
	s.onClose(func() {
		s.worker.Close()
		settling, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		s.own.await(settling)
	})
	s.keep(func(ctx context.Context) {
		if err := s.worker.Serve(ctx); err != nil {
			s.Log.Error("the server's own worker has stopped", "error", err)
		}
	})
	s.onClose(s.startNoMore)
	return nil
}

// Drain starts no more runs, and returns once those that are going in this process have ended, or ctx has.
// Those of other workers go on, and the next server takes them up.
func (s *Server) Drain(ctx context.Context) {
	if s.own == nil {
		s.Queue.Drain(ctx)
		return
	}
	s.startNoMore()
	if s.worker != nil {
		s.worker.Drain(ctx)
		s.own.await(ctx)
	}
}

func (s *Server) startNoMore() {
	impatient, cancel := context.WithCancel(context.Background())
	cancel()
	s.Queue.Drain(impatient)
}

// ownErrands notes which errands the worker inside the server holds, so that a stop can wait for their outcomes alone.
type ownErrands struct {
	crew.Dispatcher
	mutex sync.Mutex
	// held has a channel for each run, which is closed when the worker no longer has it.
	held map[string]chan struct{}
}

func (o *ownErrands) Dispatch(ctx context.Context, errand crew.Errand) (crew.Outcome, error) {
	defer o.note(errand.RunID, false)
	watched := errand
	watched.Grant = func(lease crew.Lease) ([]byte, error) {
		order, err := errand.Grant(lease)
		o.note(errand.RunID, err == nil && lease.WorkerName == OwnWorkerName)
		return order, err
	}
	watched.Lost = func() bool {
		again := errand.Lost()
		if again {
			o.note(errand.RunID, false)
		}
		return again
	}
	return o.Dispatcher.Dispatch(ctx, watched)
}

func (o *ownErrands) note(runID string, isHeld bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if released, was := o.held[runID]; was {
		close(released)
		delete(o.held, runID)
	}
	if isHeld {
		o.held[runID] = make(chan struct{})
	}
}

func (o *ownErrands) await(ctx context.Context) {
	o.mutex.Lock()
	held := slices.Collect(maps.Values(o.held))
	o.mutex.Unlock()
	for _, released := range held {
		select {
		case <-released:
		case <-ctx.Done():
		}
	}
}
