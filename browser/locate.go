package browser

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// purpose is what an element is wanted for; page/types.js lists them.
type purpose string

const (
	forClick    purpose = "click"
	forPointing purpose = "point"
	forFill     purpose = "fill"
	forSelect   purpose = "select"
	forOption   purpose = "option"
	forTick     purpose = "tick"
	forUpload   purpose = "upload"
	forScope    purpose = "scope"
	forValue    purpose = "value"
	forElement  purpose = "element"
	forPresence purpose = "presence"
)

func purposeOf(op journey.Op) purpose {
	switch op.Kind {
	case journey.Click, journey.Download:
		return forClick
	case journey.Fill, journey.Clear:
		return forFill
	case journey.Select, journey.Deselect:
		return forSelect
	case journey.Tick, journey.Untick:
		return forTick
	case journey.Upload:
		return forUpload
	case journey.Scroll:
		return forScope
	case journey.Press:
		return forElement
	case journey.Expect, journey.ExpectNot, journey.Store:
		return purposeOfCheck(*op.Check)
	default:
		return forPointing
	}
}

func purposeOfCheck(check journey.Check) purpose {
	switch {
	case check.Subject == journey.Text, check.Subject == journey.Value, check.Subject == journey.State && check.Name == journey.Empty:
		return forValue
	case check.Subject == journey.Options:
		return forSelect
	case check.Subject == journey.Count, check.Subject == journey.State && check.Name == journey.Visible:
		return forPresence
	default:
		return forElement
	}
}

type box struct{ X, Y, Width, Height float64 }

func (b box) centre() journey.Point { return journey.Point{X: b.X + b.Width/2, Y: b.Y + b.Height/2} }

// element is a match, valid for as long as its document is.
type element struct {
	view *view
	Ref  int
	// Rank says how it was named, and Edge how it fares in a tie.
	Rank, Edge int
	// Twin is equal for elements that do the same thing.
	Twin string
	// Stranger says that it is not the element that the target was recorded on.
	Stranger bool
	offset   *journey.Point
	// Box is in the tab's coordinates.
	Box box
}

// finding is the result of a search of all visible frames.
type finding struct {
	target  *journey.Target
	purpose purpose
	// matches are of the best rank, in screen order, with the ordinal applied.
	matches []element
	// beforeOrdinal is how many there were to count among.
	beforeOrdinal int
	// absent is the part of the target that is not on the page: itself, a scope or an anchor.
	absent *journey.Target
	scopes int
	busy   bool
	// doubt is what the target may be after all, though it was not found.
	doubt string
	// variant is the name of a row that is not the target for a step that uses it, but may be for one that wants it gone.
	variant string
}

// standing ranks readings that all failed, by how much of each was found.
func (f finding) standing() int {
	switch {
	case f.absent == f.target && (f.target.Within != nil || f.target.Anchor != nil):
		return 3
	case f.absent != f.target:
		return 2
	case f.target.Role != "":
		return 1
	default:
		return 0
	}
}

// locate searches the settled page or, if inside is given, that element.
func (a *attempt) locate(target *journey.Target, use purpose, inside *element) (finding, error) {
	if chosen := a.chosen; chosen != nil && chosen.target == target && chosen.purpose == use && inside == nil {
		a.chosen = nil
		return *chosen, nil
	}
	found := finding{target: target, purpose: use}
	start, within := a.root, 0
	if inside != nil {
		start, within = inside.view, inside.Ref
	}
	if err := a.searchView(start, target, within, &found); err != nil {
		return found, err
	}
	if found.absent == target.Within && len(found.matches) == 0 && isPopupWindow(target.Within) && start.tab.isPopup {
		return a.locate(unscoped(target), use, inside)
	}
	found.matches = best(found.matches, func(e element) int { return e.Rank })
	if slices.ContainsFunc(found.matches, func(e element) bool { return e.view != found.matches[0].view }) {
		slices.SortStableFunc(found.matches, func(a, b element) int {
			if math.Abs(a.Box.centre().Y-b.Box.centre().Y) > min(a.Box.Height, b.Box.Height)/2 {
				return cmp.Compare(a.Box.Y, b.Box.Y)
			}
			return cmp.Compare(a.Box.X, b.Box.X)
		})
	}
	found.beforeOrdinal = len(found.matches)
	for part := target; part != nil && len(found.matches) > 0; part = part.Within {
		a.page.located[regionKey(part)] = true
	}
	if target.Ordinal != 0 {
		index := target.Ordinal - 1
		if target.Ordinal < 0 {
			index = len(found.matches) + target.Ordinal
		}
		if index >= 0 && index < len(found.matches) {
			found.matches = found.matches[index : index+1]
		} else {
			found.matches = nil
		}
	}
	if slices.ContainsFunc(found.matches, func(e element) bool { return e.Stranger }) {
		found.matches, found.beforeOrdinal = slices.DeleteFunc(found.matches, func(e element) bool { return e.Stranger }), 0
	}
	return found, nil
}

func regionKey(target *journey.Target) string {
	return strings.ToLower(cmp.Or(target.Name, string(target.Role)))
}

// isPopupWindow reports whether a scope may mean the whole of a pop-up window.
func isPopupWindow(scope *journey.Target) bool {
	return scope != nil && scope.Role == journey.RoleDialog && scope.Name == "" && strings.HasPrefix(scope.Noun, "pop")
}

func unscoped(target *journey.Target) *journey.Target {
	copied := *target
	copied.Within = nil
	return &copied
}

func (a *attempt) searchView(v *view, target *journey.Target, within int, found *finding) error {
	answer, err := call[struct {
		Missing, Doubt string
		Variant        string
		Scopes         int
		ScopedFrames   []cdp.FrameID
		Busy           bool
		Candidates     []element
	}](a, v.world, "find", target, found.purpose, within, !a.op.IsCheck())
	if err != nil {
		return err
	}
	// A scope that one frame has is not absent, whatever the others say.
	if absent := partOf(found.target, answer.Missing); found.absent == nil || absent == found.target {
		found.absent = absent
	}
	found.scopes, found.busy = found.scopes+answer.Scopes, found.busy || answer.Busy
	found.doubt, found.variant = cmp.Or(found.doubt, answer.Doubt), cmp.Or(found.variant, answer.Variant)
	for _, e := range answer.Candidates {
		e.view, e.offset = v, target.Offset
		e.Box = box{v.origin.X + e.Box.X*v.scale, v.origin.Y + e.Box.Y*v.scale, e.Box.Width * v.scale, e.Box.Height * v.scale}
		found.matches = append(found.matches, e)
	}
	for _, child := range v.children {
		inner := target
		if slices.Contains(answer.ScopedFrames, child.frameID) || a.isFrameCalled(child, target.Within) {
			inner = unscoped(target)
		} else if within != 0 {
			continue
		}
		if err := a.searchView(child, inner, 0, found); err != nil && (!errors.Is(err, errInterrupted) || child.stalledUntil.IsZero()) {
			return err
		}
	}
	return nil
}

// isFrameCalled lets a frame be named by the title of the document in it.
func (a *attempt) isFrameCalled(v *view, scope *journey.Target) bool {
	if scope == nil || scope.Role != journey.RoleFrame || scope.Name == "" {
		return false
	}
	facts, err := call[pageFacts](a, v.world, "page")
	return err == nil && compare.Mentions(facts.Title, scope.Name)
}

// partOf follows a path such as ".within.anchor".
func partOf(target *journey.Target, path string) *journey.Target {
	for step := range strings.SplitSeq(path, ".") {
		if step == "within" && target.Within != nil {
			target = target.Within
		} else if step == "anchor" && target.Anchor != nil {
			target = target.Anchor
		}
	}
	return target
}

func best(elements []element, score func(element) int) []element {
	if len(elements) == 0 {
		return nil
	}
	top := score(slices.MaxFunc(elements, func(a, b element) int { return cmp.Compare(score(a), score(b)) }))
	return slices.DeleteFunc(slices.Clone(elements), func(e element) bool { return score(e) != top })
}

// one finds the single element that an action is for.
func (a *attempt) one(target *journey.Target, use purpose) (element, error) {
	found, err := a.locate(target, use, nil)
	if err != nil {
		return element{}, err
	}
	if len(found.matches) == 0 {
		return element{}, a.afterUncovering(a.missing(found, use != forScope && use != forValue))
	}
	e, err := a.single(found)
	if target == a.op.Target {
		a.subject = e
	}
	if err == nil && a.page.keepsSignals && target == a.op.Target && a.op.Check == nil && target.Signals == nil {
		a.outcome.Signals, err = call[*journey.Signals](a, e.view.world, "signals", e.Ref)
	}
	return e, err
}

// single takes a match only if it has a clear margin over the rest.
func (a *attempt) single(found finding) (element, error) {
	rivals := found.matches
	if at := found.target.At; at != nil {
		distance := func(e element) float64 {
			return math.Hypot(max(0, e.Box.X-at.X, at.X-e.Box.X-e.Box.Width), max(0, e.Box.Y-at.Y, at.Y-e.Box.Y-e.Box.Height))
		}
		least := distance(slices.MinFunc(rivals, func(a, b element) int { return cmp.Compare(distance(a), distance(b)) }))
		rivals = slices.DeleteFunc(slices.Clone(rivals), func(e element) bool { return distance(e) > 2*least+2 })
	}
	rivals = best(rivals, func(e element) int { return e.Edge })
	if len(rivals) == 1 || !slices.ContainsFunc(rivals, func(e element) bool { return e.Twin == "" || e.Twin != rivals[0].Twin }) {
		return rivals[0], nil
	}
	return element{}, a.tie(found.target, rivals)
}

const mostCandidates = 6

func (a *attempt) tie(target *journey.Target, rivals []element) *fault {
	return &fault{
		cause:   journey.Unsure,
		reason:  fmt.Sprintf("%d elements match %s; say which, by its row, its section or its position (\"the second\")", len(rivals), target),
		awaited: "a single match for " + target.String(),
		candidates: func() []string {
			var labels []string
			for _, rival := range rivals[:min(len(rivals), mostCandidates)] {
				if label, err := call[string](a, rival.view.world, "describe", rival.Ref); err == nil {
					labels = append(labels, label)
				}
			}
			return labels
		},
	}
}

// missing words the absence of a target. isNamed says that the target itself is
// something that an action names, and so never just a description.
func (a *attempt) missing(found finding, isNamed bool) *fault {
	absent, use := found.absent, found.purpose
	if absent != found.target {
		use, isNamed = forScope, false
	}
	f := &fault{cause: journey.Missing, absent: true, reason: "did not find " + absent.String() + " on the page", awaited: absent.String() + " to appear"}
	switch {
	case found.beforeOrdinal > 0:
		f.reason += fmt.Sprintf(", which has only %d", found.beforeOrdinal)
	case found.doubt != "":
		f.cause, f.reason = journey.Unsure, f.reason+", unless it is "+found.doubt
	case absent.Described() && (!isNamed || absent.Role == journey.RoleIcon || absent.Role == journey.RoleImage || absent.Name == ""):
		f.cause = journey.Unsure
		f.reason = "could not locate " + absent.String() + "; name it by its label or heading, in quotes"
	}
	if peek(a.page, func() bool { return a.root.tab.unannounced }) {
		f.reason += ` (a new tab has opened; "Switch to the first tab" goes back)`
	}
	root := a.root
	f.candidates = func() []string { return a.nearest(root, absent, use) }
	return f
}

// variantFault keeps "Report (locked)" from passing for the absence of the Report row.
func (f finding) variantFault() *fault {
	return &fault{
		cause: journey.Unsure, awaited: journey.Quote(f.variant) + " to go",
		reason: fmt.Sprintf("%s may be %s; to tell them apart, check a text that only one of them has", journey.Quote(f.variant), f.target),
	}
}

func (a *attempt) nearest(root *view, target *journey.Target, use purpose) []string {
	type near struct {
		Label string
		Score float64
	}
	var all []near
	for _, v := range root.all() {
		some, _ := call[[]near](a, v.world, "nearest", target, use) // Candidates only help to explain a fault.
		all = append(all, some...)
	}
	slices.SortStableFunc(all, func(a, b near) int { return cmp.Compare(b.Score, a.Score) })
	var labels []string
	for _, one := range all[:min(len(all), mostCandidates)] {
		labels = append(labels, one.Label)
	}
	return labels
}

// afterUncovering returns a miss, unless there was somewhere left to look: in
// closed shadow roots that no script made, or in a row that shows its buttons
// only under the pointer.
func (a *attempt) afterUncovering(miss error) error {
	if err := a.seekClosedRoots(); err != nil {
		return err
	}
	target := a.op.Target
	if a.op.IsCheck() || a.op.Kind == journey.Store || target == nil || a.timersPending {
		return miss
	}
	if row := cmp.Or(target.Within, target.Anchor); row != nil && !a.hoveredScope {
		found, err := a.locate(row, map[bool]purpose{true: forScope, false: forPointing}[row == target.Within], nil)
		if err == nil && len(found.matches) == 1 && (row.Role == journey.RoleRow || row.Role == journey.RoleItem || row.Role == "") {
			a.hoveredScope = true
			if spot, err := a.aim(found.matches[0], aimNeeds{}); err == nil {
				return cmp.Or(a.moveMouse(spot), errInterrupted)
			}
		}
	}
	return miss
}

// seekClosedRoots returns errInterrupted if it found any, so that the page is looked at again.
func (a *attempt) seekClosedRoots() error {
	for _, v := range a.root.all() {
		if v.rootsSought {
			continue
		}
		if found, err := a.openClosedRoots(v.world); err != nil || found {
			return cmp.Or(err, errInterrupted)
		}
	}
	return nil
}
