package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"approxima/internal/clock"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

// lookInterval is the rest between two looks at a condition that is waited for.
const lookInterval = 200 * time.Millisecond

// decision is one look at a condition.
type decision struct {
	*step
	// isLast says that there will be no further look, so a model may be asked.
	isLast    bool
	isSettled bool
	evidence  []journey.Evidence
}

// decide tells whether a condition holds, or comes to within patience. Its errors give no verdict.
func (s *step) decide(ctx context.Context, condition form.Condition, patience time.Duration) (bool, error) {
	for deadline := time.Now().Add(patience); ; {
		d := &decision{step: s, isLast: !time.Now().Before(deadline)}
		holds, err := d.holds(ctx, condition)
		if holds && err == nil || d.isLast {
			for _, evidence := range d.evidence {
				s.note(evidence)
			}
			if _, isStop := errors.AsType[*stop](err); err != nil && !isStop {
				err = fmt.Errorf("the condition could not be decided: %w", err)
			}
			return holds, err
		}
		if err := clock.Sleep(ctx, min(lookInterval, time.Until(deadline))); err != nil {
			return false, err
		}
	}
}

// holds looks at the parts in order, and at no more of them than it needs.
func (d *decision) holds(ctx context.Context, condition form.Condition) (bool, error) {
	if condition.Not != nil {
		holds, err := d.holds(ctx, *condition.Not)
		return !holds, err
	}
	if condition.Check != "" {
		var err error
		if condition, err = form.Split(condition.Check); err != nil {
			return false, err
		} else if condition.Check != "" {
			return d.checkHolds(ctx, condition.Check)
		}
	}
	isAny := len(condition.Any) > 0
	for _, part := range slices.Concat(condition.All, condition.Any) {
		if holds, err := d.holds(ctx, part); err != nil || holds == isAny {
			return holds, err
		}
	}
	return !isAny, nil
}

func (d *decision) checkHolds(ctx context.Context, check string) (bool, error) {
	if comparison, err := form.ComparisonIn(check); err != nil {
		return false, err
	} else if comparison != nil {
		return d.comparisonHolds(check, *comparison)
	}
	if _, err := d.fill(check); err != nil {
		return false, err
	}
	if plan := d.compiled(check); len(plan) > 0 {
		takeOver(d.result, journey.StepResult{By: journey.ByReplay})
		return d.planHolds(ctx, []journey.Plan{plan})
	}
	readings, err := literal.ReadCheck(check)
	mayAsk, shown := d.hasAgent() && d.isLast, len(d.evidence)
	if err == nil {
		holds, err := d.planHolds(ctx, readings)
		first := readings[0][0]
		// Words with no quotes and no element may have been a description, which is never found.
		isGuess := err == nil && !holds && first.Kind == journey.Expect && first.Target == nil && d.mayBeMisread(first)
		if !mayAsk || !isGuess && !errors.Is(err, errUnsure) {
			return holds, err
		}
	} else if !mayAsk {
		return false, fmt.Errorf("%s needs a model, and there is none: %w", journey.Quote(check), err)
	}
	d.evidence = d.evidence[:shown]
	return d.compile(ctx, check)
}

func (d *decision) comparisonHolds(check string, comparison form.Comparison) (bool, error) {
	if err := d.fillAll(&comparison.Left, &comparison.Right); err != nil {
		return false, err
	}
	holds, err := comparison.Holds()
	if err == nil {
		d.saw(holds, journey.Evidence{Caption: check, Seen: d.excerpt(comparison.Left, lineLength)})
	}
	return holds, err
}

// compareVariable does a step such as $CODE is "42", which is about the value and not the page.
func (s *step) compareVariable(comparison form.Comparison) error {
	s.result.By = journey.ByLiteral
	d := &decision{step: s}
	holds, err := d.comparisonHolds(s.Text, comparison)
	if err != nil {
		return err
	}
	expected, _ := journey.Expected(s.Text)
	evidence := journey.Evidence{Op: journey.Expect, Caption: s.Text, Expected: cmp.Or(expected, s.Text), Seen: d.evidence[0].Seen}
	if !holds {
		evidence.Status, err = journey.Failed, failure("expected %s, but it is %s", evidence.Expected, journey.Quote(evidence.Seen))
	}
	s.note(evidence)
	return err
}

// saw keeps evidence that has passed either way, since a condition that does not hold is no fault.
func (d *decision) saw(holds bool, evidence journey.Evidence) {
	evidence.Caption = map[bool]string{true: "Yes: ", false: "No: "}[holds] + evidence.Caption
	evidence.Status, evidence.Candidates, evidence.Waited = journey.Passed, nil, nil
	d.evidence = append(d.evidence, evidence)
}

var errUnsure = errors.New("the engine is unsure")

// planHolds looks once at each check of a sentence, on the settled page.
func (d *decision) planHolds(ctx context.Context, readings []journey.Plan) (bool, error) {
	for position := 0; position < len(readings[0]); position++ {
		var choices []journey.Op
		for _, plan := range readings {
			if position < len(plan) {
				choices = append(choices, plan[position])
			}
		}
		if slices.ContainsFunc(choices, func(op journey.Op) bool { return !op.IsCheck() || op.Check == nil }) {
			return false, errors.New("a condition only checks, and this one would act")
		}
		outcome, err := d.look(ctx, choices)
		if err != nil {
			return false, err
		}
		isUnmet := outcome.Cause == journey.Missing || outcome.Cause == journey.Mismatch && !outcome.IsVoid
		if isUnmet && choices[0].Check.Subject != journey.DialogText {
			// Nothing is on a blank page or an error, so a no from one would end a loop or pick a branch for no reason.
			if stands := d.page.Await(ctx, true, 0, func(journey.Probe) error { return nil }); stands.IsVoid {
				outcome.Reason, isUnmet = stands.Reason, false
			}
		}
		if outcome.Cause != "" && !isUnmet {
			outcome.Evidence.Status = journey.Indeterminate
			if d.evidence = append(d.evidence, outcome.Evidence); outcome.Cause == journey.Unsure {
				return false, fmt.Errorf("%w: %s", errUnsure, outcome.Reason)
			}
			return false, errors.New(outcome.Reason)
		}
		if d.saw(!isUnmet, outcome.Evidence); isUnmet {
			return false, nil
		}
		readings = slices.DeleteFunc(slices.Clone(readings), func(plan journey.Plan) bool {
			return position >= len(plan) || !reflect.DeepEqual(plan[position], choices[outcome.Choice])
		})
	}
	return true, nil
}

func (d *decision) look(ctx context.Context, choices []journey.Op) (journey.Outcome, error) {
	if choices[0].Check.Subject == journey.Looks {
		return d.judge(ctx, choices[0])
	}
	// Waiting for the page would answer the dialog that is asked about.
	if !d.isSettled && !slices.ContainsFunc(choices, func(op journey.Op) bool { return op.Check.Subject == journey.DialogText }) {
		if settled := d.perform(ctx, []journey.Op{{Kind: journey.Wait}}, d.job.Timeout); settled.Cause != "" {
			return settled, errors.New(settled.Reason)
		}
		d.isSettled = true
	}
	outcome := d.perform(ctx, choices, 0)
	// The page has set to work again.
	if outcome.Cause == journey.Blocked || outcome.Cause == journey.Broken || outcome.IsVoid {
		outcome = d.perform(ctx, choices, d.job.Timeout)
	}
	return outcome, nil
}

// compiled is what a model once made of a check. The step's recording has the ops of all its checks, each under its own.
func (s *step) compiled(check string) journey.Plan {
	return slices.DeleteFunc(slices.Clone(s.job.Recordings[s.key()].Plan), func(op journey.Op) bool { return !strings.EqualFold(op.Why, check) })
}
