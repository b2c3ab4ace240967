package fleet

import (
	"context"
	"log/slog"
	"time"

	"approxima/internal/crew"
)

// The lease time's default and its least.
const (
	DefaultWorkerTimeout = 15 * time.Second
	MinWorkerTimeout     = time.Second
)

type DispatcherOptions struct {
	Version       string
	WorkerTimeout time.Duration
	Log           *slog.Logger
}

type Dispatcher struct{ crew.Dispatcher }

// NewDispatcher connects. ctx bounds only the start.
func NewDispatcher(ctx context.Context, connection Connection, options DispatcherOptions) (*Dispatcher, error) {
	panic("unbuilt")
}
func (d *Dispatcher) Close() { panic("unbuilt") }

// Connected says whether NATS can be reached now.
func (d *Dispatcher) Connected() bool { panic("unbuilt") }

type WorkerOptions struct {
	Name    string
	Version string
	Labels  []string
	Slots   int
	Perform crew.Perform
	Log     *slog.Logger
}

type Worker struct{}

// NewWorker connects. ctx bounds only the start.
func NewWorker(ctx context.Context, connection Connection, options WorkerOptions) (*Worker, error) {
	panic("unbuilt")
}

// Serve takes errands until ctx ends, Drain has finished, or the server refuses the worker, which is its only error.
// Errands that it still has then are stopped and given up: the server treats them as a lost worker's.
func (w *Worker) Serve(ctx context.Context) error { panic("unbuilt") }

// Drain takes no more errands and waits for those in hand, or for ctx's end. Serve then returns.
func (w *Worker) Drain(ctx context.Context) { panic("unbuilt") }
func (w *Worker) Close()                    { panic("unbuilt") }
