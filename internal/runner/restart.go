package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"approxima/internal/journey"
)

// mostRestarts is how often one run starts again after a crash, be it the browser's or the server's.
const mostRestarts = 3

var errUnrecorded = errors.New("The run was stopped before its first action, since that could not be stored") //nolint:staticcheck // It is a run's reason.

// driveThroughCrashes starts the job again if its browser crashed, or its worker was lost, before it had acted. A verdict is final.
func (r *Runner) driveThroughCrashes(ctx context.Context, job task, record *record) journey.Result {
	result := r.driveSignedIn(ctx, job, record)
	for result.Status == journey.Indeterminate && record.crashed && !record.acted.Load() && ctx.Err() == nil {
		if job.restarts+record.moves >= mostRestarts {
			result.Reason += fmt.Sprintf(" (after %d restarts)", mostRestarts)
			break
		}
		job.restarts, job.leased = job.restarts+1, nil
		r.forgetStart(ctx, record)
		record.restart()
		result = after(result, r.driveSignedIn(ctx, job, record))
	}
	return result
}

// after is the result of a start that followed a false one, of which only what it spent on a model remains.
func after(falseStart, result journey.Result) journey.Result {
	result.ModelCalls += falseStart.ModelCalls
	result.Usage = result.Usage.Plus(falseStart.Usage)
	return result
}

func (r *record) restart() {
	setback := cmp.Or(r.setback, "The browser crashed before the first action")
	r.crashed, r.setback = false, ""
	r.emit(journey.Restarted{})
	r.emit(journey.Captioned{Caption: setback + ". Starting again"})
}
