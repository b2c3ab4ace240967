package browser

import (
	"bytes"
	"fmt"

	"approxima/internal/journey"
)

// rectOf is the part of an element that is on the screen, or nil if none is.
func (a *attempt) rectOf(e element) *journey.Rect {
	if e.Ref == 0 {
		return nil
	}
	var part *journey.Rect
	for v, ref := e.view, e.Ref; v != nil; v, ref = v.parent, v.owner {
		var err error
		if part, err = call[*journey.Rect](a, v.world, "place", ref, part, v.parent == nil); err != nil || part == nil {
			return nil
		}
	}
	return part
}

// showAim tells those who watch where input is about to go, and keeps the page as the action found it.
func (a *attempt) showAim() {
	evidence := &a.outcome.Evidence
	rect := a.rectOf(a.subject)
	if a.subject = (element{}); rect != nil {
		a.page.emitNow(journey.Aimed{Box: *rect})
	}
	// There is nothing to see before the start page.
	if !a.hasLookedBefore && peek(a.page, func() bool { return a.page.actions > 0 }) {
		evidence.Before, evidence.Box = a.still(), rect
	}
}

// showEnd pictures an op that sent no input.
func (a *attempt) showEnd() {
	// An op with no time to wait is a question of the agent's, and leaves no evidence.
	if a.outcome.Acted || a.op.Kind == journey.Wait || a.timeout == 0 || a.ctx.Err() != nil {
		return
	}
	evidence := &a.outcome.Evidence
	if evidence.Box = a.rectOf(a.subject); a.subject.Ref == 0 {
		evidence.Box = a.rectOfText()
	}
	if evidence.Picture = a.still(); a.op.Check == nil {
		evidence.Before = evidence.Picture
	}
}

// rectOfText finds the words that a check saw somewhere on the page, if they are all of an element.
func (a *attempt) rectOfText() *journey.Rect {
	check := a.op.Check
	if check == nil || a.root == nil || a.op.Target != nil || check.Subject != journey.Text || check.Value == "" ||
		(a.outcome.Cause == "") == a.isNegated() {
		return nil
	}
	found := finding{target: &journey.Target{Name: check.Value, Quoted: true}, purpose: forPresence}
	if a.searchView(a.root, found.target, 0, &found) != nil || len(found.matches) == 0 {
		return nil
	}
	return a.rectOf(best(found.matches, func(e element) int { return e.Rank })[0])
}

// still names a picture of the page as it is now, or is "" if the page cannot be
// pictured. A frame would not do: it may be from before a scroll, and a box must fit.
func (a *attempt) still() string {
	picture, err := a.page.capture(a.ctx, fullShot)
	if err != nil {
		return ""
	}
	name, isNew := a.page.camera.nameStill(picture)
	if isNew {
		a.page.emitNow(journey.Pictured{Name: name, JPEG: picture})
	}
	return name
}

// nameStill makes a picture the result of the last action, if that has none yet.
func (c *camera) nameStill(picture []byte) (name string, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.open != "":
		c.stillName, c.open = c.open, ""
	case bytes.Equal(picture, c.still):
		return c.stillName, false
	default:
		c.taken++
		c.stillName = fmt.Sprintf("still-%d.jpg", c.taken)
	}
	c.still, c.latest = picture, picture
	return c.stillName, true
}

// keepResult pictures the last action's result before the page is scrolled away from it.
func (a *attempt) keepResult(e element) {
	if !a.page.illustrates.Load() {
		a.snap()
		return
	}
	c := a.page.camera
	c.mu.Lock()
	isOpen := c.open != ""
	c.mu.Unlock()
	if isOpen && a.rectOf(e) == nil {
		a.still()
	}
}
