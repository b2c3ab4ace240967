package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"approxima/internal/journey"
)

// Pointee is the element under a point: the control around it, or else the text.
type Pointee struct {
	// Ref is as in an outline, so Describe takes it.
	Ref int
	Box journey.Rect
	// Role is that of a control, or "file". It is empty for any other element.
	Role journey.Role
	// Text is what it shows, unless it is a field. Value is what a field holds, unless that is a password.
	Text, Value       string
	Checked, Expanded *bool
	// Options are those of a native dropdown that could be chosen, the chosen ones last.
	Options                                 []string
	Clickable, Disabled, ReadOnly, Password bool
}

// ElementAt finds what lies under a point, given in fractions of the viewport. It
// is nil over the page's background. It neither acts nor waits for the page to settle.
func (p *Page) ElementAt(ctx context.Context, at journey.Point) (*Pointee, error) {
	if open := peek(p, func() *dialog { return p.dialog }); open != nil {
		return nil, fmt.Errorf("the page waits for an answer to %s", open)
	}
	a := p.newAttempt(ctx, journey.Op{Kind: journey.Wait}, graceTime)
	for {
		found, err := a.elementAt(at)
		if !errors.Is(err, errInterrupted) || time.Now().After(a.deadline) {
			return found, err
		}
		if err := a.pause(lastPause); err != nil {
			return nil, err
		}
	}
}

func (a *attempt) elementAt(at journey.Point) (*Pointee, error) {
	if err := a.lookNow(); err != nil {
		return nil, err
	}
	if err := a.seekClosedRoots(); err != nil {
		return nil, err
	}
	for v := a.root; v != nil; {
		next := a.page.nextRef()
		hit, err := call[struct {
			Pointee
			Held  int
			Frame cdp.FrameID
			Spot  journey.Point
		}](a, v.world, "pick", at, v == a.root, next)
		// The number is used up even if the answer was lost.
		a.page.refs = append(a.page.refs, refRange{next + 1, v.world})
		if err != nil {
			return nil, err
		}
		if hit.Held != 0 {
			return a.examine(element{view: v, Ref: hit.Held}, hit.Pointee)
		}
		v, at = v.child(hit.Frame), hit.Spot
	}
	return nil, nil
}

func (a *attempt) examine(e element, found Pointee) (*Pointee, error) {
	field, err := a.inspect(e)
	if err != nil {
		return nil, err
	}
	if rect := a.rectOf(e); rect != nil {
		found.Box = *rect
	}
	found.Role, found.Checked, found.Expanded = journey.Role(field.Role), field.Checked, field.Expanded
	found.Disabled, found.ReadOnly, found.Password = field.Disabled, field.ReadOnly, field.Password
	if field.Role == "listbox" {
		found.Role = journey.RoleDropdown
	}
	if !field.Password {
		found.Value = field.Value
	}
	for _, chosen := range []bool{false, true} {
		for _, one := range field.Options {
			if one.Selected == chosen && !one.Disabled && one.Value != "" {
				found.Options = append(found.Options, one.Text)
			}
		}
	}
	return &found, nil
}

// Reaches reports whether an op would act on or read just the element of a ref, without doing it.
func (p *Page) Reaches(ctx context.Context, op journey.Op, ref int) bool {
	// What only a question has found must not bear on a later verdict.
	defer func(located map[string]bool) { p.located = located }(maps.Clone(p.located))
	a, use := p.newAttempt(ctx, op, 0), purposeOf(op)
	index := slices.IndexFunc(p.refs, func(r refRange) bool { return ref < r.below })
	if index < 0 || op.Target == nil || a.lookNow() != nil {
		return false
	}
	found, err := a.locate(op.Target, use, nil)
	if err != nil || len(found.matches) == 0 || op.Check != nil && len(found.matches) > 1 {
		return false
	}
	e, err := a.single(found)
	if err != nil || e.view.world != p.refs[index].world {
		return false
	}
	isIt, err := call[bool](a, e.view.world, "standsFor", e.Ref, ref, use)
	return isIt && err == nil
}
