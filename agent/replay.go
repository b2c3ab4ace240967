package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"approxima/internal/journey"
)

// miss is where a plan stopped for a reason that healing may mend.
type miss struct {
	kind    journey.MissKind
	outcome journey.Outcome
	// pending is the op that missed and all after it.
	pending journey.Plan
}

func (m *miss) String() string { return fmt.Sprintf("%s: %s", m.kind, m.outcome.Reason) }

// missOf returns nil where an op's failure is final: input was sent, or an expectation is not met.
func missOf(op journey.Op, outcome journey.Outcome) *miss {
	kind := map[journey.Cause]journey.MissKind{
		journey.Missing: journey.TargetMissing, journey.Unsure: journey.TargetAmbiguous, journey.Covered: journey.TargetBlocked,
	}[outcome.Cause]
	isPresence := op.Kind == journey.Expect && op.Check.Subject == journey.State && op.Check.Name == journey.Visible
	if kind == "" || outcome.Acted || op.Target == nil || isPresence && op.Target.Quoted && outcome.Cause == journey.Missing {
		return nil
	}
	if outcome.Cause == journey.Unsure && outcome.IsAbsent {
		kind = journey.TargetMissing
	}
	return &miss{kind: kind, outcome: outcome, pending: journey.Plan{op}}
}

// replay follows a recording. It returns a miss or the step's end, never both.
func (s *step) replay(ctx context.Context, recording journey.Recording) (*miss, error) {
	s.result.By, s.result.Healed = journey.ByReplay, recording.Healed
	if recording.Healed != "" && s.job.Strict {
		return nil, &fault{journey.Failed, "--strict allows no healing, and this step's recording was healed: " + recording.Healed}
	}
	plan := recording.Plan
	firstAction := slices.IndexFunc(plan, func(op journey.Op) bool { return op.Check == nil && !op.Optional })
	for position, op := range plan {
		if position == firstAction {
			if reason := s.witnessesAlreadyHold(ctx, plan[position:]); reason != "" {
				return &miss{journey.AlreadyHeld, journey.Outcome{Cause: journey.Unsure, Reason: reason}, plan[position:]}, nil
			}
		}
		outcome, err := s.replayOp(ctx, op)
		if err != nil {
			return nil, err
		}
		if outcome = s.excusingRejection(op, plan[position+1:], outcome); outcome.Cause == "" {
			continue
		}
		// A selector is the engine's way of describing an element, so its absence proves nothing about the app.
		if outcome.Cause == journey.Missing && op.Target != nil && op.Target.CSS != "" && op.Check != nil {
			outcome.Cause = journey.Unsure
		}
		if missed := missOf(op, outcome); missed != nil {
			missed.pending = plan[position:]
			return missed, nil
		}
		return nil, faultOf(outcome)
	}
	if s.result.Healed != recording.Healed {
		return nil, s.record(nil)
	}
	return nil, nil
}

func (s *step) replayOp(ctx context.Context, op journey.Op) (journey.Outcome, error) {
	switch {
	case op.Kind == journey.Open:
		// A recording is the model's work, so it is held to the same hosts.
		if address, err := journey.AddressOf(s.job.BaseURL, s.filled(op.Value())); err == nil && !s.allows(address) {
			return unsure(op, errors.New(hostRefusal("a recording may not open", address))), nil
		}
	case op.Optional:
		return s.doIfPresent(ctx, op), nil
	case op.Check != nil && op.Check.Distinct:
		return s.checkPhrase(ctx, op), nil
	case op.Check != nil && op.Check.Subject == journey.Looks:
		outcome, err := s.judge(ctx, op)
		if err == nil {
			s.keep(op, outcome)
		}
		return outcome, err
	}
	outcome := s.attempt(ctx, op)
	if outcome.Acted || op.Check != nil || op.Target == nil {
		return outcome, nil
	}
	if outcome.Cause == journey.Covered && s.dismissKnownBanners(ctx) {
		return s.again(ctx, op), nil
	}
	if outcome.Cause != journey.Missing || op.Target.Signals == nil || s.meetsLogin(ctx) {
		return outcome, nil
	}
	resolved, err := s.resolve(op)
	if err != nil {
		return outcome, err
	}
	renamed, err := s.page.Relocate(ctx, resolved)
	if renamed == nil {
		return outcome, err
	}
	healed := op
	healed.Target = s.slotted(journey.Op{Target: renamed}, true).Target
	how := fmt.Sprintf("%s is now %s", op.Target, healed.Target)
	if s.job.Strict {
		return outcome, &fault{journey.Failed, "--strict allows no healing, and " + how}
	}
	s.result.Healed, s.result.Miss = how, (&miss{kind: journey.TargetMissing, outcome: outcome}).String()
	return s.again(ctx, healed), nil
}

// again tries an op that did not reach the page, in place of the attempt that missed.
func (s *step) again(ctx context.Context, op journey.Op) journey.Outcome {
	s.withdrawMiss()
	return s.attempt(ctx, op)
}

// withdrawMiss takes a failed attempt out of the evidence of a step that goes on. Miss says what happened.
func (s *step) withdrawMiss() {
	s.result.Evidence = slices.DeleteFunc(s.result.Evidence, func(evidence journey.Evidence) bool { return evidence.Status != journey.Passed })
}

// doIfPresent does an optional action if the settled page has its target.
func (s *step) doIfPresent(ctx context.Context, op journey.Op) journey.Outcome {
	outcome := s.perform(ctx, []journey.Op{op, {Kind: journey.Wait}}, s.job.Timeout)
	if outcome.Choice == 1 && outcome.Cause == "" {
		// It stays in the plan for the runs on which it does appear.
		s.done = append(s.done, op)
		return outcome
	}
	s.caption(op)
	s.keep(op, outcome)
	return outcome
}

// checkPhrase looks beyond its element only if the settled page has none by that selector, as after a change of classes.
func (s *step) checkPhrase(ctx context.Context, op journey.Op) journey.Outcome {
	s.caption(op)
	outcome := s.perform(ctx, []journey.Op{op, {Kind: journey.Wait}}, s.job.Timeout)
	if outcome.Choice == 1 && outcome.Cause == "" {
		outcome = s.perform(ctx, []journey.Op{widened(op)}, s.job.Timeout)
		// They would describe the scope, and the op stays in the plan with its selector.
		outcome.Signals = nil
	}
	s.keep(op, outcome)
	return outcome
}

// widened is the check of a distinct phrase without its selector, and any other as it is.
func widened(op journey.Op) journey.Op {
	if op.Check.Distinct && op.Target != nil {
		op.Target = op.Target.Within
	}
	return op
}

// dismissKnownBanners tries the optional actions of the journey's other steps,
// since a banner may come at another moment than when it was recorded.
func (s *step) dismissKnownBanners(ctx context.Context) bool {
	dismissed, planned := false, len(s.done)
	for _, key := range s.job.Journey.RecordingKeys() {
		for _, op := range s.job.Recordings[key].Plan {
			if op.Optional && key != s.key() {
				dismissed = s.doIfPresent(ctx, op).Acted || dismissed
			}
		}
	}
	s.done = s.done[:planned]
	return dismissed
}

// witnessesAlreadyHold says why a plan's checks could not show that its actions worked, or returns "".
func (s *step) witnessesAlreadyHold(ctx context.Context, plan journey.Plan) string {
	var witnesses []journey.Op
	for _, op := range plan {
		if op.Witness {
			witnesses = append(witnesses, op)
		}
	}
	// A value that is still to be read, or a judge, cannot be asked for now.
	isFresh := func(op journey.Op) bool {
		isUsed := op.Kind == journey.Store && slices.ContainsFunc(witnesses, func(witness journey.Op) bool {
			return slices.Contains(journey.VariablesIn(witness.String()), op.Value())
		})
		return isUsed || op.Witness && op.Check.Subject == journey.Looks
	}
	// Looking at the page would answer a dialog that the step is about to.
	if len(witnesses) == 0 || plan[0].Kind == journey.Dialog || slices.ContainsFunc(plan, isFresh) || s.perform(ctx, []journey.Op{{Kind: journey.Wait}}, s.job.Timeout).Cause != "" {
		return ""
	}
	for _, op := range witnesses {
		if s.perform(ctx, []journey.Op{widened(op)}, 0).Cause != "" {
			return ""
		}
	}
	return "the recorded check (" + witnesses[0].Expectation() + ") holds before the step acts, so it would prove nothing; reset the app's data, or run with --fresh"
}
