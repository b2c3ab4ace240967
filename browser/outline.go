package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"approxima/internal/journey"
)

// refRange is a run of outline references that one document gave out.
type refRange struct {
	below int
	world *world
}

func (p *Page) nextRef() int {
	if len(p.refs) == 0 {
		return 1
	}
	return p.refs[len(p.refs)-1].below
}

func (p *Page) newAttempt(ctx context.Context, op journey.Op, timeout time.Duration) *attempt {
	return &attempt{ctx: ctx, page: p, op: op, timeout: timeout, began: time.Now(), deadline: time.Now().Add(timeout)}
}

// Outline reads the current tab once it has settled, or timeout has passed.
func (p *Page) Outline(ctx context.Context, timeout time.Duration) (journey.Outline, error) {
	var outline journey.Outline
	a := p.newAttempt(ctx, journey.Op{Kind: journey.Wait}, timeout)
	err := a.until(func() error {
		if err := a.seekClosedRoots(); err != nil {
			return err
		}
		facts, err := call[pageFacts](a, a.root.world, "page")
		if err != nil {
			return err
		}
		outline = journey.Outline{Title: facts.Title, Passing: a.passingTexts()}
		if outline.Storage, err = call[int](a, a.root.world, "storage"); err != nil {
			return err
		}
		return a.outlineView(a.root, 0, true, &outline)
	})
	if err != nil && !errors.Is(err, errAnswered) {
		return outline, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if outline.Sent = p.sent; p.dialog != nil {
		outline.Dialog = p.dialog.String()
	}
	for index, t := range p.tabs {
		if outline.Tabs = append(outline.Tabs, t.url); t == p.visits[len(p.visits)-1] {
			outline.Tab, outline.URL = index+1, cmp.Or(t.unreachable, t.url)
		}
	}
	for _, d := range p.downloads {
		if d.state == "completed" {
			outline.Downloads = append(outline.Downloads, d.name)
		}
	}
	return outline, nil
}

func (a *attempt) outlineView(v *view, depth int, inView bool, outline *journey.Outline) error {
	answer, err := call[struct {
		Lines []struct {
			journey.Line
			Frame cdp.FrameID
		}
		Next          int
		Passing       []string
		Width, Height float64
	}](a, v.world, "outline", a.page.nextRef())
	if err != nil {
		return err
	}
	a.page.refs = append(a.page.refs, refRange{answer.Next, v.world})
	if outline.Passing = append(outline.Passing, answer.Passing...); v.parent == nil {
		outline.Width, outline.Height = answer.Width, answer.Height
	}
	for _, line := range answer.Lines {
		line.Depth, line.InView = line.Depth+depth, line.InView && inView
		outline.Lines = append(outline.Lines, line.Line)
		if child := v.child(line.Frame); child != nil {
			if err := a.outlineView(child, line.Depth+1, line.InView, outline); err != nil && child.stalledUntil.IsZero() {
				return err
			}
		}
	}
	return nil
}

// Describe returns a target that finds an element of an outline now and should
// find it on a later run. It returns nil if the element has left the page.
func (p *Page) Describe(ctx context.Context, ref int, wish journey.Wish) (*journey.Target, error) {
	index := slices.IndexFunc(p.refs, func(r refRange) bool { return ref < r.below })
	a := p.newAttempt(ctx, wish.Op, 0)
	t, err := p.currentTab()
	if index < 0 || err != nil || p.refs[index].world.tab != t {
		return nil, err
	}
	request := map[string]any{"purpose": purposeOf(wish.Op), "byPosition": wish.ByPosition, "acts": wish.Op.Check == nil && wish.Op.Kind != journey.Scroll}
	if check := wish.Op.Check; check != nil {
		request["every"], request["counts"], request["expected"] = check.Every, check.Subject == journey.Count, check.Value
	}
	w := p.refs[index].world
	if wish.At != nil {
		if a.root, err = a.look(t); err != nil {
			return nil, ignoreInterruption(err)
		}
		for _, v := range a.root.all() {
			if v.world == w {
				request["at"] = journey.Point{X: (wish.At.X - v.origin.X) / v.scale, Y: (wish.At.Y - v.origin.Y) / v.scale}
			}
		}
	}
	answer, err := call[struct {
		Gone   bool
		Target *journey.Target
	}](a, w, "address", ref, request)
	if err == nil && !answer.Gone && answer.Target == nil {
		err = fmt.Errorf("nothing tells %d from the elements around it", ref)
	}
	return answer.Target, ignoreInterruption(err)
}

// Relocate looks for the renamed element that an action's recorded target meant. It returns nil if it is not sure.
func (p *Page) Relocate(ctx context.Context, op journey.Op) (*journey.Target, error) {
	a := p.newAttempt(ctx, op, 0)
	if err := a.lookNow(); err != nil {
		return nil, ignoreInterruption(err)
	}
	var only *journey.Target
	for _, v := range a.root.all() {
		found, err := call[*journey.Target](a, v.world, "relocate", op.Target, purposeOf(op))
		if err != nil || found != nil && only != nil {
			return nil, ignoreInterruption(err)
		}
		only = cmp.Or(only, found)
	}
	return only, nil
}

// KeepSignals has each action's outcome carry the signals of its element.
func (p *Page) KeepSignals() { p.keepsSignals = true }
