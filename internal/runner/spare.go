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
	request   *request
	waiting   []*ticket
	// need is that of its last arm to reach the front. While that is held up, so are the others.
	need need
}

// next finds the run that a free worker may start, or returns nil. The mutex is held.
func (q *Queue) next() *ticket {
	turns := q.runner.turns
	if !turns.hasFreeWorker() {
		return nil
	}
	isClear := func(real *ticket) bool {
		return !q.anyTaken(func(taken *ticket) bool { return taken.spare != nil && taken.journeyID == real.journeyID })
	}
	for _, next := range q.held {
		if isClear(next) && turns.obstacleTo(next.need) == (obstacle{}) {
			return next
		}
	}
	for next := q.line.first(); next != nil; next = q.line.first() {
		if isClear(next) {
			return next
		}
		// Stopping the arm would leave the app half changed, which could sway the real verdict.
		q.held = append(q.held, q.line.take())
		q.announce(1)
	}
	if len(q.spare) == 0 || len(q.held) > 0 || !q.line.waitsOnlyForLabels() {
		return nil
	}
	return q.nextArm()
}

// withdraw removes what next has just given from where it waited.
func (q *Queue) withdraw(next *ticket) {
	isNext := func(waiting *ticket) bool { return waiting == next }
	switch line := next.spare; {
	case line != nil:
		line.waiting = slices.DeleteFunc(line.waiting, isNext)
		if q.spare = slices.DeleteFunc(q.spare, func(other *spareLine) bool { return other == line }); len(line.waiting) > 0 {
			q.spare = append(q.spare, line)
		}
	case slices.Contains(q.held, next):
		q.held = slices.DeleteFunc(q.held, isNext)
	default:
		q.line.take()
		q.line.review(q.runner.turns)
		q.announce(1)
	}
}

// nextArm lets comparisons take turns, and leaves a worker for real runs if there are several.
func (q *Queue) nextArm() *ticket {
	arms, busy := 0, map[string]bool{}
	for _, taken := range q.taken {
		if busy[taken.journeyID] = true; taken.spare != nil {
			arms++
		}
	}
	if arms >= max(q.runner.capacity()-1, 1) {
		return nil
	}
	for _, line := range q.spare {
		// An app's shadows go one at a time, so that each knows how much of the day's cap is left.
		if line.shadowsOf != "" && q.anyTaken(func(taken *ticket) bool { return taken.spare != nil && taken.spare.shadowsOf == line.shadowsOf }) {
			continue
		}
		at := slices.IndexFunc(line.waiting, func(arm *ticket) bool { return !busy[arm.journeyID] })
		if at < 0 {
			continue
		}
		o := q.runner.turns.obstacleTo(line.need)
		if o == (obstacle{}) {
			return line.waiting[at]
		}
		q.tellOf(o, line.waiting[at])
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
