// Package crew says how a server hands a run to a worker on another machine. It knows nothing
// of journeys, which are the runner's, nor of NATS, which is the fleet's.
package crew

import (
	"context"
	"errors"
	"time"
)

// ErrLost says that the worker that held an errand has died, or has been cut off for too long.
var ErrLost = errors.New("its worker was lost")

// ErrRevoked says that the server no longer wants an errand from this worker.
var ErrRevoked = errors.New("the server has taken the job back")

// Dispatcher is the server's end.
type Dispatcher interface {
	// Dispatch queues an errand and waits for its outcome. An errand whose worker is lost goes to another
	// if Grant agrees, and else Dispatch gives ErrLost. When ctx ends, the worker is told to stop and
	// its outcome is awaited for a short while, unless the cause is ErrLeaving.
	Dispatch(ctx context.Context, errand Errand) (Outcome, error)
	// Workers lists those that have been heard from, refused ones too, by name.
	Workers() []Worker
	// Slots is how many errands with a label the workers can hold at once. The empty label counts all workers.
	Slots(label string) int
	// OnChange sets what is called after Slots has changed.
	OnChange(func())
}

// ErrLeaving is the cause of a context's end that lets go of an errand and leaves its worker going, for the next server to take up.
var ErrLeaving = errors.New("the server is stopping")

// Errand is one start of a run. Its functions may be called from any goroutine.
type Errand struct {
	RunID string
	// Label chooses the workers. Empty means any.
	Label string
	// Lease is set to take up an errand that an earlier server granted. It is not queued, and Grant is not called.
	Lease *Lease
	// Grant is called when a worker asks for the errand, and revokes every earlier lease.
	// The order that it gives is sealed to that worker, and is never stored.
	Grant func(Lease) (order []byte, err error)
	// Lost is called when the holder is lost, once its lease has been revoked. It says whether another may have the errand.
	Lost func() (again bool)
	// Answer answers the holder's Ask, once however often it was sent.
	Answer func(ctx context.Context, question []byte) []byte
	// Hear gets what the holder tells, in order, with nothing twice and nothing after Dispatch has returned.
	Hear func(news []byte)
	// Keep gets the holder's files, before its outcome.
	Keep func(key string, content []byte)
	// IsWatched says whether anyone wants the run's frames. It is asked often.
	IsWatched func() bool
}

// Lease is one worker's hold on an errand. What comes under any other changes nothing.
type Lease struct {
	ID string `json:"id"`
	// WorkerID is new with each process, and WorkerName is for people.
	WorkerID   string `json:"worker_id"`
	WorkerName string `json:"worker_name"`
}

// Outcome is what a worker made of an errand.
type Outcome struct {
	Content []byte
	// Stored lets NATS forget the outcome. Without it, the next server gets the outcome again.
	Stored func()
}

// Perform is a worker's doing of an order. ctx ends when the errand is cancelled or revoked, or the worker
// must stop. The outcome is stored in a stream, and so holds no secret.
type Perform func(ctx context.Context, order []byte, link Link) (outcome []byte)

// Link is a worker's line to the server, for one errand.
type Link interface {
	// Ask is sealed both ways and never stored. It waits through restarts of NATS and of the server, until ctx ends or with ErrRevoked.
	Ask(ctx context.Context, question []byte) ([]byte, error)
	// Tell never waits, and is never stored. While NATS or the server is away, news is lost.
	Tell(news []byte)
	// Show is Tell for news that the next outdates. On a slow line only the latest goes.
	Show(news []byte)
	// Keep sends a file of any size through the stream. It does not wait, and the outcome follows the last one.
	Keep(key string, content []byte)
	IsWatched() bool
}

// Worker is what a worker says of itself.
type Worker struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Version string   `json:"version"`
	Labels  []string `json:"labels"`
	// Slots is how many runs it takes at once, and Runs are the ids of those that it has.
	Slots int      `json:"slots"`
	Runs  []string `json:"runs"`
	// Ended counts the errands that it has done.
	Ended    int       `json:"ended"`
	Draining bool      `json:"draining,omitempty"`
	Since    time.Time `json:"since"`
	SeenAt   time.Time `json:"seen_at"`
	// Refused says why it gets no work, or is empty.
	Refused string `json:"refused,omitempty"`
}
