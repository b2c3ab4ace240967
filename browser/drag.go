package browser

import (
	"cmp"
	"math"
	"strconv"

	"github.com/chromedp/cdproto/input"

	"approxima/internal/journey"
)

type dragData = input.DragData

const dragMoves = 6

func (a *attempt) drag() error {
	var from, to journey.Point
	var source, destination element
	err := a.until(func() (err error) {
		if a.op.To != nil {
			if destination, err = a.one(a.op.To, forPointing); err != nil {
				return err
			}
			if _, err = a.aim(destination, aimNeeds{}); err != nil {
				return err
			}
		}
		if source, err = a.one(a.op.Target, forPointing); err != nil {
			return err
		}
		if from, err = a.aim(source, aimNeeds{Enabled: true}); err != nil {
			return err
		}
		return a.begin()
	})
	if err != nil {
		return err
	}
	if a.op.To == nil {
		if to, err = offsetFrom(from, a.op.Values); err != nil {
			return err
		}
	}
	held := &heldPointer{attempt: a, world: source.view.world}
	err = held.grab(from)
	if err == nil && a.op.To != nil {
		to, err = a.dropSpot(destination, from)
	}
	for move := 1.0; move <= dragMoves+1 && err == nil; move++ {
		share := min(1, move/dragMoves)
		err = held.move(journey.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share})
	}
	return cmp.Or(err, held.release(to))
}

func offsetFrom(from journey.Point, values []string) (journey.Point, error) {
	if len(values) == 2 {
		x, xErr := strconv.ParseFloat(values[0], 64)
		y, yErr := strconv.ParseFloat(values[1], 64)
		if xErr == nil && yErr == nil {
			return journey.Point{X: from.X + x, Y: from.Y + y}, nil
		}
	}
	return from, finalFault(journey.Unsure, "a drag needs somewhere to go, or two distances in pixels")
}

// dropSpot is found once the drag has begun, which may have moved things. No hit
// test is made, because the dragged element is likely to be in the way.
func (a *attempt) dropSpot(destination element, from journey.Point) (journey.Point, error) {
	v := destination.view
	part, err := call[box](a, v.world, "dropArea", destination.Ref, destination.offset)
	spot := part.centre()
	spot = journey.Point{X: v.origin.X + spot.X*v.scale, Y: v.origin.Y + spot.Y*v.scale}
	// A sortable list swaps two entries only once the pointer is past the middle of the other.
	if part.Height < 120 && math.Abs(spot.Y-from.Y) > part.Height/2 {
		spot.Y += math.Copysign(part.Height/5, spot.Y-from.Y)
	}
	return spot, err
}

// heldPointer is a mouse whose button is down. When the page starts an HTML5
// drag, the browser hands it over and expects drag events instead of mouse moves.
type heldPointer struct {
	*attempt
	world   *world
	entered bool
}

func (h *heldPointer) button(kind input.DispatchMouseEventType, spot journey.Point) input.DispatchMouseEventParams {
	event := mouseEvent(kind, spot)
	event.Button = "left"
	if kind != "mouseReleased" {
		event.Buttons, event.Force = 1, 0.5
	}
	if kind != "mouseMoved" {
		event.ClickCount = 1
	}
	return event
}

func (h *heldPointer) grab(spot journey.Point) error {
	err := h.deliver(func(b *batch) {
		add(b, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
		add(b, input.DispatchMouseEvent, mouseEvent("mouseMoved", spot))
		add(b, input.DispatchMouseEvent, h.button("mousePressed", spot))
	})
	// Both kinds of drag begin only after a few pixels.
	for _, distance := range []float64{3, 8} {
		err = cmp.Or(err, h.move(journey.Point{X: spot.X + distance, Y: spot.Y + distance/2}))
	}
	return err
}

func (h *heldPointer) data() *dragData {
	return peek(h.page, func() *dragData { return h.page.since.drag })
}

func (h *heldPointer) move(spot journey.Point) error {
	err := h.deliver(func(b *batch) {
		data := h.data()
		if data == nil {
			add(b, input.DispatchMouseEvent, h.button("mouseMoved", spot))
			return
		}
		if !h.entered {
			h.entered = true
			add(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: "dragEnter", X: spot.X, Y: spot.Y, Data: data})
		}
		add(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: "dragOver", X: spot.X, Y: spot.Y, Data: data})
	})
	return cmp.Or(err, ignoreInterruption(h.tell(h.world, "afterPaint")))
}

func (h *heldPointer) release(spot journey.Point) error {
	return h.deliver(func(b *batch) {
		if data := h.data(); data != nil {
			add(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: "drop", X: spot.X, Y: spot.Y, Data: data})
		} else {
			add(b, input.DispatchMouseEvent, h.button("mouseReleased", spot))
		}
		add(b, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: false})
	})
}
