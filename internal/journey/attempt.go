package journey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The most that may be asked for. More retries would let nearly anything pass.
const (
	MaxRepeat  = 100
	MaxRetries = 5
)

// FailFastReason is that of a journey that was skipped because another had failed.
const FailFastReason = "Another journey failed first, and the run stops at the first failure."

// MayRetry reports whether the result calls for another attempt, when a journey may have that many retries.
// A login that failed gets none, since each could count towards locking the account.
func (r Result) MayRetry(retries int) bool {
	return max(r.Attempt, 1) <= retries && (r.Status == Failed || r.Status == Indeterminate) &&
		!r.StartedAt.IsZero() && !strings.Contains(r.Reason, "Login failed: ")
}

// FirstAttempt is the id that all attempts at a journey have in common.
func (r Result) FirstAttempt() string { return cmp.Or(r.RetryOf, r.ID) }

// Fold turns the attempts at each journey into one result, in the place of the first. That is the last attempt,
// unless it ended with no verdict after one that failed: a retry that breaks must not hide a failure.
func Fold(runs []Result) []Result {
	var groups [][]Result
	places := map[string]int{}
	for _, run := range runs {
		if place, found := places[run.RetryOf]; found && run.RetryOf != "" {
			groups[place][0].Attempt = 1
			groups[place] = append(groups[place], run)
			continue
		}
		places[run.ID] = len(groups)
		groups = append(groups, []Result{run})
	}
	folded := make([]Result, len(groups))
	for i, attempts := range groups {
		deciding := 0
		for index, attempt := range attempts {
			if attempts[deciding].Status != Failed || attempt.Status == Failed || attempt.Status == Passed || attempt.Status.Open() {
				deciding = index
			}
		}
		folded[i] = attempts[deciding]
		if len(attempts) > 1 {
			folded[i].Attempts = slices.Delete(attempts, deciding, deciding+1)
		}
	}
	return folded
}

// Unsettled reports whether the journey is still to be shown to work: it did not pass, and was meant to run.
func (r Result) Unsettled() bool { return r.Status != Passed && !r.LeftOut }

// Flakiness is how the repeats of one journey ended.
type Flakiness struct {
	Name   string `json:"name"`
	File   string `json:"file"`
	Passed int    `json:"passed"`
	// Runs leaves out the repeats that were skipped.
	Runs  int  `json:"runs"`
	Flaky bool `json:"flaky"`
	// Summary is such as "7 of 10 passed".
	Summary string `json:"summary"`
}

// FlakinessOf sums up the journeys that were repeated, in their order.
func FlakinessOf(results []Result) []Flakiness {
	var all []Flakiness
	places := map[[2]string]int{}
	for _, result := range results {
		if result.Repeat == 0 || result.Status == Skipped || result.Status == Cancelled || result.Status.Open() {
			continue
		}
		key := [2]string{result.File, result.Name}
		if _, found := places[key]; !found {
			places[key], all = len(all), append(all, Flakiness{Name: result.Name, File: result.File})
		}
		sum := &all[places[key]]
		if sum.Runs++; result.Status == Passed {
			sum.Passed++
		}
		sum.Flaky, sum.Summary = sum.Passed > 0 && sum.Passed < sum.Runs, fmt.Sprintf("%d of %d passed", sum.Passed, sum.Runs)
	}
	return all
}

// OnlyQuarantinedNote goes with a pass that no journey vouches for.
const OnlyQuarantinedNote = "Only quarantined journeys ran, so this pass says nothing of the app."

// OnlyQuarantined reports whether some results are quarantined, and none of the others counts.
func OnlyQuarantined(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Quarantined && !r.LeftOut }) &&
		!slices.ContainsFunc(results, func(r Result) bool { return !r.Quarantined && !r.LeftOut })
}
