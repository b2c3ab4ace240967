package runner

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/live"
	"approxima/internal/workspace"
)

// Queue runs stored journeys, on request and on schedule. It lives in the database, and so outlasts its process.
type Queue struct{}

// NewQueue runs nothing until Serve is called. Each run has a stream in hub from when it is queued until it ends.
func NewQueue(runner *Runner, workspace *workspace.Workspace, hub *live.Hub) *Queue { return &Queue{} }

// Recover ends the runs that an earlier process left running, and takes up those that it left queued.
// Call it before anything else, and from one process for each data folder.
func (q *Queue) Recover(ctx context.Context) error { panic("unbuilt") }

// Serve works off the queue and keeps the schedules until ctx ends, and returns once its runs have ended.
func (q *Queue) Serve(ctx context.Context) { panic("unbuilt") }

// Enqueue stores a batch with a run for each selected journey.
func (q *Queue) Enqueue(ctx context.Context, request catalog.Request) (catalog.Batch, error) {
	panic("unbuilt")
}

// Run reads a run with what it waits for.
func (q *Queue) Run(ctx context.Context, id string) (catalog.Run, error) { panic("unbuilt") }

// Cancel ends an open run as cancelled, and returns once it has. One that has ended is refused.
func (q *Queue) Cancel(ctx context.Context, runID string) error { panic("unbuilt") }

// CancelBatch cancels those of its runs that are open.
func (q *Queue) CancelBatch(ctx context.Context, batchID string) error { panic("unbuilt") }

// Again queues a run's journey as it is now, with the same options.
func (q *Queue) Again(ctx context.Context, runID string) (catalog.Batch, error) { panic("unbuilt") }

// AgainBatch does so for a batch's journeys, or only for those that did not pass.
func (q *Queue) AgainBatch(ctx context.Context, batchID string, onlyUnpassed bool) (catalog.Batch, error) {
	panic("unbuilt")
}
