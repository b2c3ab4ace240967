package browser

import (
	"cmp"
	"time"

	"approxima/internal/journey"
)

// scrollTime is how long a list that keeps moving is scrolled in search of something.
const scrollTime = time.Minute

// renewWithin is renew for a search that makes progress, up to a limit for one that always does.
func (a *attempt) renewWithin(limit time.Duration) {
	if time.Since(a.began) < limit {
		a.renew()
	}
}

// scrolled is the region that the op scrolls: its target, or the page.
func (a *attempt) scrolled() (element, error) {
	if a.op.Target == nil {
		return element{view: a.root}, nil
	}
	e, err := a.one(a.op.Target, forScope)
	if err != nil || a.op.Target.Role != journey.RoleFrame {
		return e, err
	}
	inner, err := call[observation](a, e.view.world, "observe", e.Ref, question{Subject: journey.Text})
	if err == nil && len(inner.Frames) > 0 && e.view.child(inner.Frames[0]) != nil {
		e = element{view: e.view.child(inner.Frames[0])}
	}
	return e, err
}

func (a *attempt) scroll() error {
	direction := cmp.Or(a.op.How, journey.Down)
	return a.until(func() error {
		region, err := a.scrolled()
		if err != nil {
			return err
		}
		if !a.outcome.Acted {
			if err := a.begin(); err != nil {
				return err
			}
		}
		if a.op.To == nil {
			return ignoreInterruption(a.tell(region.view.world, "scroll", region.Ref, direction, a.op.Value()))
		}
		inside := &region
		if a.op.Target == nil {
			inside = nil
		}
		found, err := a.locate(a.op.To, forPresence, inside)
		if err != nil {
			return err
		}
		if len(found.matches) > 0 {
			return a.tell(found.matches[0].view.world, "reveal", found.matches[0].Ref)
		}
		// Each screenful may ask for more rows, and those requests are this action's.
		if err := a.tell(region.view.world, "continueAction"); err != nil {
			return err
		}
		moved, err := call[bool](a, region.view.world, "scroll", region.Ref, direction, "")
		// With no direction given, what is not below may be above.
		if !moved && a.op.How == "" && direction == journey.Down && time.Until(a.deadline) < a.timeout/2 {
			direction, moved = journey.Up, true
		}
		if moved {
			a.renewWithin(scrollTime)
		}
		return cmp.Or[error](err, a.missing(found, true))
	})
}
