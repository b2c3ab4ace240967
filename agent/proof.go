package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

const (
	mostChecks = 12
	// mostRejections is how often the model may hand in checks that do not do.
	mostRejections = 4
)

// predicate is a check that the model handed in, with the element that it pointed at.
type predicate struct {
	journey.Op
	ref int
}

func subjectOf(args arguments) journey.Subject {
	if args.Subject == "download" {
		return journey.DownloadName
	}
	return cmp.Or(journey.Subject(args.Subject), journey.Text)
}

// finish decides whether the model's checks end the step. A refusal lets it try again.
func (c *conversation) finish(ctx context.Context, args arguments) error {
	planned, shown := len(c.done), len(c.result.Evidence)
	c.caption(journey.Op{Kind: journey.Wait, Why: cmp.Or(args.Why, "Checking the result")})
	err := c.prove(ctx, args)
	refused, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal {
		return cmp.Or(err, errStepPassed)
	}
	if c.rejections++; c.rejections < mostRejections {
		c.done, c.result.Evidence, c.latest = c.done[:planned], c.result.Evidence[:shown], nil
		return err
	}
	if len(c.disproved) > 0 {
		return &fault{journey.Failed, "the model's check does not hold: expected " + c.disproved[0].Expectation()}
	}
	return &stop{stoppedEarly, "the model gave no checks that prove the step: " + refused.reason}
}

func (c *conversation) prove(ctx context.Context, args arguments) error {
	if len(args.Checks) > mostChecks {
		return refuse("give at most %d checks", mostChecks)
	}
	if c.isOneOp && len(c.binding) == 0 {
		return refuse("this has not been done: %s. Do it, or call fail", c.missed.pending[0])
	}
	var handed []predicate
	for number, one := range args.Checks {
		p, err := c.predicateOf(ctx, one, !slices.ContainsFunc(args.Checks, func(other arguments) bool { return !other.Not }))
		if refused, isRefusal := errors.AsType[*refusal](err); isRefusal {
			return refuse("check %d: %s", number+1, refused.reason)
		} else if err != nil {
			return err
		}
		handed = append(handed, p)
	}
	if c.missed != nil && !c.isOneOp && !c.hasDone(c.missed.pending, true) {
		return refuse("an action of the step has not been done, or a value not remembered, and it may not be skipped or changed. Do it, or call fail")
	}
	isMoved, err := c.proveBinding(ctx, handed)
	if err != nil {
		return err
	}
	isBound := len(c.binding) > 0 && !c.needsOwnChecks
	if !isBound {
		if err := c.proveOwn(ctx, handed); err != nil {
			return err
		}
	}
	if c.isGoal {
		return c.auditGoal(ctx)
	}
	isConfirmed, err := c.proveLiteral(ctx)
	if err != nil || isConfirmed || isBound && !isMoved || c.didPlainAction() {
		return err
	}
	if isMoved || !c.hasActed() || c.literal != nil || claimPattern.MatchString(c.Text) || noChangePattern.MatchString(c.Text) {
		return c.audit(ctx)
	}
	return nil
}

// claimPattern finds a step that does not only act but also says what must be so.
var claimPattern = regexp.MustCompile(`(?i)\b(verify|check that|confirm that|ensure|make sure|should|must|expect|assert|validate|see that|so that)\b`)

// hasActed reports whether the model did something that is meant to change the app.
func (c *conversation) hasActed() bool {
	passive := []journey.Kind{journey.Store, journey.Expect, journey.ExpectNot, journey.Scroll, journey.Hover, journey.Tab, journey.Viewport}
	return slices.ContainsFunc(c.done[c.firstOwn:], func(op journey.Op) bool { return !op.Optional && !slices.Contains(passive, op.Kind) })
}

// hasDone reports whether the model has done each action of a plan, in order.
func (c *conversation) hasDone(plan journey.Plan, isRecorded bool) bool {
	own := c.done[c.firstOwn:]
	for _, due := range plan {
		if due.IsCheck() || due.Optional || due.Kind == journey.Wait || isRecorded && (due.Kind == journey.Scroll || due.Kind == journey.Hover) {
			continue
		}
		at := slices.IndexFunc(own, func(op journey.Op) bool { return c.isSameAction(op, due) })
		if at < 0 {
			return false
		}
		own = own[at+1:]
	}
	return true
}

// didPlainAction reports whether the step's words ask for actions and no more,
// and the model has done just those, so that the engine's doing them is the evidence.
func (c *conversation) didPlainAction() bool {
	return c.isPlainAction() && slices.ContainsFunc(c.literal, func(plan journey.Plan) bool { return c.hasDone(plan, false) })
}

// proveBinding runs the checks that the model may move but not change, and reports whether it moved any.
func (c *conversation) proveBinding(ctx context.Context, handed []predicate) (isMoved bool, err error) {
	for _, original := range c.binding {
		moved := slices.IndexFunc(handed, func(p predicate) bool { return expectsTheSame(original, p.Op) })
		isKnownMiss := c.missed != nil && c.missed.pending[0].Check == original.Check
		outcome := journey.Outcome{}
		if isKnownMiss {
			outcome = c.missed.outcome
		} else if outcome, err = c.test(ctx, original); err != nil {
			return false, err
		}
		if outcome.Cause == "" {
			continue
		}
		if !isKnownMiss && missOf(original, outcome) == nil {
			return false, faultOf(outcome)
		}
		if c.withdrawMiss(); moved < 0 {
			return false, refuse("%s. Hand in that check with the ref where it should look, and the same comparison and value; or call fail", outcome.Reason)
		}
		op := handed[moved].Op
		op.Witness, isMoved = original.Witness, true
		if outcome, err = c.test(ctx, op); err != nil || outcome.Cause != "" {
			return false, cmp.Or(err, faultOf(outcome))
		}
	}
	return isMoved, nil
}

// proveLiteral runs the checks that the step's own words spell out, and reports whether they held.
func (c *conversation) proveLiteral(ctx context.Context) (bool, error) {
	var closing []journey.Plan
	for _, plan := range c.literal {
		start := len(plan)
		for start > 0 && plan[start-1].IsCheck() {
			start--
		}
		if start < len(plan) {
			closing = append(closing, plan[start:])
		}
	}
	if len(closing) == 0 || c.isPlainAction() {
		return false, nil
	}
	isConfirmed := true
	err := c.follow(ctx, closing, func(_ context.Context, op journey.Op, outcome journey.Outcome) error {
		if outcome.Cause != journey.Unsure && (op.Kind != journey.Expect || outcome.Cause != journey.Mismatch || !c.mayBeMisread(op)) {
			return faultOf(outcome)
		}
		// The reading may be at fault, so the model's check stands, provided that it expects the same.
		if !slices.ContainsFunc(checksIn(c.done), func(own journey.Op) bool { return expectsTheSame(op, own) }) {
			if outcome.Cause == journey.Mismatch {
				return faultOf(outcome)
			}
			return refuse("the step asks for this, so hand it in with a ref: %s (compare %s, value %s)", op, op.Check.Compare, journey.Quote(op.Check.Value))
		}
		c.withdrawMiss()
		isConfirmed = false
		return nil
	})
	return isConfirmed, err
}

// test evaluates a check as part of the step.
func (c *conversation) test(ctx context.Context, op journey.Op) (journey.Outcome, error) {
	outcome, err := c.replayOp(ctx, op)
	if outcome.Cause == journey.Broken {
		return outcome, faultOf(outcome)
	}
	return outcome, err
}

var (
	conditionPattern = regexp.MustCompile(`(?i)(^|[.;,] *|\b(and|then|it|them) )(if|in case|unless)\b|\bif (there is|it (is|appears|shows)|present|any|needed|shown)\b`)
	noChangePattern  = regexp.MustCompile(`(?i)\b(still|remains?|stays?|unchanged|nothing|the same|(does|do|should|must|is|are|can) ?n[o'’]t|no (new|change|other))\b`)
	negationPattern  = regexp.MustCompile(`(?i)\b(not|no|never|nothing|without|gone|disappear\w*|remove\w*|delete\w*|hid\w+|close\w*|dismiss\w*)\b|n['’]t\b`)
	digits           = regexp.MustCompile(`\d+`)
)

// proveOwn runs the model's own checks.
func (c *conversation) proveOwn(ctx context.Context, handed []predicate) error {
	own := c.done[c.firstOwn:]
	if c.didPlainAction() {
		if c.noteDeparture(); c.result.Healed != "" && c.job.Strict {
			return &fault{journey.Failed, "--strict allows no healing, and " + c.result.Healed}
		}
	} else if len(handed) == 0 {
		return refuse("a step passes only by checks. Give at least one")
	} else if err := c.vetCoverage(handed); err != nil {
		return err
	}
	now, err := c.read(ctx)
	if err != nil {
		return err
	}
	hasActed, isWitnessed := c.hasActed(), false
	for i, p := range handed {
		handed[i].Witness = hasActed && !c.heldBefore(p, now)
		isWitnessed = isWitnessed || handed[i].Witness
	}
	for _, p := range handed {
		outcome, err := c.test(ctx, p.Op)
		if err != nil {
			return err
		}
		if outcome.Cause == "" {
			continue
		}
		if outcome.Evidence.Judged {
			return faultOf(outcome)
		}
		if outcome.Cause == journey.Mismatch && c.isAskedFor(p.Op) {
			c.disproved = append(c.disproved, p.Op)
		} else if outcome.Cause == journey.Mismatch {
			c.mismatched = append(c.mismatched, p.Op)
		}
		return refuse("<page>\n%s\n</page>\nIf the app is wrong, call fail. If your check looked in the wrong place, point it at the right one.", c.inert(outcome.Reason, 3*lineLength))
	}
	isOnlyOptional := !hasActed && slices.ContainsFunc(own, func(op journey.Op) bool { return op.Optional })
	if isOnlyOptional && !conditionPattern.MatchString(c.Text) && !claimPattern.MatchString(c.Text) && len(checksIn(slices.Concat(c.literal...))) == 0 &&
		slices.ContainsFunc(handed, func(p predicate) bool { return p.Kind == journey.Expect }) {
		// Only a step that gets rid of something may find that it is not there. Any other's action is not for a replay to skip.
		for i := range own {
			c.done[c.firstOwn+i].Optional = false
		}
		return refuse("that click was the step's own action, so it is not optional. Call done again, with a check that shows its result")
	}
	if hasActed && !isWitnessed && !c.didPlainAction() && !noChangePattern.MatchString(c.Text) {
		return refuse("all of these held before you acted, so they do not show that it worked. Check something that changed; if nothing did, call fail")
	}
	// With the condition unmet there was nothing to do, which tells a replay nothing about the other case.
	c.isUnrecordable = c.isUnrecordable || len(own) == 0 && conditionPattern.MatchString(c.Text) && !claimPattern.MatchString(c.Text)
	return nil
}

// noteDeparture marks a plain action as healed if the model did it to an element of another name.
func (c *conversation) noteDeparture() {
	for _, op := range c.done[c.firstOwn:] {
		if op.Optional || op.Target == nil || op.Target.Name == "" || op.Check != nil {
			continue
		}
		isNamed := slices.ContainsFunc(slices.Concat(c.literal...), func(said journey.Op) bool {
			return said.Target == nil || said.Target.Name == "" || compare.Same(c.filled(op.Target.Name), c.filled(said.Target.Name)) ||
				slices.ContainsFunc(said.Values, func(value string) bool { return compare.Same(c.filled(op.Target.Name), c.filled(value)) }) ||
				op.Kind != said.Kind && len(c.literal[0]) == 1
		})
		if !isNamed && !compare.Mentions(c.filled(c.Text), c.filled(op.Target.Name)) {
			c.result.Healed = fmt.Sprintf("%s became: %s", c.literal[0][0], op)
		}
	}
}

// vetCoverage keeps the model from dropping what the step quotes, or a check that has failed.
func (c *conversation) vetCoverage(handed []predicate) error {
	ops := slices.Clone(c.done)
	for _, p := range handed {
		ops = append(ops, p.Op)
	}
	for _, failed := range c.disproved {
		if !slices.ContainsFunc(handed, func(p predicate) bool { return expectsTheSame(failed, p.Op) }) {
			return refuse("the step asks for %s, which did not hold. It may look elsewhere, but it may not be dropped or changed. If the app is wrong, call fail", failed.Expectation())
		}
	}
	for _, failed := range c.mismatched {
		if slices.ContainsFunc(handed, func(p predicate) bool {
			return p.Check.Value != failed.Check.Value && p.Target.String() == failed.Target.String() && digits.ReplaceAllString(p.Check.Value, "") == digits.ReplaceAllString(failed.Check.Value, "")
		}) {
			return refuse("you expected %s. A number may not be changed to what the page shows. If the app is wrong, call fail", failed.Expectation())
		}
	}
	if c.isMilestone || c.literal != nil && !c.isPlainAction() || conditionPattern.MatchString(c.Text) {
		return nil
	}
	for _, quote := range quotesIn(c.Text) {
		if !slices.ContainsFunc(ops, func(op journey.Op) bool {
			return c.mentions(op, quote) && (op.Kind != journey.ExpectNot || negationPattern.MatchString(c.Text))
		}) {
			return refuse("the step quotes %s, but no action or check has used it. If the page does not show it, call fail", journey.Quote(quote))
		}
	}
	return nil
}

// isAskedFor reports whether a check's expectation comes from the step rather than from the model's guess at the app's wording.
func (c *conversation) isAskedFor(op journey.Op) bool {
	check := op.Check
	return check.Formula || check.Compare == journey.Ascending || check.Compare == journey.Descending ||
		slices.ContainsFunc(quotesIn(c.Text), func(quote string) bool { return compare.Same(quote, check.Value) }) ||
		len(compare.Numbers(check.Value)) == 1 && compare.Mentions(c.filled(c.Text), c.filled(check.Value))
}
