package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

// step is one step in progress.
type step struct {
	*run
	journey.Step
	index  int
	result *journey.StepResult
	// seat is nil for one of the journey's Sentences. Any other has the index of its top-level step.
	seat *seat
	// endedAt is the path of the innermost step that did not pass.
	endedAt string
	// done are the ops that have passed, with their variables unresolved.
	done journey.Plan
	// acted says that input may have reached the app.
	acted bool
	// typing is the op whose text may be about to go into the page.
	typing journey.Op
	// isUnrecordable says that what was done would not serve on another run.
	isUnrecordable bool
	// waited is the time spent on elements that never came.
	waited time.Duration
	// renamed is the plan that would have served a literal step that could not be healed.
	renamed journey.Plan
}

func (r *run) readings(index int) ([]journey.Plan, error) {
	switch {
	case r.isClosingCheck(index):
		return literal.ReadCheck(r.steps[index].Text)
	case r.job.Journey.IsTask(index):
		return nil, errors.New("it is a goal or a whole task")
	default:
		return readingsOf(r.steps[index])
	}
}

func (s *step) ownReadings() ([]journey.Plan, error) {
	if s.seat == nil {
		return s.readings(s.index)
	}
	return readingsOf(s.Step)
}

func readingsOf(step journey.Step) ([]journey.Plan, error) {
	if step.Form != nil {
		return nil, errors.New("it is no sentence")
	}
	return literal.Read(step.Text)
}

// isExpectation holds for the closing check and for an expected result among the steps, which may only check.
func (s *step) isExpectation() bool {
	_, isExpected := journey.Expected(s.Text)
	return isExpected || s.isClosingCheck(s.index)
}

func (r *run) isClosingCheck(index int) bool {
	return r.job.Journey.Expect.Text != "" && index == len(r.steps)-1
}

func (s *step) do(ctx context.Context) error {
	if err := s.doByFirstMeans(ctx); err != nil {
		return err
	}
	if s.acted && s.index >= len(s.steps)-1 {
		// What the last action sent must reach the app before the page is closed.
		if outcome := s.perform(ctx, []journey.Op{{Kind: journey.Wait}}, s.job.Timeout); outcome.Cause != journey.Missing {
			return faultOf(outcome)
		}
	}
	return nil
}

// doByFirstMeans takes the recording, else the literal reading, else the model.
func (s *step) doByFirstMeans(ctx context.Context) error {
	if err := s.takeArguments(); err != nil {
		return err
	}
	if s.Form != nil {
		return s.doForm(ctx)
	}
	if comparison := form.StepComparison(s.Text); comparison != nil && s.elementCalled(comparison.Left) == nil && (s.seat != nil || !s.job.Journey.IsTask(s.index)) {
		return s.compareVariable(*comparison)
	}
	readings, refusal := s.ownReadings()
	recording, isRecorded, isBorrowed := s.recording()
	if isRecorded && !recording.Literal && s.job.Mode != journey.ModeModel {
		missed, err := s.replay(ctx, recording)
		if missed == nil && isBorrowed {
			return s.record(err)
		} else if missed == nil {
			return err
		}
		s.result.Miss = missed.String()
		if s.acted || refusal != nil && !isBorrowed {
			return s.healReplay(ctx, missed)
		}
		// Nothing has been done yet, and the step's own words may still fit.
		s.done, s.result.Evidence, s.result.Healed = nil, nil, ""
		s.dropRecording()
	}
	switch {
	case refusal == nil && s.job.Mode != journey.ModeModel:
		return s.doLiterally(ctx, readings)
	case !s.hasAgent():
		return &fault{journey.Indeterminate, "this step needs a model, and there is none: " + cmp.Or(refusal, errors.New("--mode model asks for one")).Error()}
	case s.index == 0 && s.job.Journey.OnlyGoal():
		return s.explore(ctx)
	default:
		return s.record(s.converse(ctx, brief{literal: readings}))
	}
}

func (s *step) caption(op journey.Op) {
	s.say(cmp.Or(op.Why, op.String()))
}

// attempt performs one of choices as part of the step: it is captioned, leaves
// evidence, and joins the step's plan if it passes.
func (s *step) attempt(ctx context.Context, choices ...journey.Op) journey.Outcome {
	s.caption(choices[0])
	outcome := s.perform(ctx, choices, s.job.Timeout)
	s.keep(choices[outcome.Choice], outcome)
	return outcome
}

func (s *step) keep(op journey.Op, outcome journey.Outcome) {
	outcome.Evidence.Caption = cmp.Or(op.Why, outcome.Evidence.Caption)
	s.result.Evidence = append(s.result.Evidence, outcome.Evidence)
	s.options.Emit(journey.Evidenced{Index: s.index, Evidence: outcome.Evidence})
	if outcome.Cause != "" {
		return
	}
	if outcome.Signals != nil && op.Target != nil {
		op = op.Clone()
		op.Target.Signals = s.slotted(journey.Op{Target: &journey.Target{Signals: outcome.Signals}}, true).Target.Signals
	}
	s.done = append(s.done, op)
}

// perform fills in what the ops leave open and hands them to the page.
func (s *step) perform(ctx context.Context, choices []journey.Op, timeout time.Duration) journey.Outcome {
	resolved := make([]journey.Op, len(choices))
	for i, op := range choices {
		var err error
		if resolved[i], err = s.resolve(op); err == nil {
			err = s.pin(ctx, op, resolved[i])
		}
		if err != nil {
			return unsure(op, err)
		}
	}
	// Whoever hears of the first action stops the run if it cannot be recorded.
	if err := cmp.Or(s.announceActing(choices), context.Cause(ctx)); err != nil {
		return unsure(choices[0], err)
	}
	s.typing = choices[0]
	began := time.Now()
	outcome := s.performConfined(ctx, resolved, timeout)
	if outcome.Cause == journey.Missing || outcome.Cause == journey.Unsure && outcome.IsAbsent {
		s.waited += time.Since(began)
	}
	if outcome.Acted && !s.acted {
		s.acted, s.actedAt = true, began
	}
	if taken := choices[outcome.Choice]; taken.Kind == journey.Store && outcome.Cause == "" {
		value, err := extracted(outcome.Stored, *resolved[outcome.Choice].Check)
		if err != nil {
			outcome.Cause, outcome.Reason, outcome.Evidence.Status = journey.Mismatch, err.Error(), journey.Failed
			return outcome
		}
		s.define(taken.Value(), value)
	}
	return outcome
}

func unsure(op journey.Op, err error) journey.Outcome {
	return journey.Outcome{
		Cause: journey.Unsure, Reason: err.Error(),
		Evidence: journey.Evidence{Op: op.Kind, Caption: op.String(), Status: journey.Indeterminate},
	}
}
