package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"approxima/internal/journey"
)

const (
	firstPause = 4 * time.Millisecond
	lastPause  = 60 * time.Millisecond
	// graceTime is left for the op itself when settling has used up the timeout.
	graceTime = time.Second
	// startLag is how long a navigation or tab that the page asked for may take to begin.
	startLag = time.Second
	// resourceTime is how long a frame, script or style sheet may hold a step before it counts as stalled.
	resourceTime    = 2 * time.Second
	mostWaitsListed = 8
)

// hold is why the page has not settled.
type hold struct {
	On string
	// Firm says that it cannot be a poll, so that no check can pass while it lasts.
	Firm bool
	// Doubt says that it may be a long poll, or the answer that would decide the check.
	Doubt bool
	// Timer says that only a timer or an animation is left.
	Timer bool
	// ClosedRoots says that a closed shadow root has been made since the last search.
	ClosedRoots bool
	navigation  bool
}

// until repeats try on a settled page until it succeeds, fails for good, or time runs out.
func (a *attempt) until(try func() error) error {
	for pause := firstPause; ; pause = min(lastPause, pause*3/2) {
		began := time.Now()
		var lookTime time.Duration
		err := a.trySettled(func() error {
			defer func(from time.Time) { lookTime = time.Since(from) }(time.Now())
			return try()
		})
		// Asking whether the page has settled is cheap, and a slow answer is the page's own work. Only an absence searches it.
		if isAbsence(a.op) {
			lookTime = time.Since(began)
		}
		f, isFault := errors.AsType[*fault](err)
		switch {
		case errors.Is(err, errInterrupted):
			if began.After(a.deadline.Add(2 * graceTime)) {
				return finalFault(journey.Blocked, "the page kept changing for %s", a.timeout)
			}
		case !isFault || f.final:
			return err
		case began.After(a.deadline):
			a.noteWait(f.awaited)
			return err
		default:
			a.noteWait(f.awaited)
		}
		// Looking again at once would starve a page that is costly to look at.
		if err := a.pause(max(pause, min(lookTime/2, 250*time.Millisecond))); err != nil {
			return err
		}
	}
}

// pause rests between two looks, and ends early when a navigation does.
func (a *attempt) pause(length time.Duration) error {
	ctx, cancel := context.WithTimeout(a.ctx, length)
	defer cancel()
	isNavigating := func() bool {
		return slices.ContainsFunc(a.page.tabs, func(t *tab) bool { return !t.frame(t.mainID()).startedAt.IsZero() })
	}
	wasNavigating := peek(a.page, isNavigating)
	err := a.page.await(ctx, func() bool { return wasNavigating && !isNavigating() })
	if a.ctx.Err() != nil {
		return context.Cause(a.ctx)
	}
	return ignoreIf(errors.Is(err, context.DeadlineExceeded), err)
}

func (a *attempt) noteWait(awaited string) {
	waited := &a.outcome.Evidence.Waited
	if awaited != "" && !slices.Contains(*waited, awaited) {
		*waited = append((*waited)[max(0, len(*waited)+1-mostWaitsListed):], awaited)
	}
}

func (a *attempt) trySettled(try func() error) error {
	if a.chosen != nil {
		defer func() { a.chosen = nil }()
		return try()
	}
	if err := a.clearDialog(); err != nil {
		return err
	}
	held, err := a.pageHold()
	if err != nil {
		return err
	}
	a.timersPending = false
	if held.On == "" || a.stoppedWaiting && !held.navigation {
		return try()
	}
	if time.Now().Before(a.deadline) {
		if !held.navigation && a.mayPrecedeSettling(held) {
			// Only what is about to vanish is used ahead of the page, so a miss means nothing.
			a.timersPending = true
			if err := try(); err == nil || a.outcome.Acted {
				return err
			}
		}
		a.noteWait(held.On)
		return errInterrupted
	}
	if held.navigation {
		return finalFault(journey.Broken, "no answer within %s while waiting for %s; raise --timeout if the app is that slow", a.timeout, held.On)
	}
	if held.Firm && a.op.IsCheck() {
		return finalFault(journey.Blocked, "expected %s, but after %s the page was still waiting for %s", a.op.Expectation(), a.timeout, held.On)
	}
	if held.Doubt {
		if err := try(); err != nil {
			return err
		}
		return finalFault(journey.Unsure, "after %s the page was still waiting for %s, which may yet bring what should be absent; "+
			"raise --timeout or, if that is a long poll, first check for something that is shown", a.timeout, held.On)
	}
	a.noteWait(fmt.Sprintf("%s, taken for a poll after %s", held.On, a.timeout))
	a.stoppedWaiting, a.deadline = true, time.Now().Add(min(graceTime, a.timeout))
	for _, v := range a.root.all() {
		if err := ignoreInterruption(a.tell(v.world, "stopWaiting")); err != nil {
			return err
		}
	}
	return try()
}

// mayPrecedeSettling reports whether the op may be about something that settling
// would take away: the button of a toast, or a spinner.
func (a *attempt) mayPrecedeSettling(held hold) bool {
	if a.op.Kind == journey.Expect {
		return a.op.Target != nil && a.op.Target.Role == journey.RoleSpinner
	}
	return held.Timer && a.op.Kind == journey.Click && !a.outcome.Acted
}

// isAbsence reports whether the op would pass on a page that has not drawn its content yet.
func isAbsence(op journey.Op) bool {
	if op.Kind != journey.Expect {
		return op.Kind == journey.ExpectNot
	}
	check := op.Check
	return check.Subject == journey.State && check.Name == journey.Empty ||
		check.Subject == journey.Count && (check.Value == "0" || check.Compare == journey.Less || check.Compare == journey.AtMost)
}

// pageHold finds what the current tab is waiting for, and leaves its frames in a.root.
func (a *attempt) pageHold() (hold, error) {
	t, err := a.page.currentTab()
	if err != nil {
		return hold{}, err
	}
	if peek(a.page, func() bool { return t.crashed }) {
		return hold{}, errTabCrashed
	}
	if held := peek(a.page, t.navigationHold); held.On != "" {
		return held, nil
	}
	if failed := peek(a.page, func() string { return t.unreachable }); failed != "" && a.op.Kind != journey.Wait {
		return hold{}, a.unreachable(t, failed)
	}
	if a.root, err = a.look(t); err != nil {
		return hold{}, err
	}
	var worst hold
	for _, v := range a.root.all() {
		held, err := call[hold](a, v.world, "status", isAbsence(a.op))
		if err == nil && held.ClosedRoots {
			_, err = a.openClosedRoots(v.world)
			err = cmp.Or(err, errInterrupted)
		}
		if err != nil && (v == a.root || !errors.Is(err, errInterrupted) || held.ClosedRoots) {
			return hold{}, err
		}
		if held.On != "" && (worst.On == "" || worst.Timer || held.Firm || held.Doubt) {
			worst = held
		}
	}
	// The answers above have flushed the events of whatever the page had begun.
	if held := peek(a.page, func() hold { return cmp.Or(t.navigationHold(), t.resourceHold(isAbsence(a.op))) }); held.On != "" && !worst.Firm && !worst.Doubt {
		return held, nil
	}
	if current, _ := a.page.currentTab(); current != t {
		return hold{}, errInterrupted
	}
	return worst, nil
}

func (t *tab) navigationHold() hold {
	main := t.frame(t.mainID())
	switch {
	case !t.prepared && main.world == nil, time.Since(t.page.since.tabAwaitedAt) < startLag:
		return hold{On: "a new tab to load", navigation: true}
	case !main.startedAt.IsZero(), time.Since(main.requestedAt) < startLag:
		return hold{On: cmp.Or(main.destination, "a new tab") + " to load", navigation: true}
	default:
		return hold{}
	}
}

// resourceHold covers what the page scripts cannot see: code and frames on their way.
func (t *tab) resourceHold(forAbsence bool) hold {
	for _, r := range t.page.log.open {
		isCode := r.line.Type == "Script" || r.line.Type == "Stylesheet"
		if r.tab == t && isCode && r.frame == t.mainID() && r.line.At.After(t.page.since.at) && time.Since(r.line.At) < resourceTime {
			return hold{On: "the page to load"}
		}
	}
	for _, f := range t.frames {
		// A frame that the page asked to move still shows its old document, which must not be read.
		began := cmp.Or(f.startedAt, f.requestedAt)
		isReplacing := f.world != nil && f.world.isUsed
		if f.parent != "" && began.After(t.page.since.at) && time.Since(began) < resourceTime && (forAbsence || isReplacing) {
			return hold{On: "the frame " + f.destination + " to load"}
		}
	}
	return hold{}
}

func (a *attempt) wait() error {
	if a.op.Value() == "" {
		return a.until(func() error { return nil })
	}
	length, err := time.ParseDuration(a.op.Value())
	if err != nil {
		return finalFault(journey.Unsure, "%s is no length of time", journey.Quote(a.op.Value()))
	}
	select {
	case <-time.After(length):
		return nil
	case <-a.ctx.Done():
		return context.Cause(a.ctx)
	}
}
