package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"approxima/internal/journey"
)

// mostNested is how many steps and rounds may run inside others in one journey. The result of each is kept.
const mostNested = 10_000

// seat is where a step stands that is none of the journey's Sentences.
type seat struct {
	// among are the steps of its list, and at its index there.
	among []journey.Step
	at    int
	key   journey.Keyed
	// path leads to it from its top-level step, as in ", round 2 (green), step 1".
	path string
	// bound counts the bindings that its list was begun with.
	bound int
}

// neighbours returns the list that the step stands in, and its index there.
func (s *step) neighbours() ([]journey.Step, int) {
	if s.seat != nil {
		return s.seat.among, s.seat.at
	}
	return s.steps, s.index
}

func (s *step) earlierSteps(most int) []journey.Step {
	among, at := s.neighbours()
	return among[max(0, at-most):at]
}

func (s *step) laterSteps(most int) []journey.Step {
	among, at := s.neighbours()
	return among[at+1 : min(len(among), at+1+most)]
}

func (s *step) keyed() journey.Keyed {
	if s.seat != nil {
		return s.seat.key
	}
	return s.keys[s.index]
}

func (s *step) key() string { return s.keyed().Key }

func (s *step) path() string {
	if s.seat == nil {
		return ""
	}
	return s.seat.path
}

// say captions the top-level step, naming the part of it that is under way.
func (s *step) say(caption string) {
	if path := s.path(); path != "" {
		caption = capitalised(path[len(", "):]) + ": " + caption
	}
	s.options.Emit(journey.Captioned{Index: s.index, Caption: caption})
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// play does the step and completes its result. name is what its top-level step is called in a reason.
func (s *step) play(ctx context.Context, name string) (status journey.Status, reason string, err error) {
	began := time.Now()
	s.current, s.reached = s, append(s.reached, s)
	if err = s.do(ctx); len(s.result.Steps) == 0 {
		err = s.mindingSession(ctx, err)
	}
	s.endedAt = cmp.Or(s.endedAt, s.path())
	status, reason = conclude(ctx, err, name+s.endedAt)
	s.result.Status, s.result.Reason, s.result.DurationMS = status, reason, time.Since(began).Milliseconds()
	if f, isFault := errors.AsType[*fault](err); isFault && ctx.Err() == nil {
		s.result.Reason = f.reason
		if errors.As(err, new(lostSession)) {
			s.result.Reason = sessionExpired + ": " + f.reason
		}
	}
	return status, reason, err
}

// playTop is play for a step that has an entry of its own in the report.
func (s *step) playTop(ctx context.Context) (journey.Status, string) {
	s.options.Emit(journey.StepStarted{Index: s.index, Text: s.Text})
	status, reason, _ := s.play(ctx, s.topName())
	s.options.Emit(journey.StepEnded{Index: s.index, Result: *s.result})
	return status, reason
}

func (s *step) topName() string {
	if s.index >= len(s.steps) {
		return fmt.Sprint("clean-up step ", s.index-len(s.steps)+1)
	}
	return fmt.Sprint("step ", s.index+1)
}

// playInside does a list of steps until one does not pass, and puts their results into holder.
func (s *step) playInside(ctx context.Context, steps []journey.Step, keys []journey.Keyed, path string, holder *journey.StepResult) error {
	bound := len(s.bindings)
	defer func() { s.current = s; s.unbind(bound) }()
	if err := s.countNested(len(steps)); err != nil {
		return err
	}
	holder.Steps = journey.Unreached(steps)
	for at, inner := range steps {
		where := fmt.Sprintf("%s%s, step %d", s.path(), path, at+1)
		part := &step{run: s.run, Step: inner, index: s.index, result: &holder.Steps[at], seat: &seat{steps, at, keys[at], where, bound}}
		_, _, err := part.play(ctx, s.topName())
		s.acted = s.acted || part.acted
		if takeOver(s.result, *part.result); holder != s.result {
			takeOver(holder, *part.result)
		}
		if err != nil {
			s.endedAt = part.endedAt
			return err
		}
	}
	return nil
}

func (r *run) countNested(more int) error {
	if r.nested += more; r.nested > mostNested {
		return fmt.Errorf("a journey may run %d steps and rounds inside others; split it", mostNested)
	}
	return nil
}

// takeOver makes a step answer for what one inside it has spent and healed.
func takeOver(whole *journey.StepResult, part journey.StepResult) {
	whole.ModelCalls, whole.Usage, whole.Healed = whole.ModelCalls+part.ModelCalls, whole.Usage.Plus(part.Usage), cmp.Or(whole.Healed, part.Healed)
	if whole.By != journey.ByModel && part.By != "" && (whole.By == "" || part.By != journey.ByLiteral) {
		whole.By = part.By
	}
}
