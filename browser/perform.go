package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"approxima/internal/journey"
)

// attempt is one op on its way to an outcome.
type attempt struct {
	ctx             context.Context
	page            *Page
	op              journey.Op
	timeout         time.Duration
	began, deadline time.Time
	// root is the page as it was last found settled.
	root *view
	// stoppedWaiting says that what never settled has been written off as background.
	stoppedWaiting bool
	// timersPending says that root is settled except for timers of the page.
	timersPending bool
	// chosen is what choosing a reading has just found on the settled page, and serves the op's first try.
	chosen       *finding
	hoveredScope bool
	// lastSpot is where a moving target was last seen, and movingSince when it was first.
	lastSpot    journey.Point
	lastSpotAt  time.Time
	movingSince time.Time
	// subject is the element that was last aimed at or read.
	subject                      element
	hasLookedBefore, typesSecret bool
	// files are those to upload, by the paths at which the browser finds them. It is nil if they have none.
	files []string
	// snapped is closed once the picture of the last action has come. It is nil if none is on its way.
	snapped <-chan struct{}
	outcome journey.Outcome
}

// fault is why an op has not passed. Unless it is final, waiting may cure it.
type fault struct {
	cause  journey.Cause
	reason string
	// awaited completes "waited for".
	awaited string
	final   bool
	// absent says that the target or its scope is not on the page.
	absent bool
	// void says that the page was in no state to prove anything.
	void bool
	// candidates is called only once the op has failed, since it is costly.
	candidates func() []string
}

func (f *fault) Error() string { return f.reason }

func finalFault(cause journey.Cause, format string, arguments ...any) *fault {
	return &fault{cause: cause, reason: fmt.Sprintf(format, arguments...), final: true}
}

// Perform does the first of choices whose target is on the page, waiting up to
// timeout for the page to settle and for the op to become possible or true.
// Variables must have been filled in, addresses be absolute, and files be paths.
func (p *Page) Perform(ctx context.Context, choices []journey.Op, timeout time.Duration) journey.Outcome {
	a := p.newAttempt(ctx, choices[0], timeout)
	var err error
	if !slices.ContainsFunc(choices, func(op journey.Op) bool { return op.Kind != journey.ExpectNot }) {
		err = a.expectNone(choices)
	} else if err = a.choose(choices); err == nil {
		err = a.do()
	}
	if errors.Is(err, errAnswered) {
		err = nil
	}
	err = a.doubtDownloads(err)
	if p.browser.isCutOff(ctx) {
		err = errRemoteGone
	}
	a.conclude(err)
	return a.outcome
}

func (a *attempt) do() error {
	switch a.op.Kind {
	case journey.Open:
		return a.open()
	case journey.Back, journey.Forward, journey.Reload:
		return a.travel()
	case journey.Click, journey.DoubleClick, journey.RightClick:
		return a.click()
	case journey.Hover:
		return a.hover()
	case journey.Fill, journey.Clear:
		return a.fill()
	case journey.Press:
		return a.press()
	case journey.Select, journey.Deselect:
		return a.selectOptions()
	case journey.Tick, journey.Untick:
		return a.tick()
	case journey.Upload:
		return a.upload()
	case journey.Download:
		return a.download()
	case journey.Drag:
		return a.drag()
	case journey.Scroll:
		return a.scroll()
	case journey.Wait:
		return a.wait()
	case journey.Dialog:
		return a.answerDialog()
	case journey.Tab:
		return a.switchTab()
	case journey.Viewport:
		return a.resize()
	case journey.Store:
		return a.store()
	case journey.Expect, journey.ExpectNot:
		return a.expect()
	default:
		return finalFault(journey.Unsure, "there is no op %q", a.op.Kind)
	}
}

// choose settles on a reading before any input. When none resolves in time it
// takes the one that explains most, whose own attempt then words the error.
func (a *attempt) choose(choices []journey.Op) error {
	if len(choices) == 1 {
		return nil
	}
	isAboutDialog := func(op journey.Op) bool {
		return op.Kind == journey.Dialog || op.Check != nil && op.Check.Subject == journey.DialogText
	}
	if index := slices.IndexFunc(choices, isAboutDialog); index >= 0 && peek(a.page, func() bool { return a.page.dialog != nil }) {
		a.op, a.outcome.Choice = choices[index], index
		return nil
	}
	var chosen *finding
	err := a.until(func() error {
		var best *fault
		bestStanding := -1
		for index, op := range choices {
			if a.op = op; op.Target == nil {
				if index > 0 && !a.appliesWithoutTarget() {
					continue
				}
				a.outcome.Choice = index
				return nil
			}
			found, err := a.locate(op.Target, purposeOf(op), nil)
			if err != nil {
				return err
			}
			if len(found.matches) > 0 {
				a.outcome.Choice, chosen = index, &found
				return nil
			}
			if standing := found.standing(); standing > bestStanding {
				a.outcome.Choice, best, bestStanding = index, a.missing(found, !op.IsCheck()), standing
			}
		}
		a.op = choices[a.outcome.Choice]
		return a.afterUncovering(best)
	})
	a.op = choices[a.outcome.Choice]
	if !a.timersPending && slices.Contains([]journey.Kind{journey.Click, journey.Fill, journey.Select, journey.Tick, journey.Untick}, a.op.Kind) {
		a.chosen = chosen
	}
	if f, isFault := errors.AsType[*fault](err); isFault && !f.final {
		return nil
	}
	return err
}

// appliesWithoutTarget keeps a later reading that names no element from standing
// in for an earlier one whose element is missing.
func (a *attempt) appliesWithoutTarget() bool {
	switch a.op.Kind {
	case journey.Tab:
		_, err := a.chosenTab()
		return err == nil
	case journey.Dialog:
		return peek(a.page, func() bool { return len(a.page.since.alerts) > 0 })
	default:
		return true
	}
}

func (a *attempt) conclude(err error) {
	evidence := &a.outcome.Evidence
	evidence.Op, evidence.Caption = a.op.Kind, a.op.String()
	if a.op.IsCheck() {
		evidence.Expected = a.op.Expectation()
	}
	if a.outcome.Acted && a.page.keepsPictures.Load() {
		evidence.Picture = a.page.camera.promise()
	}
	status := 0
	if t, err := a.page.currentTab(); err == nil {
		evidence.URL = peek(a.page, func() string { return t.url })
		status = peek(a.page, func() int { return t.status })
	}
	if f, isFault := errors.AsType[*fault](err); isFault {
		a.outcome.Cause, a.outcome.Reason, a.outcome.IsAbsent, a.outcome.IsVoid = f.cause, f.reason, f.absent, f.void
		if status >= 400 && !f.void && !f.final {
			a.outcome.Reason += fmt.Sprintf("; the page came with HTTP %d", status)
		}
		if f.candidates != nil && a.timeout > 0 {
			evidence.Candidates = f.candidates()
		}
	} else if errors.Is(err, errNoTab) {
		a.outcome.Cause, a.outcome.Reason = journey.Missing, err.Error()
	} else if err != nil {
		a.outcome.Cause, a.outcome.Reason = journey.Broken, err.Error()
	}
	evidence.Status = a.outcome.Cause.Status()
	a.lookAgain()
	if a.page.illustrates.Load() {
		a.showEnd()
	}
}

// answerTime is how long the page may be silent before it counts as frozen.
func (a *attempt) answerTime() time.Duration { return max(a.timeout, leastAnswerTime) }

// lookBefore settles the pictures that must not show the input that comes next.
func (a *attempt) lookBefore() {
	if a.page.illustrates.Load() {
		a.showAim()
	}
	a.hasLookedBefore = true
	a.snap()
	a.awaitSnap()
	a.lookAway()
}

// begin marks the moment from which what happens is this action's doing.
func (a *attempt) begin() error {
	a.lookBefore()
	if a.root != nil {
		for _, v := range a.root.all() {
			if err := a.tell(v.world, "beginAction"); err != nil && (v == a.root || !errors.Is(err, errInterrupted)) {
				return err
			}
		}
	}
	a.page.update(func() {
		a.page.actions++
		if a.root != nil && a.op.Target != nil {
			a.root.tab.isRecognised = true
		}
		a.page.since = sinceAction{at: time.Now(), sightings: map[*world][]string{}}
	})
	a.outcome.Acted = true
	a.stoppedWaiting = false
	return nil
}

// renew gives the next part of a compound action, such as the option of a dropdown, its own time.
func (a *attempt) renew() { a.deadline = time.Now().Add(a.timeout) }
