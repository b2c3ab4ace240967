package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"approxima/internal/journey"
)

var doorWords = map[string]string{
	"in": journey.SignInWords, "out": journey.SignOutWords, "inAddress": journey.SignInAddress, "outAddress": journey.SignOutAddress,
}

// Door reads what the current tab and its frames show of signing in. It does nothing to the page.
func (p *Page) Door(ctx context.Context, query journey.DoorQuery) (journey.Door, error) {
	var door journey.Door
	op := journey.Op{Kind: journey.Wait}
	if query.Thorough {
		op = journey.Op{Kind: journey.ExpectNot, Check: &journey.Check{Subject: journey.Text}}
	}
	isPending := false
	if query.Timeout > 0 {
		a := p.newAttempt(ctx, op, query.Timeout)
		err := a.wait()
		f, isFault := errors.AsType[*fault](err)
		if err != nil && !errors.Is(err, errAnswered) && (!isFault || f.cause == journey.Broken) {
			return door, err
		}
		isPending = isFault || a.stoppedWaiting
	}
	a := p.newAttempt(ctx, op, graceTime)
	for peek(p, func() bool { return p.dialog == nil && p.front() != nil && p.front().unreachable == "" }) {
		var err error
		if door, err = a.readDoor(); err == nil {
			break
		}
		if !errors.Is(err, errInterrupted) || time.Since(a.began) > a.answerTime() {
			return door, err
		}
		if err := a.pause(lastPause); err != nil {
			return door, err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.front()
	if t == nil {
		return door, errNoTab
	}
	door.URL, door.Status, door.Sent, door.Pending = cmp.Or(t.unreachable, t.url), t.status, p.sent, isPending
	door.HasPopup = slices.ContainsFunc(p.tabs, func(other *tab) bool { return other.isPopup && other != t })
	return door, nil
}

func (a *attempt) readDoor() (journey.Door, error) {
	var whole journey.Door
	if err := a.lookNow(); err != nil {
		return whole, err
	}
	bestRank := 0
	for _, v := range a.root.all() {
		part, err := call[struct {
			journey.Door
			Rank      int
			IsForeign bool
		}](a, v.world, "door", doorWords, v.uniqueID)
		if err != nil && (v == a.root || !errors.Is(err, errInterrupted)) {
			return whole, err
		}
		if part.Rank > bestRank {
			whole.Form, bestRank = part.Form, part.Rank
		}
		// What a framed page of another site offers is no way into this one.
		if !part.IsForeign {
			whole.Entries = append(whole.Entries, part.Entries...)
			whole.ShowsExit, whole.HasExit = whole.ShowsExit || part.ShowsExit, whole.HasExit || part.HasExit
		}
		whole.Banner, whole.HasPassword = cmp.Or(whole.Banner, part.Banner), whole.HasPassword || part.HasPassword
		if v == a.root || part.HasPassword || part.Form != nil {
			whole.Document += v.uniqueID
		}
	}
	return whole, nil
}
