package catalog

import (
	"time"

	"approxima/internal/journey"
	"approxima/shadow"
)

// Shadowing says which of an app's real runs are followed by a run of the beta agent.
type Shadowing struct {
	On bool `json:"on"`
	// Percent of the real runs are shadowed, from 1 to 100.
	Percent int `json:"percent"`
	// DailyCapUSD is what the app's shadows may spend in a day of the server's time zone.
	DailyCapUSD float64 `json:"daily_cap_usd"`
	// SpentTodayUSD is read-only, as is Obstacle, which says why no run can be shadowed just now.
	SpentTodayUSD float64 `json:"spent_today_usd"`
	Obstacle      string  `json:"obstacle,omitempty"`
}

// DefaultShadowing is what an app begins with.
var DefaultShadowing = Shadowing{Percent: 100, DailyCapUSD: 5}

// MaxRepeats bounds ComparisonRequest.Repeats.
const MaxRepeats = 10

// ComparisonRequest asks for a suite, or all journeys, to be run Repeats times on each of two versions of the journey agent.
type ComparisonRequest struct {
	AppID       string `json:"-"`
	SuiteID     string `json:"suite_id,omitempty"`
	Environment string `json:"environment,omitempty"`
	// A and B are versions, such as "v1". Left out, they are the stable and the beta.
	A       string `json:"a,omitempty"`
	B       string `json:"b,omitempty"`
	Repeats int    `json:"repeats,omitempty"`
	// Mode "model" gives the agents every step. Left out, they get those that the literal reader does not take.
	Mode journey.Mode `json:"mode,omitempty"`
}

// Rivals are two versions of the journey agent, with the model that is configured. A version may have its own instead.
type Rivals struct {
	A     string `json:"a"`
	B     string `json:"b"`
	Model string `json:"model,omitempty"`
}

// ComparisonPlan is what a request would run.
type ComparisonPlan struct {
	Name string `json:"name"`
	Rivals
	Environment string     `json:"environment"`
	Journeys    []Selected `json:"journeys"`
	Repeats     int        `json:"repeats"`
	Runs        int        `json:"runs"`
	// ShouldFail counts the journeys that are marked so.
	ShouldFail int      `json:"should_fail"`
	LeftOut    []string `json:"left_out"`
}

// The states of a comparison.
const (
	ComparisonRunning   = "running"
	ComparisonCancelled = "cancelled"
	ComparisonFinished  = "finished"
)

// Comparison is a set of paired runs of two versions in one app: those of one
// request, or all the shadows of one stable version, beta version and model.
type Comparison struct {
	ID    string `json:"id"`
	AppID string `json:"app_id"`
	// Name is the suite's, "All journeys" or "Shadow runs".
	Name string `json:"name"`
	Rivals
	Shadows bool `json:"shadows,omitempty"`
	// Status is running while a pair is open. One of shadows is never cancelled, and more pairs may come.
	Status string `json:"status" enum:"running,cancelled,finished"`
	// Planned and Ended count pairs.
	Planned int `json:"planned"`
	Ended   int `json:"ended"`
	// CostUSD is of the runs that were made for it and have ended.
	CostUSD float64 `json:"cost_usd"`
	// LeftOut says, a line each, which journeys are not compared and why.
	LeftOut   []string  `json:"left_out,omitempty"`
	CreatedAt time.Time `json:"created_at"`

	// The rest is left out of lists. Result has only the latest hundred disagreements.
	Result *shadow.Comparison `json:"result,omitempty"`
	// Journeys has those with a pair in Result.
	Journeys []ComparedJourney `json:"journeys,omitempty"`
	// Dropped counts, by reason, the pairs that were not run to the end, and are no part of Result.
	Dropped map[string]int `json:"dropped,omitempty"`
}

// ComparedJourney sums up the pairs of one journey.
type ComparedJourney struct {
	JourneyID  string `json:"journey_id"`
	Name       string `json:"name"`
	ShouldFail bool   `json:"should_fail,omitempty"`
	// Pairs counts those with two verdicts, and Correct the right verdicts among them.
	Pairs     int          `json:"pairs"`
	Correct   shadow.Tally `json:"correct"`
	NoVerdict int          `json:"no_verdict"`
}

// PairedRuns is one pair of a comparison. Its Journey is the journey's id.
type PairedRuns struct {
	ID int64 `json:"id"`
	shadow.Pair
	Revision int `json:"revision"`
	// First is the one that runs first.
	First string `json:"first" enum:"a,b"`
	// RealA says that A is a real run, and was not made for the pair.
	RealA bool `json:"real_a,omitempty"`
}

// Dropped says why one of its runs was skipped or cancelled, or is empty.
func (p PairedRuns) Dropped() string {
	for _, arm := range []shadow.Arm{p.A, p.B} {
		if arm.Status == journey.Skipped || arm.Status == journey.Cancelled {
			return arm.Reason
		}
	}
	return ""
}

// Pairing says what a run was made for.
type Pairing struct {
	ComparisonID string `json:"comparison_id"`
	Shadow       bool   `json:"shadow,omitempty"`
	PairID       int64  `json:"pair_id"`
	JourneyID    string `json:"journey_id"`
	// Version is that of the journey agent.
	Version    string `json:"version"`
	OtherRunID string `json:"other_run_id"`
}
