package runner

import (
	"container/list"
	"context"
	"iter"
	"slices"

	"approxima/agent"
)

// ticket is an open run as the queue holds it in memory.
type ticket struct {
	id        string
	journeyID string
	// laneKey is empty for a run with no credential. Runs with the same one wait for the same things.
	laneKey string
	// lane and order, its place in its batch, are set by the line.
	lane  *lane
	order int
	// spare is the line of an arm, and nil for a real run.
	spare *spareLine
	// budget and request are shared with the other runs of its batch.
	budget  *agent.Budget
	request *request
	// need is as it was when last read.
	need need
	// told is how many were ahead of it when its stream last heard, or -1. toldOf is the obstacle that it heard of instead.
	told   int
	toldOf obstacle
	// resumed is set for a run that was with a worker when the server started.
	resumed *resumed
	// pass, stop and done are set when a worker takes it. done is closed when the worker lets go.
	pass *pass
	stop context.CancelCauseFunc
	done chan struct{}
}

// line orders the runs that wait. Apps take turns, and within an app its batches do.
// Runs that wait for a credential are passed over lane by lane, at no cost for each run or batch.
type line struct {
	apps   []*appLine
	length int
	// turns counts those that have been given out.
	turns int
}

type appLine struct {
	id    string
	lanes []*lane
}

// lane holds the runs of one credential, or of none.
type lane struct {
	key string
	// need is that of its last run to reach the front.
	need     need
	obstacle obstacle
	// toldOf is the obstacle that its runs last heard of, and wasHeldUp says that there has been one.
	toldOf    obstacle
	wasHeldUp bool
	// shares are in the order of their batches' turns, and none is empty.
	shares list.List
}

// share is those of one batch's runs that are in one lane.
type share struct {
	batch   *batchLine
	lane    *lane
	element *list.Element
	tickets []*ticket
}

type batchLine struct {
	turn   int
	shares []*share
}

func (l *lane) isFree() bool { return l.obstacle == obstacle{} }

func shareAt(element *list.Element) *share {
	found, _ := element.Value.(*share)
	return found
}

// add puts one batch's runs at the back of its app's turns.
func (l *line) add(appID string, tickets []*ticket) {
	if len(tickets) == 0 {
		return
	}
	at := slices.IndexFunc(l.apps, func(app *appLine) bool { return app.id == appID })
	if at < 0 {
		at, l.apps = len(l.apps), append(l.apps, &appLine{id: appID})
	}
	l.turns++
	batch, shares := &batchLine{turn: l.turns}, map[string]*share{}
	for order, run := range tickets {
		part := shares[run.laneKey]
		if part == nil {
			part = &share{batch: batch, lane: l.apps[at].laneFor(run.laneKey)}
			part.element, shares[run.laneKey], batch.shares = part.lane.shares.PushBack(part), part, append(batch.shares, part)
		}
		run.need.appID = appID
		run.lane, run.order, part.tickets = part.lane, order, append(part.tickets, run)
	}
	l.length += len(tickets)
}

func (a *appLine) laneFor(key string) *lane {
	at := slices.IndexFunc(a.lanes, func(l *lane) bool { return l.key == key })
	if at < 0 {
		at, a.lanes = len(a.lanes), append(a.lanes, &lane{key: key, need: need{appID: a.id}})
	}
	return a.lanes[at]
}

// addFirst puts a run before all others.
func (l *line) addFirst(appID string, run *ticket) {
	l.add(appID, []*ticket{run})
	last := run.lane.shares.Back()
	shareAt(last).batch.turn = -l.turns
	run.lane.shares.MoveToFront(last)
	at := slices.IndexFunc(l.apps, func(app *appLine) bool { return app.id == appID })
	app := l.apps[at]
	l.apps = slices.Insert(slices.Delete(l.apps, at, at+1), 0, app)
}

// review learns what now stands in the way of each lane.
func (l *line) review(t *turns) {
	for lane := range l.lanes() {
		lane.obstacle = t.obstacleTo(lane.need)
	}
}

func (l *line) lanes() iter.Seq[*lane] {
	return func(yield func(*lane) bool) {
		for _, app := range l.apps {
			for _, lane := range app.lanes {
				if !yield(lane) {
					return
				}
			}
		}
	}
}

// front finds the share whose first run is next among the free lanes, and the place of its app.
func (l *line) front() (first *share, at int) {
	for at, app := range l.apps {
		for _, lane := range app.lanes {
			head := shareAt(lane.shares.Front())
			if lane.isFree() && (first == nil || head.batch.turn < first.batch.turn || head.batch == first.batch && head.tickets[0].order < first.tickets[0].order) {
				first = head
			}
		}
		if first != nil {
			return first, at
		}
	}
	return nil, 0
}

// first is the run that take would give, or nil if none is free to go.
func (l *line) first() *ticket {
	if part, _ := l.front(); part != nil {
		return part.tickets[0]
	}
	return nil
}

// take removes the first, which must exist, and sends its batch and its app to the back.
func (l *line) take() *ticket {
	part, at := l.front()
	app, next := l.apps[at], part.tickets[0]
	part.tickets = part.tickets[1:]
	part.dropIfEmpty()
	l.turns++
	part.batch.turn = l.turns
	for _, other := range part.batch.shares {
		other.lane.shares.MoveToBack(other.element)
	}
	if l.apps = slices.Delete(l.apps, at, at+1); app.tidy() {
		l.apps = append(l.apps, app)
	}
	l.length--
	return next
}

func (s *share) dropIfEmpty() {
	if len(s.tickets) == 0 {
		s.lane.shares.Remove(s.element)
		s.batch.shares = slices.DeleteFunc(s.batch.shares, func(other *share) bool { return other == s })
	}
}

// tidy drops the empty lanes, and reports whether any is left.
func (a *appLine) tidy() bool {
	a.lanes = slices.DeleteFunc(a.lanes, func(l *lane) bool { return l.shares.Len() == 0 })
	return len(a.lanes) > 0
}

// remove takes out the runs with the given ids.
func (l *line) remove(ids map[string]bool) {
	l.length = 0
	for lane := range l.lanes() {
		for element := lane.shares.Front(); element != nil; {
			part := shareAt(element)
			element, part.tickets = element.Next(), slices.DeleteFunc(part.tickets, func(t *ticket) bool { return ids[t.id] })
			l.length += len(part.tickets)
			part.dropIfEmpty()
		}
	}
	l.apps = slices.DeleteFunc(l.apps, func(app *appLine) bool { return !app.tidy() })
}
