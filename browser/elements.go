package browser

import (
	"context"
	"errors"
	"time"

	"approxima/internal/journey"
)

// mostListed is more than a loop may have, so that its limit is met without reading them all.
const mostListed = 1001

// Elements lists what the first of choices that finds anything matches, once the page has settled.
// To find nothing is no fault, unless the scope is missing or the page shows only an error.
func (p *Page) Elements(ctx context.Context, choices []journey.Op, timeout time.Duration) ([]journey.Element, journey.Outcome) {
	var listed []journey.Element
	a := p.newAttempt(ctx, choices[0], timeout)
	err := a.until(func() error {
		listed = nil
		if err := a.seekClosedRoots(); err != nil {
			return err
		}
		var unscoped *fault
		for index, op := range choices {
			found, err := a.locate(op.Target, forPresence, nil)
			if err != nil {
				return err
			}
			if index == 0 && len(found.matches) == 0 && found.absent != op.Target {
				unscoped = a.missing(found, false)
				unscoped.final = true
			}
			for _, e := range found.matches[:min(len(found.matches), mostListed)] {
				one, err := call[journey.Element](a, e.view.world, "single", e.Ref)
				if err != nil {
					return err
				}
				listed = append(listed, one)
			}
			if len(listed) > 0 {
				a.outcome.Choice = index
				return nil
			}
		}
		if unscoped != nil {
			return unscoped
		}
		return a.pageStands()
	})
	if f, isFault := errors.AsType[*fault](err); isFault {
		a.outcome.Cause, a.outcome.Reason = f.cause, f.reason
	} else if err != nil {
		a.outcome.Cause, a.outcome.Reason = journey.Broken, err.Error()
	}
	return listed, a.outcome
}
