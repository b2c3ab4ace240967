package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/shadow"
)

// compare-now.js has the same words.
const noneShouldFail = "No journey is marked as one that should fail, so an agent that passes everything could not be caught."

func number(count int) string { return humanize.Comma(int64(count)) }

func pairsEnded(c catalog.Comparison) string {
	if c.Ended == c.Planned {
		return number(c.Ended)
	}
	return number(c.Ended) + " of " + number(c.Planned)
}

func pValue(p float64) string {
	if p < 0.0001 {
		return "p < 0.0001"
	}
	return fmt.Sprintf("p = %.2g", p)
}

// points words a difference of two shares, such as "+12.5".
func points(difference float64) string {
	rounded := math.Round(difference*1000) / 10
	if rounded == 0 {
		return "0"
	}
	return fmt.Sprintf("%+g", rounded)
}

// gain is B's share of right verdicts less A's, with its interval, since B is the one on trial.
func gain(result *shadow.Comparison) (difference, low, high float64) {
	return -result.Difference, -result.Interval[1], -result.Interval[0]
}

// tone colours the conclusion.
func (c comparisonView) tone() journey.Status {
	switch {
	case c.Result.Winner != "":
		return journey.Passed
	case isRunning(c.Comparison):
		return journey.Running
	case c.Result.FalsePasses != shadow.Tally{}:
		return journey.Indeterminate
	default:
		return journey.Skipped
	}
}

func (c comparisonView) anyShouldFail() bool {
	return slices.ContainsFunc(c.Journeys, func(each catalog.ComparedJourney) bool { return each.ShouldFail })
}

func (c comparisonView) hasRepeats() bool {
	return slices.ContainsFunc(c.Journeys, func(each catalog.ComparedJourney) bool { return each.Pairs+each.NoVerdict > 1 })
}

// mostDifferentFirst puts the journeys that carry the result at the top.
func (c comparisonView) mostDifferentFirst() []catalog.ComparedJourney {
	gap := func(j catalog.ComparedJourney) float64 {
		return math.Abs(float64(j.Correct.A-j.Correct.B)) / float64(max(j.Pairs, 1))
	}
	return slices.SortedStableFunc(slices.Values(c.Journeys), func(x, y catalog.ComparedJourney) int { return cmp.Compare(gap(y), gap(x)) })
}

func (c comparisonView) pairAddress(pair catalog.PairedRuns) string {
	return fmt.Sprintf("/comparisons/%s/pairs/%d", c.ID, pair.ID)
}
