package agent

import (
	"cmp"
	"context"
	"slices"

	"approxima/internal/journey"
)

// targetOf turns a call's ref or name into a target that a replay can use. The
// element is found anew when the op is done, so it does not matter if it has moved.
func (c *conversation) targetOf(ctx context.Context, op journey.Op, args arguments) (*journey.Target, error) {
	var at *journey.Point
	if args.X != nil && args.Y != nil {
		share := c.shareOfPicture(*args.X, *args.Y)
		at = &journey.Point{X: share.X * c.shown.Width, Y: share.Y * c.shown.Height}
	}
	needsTarget := slices.Contains([]journey.Kind{journey.Click, journey.DoubleClick, journey.RightClick, journey.Hover, journey.Tick, journey.Untick, journey.Drag}, op.Kind)
	switch {
	case args.Ref == 0 && args.Name != "":
		return c.slotted(journey.Op{Target: &journey.Target{Name: args.Name, Quoted: true, At: at}}, false).Target, nil
	case args.Ref == 0 && needsTarget:
		return nil, refuse("give the element's ref. x and y alone point at nothing: in a canvas, give its ref with them")
	case args.Ref == 0:
		return nil, nil
	}
	now, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	ref := c.heirOf(int(args.Ref), now, op.Check == nil)
	wish := journey.Wish{Op: op, ByPosition: args.ByPosition}
	if index := indexOf(now.Lines, ref); index >= 0 && now.Lines[index].Kind == "canvas" {
		wish.At = at
	}
	var target *journey.Target
	if ref != 0 {
		target, err = c.page.Describe(ctx, ref, wish)
	}
	if err != nil || target == nil {
		return nil, cmp.Or(ctx.Err(), refuse("[%d] cannot be used: %v", args.Ref, cmp.Or(err, refuse("it is not on the page"))))
	}
	if offset := target.Offset; offset != nil && (min(offset.X, offset.Y) < 0 || max(offset.X, offset.Y) > 1) {
		return nil, refuse("that point is outside the canvas")
	}
	return c.slotted(journey.Op{Target: target}, true).Target, nil
}

// heirOf is the ref of the element that the model meant, or 0. A page that draws
// itself again replaces elements, or gives one to another row, which matters for an action.
func (c *conversation) heirOf(ref int, now journey.Outline, isForAction bool) int {
	was, is := indexOf(c.shown.Lines, ref), indexOf(now.Lines, ref)
	if was < 0 || is >= 0 && (!isForAction || rowTitle(c.shown.Lines, was) == rowTitle(now.Lines, is)) {
		return ref
	}
	meant, title := c.shown.Lines[was], rowTitle(c.shown.Lines, was)
	alike := func(lines []journey.Line) (refs []int) {
		for i, line := range lines {
			if line.Kind == meant.Kind && line.Text == meant.Text && rowTitle(lines, i) == title {
				refs = append(refs, line.Ref)
			}
		}
		return refs
	}
	if heirs := alike(now.Lines); len(heirs) == 1 && len(alike(c.shown.Lines)) == 1 && now.URL == c.shown.URL {
		return heirs[0]
	}
	return 0
}
