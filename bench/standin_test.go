//go:build linux && services

package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"approxima/agent"
	"approxima/internal/journey"
)

// The sizes are those of a plain page's JPEGs. The server never decodes one.
var stepPicture, screenshot = make([]byte, 24<<10), make([]byte, 50<<10)

const scaleSteps = `["Click \"Shop\"", "The page shows \"Lamps\"", "Click \"Desk lamp\"", "The page shows \"In stock\"", "Click \"Add to cart\"",
	"The page shows \"1 item\"", "Click \"Check out\"", "The page shows \"Total\"", "Click \"Pay\"", "The page shows \"Thank you\""]`

// timedStandIn takes the place of the browser and the agent: it checks nothing, waits, and passes. It sends what a run
// of scaleSteps would: leave to act, 40 pieces of progress, two logs and, if it has pictures, 16 of them, about 420 kB.
type timedStandIn struct {
	runTime     time.Duration
	hasPictures bool

	mutex sync.Mutex
	// acts has when each run got leave to act.
	acts map[string][]time.Time
}

func (s *timedStandIn) noteAct(runID string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.acts == nil {
		s.acts = map[string][]time.Time{}
	}
	s.acts[runID] = append(s.acts[runID], time.Now())
}

func (s *timedStandIn) actsOf(runID string) []time.Time {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.acts[runID]
}

func (s *timedStandIn) run(ctx context.Context, job journey.Job, options agent.Options) journey.Result {
	result := journey.Unstarted(job.Journey, journey.Indeterminate, "the stand-in was stopped")
	result.StartedAt = time.Now()
	picture := func(name string, content []byte) string {
		if !s.hasPictures {
			return ""
		}
		options.Emit(journey.Pictured{Name: name, JPEG: content})
		return name
	}
	if options.Permit() != nil {
		return result
	}
	s.noteAct(job.ID)
	options.Emit(journey.Acting{})
	// Runs of one length would all end together.
	stepTime := (s.runTime/2 + rand.N(s.runTime)) / time.Duration(len(result.Steps))
	for index := range result.Steps {
		step := &result.Steps[index]
		options.Emit(journey.StepStarted{Index: index, Text: step.Text})
		options.Emit(journey.Captioned{Index: index, Caption: step.Text})
		select {
		case <-time.After(stepTime):
		case <-ctx.Done():
			return result
		}
		evidence := journey.Evidence{
			Op: journey.Click, Caption: step.Text, Status: journey.Passed, Where: "the main part of the page", URL: job.BaseURL + "/products/desk-lamp",
			Box: &journey.Rect{X: 412, Y: 230, Width: 120, Height: 36}, Picture: picture(fmt.Sprint("after-", index), stepPicture),
		}
		if isAction := index%2 == 0; isAction {
			evidence.Before = picture(fmt.Sprint("before-", index), stepPicture)
		}
		options.Emit(journey.ConsoleLine{At: time.Now(), Level: "info", Text: "rendered " + evidence.URL})
		for range 4 {
			options.Emit(journey.NetworkLine{At: time.Now(), Method: "GET", URL: evidence.URL, Type: "fetch", Status: 200, DurationMS: 12})
		}
		options.Emit(journey.Evidenced{Index: index, Evidence: evidence})
		step.Status, step.By, step.DurationMS, step.Evidence = journey.Passed, journey.ByLiteral, stepTime.Milliseconds(), []journey.Evidence{evidence}
		options.Emit(journey.StepEnded{Index: index, Result: *step})
	}
	result.Status, result.Reason, result.Screenshot = journey.Passed, "", picture("end", screenshot)
	return result
}
