package manage

import (
	"cmp"
	"slices"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// standing sums up an app's journeys by their last runs.
type standing struct {
	total, open int
	// last counts journeys by their standing, those that never ran under "".
	last  map[journey.Status]int
	ranAt time.Time
}

func standingOf(journeys []catalog.Listed) standing {
	sum := standing{total: len(journeys), last: map[journey.Status]int{}}
	for _, each := range journeys {
		mark := lastMark(each)
		sum.last[each.Standing()]++
		if isOpen(each) {
			sum.open++
		}
		if mark.At.After(sum.ranAt) {
			sum.ranAt = mark.At
		}
	}
	return sum
}

func (s standing) neverRan() bool { return s.last[""] == s.total }

// byUrgency orders statuses from those that need a look to those that need none.
var byUrgency = []journey.Status{
	journey.Failed, journey.Indeterminate, journey.Running, journey.Queued,
	journey.Passed, journey.Cancelled, journey.Skipped, "",
}

func sortByUrgency(journeys []catalog.Listed) {
	// An open run leaves a row where it was, so that rows do not jump under the pointer.
	rank := func(each catalog.Listed) int {
		for _, mark := range each.Recent {
			if !mark.Status.Open() && mark.Status != journey.Cancelled {
				return min(slices.Index(byUrgency, mark.Status), 2)
			}
		}
		return 2
	}
	slices.SortStableFunc(journeys, func(a, b catalog.Listed) int { return cmp.Compare(rank(a), rank(b)) })
}

func lastMark(listed catalog.Listed) catalog.Mark {
	if len(listed.Recent) == 0 {
		return catalog.Mark{}
	}
	return listed.Recent[0]
}

func lastFailure(listed catalog.Listed) catalog.Mark {
	for _, mark := range listed.Recent {
		if mark.Status == journey.Failed {
			return mark
		}
	}
	return lastMark(listed)
}

func isOpen(listed catalog.Listed) bool {
	return slices.ContainsFunc(listed.Recent, func(mark catalog.Mark) bool { return mark.Status.Open() })
}

func anyBatchOpen(batches []catalog.Batch) bool {
	return slices.ContainsFunc(batches, func(batch catalog.Batch) bool { return batch.Status.Open() })
}
