package agent

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// refuseHealing returns the verdict of a miss that no model may mend, or nil.
func (s *step) refuseHealing(missed *miss) error {
	switch {
	case !s.hasAgent() && s.result.By == journey.ByReplay && missed.kind != journey.AlreadyHeld:
		return &fault{missed.outcome.Cause.Status(), missed.outcome.Reason + "; if the app has changed on purpose, run with a model to record the step again"}
	case !s.hasAgent():
		return faultOf(missed.outcome)
	case s.job.Strict && missed.kind != journey.AlreadyHeld:
		return &fault{journey.Failed, missed.outcome.Reason + "; --strict allows no healing"}
	default:
		return nil
	}
}

// healReplay hands the rest of a recorded step to the model. The recorded checks still decide.
func (s *step) healReplay(ctx context.Context, missed *miss) error {
	if err := s.refuseHealing(missed); err != nil {
		return err
	}
	if missed.kind == journey.AlreadyHeld {
		// Other checks are needed for today's data, but the recorded ones are not given up.
		s.isUnrecordable = true
		return s.converse(ctx, brief{missed: missed, binding: checksIn(missed.pending), needsOwnChecks: true})
	}
	s.withdrawMiss()
	replayed := len(s.done)
	if err := s.converse(ctx, brief{missed: missed, binding: checksIn(missed.pending)}); err != nil {
		return err
	}
	s.result.Healed = fmt.Sprintf("%s became: %s", missed.pending[0], s.done[min(replayed, len(s.done)-1)])
	return s.record(nil)
}

// healLiteral has the model do one op that the literal reading could not, and nothing more.
func (s *step) healLiteral(ctx context.Context, op journey.Op, outcome journey.Outcome) error {
	missed := missOf(op, outcome)
	if op.Kind == journey.Expect && outcome.Cause == journey.Mismatch && s.mayBeMisread(op) {
		missed = &miss{journey.MaybeMisread, outcome, journey.Plan{op}}
	}
	if missed == nil {
		return faultOf(outcome)
	}
	if err := s.refuseHealing(missed); err != nil {
		if !s.meetsLogin(ctx) {
			s.noteRename(ctx, missed)
		}
		return err
	}
	// The last passing run knows which controls were there beside this one.
	if earlier := s.job.Recordings[s.key()].Plan; len(s.done) < len(earlier) && earlier[len(s.done)].Target != nil {
		op = op.Clone()
		op.Target = cmp.Or(op.Target, &journey.Target{})
		op.Target.Signals, missed.pending = earlier[len(s.done)].Target.Signals, journey.Plan{op}
	}
	s.result.Miss = missed.String()
	s.withdrawMiss()
	task := brief{missed: missed, binding: checksIn(missed.pending), isOneOp: true}
	if err := s.converse(ctx, task); err != nil {
		return err
	}
	s.result.Healed = fmt.Sprintf("%s became: %s", op, s.done[len(s.done)-1])
	return nil
}

// mayBeMisread reports whether a check's words may have been a description
// rather than page text. Quotes and variables leave no such doubt.
func (s *step) mayBeMisread(op journey.Op) bool {
	check := op.Check
	isAboutText := check.Subject == journey.Text || check.Subject == journey.Count || check.Subject == journey.Value
	return isAboutText && len(journey.VariablesIn(check.Value)) == 0 &&
		!slices.ContainsFunc(quotesIn(s.Text), func(quote string) bool { return compare.Same(quote, check.Value) })
}

func checksIn(plan journey.Plan) journey.Plan {
	return slices.DeleteFunc(slices.Clone(plan), func(op journey.Op) bool { return !op.IsCheck() })
}

var countedThings = regexp.MustCompile(`^(\d+) \pL[\pL ]*$`)

// expectsTheSame reports whether a check differs from another only in where it looks.
func expectsTheSame(original, moved journey.Op) bool {
	was, is := original.Check, moved.Check
	if original.Kind != moved.Kind || was.Every != is.Every {
		return false
	}
	// "3 projects" may be three of them rather than those words.
	if counted := countedThings.FindStringSubmatch(was.Value); counted != nil && was.Subject == journey.Text && is.Subject == journey.Count {
		return is.Compare == journey.Equals && is.Value == counted[1]
	}
	isRead := func(subject journey.Subject) bool { return subject == journey.Text || subject == journey.Value }
	bare := strings.NewReplacer("{", "", "}", "", " ", "")
	// Dropping the scope would be looking everywhere, which is a weaker check.
	return (was.Subject == is.Subject || isRead(was.Subject) && isRead(is.Subject)) && was.Name == is.Name && was.Compare == is.Compare &&
		bare.Replace(was.Value) == bare.Replace(is.Value) && was.Formula == is.Formula && (moved.Target != nil || original.Target == nil)
}

// vetHealing refuses an action that would skip the op that missed, reach its
// page by another road, or take a neighbour for its element.
func (c *conversation) vetHealing(op journey.Op, line *journey.Line) error {
	missed := c.missed.pending[0]
	isPassive := slices.Contains([]journey.Kind{journey.Scroll, journey.Hover, journey.Wait}, op.Kind)
	isPending := slices.ContainsFunc(c.missed.pending, func(pending journey.Op) bool { return pending.Kind == op.Kind })
	switch {
	case isPassive && !isPending, op.Kind == journey.Store && isPending:
		return nil
	case !slices.ContainsFunc(c.missed.pending, func(pending journey.Op) bool { return pending.Check == nil }) && op.Kind != journey.Store:
		return refuse("only checks are left in this step, so nothing more may be done to the page")
	case !isPending && slices.Contains([]journey.Kind{journey.Open, journey.Back, journey.Forward, journey.Reload}, op.Kind):
		return refuse("healing may not reach the page by another road. If the control is gone, call fail")
	case !isPending && op.Kind == journey.Press && !strings.HasPrefix(strings.ToLower(op.Value()), "esc"):
		return refuse("healing may not use a key in place of a control, which is another road. If the control is gone, call fail")
	case c.isOneOp && !c.completes(op) && (!op.Optional || op.Kind != journey.Click && op.Kind != journey.Press):
		return refuse("only this may be done: %s. To get a banner out of its way first, click with optional set", missed)
	case op.Kind == journey.Click && line != nil && c.wasReplayed(line.Text):
		return refuse("the engine has already clicked %s in this step, and an action happens once", journey.Quote(line.Text))
	case line == nil || missed.Target == nil:
		return nil
	}
	isLater := slices.ContainsFunc(c.missed.pending[1:], func(pending journey.Op) bool {
		return pending.Target != nil && compare.Same(pending.Target.Name, line.Text)
	})
	clearsTheWay := op.Optional && (c.missed.kind == journey.TargetBlocked || strings.Contains(line.State, "collapsed"))
	if signals := missed.Target.Signals; signals != nil && !isLater && !clearsTheWay &&
		slices.ContainsFunc(signals.Rivals, func(rival string) bool { return isRival(c.filled(rival), *line) }) {
		return refuse("%s was already there beside %s, so it is not that element renamed. If that one is gone, call fail", journey.Quote(line.Text), missed.Target)
	}
	if was, is := strings.ToLower(c.filled(missed.Target.Name)), strings.ToLower(line.Text); was != "" &&
		slices.ContainsFunc([]string{"un", "dis", "de"}, func(prefix string) bool { return is == prefix+was || was == prefix+is }) {
		return refuse("%s does the opposite of %s. Call fail", journey.Quote(line.Text), missed.Target)
	}
	if owner := cmp.Or(missed.Target.Within, missed.Target.Anchor); owner != nil && owner.Name != "" && op.Kind == missed.Kind && !op.Optional && !isLater &&
		(owner.Role == journey.RoleRow || owner.Role == journey.RoleItem || owner == missed.Target.Anchor) && !compare.Mentions(c.itemText(line.Ref), c.filled(owner.Name)) {
		return refuse("that element does not belong to %s. If that one has none, call fail", owner)
	}
	return nil
}

// isRival also knows a rival with the element's own name, which is recorded with its role: "Export (link)".
func isRival(rival string, line journey.Line) bool {
	return compare.Same(rival, line.Text) || rival == line.Text+" ("+line.Kind+")"
}

// completes reports whether an action is the one op that was handed over, on another target.
func (c *conversation) completes(op journey.Op) bool {
	return c.isOneOp && c.isSameAction(op, c.missed.pending[0])
}

// alike groups the kinds of action that can do one another's job.
var alike = [][]journey.Kind{
	{journey.Fill, journey.Select, journey.Clear}, {journey.Click, journey.Download}, {journey.Click, journey.Tick},
}

func (c *conversation) isSameAction(op, due journey.Op) bool {
	isSameKind := op.Kind == due.Kind || slices.ContainsFunc(alike, func(kinds []journey.Kind) bool {
		return slices.Contains(kinds, op.Kind) && slices.Contains(kinds, due.Kind)
	})
	said, done := c.filled(strings.Join(due.Values, "\n")), c.filled(strings.Join(op.Values, "\n"))
	switch {
	case op.Optional:
		return false
	case op.Kind == journey.Click && due.Kind == journey.Select:
		return op.Target != nil && compare.Same(c.filled(op.Target.Name), said)
	case op.Kind == journey.Scroll || op.Kind == journey.Tab || op.Kind == journey.Viewport:
		return isSameKind
	case op.Kind == journey.Dialog:
		return isSameKind && op.How == due.How && said == done
	default:
		return isSameKind && (said == done || op.Kind != journey.Fill && compare.Same(said, done))
	}
}

// wasReplayed reports whether a click on a name was done before the model took over, and is not due again.
func (c *conversation) wasReplayed(name string) bool {
	clicks := func(op journey.Op) bool {
		return op.Kind == journey.Click && !op.Optional && op.Target != nil && compare.Same(c.filled(op.Target.Name), name)
	}
	return slices.ContainsFunc(c.done[:c.firstOwn], clicks) && !slices.ContainsFunc(c.missed.pending, clicks)
}
