package runner

import (
	"slices"

	"approxima/agent"
)

const yieldingText = "Waiting until real runs leave a browser free"

// spareLine holds one comparison's waiting arms, in the order that they are to run.
type spareLine struct {
	comparisonID string
	// shadowsOf is the app's id, if these are shadows.
	shadowsOf string
	budget    *agent.Budget
	waiting   []*ticket
}

// next removes the run that a free worker may start, or returns nil. The mutex is held.
func (q *Queue) next() *ticket {
	isClear := func(real *ticket) bool {
		return !q.anyTaken(func(taken *ticket) bool { return taken.spare != nil && taken.journeyID == real.journeyID })
	}
	if at := slices.IndexFunc(q.held, isClear); at >= 0 {
		next := q.held[at]
		q.held = slices.Delete(q.held, at, at+1)
		return next
	}
	for q.line.length > 0 {
		next := q.line.take()
		if q.announce(1); isClear(next) {
			return next
		}
		// Stopping the arm would leave the app half changed, which could sway the real verdict.
		q.held = append(q.held, next)
	}
	if len(q.held) > 0 {
		return nil
	}
	return q.nextArm()
}

// nextArm lets comparisons take turns, and leaves a worker for real runs if there are several.
func (q *Queue) nextArm() *ticket {
	arms, busy := 0, map[string]bool{}
	for _, taken := range q.taken {
		if busy[taken.journeyID] = true; taken.spare != nil {
			arms++
		}
	}
	if arms >= max(q.runner.options.Workers-1, 1) {
		return nil
	}
	for turn, line := range q.spare {
		// An app's shadows go one at a time, so that each knows how much of the day's cap is left.
		if line.shadowsOf != "" && q.anyTaken(func(taken *ticket) bool { return taken.spare != nil && taken.spare.shadowsOf == line.shadowsOf }) {
			continue
		}
		at := slices.IndexFunc(line.waiting, func(arm *ticket) bool { return !busy[arm.journeyID] })
		if at < 0 {
			continue
		}
		next := line.waiting[at]
		line.waiting, q.spare = slices.Delete(line.waiting, at, at+1), slices.Delete(q.spare, turn, turn+1)
		if len(line.waiting) > 0 {
			q.spare = append(q.spare, line)
		}
		return next
	}
	return nil
}

func (q *Queue) anyTaken(matches func(*ticket) bool) bool {
	for _, taken := range q.taken {
		if matches(taken) {
			return true
		}
	}
	return false
}

// removeAside takes runs out of what waits apart from the line. The mutex is held.
func (q *Queue) removeAside(ids map[string]bool) {
	isGone := func(waiting *ticket) bool { return ids[waiting.id] }
	for _, line := range q.spare {
		line.waiting = slices.DeleteFunc(line.waiting, isGone)
	}
	q.spare = slices.DeleteFunc(q.spare, func(line *spareLine) bool { return len(line.waiting) == 0 })
	q.held = slices.DeleteFunc(q.held, isGone)
	q.arrived.Broadcast()
}
