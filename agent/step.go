package agent

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/literal"
)

func (r *run) readings(index int) ([]journey.Plan, error) {
	j := r.job.Journey
	switch {
	case j.Expect.Text != "" && index == len(r.steps)-1:
		return literal.ReadCheck(r.steps[index].Text)
	case len(j.Steps) == 0:
		return nil, errors.New("it is a goal")
	default:
		return literal.Read(r.steps[index].Text)
	}
}

func (r *run) doStep(ctx context.Context, index int, result *journey.StepResult) {
	readings, err := r.readings(index)
	if err != nil {
		result.Status = journey.Indeterminate
		result.Reason = "this step needs a model, and there is none: " + err.Error()
		return
	}
	result.By = journey.ByLiteral
	outcome := r.follow(ctx, index, readings, result)
	if outcome.Cause == "" && outcome.Acted && index == len(r.steps)-1 {
		// What the last action sent must reach the app before the page is closed.
		outcome = r.perform(ctx, r.steps[index], []journey.Op{{Kind: journey.Wait}})
		if outcome.Cause == journey.Missing {
			outcome = journey.Outcome{}
		}
	}
	result.Status, result.Reason = outcome.Cause.Status(), outcome.Reason
}

// follow does a step's ops, narrowing its readings to those that agree with what has been done.
func (r *run) follow(ctx context.Context, index int, readings []journey.Plan, result *journey.StepResult) journey.Outcome {
	for position := 0; ; position++ {
		var choices []journey.Op
		for _, plan := range readings {
			if position < len(plan) && !slices.ContainsFunc(choices, func(op journey.Op) bool { return reflect.DeepEqual(op, plan[position]) }) {
				choices = append(choices, plan[position])
			}
		}
		r.options.Emit(journey.Captioned{Index: index, Caption: choices[0].String()})
		outcome := r.perform(ctx, r.steps[index], choices)
		taken := choices[outcome.Choice]
		readings = slices.DeleteFunc(slices.Clone(readings), func(plan journey.Plan) bool {
			return position >= len(plan) || !reflect.DeepEqual(plan[position], taken)
		})
		rest := readings[0][position+1:]
		if outcome.Cause == journey.Rejected && r.isCheckedNext(index, taken, rest) {
			outcome.Cause, outcome.Reason, outcome.Evidence.Status = "", "", journey.Passed
		}
		result.Evidence = append(result.Evidence, outcome.Evidence)
		if outcome.Cause != "" || len(rest) == 0 {
			return outcome
		}
	}
}

// isCheckedNext reports whether the journey goes on to check the field that it
// has just filled. It is then testing what the field refuses, and that check decides.
func (r *run) isCheckedNext(index int, filled journey.Op, rest journey.Plan) bool {
	following := []journey.Plan{rest}
	if len(rest) == 0 && index+1 < len(r.steps) {
		following, _ = r.readings(index + 1) // A step that cannot be read checks nothing.
	}
	return slices.ContainsFunc(following, func(plan journey.Plan) bool {
		return len(plan) > 0 && plan[0].IsCheck() && plan[0].Target != nil && filled.Target != nil &&
			strings.EqualFold(plan[0].Target.Name, filled.Target.Name)
	})
}

// perform fills in what the ops leave open and hands them to the page.
func (r *run) perform(ctx context.Context, step journey.Step, choices []journey.Op) journey.Outcome {
	resolved := make([]journey.Op, len(choices))
	for i, op := range choices {
		var err error
		if resolved[i], err = r.resolve(step, op); err != nil {
			return journey.Outcome{
				Cause: journey.Unsure, Reason: err.Error(),
				Evidence: journey.Evidence{Op: op.Kind, Caption: op.String(), Status: journey.Indeterminate},
			}
		}
	}
	outcome := r.page.Perform(ctx, resolved, r.job.Timeout)
	if taken := choices[outcome.Choice]; taken.Kind == journey.Store && outcome.Cause == "" {
		r.variables[taken.Value()] = outcome.Stored
	}
	return outcome
}
