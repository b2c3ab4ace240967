package agent

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"approxima/internal/journey"
)

func (s *step) doLiterally(ctx context.Context, readings []journey.Plan) error {
	s.result.By = journey.ByLiteral
	// One pass gives the grounds for suggesting a rename, so reruns are spared the cost of signals.
	if !s.job.NoSuggestions && !s.job.Recordings[s.key()].Literal &&
		slices.ContainsFunc(readings[0], func(op journey.Op) bool { return op.Target != nil && op.Check == nil && op.Kind != journey.Scroll }) {
		s.page.KeepSignals()
	}
	err := s.follow(ctx, readings, s.healLiteral)
	if s.result.By == journey.ByLiteral && !slices.ContainsFunc(s.done, func(op journey.Op) bool { return op.Target != nil && op.Target.Signals != nil }) {
		return err
	}
	return s.record(err)
}

// follow does a step's ops, narrowing its readings to those that agree with
// what has been done. mend gets each op that does not pass, and may do it another way.
func (s *step) follow(ctx context.Context, readings []journey.Plan, mend func(context.Context, journey.Op, journey.Outcome) error) error {
	for position := 0; position < len(readings[0]); position++ {
		var choices []journey.Op
		for _, plan := range readings {
			if position < len(plan) && !slices.ContainsFunc(choices, func(op journey.Op) bool { return reflect.DeepEqual(op, plan[position]) }) {
				choices = append(choices, plan[position])
			}
		}
		s.caption(choices[0])
		outcome := s.perform(ctx, choices, s.job.Timeout)
		taken := choices[outcome.Choice]
		readings = slices.DeleteFunc(slices.Clone(readings), func(plan journey.Plan) bool {
			return position >= len(plan) || !reflect.DeepEqual(plan[position], taken)
		})
		outcome = s.excusingRejection(taken, readings[0][position+1:], outcome)
		if s.keep(taken, outcome); outcome.Cause != "" {
			if err := mend(ctx, taken, outcome); err != nil {
				return err
			}
		}
	}
	return nil
}

// excusingRejection passes a fill that the field did not keep, if the journey
// goes on to check that field. It is then testing what the field refuses, and that check decides.
func (s *step) excusingRejection(filled journey.Op, rest journey.Plan, outcome journey.Outcome) journey.Outcome {
	if outcome.Cause != journey.Rejected || filled.Target == nil {
		return outcome
	}
	following := []journey.Plan{rest}
	if later := s.laterSteps(1); len(rest) == 0 && len(later) > 0 && s.seat != nil {
		following, _ = readingsOf(later[0])
	} else if len(rest) == 0 && len(later) > 0 {
		following, _ = s.readings(s.index + 1) // A step that cannot be read checks nothing.
	}
	if slices.ContainsFunc(following, func(plan journey.Plan) bool {
		return len(plan) > 0 && isAboutContent(plan[0]) && plan[0].Target != nil && strings.EqualFold(plan[0].Target.Name, filled.Target.Name)
	}) {
		outcome.Cause, outcome.Reason, outcome.Evidence.Status = "", "", journey.Passed
	}
	return outcome
}

func isAboutContent(op journey.Op) bool {
	return op.IsCheck() && (op.Check.Subject == journey.Value || op.Check.Subject == journey.Text ||
		op.Check.Subject == journey.State && slices.Contains([]string{journey.Checked, journey.Selected, journey.Empty, journey.Invalid}, op.Check.Name))
}
