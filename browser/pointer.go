package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/input"

	"approxima/internal/journey"
)

const (
	// stillTime is how long a target that may be moving must keep its place: two frames.
	stillTime = 34 * time.Millisecond
	// endlessMotion is when a target that never rests, such as a pulsing button, is
	// clicked anyway. The guard still stops a click that misses it.
	endlessMotion = 2 * time.Second
	// deliveryTime is how long a frame in another process may take to see the pointer.
	deliveryTime = 300 * time.Millisecond
)

type aimNeeds struct {
	Enabled bool           `json:"enabled"`
	Offset  *journey.Point `json:"offset,omitempty"`
}

type aimAnswer struct {
	Obstacle, Where         string
	Gone, Covered, Restless bool
	Spot                    journey.Point
}

// aim finds a point of the tab at which an element would get input. It must be
// visible, still and uncovered in its own document and in every one around it.
func (a *attempt) aim(e element, needs aimNeeds) (journey.Point, error) {
	needs.Offset, a.subject = e.offset, e
	a.keepResult(e)
	answer, err := call[aimAnswer](a, e.view.world, "aim", e.Ref, needs)
	if err != nil || answer.Gone {
		return journey.Point{}, cmp.Or(err, errInterrupted)
	}
	where, isRestless := answer.Where, answer.Restless
	a.outcome.Evidence.Where = where
	for v := e.view; v.parent != nil && answer.Obstacle == ""; v = v.parent {
		if answer, err = call[aimAnswer](a, v.parent.world, "passInto", v.owner, answer.Spot); err != nil {
			return journey.Point{}, err
		}
		isRestless = isRestless || answer.Restless
	}
	if answer.Obstacle != "" {
		cause := map[bool]journey.Cause{true: journey.Covered, false: journey.Blocked}[answer.Covered]
		return journey.Point{}, &fault{cause: cause, reason: where + " " + answer.Obstacle, awaited: where + ", which " + answer.Obstacle}
	}
	if isRestless && !a.hasRested(answer.Spot) {
		a.noteWait(where + " to stop moving")
		return journey.Point{}, errInterrupted
	}
	return answer.Spot, nil
}

func (a *attempt) hasRested(spot journey.Point) bool {
	now := time.Now()
	if a.movingSince.IsZero() {
		a.movingSince = now
	}
	if spot != a.lastSpot {
		a.lastSpot, a.lastSpotAt = spot, now
	}
	return now.Sub(a.lastSpotAt) >= stillTime || now.Sub(a.movingSince) >= endlessMotion
}

// deliver sends input and waits until the page has taken it. A dialog or a
// closing tab withholds the answer, and both mean that it has.
func (a *attempt) deliver(queue func(*batch)) error {
	t := a.root.tab
	b := &batch{session: t.session}
	queue(b)
	ctx, cancel := t.watching(a.ctx, a.answerTime(), nil)
	defer cancel()
	err := b.wait(ctx)
	if isRefusal(err) && a.closesSoon(t) {
		return nil
	}
	return ignoreInterruption(err)
}

// closesSoon reports whether a tab that refused input did so because the input closed it.
func (a *attempt) closesSoon(t *tab) bool {
	ctx, cancel := context.WithTimeout(a.ctx, deliveryTime)
	defer cancel()
	return a.page.await(ctx, func() bool { return t.closed }) == nil
}

func mouseEvent(kind input.DispatchMouseEventType, spot journey.Point) input.DispatchMouseEventParams {
	return input.DispatchMouseEventParams{Type: kind, X: spot.X, Y: spot.Y, Button: "none"}
}

func (a *attempt) moveMouse(spot journey.Point) error {
	return a.deliver(func(b *batch) { add(b, input.DispatchMouseEvent, mouseEvent("mouseMoved", spot)) })
}

// stroke is a kind of click.
type stroke struct {
	button    input.MouseButton
	count     int64
	modifiers int64
}

var plainClick = stroke{button: "left", count: 1}

func (s stroke) queue(b *batch, spot journey.Point) {
	add(b, input.DispatchMouseEvent, mouseEvent("mouseMoved", spot))
	for count := int64(1); count <= s.count; count++ {
		down, up := mouseEvent("mousePressed", spot), mouseEvent("mouseReleased", spot)
		down.Button, down.ClickCount, down.Modifiers, down.Force = s.button, count, s.modifiers, 0.5
		up.Button, up.ClickCount, up.Modifiers = s.button, count, s.modifiers
		down.Buttons = map[input.MouseButton]int64{"left": 1, "right": 2}[s.button]
		add(b, input.DispatchMouseEvent, down)
		add(b, input.DispatchMouseEvent, up)
	}
}

type guardState struct {
	Outcome                string
	Hovered, Clicked, Lost bool
}

// clickOn clicks an element once. It returns a fault only if nothing reached the
// app: the page scripts swallow a click that is about to land on anything else.
func (a *attempt) clickOn(e element, s stroke) error {
	spot, err := a.aim(e, aimNeeds{Enabled: true})
	if err != nil {
		return err
	}
	w, actedBefore := e.view.world, a.outcome.Acted
	if err := a.tell(w, "arm", e.Ref); err != nil {
		return err
	}
	// A page that is stopped by a dialog runs this once it goes on.
	defer func() { w.notify("disarm") }()
	retry := func(reason string) error {
		a.outcome.Acted = actedBefore
		return &fault{cause: journey.Blocked, reason: a.outcome.Evidence.Where + " " + reason, awaited: a.outcome.Evidence.Where + ", which " + reason}
	}
	// The browser routes input to frames by what it last drew, which may be out of date.
	// Nor can the guard stop a click that a frame takes.
	if peek(a.page, func() bool { return len(w.tab.frames) > 1 }) {
		if err := a.moveMouse(spot); err != nil {
			return err
		}
		if still, err := a.aim(e, aimNeeds{Enabled: true}); err != nil || still != spot {
			return cmp.Or(err, errInterrupted)
		}
		if !a.guardSees(w, deliveryTime, func(state guardState) bool { return state.Hovered }) {
			return retry("is in a frame that the pointer does not reach")
		}
	}
	if err := a.begin(); err != nil {
		return err
	}
	a.page.update(func() { w.isUsed = true })
	isTap := s == plainClick && peek(a.page, func() bool { return a.page.viewport.touch })
	err = a.deliver(func(b *batch) {
		if !isTap {
			s.queue(b, spot)
			return
		}
		add(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: spot.X, Y: spot.Y}}})
		add(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
	})
	if err != nil {
		return err
	}
	// The browser may answer for the tab before a frame in another process has had the input.
	if e.view.parent != nil {
		a.guardSees(w, frameAnswerTime, func(state guardState) bool { return state.Outcome != "" })
	}
	if isTap || e.view.parent != nil && s.button == "left" {
		// The click follows a moment later, unless the page handles the touch or the press itself.
		a.guardSees(w, deliveryTime, func(state guardState) bool { return state.Clicked })
	}
	state, err := call[guardState](a, w, "guardState")
	if err != nil {
		// The page is leaving or asking something, so the click has landed.
		return ignoreInterruption(err)
	}
	if state.Outcome == "missed" || state.Outcome == "slipped" {
		return retry("moved from under the pointer")
	}
	if state.Lost && s.button == "left" {
		return finalFault(journey.Unsure, "%s changed under the pointer and never got the click, which is not sent twice", a.outcome.Evidence.Where)
	}
	return nil
}

func (a *attempt) guardSees(w *world, limit time.Duration, seen func(guardState) bool) bool {
	for giveUp := time.Now().Add(limit); time.Now().Before(giveUp); {
		state, err := call[guardState](a, w, "guardState")
		if err != nil || seen(state) {
			return err == nil
		}
		if a.pause(firstPause) != nil {
			break
		}
	}
	return false
}

func (a *attempt) click() error {
	s := plainClick
	switch a.op.Kind {
	case journey.DoubleClick:
		s.count = 2
	case journey.RightClick:
		s.button = "right"
	}
	for _, name := range a.op.Values {
		chord, known := journey.ParseChord(name)
		if !known || modifierBit(chord.Key) == 0 {
			return finalFault(journey.Unsure, "%s is no key that can be held during a click", journey.Quote(name))
		}
		s.modifiers |= modifierBits(append(chord.Modifiers, chord.Key))
	}
	return a.until(func() error {
		e, err := a.one(a.op.Target, purposeOf(a.op))
		if err != nil {
			return err
		}
		if a.timersPending {
			if isFleeting, err := call[bool](a, e.view.world, "fleeting", e.Ref); err != nil || !isFleeting {
				return errInterrupted
			}
		}
		if a.op.How == journey.Expand || a.op.How == journey.Collapse {
			found, err := a.inspect(e)
			if err != nil || found.Expanded != nil && *found.Expanded == (a.op.How == journey.Expand) {
				return err
			}
		}
		return a.clickOn(e, s)
	})
}

func (a *attempt) hover() error {
	return a.until(func() error {
		e, err := a.one(a.op.Target, forPointing)
		if err != nil {
			return err
		}
		spot, err := a.aim(e, aimNeeds{})
		if err != nil {
			return err
		}
		if err := a.begin(); err != nil {
			return err
		}
		return a.moveMouse(spot)
	})
}
