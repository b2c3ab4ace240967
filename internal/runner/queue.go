package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/workspace"
	"approxima/store"
)

// maxOpenRuns bounds the runs that are queued or running.
const maxOpenRuns = 10_000

// Queue runs stored journeys, on request and on schedule. It lives in the database, and so outlasts its process.
// The database decides each run's status. Memory holds only the order of the turns.
type Queue struct {
	runner    *Runner
	workspace *workspace.Workspace
	hub       *live.Hub
	store     *store.Store
	now       func() time.Time
	capacity  int
	backlog   int
	// chance gives a number below its argument.
	chance func(int) int
	// pulse is the longest that the scheduler goes without reading the clock.
	pulse time.Duration
	// firstPause comes before the second try of a write. Later ones are longer.
	firstPause time.Duration

	// mutex is never taken inside a transaction, nor held across one.
	mutex   sync.Mutex
	arrived *sync.Cond
	line    line
	// held are real runs whose turn has come, but whose journey an arm is running.
	held []*ticket
	// spare holds the arms, which run only while no real run waits.
	spare []*spareLine
	// taken holds the runs that workers have, by id.
	taken      map[string]*ticket
	isDraining bool
	// leased are the runs that Recover has yet to take up from their workers, and resuming those that wait for Serve.
	leased   map[string]store.Leased
	resuming []*ticket
	// readingCrew keeps an older reading from replacing a newer one.
	readingCrew sync.Mutex
	// moves counts how far the line has moved since all of it was told.
	moves int
}

// NewQueue runs nothing until Serve is called. Each run has a stream in hub from when it is queued until it ends.
func NewQueue(runner *Runner, workspace *workspace.Workspace, hub *live.Hub) *Queue {
	q := &Queue{
		runner: runner, workspace: workspace, hub: hub, store: runner.options.Store, now: runner.options.Now,
		capacity: maxOpenRuns, pulse: 3 * time.Second, firstPause: 200 * time.Millisecond, taken: map[string]*ticket{},
		backlog: maxShadowBacklog, chance: rand.IntN,
	}
	if q.now == nil {
		q.now = time.Now
	}
	q.arrived = sync.NewCond(&q.mutex)
	runner.turns.wake, runner.turns.isWanted = q.wake, q.isWanted
	return q
}

// Serve works off the queue and keeps the schedules until ctx ends, and returns once its runs have ended.
func (q *Queue) Serve(ctx context.Context) {
	var all sync.WaitGroup
	all.Go(func() { q.keepSchedules(ctx) })
	all.Go(func() { q.work(ctx) })
	if q.runner.options.Crew != nil {
		all.Go(func() { q.followCrew(ctx) })
	}
	<-ctx.Done()
	q.wake()
	all.Wait()
}

// Drain starts no more runs, and returns once those that are going have ended, or ctx has. Others wait for the next start.
func (q *Queue) Drain(ctx context.Context) {
	q.mutex.Lock()
	q.isDraining = true
	var going []chan struct{}
	for _, run := range q.taken {
		going = append(going, run.done)
	}
	q.mutex.Unlock()
	for _, done := range going {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// Run reads a run with what it waits for.
func (q *Queue) Run(ctx context.Context, id string) (catalog.Run, error) {
	run, err := q.store.StoredRun(ctx, id)
	runs := []catalog.Run{run}
	q.explain(runs)
	return runs[0], err
}

// Runs lists runs, each with what it waits for.
func (q *Queue) Runs(ctx context.Context, filter catalog.RunFilter, withSteps bool) (catalog.Paged[catalog.Run], error) {
	page, err := q.store.Runs(ctx, filter, withSteps)
	q.explain(page.Items)
	return page, err
}

// arrival is a stored batch with its queued runs.
type arrival struct {
	batch  catalog.Batch
	queued []store.OpenRun
	// ended are the ids of those that were skipped, or could not start.
	ended []string
}

// admit lines up runs whose streams are open.
func (q *Queue) admit(arrivals ...arrival) {
	q.readCrew(context.Background())
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, arrived := range arrivals {
		budget, request := q.budgetAfter(arrived.batch.CostUSD), q.runner.turns.newRequest(q.workspace)
		tickets := make([]*ticket, len(arrived.queued))
		for i, run := range arrived.queued {
			tickets[i] = &ticket{id: run.ID, journeyID: run.JourneyID, budget: budget, request: request, need: need{appID: arrived.batch.AppID}, told: -1}
			if options := arrived.batch.Options; run.Credential != "" {
				tickets[i].laneKey = fmt.Sprintf("%q %q %q", run.Credential, options.Environment, options.URL)
			}
		}
		q.line.add(arrived.batch.AppID, q.withoutLeased(tickets))
		for _, id := range arrived.ended {
			q.runner.options.Ended(id)
		}
	}
	q.announce(q.line.length)
	q.arrived.Broadcast()
}

// admitSequel puts the validation of an exploration, or the retry of a run, at the front of the line, before the app can change.
func (q *Queue) admitSequel(appID string, ended *ticket, id string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.line.addFirst(appID, &ticket{
		id: id, journeyID: ended.journeyID, laneKey: ended.laneKey, budget: ended.budget, request: ended.request, need: ended.need, told: -1,
	})
	q.announce(1)
	q.arrived.Broadcast()
}

// budgetAfter is what a batch or comparison may still spend, or nil if there is no limit.
func (q *Queue) budgetAfter(spent float64) *agent.Budget {
	if limit := q.runner.options.BatchCostLimit; limit > 0 {
		return agent.NewBudget(max(limit-spent, 0))
	}
	return nil
}

// endStream must follow the storing of the run's end, since viewers read the run when they hear of it.
func (q *Queue) endStream(id string, status journey.Status, reason string) {
	q.hub.Send(id, live.Update{Kind: live.Ended, Status: status, Text: reason})
	q.hub.Close(id)
	q.runner.options.Ended(id)
}

func (q *Queue) warn(format string, arguments ...any) {
	q.runner.options.Warn(fmt.Sprintf(format, arguments...))
}

// dequeue lets go of queued runs whose end has been stored. The mutex is held.
func (q *Queue) dequeue(ids []string, status journey.Status, reason string) (gone map[string]bool) {
	gone = map[string]bool{}
	for _, id := range ids {
		gone[id] = true
		q.endStream(id, status, reason)
	}
	q.line.remove(gone)
	q.removeAside(gone)
	q.announce(len(gone))
	return gone
}
