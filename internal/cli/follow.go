package cli

import (
	"context"
	"errors"
	"maps"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/report"
)

const pollInterval = 200 * time.Millisecond

// restartPatience is how long a server may be away. Its queue outlasts a restart.
const restartPatience = time.Minute

// follower shows a server's batch as a local run is shown.
type follower struct {
	api      *client.Client
	progress *report.Progress
	// stepwise follows each running journey's steps, which only a terminal shows.
	stepwise bool

	// batch and runs are as last seen.
	batch catalog.Batch
	runs  []catalog.Run
	// places has each run's index among the results, which the attempts at a journey share.
	// attempts has the indexes in runs for each of those.
	places   map[string]int
	attempts [][]int
}

// follow returns once the batch has ended, which it cancels when interrupted ends. With an error, the results are those so far.
func (p *program) follow(interrupted context.Context, api *client.Client, batch catalog.Batch, locate func(string) string, patience time.Duration) ([]journey.Result, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupted))
	defer cancel()
	start, terminal := time.Now(), isTerminal(p.stdout)
	f := &follower{api: api, progress: report.NewProgress(p.stdout, terminal, batch.Total, locate), stepwise: terminal, batch: batch, places: map[string]int{}}

	var err error
	for heard := start; ; time.Sleep(pollInterval) {
		stopping := interrupted.Err() != nil
		if stopping {
			_ = api.CancelBatch(ctx, batch.ID) // The next look says whether anything is still open.
		}
		if err = f.look(ctx); err == nil {
			heard = time.Now()
		}
		mayReturn := errors.Is(err, client.ErrUnreachable) && time.Since(heard) < patience
		if stopping || err == nil && !f.batch.Status.Open() || err != nil && !mayReturn {
			break
		}
	}
	results := catalog.Results(f.runs)
	f.progress.Finish(results, time.Since(start))
	if interrupted.Err() != nil {
		p.warn("the run was interrupted")
	}
	if err == nil && len(results) == 0 {
		err = errors.New("the server ran no journey. " + f.batch.Reason)
	}
	return results, err
}

// look reads the runs only when the batch's counts have changed.
func (f *follower) look(ctx context.Context) error {
	batch, err := f.api.Batch(ctx, f.batch.ID)
	if err != nil || f.runs != nil && maps.Equal(batch.Counts, f.batch.Counts) {
		return err
	}
	listed, err := f.api.Runs(ctx, batch.ID)
	if err != nil {
		return err
	}
	for _, unseen := range listed[min(len(f.runs), len(listed)):] {
		place, isRetry := f.places[unseen.RetryOf]
		if !isRetry {
			place, f.attempts = len(f.attempts), append(f.attempts, nil)
		}
		f.places[unseen.ID], f.attempts[place] = place, append(f.attempts[place], len(f.runs))
		unseen.Status = journey.Queued
		f.runs = append(f.runs, unseen)
	}
	for index, run := range listed {
		if run.Status == f.runs[index].Status {
			continue
		}
		if run, err = f.api.Run(ctx, run.ID); err != nil {
			return err
		}
		// It may have ended since the list was read, and have a retry that the list lacks.
		if listed[index].Status.Open() {
			run.Status = listed[index].Status
		}
		f.runs[index] = run
		f.show(ctx, f.places[run.ID], run)
	}
	f.batch = batch
	return nil
}

func (f *follower) show(ctx context.Context, index int, run catalog.Run) {
	var attempts []catalog.Run
	for _, each := range f.attempts[index] {
		attempts = append(attempts, f.runs[each])
	}
	switch {
	case !attempts[len(attempts)-1].Status.Open():
		f.progress.Event(index, journey.Ended{Result: catalog.Results(attempts)[0]})
	case run.Status == journey.Running && f.stepwise:
		f.progress.Event(index, journey.Started{Name: run.Name, Steps: len(run.Steps)})
		go func() {
			// A broken stream costs only the display of steps.
			_ = f.api.Follow(ctx, run.ID, func(update live.Update) {
				switch update.Kind {
				case live.StepStarted:
					f.progress.Event(index, journey.StepStarted{Index: update.Index, Text: update.Text})
				case live.Caption:
					f.progress.Event(index, journey.Captioned{Index: update.Index, Caption: update.Text})
				}
			})
		}()
	}
}
