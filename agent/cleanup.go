package agent

import (
	"context"
	"fmt"
	"time"

	"approxima/internal/journey"
)

// cleanUpTime is for all the steps of after, and cleanUpGrace what is left of it once the run is cancelled.
const cleanUpTime, cleanUpGrace = 2 * time.Minute, 10 * time.Second

// cleanUp tries each step of after. The first that does not pass spoils a pass, and nothing else.
func (r *run) cleanUp(outer context.Context) {
	after := r.job.Journey.After
	if len(after) == 0 || len(r.reached) == 0 || r.barred != nil {
		return
	}
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(outer), cleanUpTime, &stop{timedOut, fmt.Sprintf("the steps of after may take %s", cleanUpTime)})
	defer cancel()
	defer context.AfterFunc(outer, func() { time.AfterFunc(cleanUpGrace, cancel) })()
	r.nested = 0
	for at, sentence := range after {
		index := len(r.steps) + at
		s := &step{run: r, Step: sentence, index: index, result: &r.result.Steps[index], seat: &seat{among: after, at: at, key: r.keys[index]}}
		if status, reason := s.playTop(ctx); status != journey.Passed && r.result.Status == journey.Passed {
			r.result.Status, r.result.Reason = status, reason
			r.keepScreenshot(ctx)
		}
	}
}
