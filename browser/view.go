package browser

import (
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"approxima/internal/journey"
)

// view is a document that can be seen now, with the visible frames in it.
type view struct {
	*world
	parent   *view
	children []*view
	// owner is the frame's element in the parent.
	owner int
	// origin and scale map the document's points to the tab's.
	origin journey.Point
	scale  float64
}

// all lists the view and every view inside it.
func (v *view) all() []*view {
	views := []*view{v}
	for _, child := range v.children {
		views = append(views, child.all()...)
	}
	return views
}

func (v *view) child(id cdp.FrameID) *view {
	for _, child := range v.children {
		if child.frameID == id {
			return child
		}
	}
	return nil
}

// look maps the current tab's visible frames. One that is empty, stalled or
// hidden is left out.
func (a *attempt) look(t *tab) (*view, error) {
	main := peek(a.page, func() *world { return t.frame(t.mainID()).world })
	if main == nil {
		return nil, errInterrupted
	}
	root := &view{world: main, scale: 1}
	return root, a.lookInto(root)
}

func (a *attempt) lookInto(v *view) error {
	inner := peek(a.page, func() map[cdp.FrameID]*world {
		worlds := map[cdp.FrameID]*world{}
		for id, f := range v.tab.frames {
			if f.parent == v.frameID && f.world != nil && time.Now().After(f.world.stalledUntil) {
				worlds[id] = f.world
			}
		}
		return worlds
	})
	if len(inner) == 0 {
		return nil
	}
	for id := range inner {
		if err := ignoreInterruption(a.adoptFrame(v.world, id)); err != nil {
			return err
		}
	}
	frames, err := call[[]struct {
		ID    cdp.FrameID
		Ref   int
		X, Y  float64
		Scale float64
	}](a, v.world, "frames")
	if err != nil {
		return err
	}
	for _, f := range frames {
		if inner[f.ID] == nil {
			continue
		}
		child := &view{
			world: inner[f.ID], parent: v, owner: f.Ref, scale: v.scale * f.Scale,
			origin: journey.Point{X: v.origin.X + f.X*v.scale, Y: v.origin.Y + f.Y*v.scale},
		}
		if err := a.lookInto(child); err == nil {
			v.children = append(v.children, child)
		} else if !errors.Is(err, errInterrupted) {
			return err
		}
	}
	return nil
}

// adoptFrame tells a document's scripts which of its elements holds a frame.
func (a *attempt) adoptFrame(parent *world, id cdp.FrameID) error {
	if parent.adoptedFrames[id] {
		return nil
	}
	owner, err := ask(a, parent, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id})
	if err == nil {
		err = a.handOver(parent, owner.BackendNodeID, "adoptFrame", id)
	}
	parent.adoptedFrames[id] = err == nil
	return err
}

func (a *attempt) lookNow() error {
	t, err := a.page.currentTab()
	if err == nil {
		a.root, err = a.look(t)
	}
	return err
}
