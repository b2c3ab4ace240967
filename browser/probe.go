package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"approxima/internal/journey"
)

const mostTableRows = 5000

// probe is the journey.Probe of an attempt.
type probe struct{ *attempt }

// Await looks at the settled page until look returns anything but a *journey.Unmet, or timeout has passed.
// isAbsence says that look would pass on a page that has done nothing yet.
func (p *Page) Await(ctx context.Context, isAbsence bool, timeout time.Duration, look func(journey.Probe) error) journey.Outcome {
	op := journey.Op{Kind: journey.Expect, Check: &journey.Check{Subject: journey.State, Name: "as the step says"}}
	if isAbsence {
		op.Kind, op.Check.Name = journey.ExpectNot, "other than the step says"
	}
	a := p.newAttempt(ctx, op, timeout)
	a.conclude(a.until(func() error {
		err := look(probe{a})
		if unmet, isUnmet := errors.AsType[*journey.Unmet](err); isUnmet {
			return &fault{cause: unmet.Cause, reason: unmet.Reason, final: unmet.IsFinal}
		}
		if err == nil && isAbsence {
			return a.pageStands()
		}
		return err
	}))
	return a.outcome
}

func (p probe) Address() (string, error) {
	facts, err := call[pageFacts](p.attempt, p.root.world, "page")
	return facts.URL, err
}

func (p probe) Storage(area, method string, arguments ...string) (*string, error) {
	answer, err := call[struct {
		Value   *string
		Refusal string
	}](p.attempt, p.root.world, "useStorage", area, method, append([]string{}, arguments...))
	if answer.Refusal != "" {
		return nil, fmt.Errorf("the browser refused to use the storage: %s", answer.Refusal)
	}
	return answer.Value, err
}

func (p probe) Table(target *journey.Target) (journey.Table, error) {
	found, err := p.locate(target, forScope, nil)
	if err != nil {
		return journey.Table{}, err
	}
	if len(found.matches) == 0 {
		return journey.Table{}, cmp.Or[error](p.seekClosedRoots(), p.missing(found, false))
	}
	type reading struct {
		journey.Table
		IsBusy, IsTooLong bool
	}
	var tables []reading
	for _, e := range found.matches {
		some, err := call[[]reading](p.attempt, e.view.world, "tables", e.Ref, mostTableRows)
		if err != nil {
			return journey.Table{}, err
		}
		tables, p.subject = append(tables, some...), e
	}
	switch {
	case len(tables) == 0:
		return journey.Table{}, &fault{cause: journey.Missing, reason: fmt.Sprintf("found no table or ARIA grid in %s", target)}
	case len(tables) > 1:
		return journey.Table{}, &fault{cause: journey.Unsure, reason: fmt.Sprintf("%d tables match %s; say which, by its caption, its heading or its position (\"the second table\")", len(tables), target)}
	case tables[0].IsTooLong:
		return journey.Table{}, finalFault(journey.Unsure, "%s has more than %d rows, which is the most that is read; filter it first", target, mostTableRows)
	case tables[0].IsBusy:
		return journey.Table{}, &fault{cause: journey.Blocked, reason: target.String() + " is still busy", awaited: target.String() + " to stop being busy"}
	}
	p.outcome.Evidence.Where = tables[0].Where
	return tables[0].Table, nil
}
