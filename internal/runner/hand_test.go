package runner

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/crew"
	"approxima/internal/inbox"
	"approxima/internal/journey"
)

func TestAWorkerThatGetsNoLeaveInTimeStops(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, nil)
	job := journey.Job{ID: "run", Journey: journey.Journey{Steps: []journey.Step{{Text: ringStep}}, Limits: journey.Limits{Time: 300 * time.Millisecond}}}
	job.AllowScripts = true
	made := make(chan []byte)
	go func() { made <- c.hand.Perform(t.Context(), encoded(t, order{Job: job, Grant: 1}), &holding{crew: c}) }()
	p := c.next(catalog.Run{})
	if p.job.AllowScripts || !p.job.Confined {
		t.Error("the server alone opened the worker's machine to a job")
	}
	refusal := p.act()
	if got, err := readOutcome(<-made, job, 1); refusal == nil || err != nil || got.Acted || !got.Stopped {
		t.Errorf("after %v it gave %+v, %v", refusal, got, err)
	}
}

func TestAnOrderOfALaterReleaseIsNotRun(t *testing.T) {
	t.Parallel()
	c := newMemoryCrew(t, nil)
	made := c.hand.Perform(t.Context(), []byte(`{"grant": 1, "job": {"id": "run", "journey": {"steps": [{"text": "Ring", "must_fail": true}]}}}`), &holding{crew: c})
	if _, err := readOutcome(made, journey.Job{ID: "run"}, 1); err == nil || !strings.Contains(err.Error(), "same version") {
		t.Errorf("got %v", err)
	}
}

// lateLink is a server whose answers each take their time to come back. It says how many questions it has had.
type lateLink struct {
	crew.Link
	delays []time.Duration
	asked  uint64
}

func (l *lateLink) Ask(context.Context, []byte) ([]byte, error) {
	if l.asked++; len(l.delays) > 0 {
		<-time.After(l.delays[0])
		l.delays = l.delays[1:]
	}
	return json.Marshal(answer{IsAlone: true, Letters: []letter{{Message: inbox.Message{Number: l.asked}}}})
}

func TestALookAtTheInboxThatWaitedForTheServerProvesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		look := func(delays ...time.Duration) ([]inbox.Message, error) {
			server := &asker{link: &lateLink{delays: append([]time.Duration{0}, delays...)}, going: t.Context(), began: time.Now()}
			watch, err := inbox.OpenThrough(t.Context(), server, "", false)
			must(t, err)
			return watch.New(t.Context(), "ada@example.test")
		}
		if messages, err := look(time.Minute); err != nil || len(messages) != 1 || messages[0].Number != 3 {
			t.Errorf("a late answer was not asked for again: %+v, %v", messages, err)
		}
		if messages, err := look(0, time.Minute); !errors.Is(err, errStaleLook) {
			t.Errorf("a look from before the outage gave %+v, %v", messages, err)
		}
	})
}
