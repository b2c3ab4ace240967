package runner

import (
	"fmt"
	"iter"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
)

// exactPlaces is how many at the front of the line, and of each lane that is held up, hear of every move.
const exactPlaces = 20

// announce tells waiting runs why they wait, after the line has changed by moved runs. Telling all
// of every move would cost the square of its length, so those further back hear of every tenth of the way.
func (q *Queue) announce(moved int) {
	q.moves += moved
	toAll := q.moves*10 >= q.line.length
	if toAll {
		q.moves = 0
	}
	for ahead, waiting := range q.line.inOrder() {
		isNear := ahead < exactPlaces
		if !isNear && !toAll {
			break
		}
		change := max(ahead-waiting.told, waiting.told-ahead)
		if change > 0 && (isNear || change*10 >= ahead) {
			waiting.told, waiting.toldOf = ahead, obstacle{}
			q.hub.Send(waiting.id, live.Update{Kind: live.Waiting, Text: waitingText(ahead)})
		}
	}
	for lane := range q.line.lanes() {
		if lane.isFree() {
			continue
		}
		for ahead, waiting := range lane.inOrder() {
			if ahead >= exactPlaces && !toAll {
				break
			}
			q.tellOf(lane.obstacle, waiting)
		}
	}
}

func (q *Queue) tellOf(o obstacle, waiting *ticket) {
	if waiting.toldOf != o {
		waiting.told, waiting.toldOf = -1, o
		q.hub.Send(waiting.id, live.Update{Kind: live.Waiting, Text: o.text})
	}
}

// announceObstacles tells of those that have come or gone. All hear of a sign-in, which is rare,
// but not of each session that is given back and taken.
func (q *Queue) announceObstacles() {
	moved := -1
	for lane := range q.line.lanes() {
		if lane.obstacle == lane.toldOf {
			continue
		}
		if moved = max(moved, 0); !lane.wasHeldUp || lane.obstacle.isSignIn || lane.toldOf.isSignIn || lane.obstacle.isForLong() || lane.toldOf.isForLong() {
			moved = q.line.length
		}
		lane.toldOf, lane.wasHeldUp = lane.obstacle, true
	}
	if moved >= 0 {
		q.announce(moved)
	}
}

// explain tells the queued among runs what they wait for, in one pass along the line.
func (q *Queue) explain(runs []catalog.Run) {
	if !slices.ContainsFunc(runs, func(run catalog.Run) bool { return run.Status == journey.Queued }) {
		return
	}
	q.mutex.Lock()
	defer q.mutex.Unlock()
	sought := map[string]*catalog.Run{}
	for i := range runs {
		switch run := &runs[i]; {
		case run.Status != journey.Queued:
		case run.Pairing != nil:
			run.Waiting = q.whyYielding(run.Pairing.ComparisonID)
		default:
			// One that is in no line is just entering or leaving it.
			run.Waiting, sought[run.ID] = waitingText(0), run
		}
	}
	find := func(line iter.Seq2[int, *ticket], why func(ahead int) string) {
		for ahead, waiting := range line {
			if len(sought) == 0 {
				return
			}
			if run := sought[waiting.id]; run != nil {
				run.Waiting = why(ahead)
				delete(sought, waiting.id)
			}
		}
	}
	find(q.line.inOrder(), waitingText)
	for lane := range q.line.lanes() {
		find(lane.inOrder(), func(int) string { return lane.obstacle.text })
	}
}

// whyYielding is the text for a queued arm. The mutex is held.
func (q *Queue) whyYielding(comparisonID string) string {
	for _, line := range q.spare {
		if line.comparisonID != comparisonID {
			continue
		}
		if o := q.runner.turns.obstacleTo(line.need); o.text != "" {
			return o.text
		}
	}
	return yieldingText
}

func waitingText(ahead int) string {
	if ahead == 0 {
		return "Waiting for a browser (next in line)"
	}
	return fmt.Sprintf("Waiting for a browser (%d ahead)", ahead)
}

// isWanted reports whether a real run waits for one of a credential's sessions.
func (q *Queue) isWanted(credentialID string) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for lane := range q.line.lanes() {
		if lane.need.credentialID == credentialID && !lane.isFree() && !lane.obstacle.isSignIn && !lane.obstacle.isWorker {
			return true
		}
	}
	return false
}
