package runner

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/crew"
	"approxima/internal/journey"
)

// memoryCrew is a crew.Dispatcher whose workers outlast a server. The test plays each page and agent.
type memoryCrew struct {
	t      *testing.T
	hand   *Hand
	starts chan *played

	mutex sync.Mutex
	slots map[string]int
	held  map[string]*holding
	// streamed is all that a stream would have stored.
	streamed bytes.Buffer
	onChange func()
	stored   atomic.Int32
}

// played is one start on a worker.
type played struct {
	agent.Options
	ctx    context.Context
	job    journey.Job
	result journey.Result
	ended  chan struct{}
}

// holding is a crew.Link.
type holding struct {
	crew *memoryCrew
	// errand is nil while there is no server.
	errand     atomic.Pointer[crew.Errand]
	stop       func()
	lost, done chan struct{}
	outcome    []byte
	// isCutOff keeps the word of a cancellation from it.
	isCutOff atomic.Bool
}

func newMemoryCrew(t *testing.T, slots map[string]int) *memoryCrew {
	t.Helper()
	c := &memoryCrew{t: t, starts: make(chan *played, 16), slots: slots, held: map[string]*holding{}, onChange: func() {}}
	var err error
	c.hand, err = NewHand(HandOptions{Warn: func(string) {}, StandIn: func(ctx context.Context, job journey.Job, options agent.Options) journey.Result {
		p := &played{options, ctx, job, journey.Unstarted(job.Journey, journey.Indeterminate, "It was stopped"), make(chan struct{})}
		c.starts <- p
		select {
		case <-p.ended:
			return p.result
		case <-ctx.Done():
			return journey.Unstarted(job.Journey, journey.Indeterminate, "It was stopped")
		}
	}})
	must(t, err)
	return c
}

func (c *memoryCrew) Workers() []crew.Worker { return nil }

func (c *memoryCrew) Slots(label string) int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.slots[label]
}

func (c *memoryCrew) OnChange(changed func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.onChange = changed
}

func (c *memoryCrew) setSlots(slots map[string]int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.slots = slots
	c.onChange()
}

func (c *memoryCrew) holder(runID string) *holding {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.held[runID]
}

func (c *memoryCrew) grant(errand *crew.Errand) error {
	given, err := errand.Grant(crew.Lease{ID: catalog.NewID(), WorkerName: "otter"})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(c.t.Context())
	h := &holding{crew: c, stop: stop, lost: make(chan struct{}), done: make(chan struct{})}
	h.errand.Store(errand)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.held[errand.RunID] = h
	go func() {
		defer close(h.done)
		h.outcome = c.hand.Perform(ctx, given, h)
		h.stream(h.outcome)
	}()
	return nil
}

func (c *memoryCrew) Dispatch(ctx context.Context, errand crew.Errand) (crew.Outcome, error) {
	for isHeld := errand.Lease != nil; ; isHeld = false {
		if !isHeld {
			for ; c.Slots(errand.Label) == 0; <-time.After(time.Millisecond) {
				if ctx.Err() != nil {
					return crew.Outcome{}, context.Cause(ctx)
				}
			}
			if err := c.grant(&errand); err != nil {
				return crew.Outcome{}, err
			}
		}
		h := c.holder(errand.RunID)
		h.errand.Store(&errand)
		select {
		case <-h.done:
		case <-h.lost:
			if errand.Lost() {
				continue
			}
			return crew.Outcome{}, crew.ErrLost
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), crew.ErrLeaving) {
				h.errand.Store(nil)
				return crew.Outcome{}, context.Cause(ctx)
			}
			if !h.isCutOff.Load() {
				h.stop()
			}
			<-h.done
		}
		return crew.Outcome{Content: h.outcome, Stored: func() { c.stored.Add(1) }}, nil
	}
}

// Ask reaches the errand even once its lease is lost, as a question that was under way would.
func (h *holding) Ask(ctx context.Context, asked []byte) ([]byte, error) {
	for ; ctx.Err() == nil; <-time.After(time.Millisecond) {
		if errand := h.errand.Load(); errand != nil {
			return errand.Answer(ctx, asked), nil
		}
	}
	return nil, ctx.Err()
}

func (h *holding) Tell(news []byte) {
	if errand := h.errand.Load(); errand != nil {
		errand.Hear(news)
	}
}

func (h *holding) Show(news []byte) { h.Tell(news) }

func (h *holding) Keep(key string, content []byte) {
	h.stream(content)
	if errand := h.errand.Load(); errand != nil {
		errand.Keep(key, content)
	}
}

func (h *holding) IsWatched() bool {
	errand := h.errand.Load()
	return errand != nil && errand.IsWatched()
}

func (h *holding) stream(content []byte) {
	h.crew.mutex.Lock()
	defer h.crew.mutex.Unlock()
	h.crew.streamed.Write(content)
}

// next waits for a start of the run.
func (c *memoryCrew) next(run catalog.Run) *played {
	c.t.Helper()
	select {
	case p := <-c.starts:
		if run.ID != "" && p.job.ID != run.ID {
			c.t.Fatalf("%s started, want %s", p.job.Journey.Name, run.Name)
		}
		return p
	case <-time.After(time.Minute):
		c.t.Fatalf("%s never started", run.Name)
		return nil
	}
}

func (c *memoryCrew) lose(p *played) { close(c.holder(p.job.ID).lost) }

func (p *played) act() error {
	err := p.Permit()
	if err == nil {
		p.Emit(journey.Acting{})
	}
	return err
}

// step passes a step, with a picture.
func (p *played) step(index int) {
	step := &p.result.Steps[index]
	step.Status, step.Evidence = journey.Passed, []journey.Evidence{{Picture: step.Text}}
	p.Emit(journey.StepStarted{Index: index, Text: step.Text})
	p.Emit(journey.Pictured{Name: step.Text, JPEG: []byte("picture")})
	p.Emit(journey.StepEnded{Index: index, Result: *step})
}

func (p *played) pass() {
	for index, step := range p.result.Steps {
		if step.Status != journey.Passed {
			p.step(index)
		}
	}
	p.end(journey.Passed, "")
}

func (p *played) end(status journey.Status, reason string) {
	p.result.Status, p.result.Reason = status, reason
	close(p.ended)
}
