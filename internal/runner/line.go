package runner

import (
	"context"
	"iter"
	"slices"

	"approxima/agent"
)

// ticket is an open run as the queue holds it in memory.
type ticket struct {
	id        string
	journeyID string
	// spare is the line of an arm, and nil for a real run.
	spare *spareLine
	// budget is shared with the other runs of its batch.
	budget *agent.Budget
	// told is how many were ahead of it when its stream last heard, or -1.
	told int
	// stop and done are set when a worker takes it. done is closed when the worker lets go.
	stop context.CancelCauseFunc
	done chan struct{}
}

// line orders the runs that wait. Apps take turns, and within an app its batches do.
type line struct {
	apps   []*appLine
	length int
}

type appLine struct {
	id string
	// batches holds the waiting runs of each, and none is empty.
	batches [][]*ticket
}

// add puts one batch's runs at the back of its app's turns.
func (l *line) add(appID string, batch []*ticket) {
	if len(batch) == 0 {
		return
	}
	at := slices.IndexFunc(l.apps, func(app *appLine) bool { return app.id == appID })
	if at < 0 {
		at, l.apps = len(l.apps), append(l.apps, &appLine{id: appID})
	}
	l.apps[at].batches = append(l.apps[at].batches, batch)
	l.length += len(batch)
}

// addFirst puts a run before all others.
func (l *line) addFirst(appID string, run *ticket) {
	app := &appLine{id: appID}
	if at := slices.IndexFunc(l.apps, func(app *appLine) bool { return app.id == appID }); at >= 0 {
		app = l.apps[at]
		l.apps = slices.Delete(l.apps, at, at+1)
	}
	app.batches, l.apps = slices.Insert(app.batches, 0, []*ticket{run}), slices.Insert(l.apps, 0, app)
	l.length++
}

// take removes the first of a line that is not empty, and sends its batch and its app to the back.
func (l *line) take() *ticket {
	app := l.apps[0]
	batch := app.batches[0]
	l.apps, app.batches = l.apps[1:], app.batches[1:]
	if len(batch) > 1 {
		app.batches = append(app.batches, batch[1:])
	}
	if len(app.batches) > 0 {
		l.apps = append(l.apps, app)
	}
	l.length--
	return batch[0]
}

// remove takes out the runs with the given ids.
func (l *line) remove(ids map[string]bool) {
	l.length = 0
	for _, app := range l.apps {
		for i, batch := range app.batches {
			app.batches[i] = slices.DeleteFunc(batch, func(t *ticket) bool { return ids[t.id] })
			l.length += len(app.batches[i])
		}
		app.batches = slices.DeleteFunc(app.batches, func(batch []*ticket) bool { return len(batch) == 0 })
	}
	l.apps = slices.DeleteFunc(l.apps, func(app *appLine) bool { return len(app.batches) == 0 })
}

// inOrder yields each run with how many take would give before it. It costs only as much as is read.
func (l *line) inOrder() iter.Seq2[int, *ticket] {
	return func(yield func(int, *ticket) bool) {
		next := inTurns(l.apps, func(app *appLine) source { return inTurns(app.batches, oneByOne) })
		for ahead := range l.length {
			if !yield(ahead, next()) {
				return
			}
		}
	}
}

// source gives one ticket at each call, and then nil.
type source func() *ticket

func oneByOne(tickets []*ticket) source {
	return func() (next *ticket) {
		if len(tickets) > 0 {
			next, tickets = tickets[0], tickets[1:]
		}
		return next
	}
}

func inTurns[Group any](groups []Group, open func(Group) source) source {
	var served []source
	return func() *ticket {
		for len(groups)+len(served) > 0 {
			var turn source
			if len(groups) > 0 {
				turn, groups = open(groups[0]), groups[1:]
			} else {
				turn, served = served[0], served[1:]
			}
			if next := turn(); next != nil {
				served = append(served, turn)
				return next
			}
		}
		return nil
	}
}
