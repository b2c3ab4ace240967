package catalog

import (
	"cmp"
	"time"

	"approxima/internal/journey"
)

// Request asks for runs. It selects a suite, or else JourneyIDs and the journeys
// with any of Tags, or else all of the app's journeys.
type Request struct {
	AppID      string   `json:"-"`
	SuiteID    string   `json:"suite_id,omitempty"`
	JourneyIDs []string `json:"journey_ids,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	RunOptions
	Trigger Trigger `json:"-"`
	// Among, unless it is nil, narrows what is selected to the journeys with these ids.
	Among map[string]bool `json:"-"`
	// Unchecked leaves out the reading of steps, which is most of a selection's cost, and so the faults that it would find.
	Unchecked bool `json:"-"`
}

// RunOptions vary the runs of one request. Each may be left out.
type RunOptions struct {
	Environment string `json:"environment,omitempty"`
	// URL overrides the environment's, which makes the runs a preview.
	URL       string            `json:"url,omitempty"`
	Variables map[string]string `json:"variables,omitempty"`
	Mode      journey.Mode      `json:"mode,omitempty"`
	Fresh     bool              `json:"fresh,omitempty"`
	Strict    bool              `json:"strict,omitempty"`
	// Timeout is a duration such as "10s".
	Timeout string `json:"timeout,omitempty"`
	// Agent is a version of the journey agent, such as "v2". Left out, it is the stable one.
	Agent string `json:"agent,omitempty"`
	// Browser names a remote browser in the settings. Left out, it is the server's or the worker's own.
	Browser string `json:"browser,omitempty"`
	// OnlyTags narrows what is selected to the journeys with any of them, and Failed to
	// those that did not pass when they last ran in the same environment and at the same address.
	OnlyTags []string `json:"only_tags,omitempty"`
	Failed   bool     `json:"failed,omitempty"`
	// FailFast skips the runs that have not started once a journey has failed.
	FailFast bool `json:"fail_fast,omitempty"`
	// Repeat is how often each journey runs, and Retries how many more attempts one gets that did not pass.
	Repeat  int `json:"repeat,omitempty"`
	Retries int `json:"retries,omitempty"`
}

// Probe asks whether the app answers where runs with these options would go.
type Probe struct {
	RunOptions
	// Path lies under the base URL. Left out, that itself is asked.
	Path string `json:"path,omitempty" maxLength:"2000"`
}

// Trigger says what asked for a batch.
type Trigger string

// The triggers.
const (
	OnRequest  Trigger = "request"
	OnSchedule Trigger = "schedule"
)

// Selection is what a request would run.
type Selection struct {
	AppID string `json:"app_id"`
	// Name is the suite's, the only journey's, or "3 journeys".
	Name        string     `json:"name"`
	Environment string     `json:"environment"`
	Journeys    []Selected `json:"journeys"`
	// PreviewURL is the request's address, unless that is the environment's own.
	PreviewURL string `json:"-"`
	// Partial says that the options have left out some of a suite's journeys.
	Partial bool `json:"-"`
}

// Selected is one journey of a selection.
type Selected struct {
	JourneyID string `json:"journey_id"`
	Name      string `json:"name"`
	Revision  int    `json:"revision"`
	// Skip says why it will be skipped: it is empty or disabled.
	Skip string `json:"skip,omitempty"`
	// Fault says why it will have no verdict, such as an unknown variable.
	Fault string `json:"fault,omitempty"`
	// Expanded is the journey as it will run, whatever is saved meanwhile.
	Expanded journey.Journey `json:"-"`
}

// Batch is the runs of one request, followed to a combined verdict.
type Batch struct {
	ID      string  `json:"id"`
	AppID   string  `json:"app_id"`
	SuiteID string  `json:"suite_id,omitempty"`
	Name    string  `json:"name"`
	Trigger Trigger `json:"trigger"`
	// Options.Environment is always set. Options.Variables lacks the request's values for secrets, which are in Sealed.
	Options RunOptions `json:"options"`
	Sealed  []byte     `json:"-"`
	// Preview says that it ran at Options.URL, and Partial that it has only some of its suite's journeys.
	// Neither kind tells how a suite stands, and a preview tells nothing of its environment.
	Preview bool `json:"preview,omitempty"`
	Partial bool `json:"partial,omitempty"`
	// Status leaves out the journeys that were skipped before the start. With no others, it is skipped.
	Status journey.Status `json:"status"`
	// Reason says why a whole batch was skipped or could not start.
	Reason    string                 `json:"reason,omitempty"`
	Counts    map[journey.Status]int `json:"counts"`
	Total     int                    `json:"total"`
	CostUSD   float64                `json:"cost_usd"`
	CreatedAt time.Time              `json:"created_at"`
	EndedAt   time.Time              `json:"ended_at,omitzero"`
	// Counts and Total have every run. Deciding has those that set Status: one attempt of each journey that is not in quarantine.
	Deciding map[journey.Status]int `json:"deciding"`
	// Quarantined counts the journeys that are, and Flaky those that passed on a retry.
	Quarantined int `json:"quarantined,omitempty"`
	Flaky       int `json:"flaky,omitempty"`
}

// Run is one journey of the JSON report, with where it came from.
// A run of the command line has no app, journey or batch.
type Run struct {
	journey.Result
	AppID       string    `json:"app_id,omitempty"`
	JourneyID   string    `json:"journey_id,omitempty"`
	Revision    int       `json:"revision,omitempty"`
	BatchID     string    `json:"batch_id,omitempty"`
	Environment string    `json:"environment,omitempty"`
	QueuedAt    time.Time `json:"queued_at,omitzero"`
	// Preview says that it ran at another address than its environment's.
	Preview bool `json:"preview,omitempty"`
	// Worker names the worker that has it or had it last, on a server with NATS.
	Worker string `json:"worker,omitempty"`
	// Waiting says what a queued run waits for, such as "Waiting for a browser (3 ahead)".
	Waiting string `json:"waiting,omitempty"`
	// Pairing is set on a run that was made only to compare agents. That has no JourneyID or BatchID, and is in no list.
	Pairing *Pairing `json:"pairing,omitempty"`
}

// RunFilter narrows a list of runs, which has the newest first, or a batch's own order.
type RunFilter struct {
	AppID, JourneyID, BatchID, Environment string
	// Local selects the runs of the command line.
	Local  bool
	Status journey.Status
	// Search matches names, in any case.
	Search string
	Paging
}

// BatchFilter narrows a list of batches, which has the newest first.
type BatchFilter struct {
	AppID, SuiteID string
	// Telling leaves out previews and partial batches.
	Telling bool
	Paging
}

// Mark is a run in a journey's history.
type Mark struct {
	RunID       string         `json:"run_id"`
	Status      journey.Status `json:"status"`
	Reason      string         `json:"reason,omitempty"`
	Revision    int            `json:"revision"`
	Environment string         `json:"environment"`
	At          time.Time      `json:"at"`
	DurationMS  int64          `json:"duration_ms"`
}

// DayCost is what an app's runs spent on models in one day of the server's time zone.
type DayCost struct {
	// Day is such as "2026-03-01".
	Day        string  `json:"day"`
	CostUSD    float64 `json:"cost_usd"`
	ModelCalls int     `json:"model_calls"`
	Runs       int     `json:"runs"`
}

// Overview is the state of an app at a glance.
type Overview struct {
	Journeys []Listed `json:"journeys"`
	// Costs has each of the last 30 days, the oldest first.
	Costs []DayCost `json:"costs"`
	// Suggestions counts the open ones on the app's journeys and skills.
	Suggestions int `json:"suggestions"`
}

// Results are the runs of a batch as reports have them, where one that was cancelled or is still open has no verdict.
// The attempts at a journey are folded into one result.
func Results(runs []Run) []journey.Result {
	results := make([]journey.Result, len(runs))
	for i, run := range runs {
		results[i] = run.Result
		results[i].LeftOut = run.Status == journey.Skipped && run.Reason != journey.FailFastReason
		if run.Status == journey.Cancelled || run.Status.Open() {
			results[i].Status, results[i].Reason = journey.Indeterminate, cmp.Or(run.Reason, "The run was last seen "+string(run.Status)+".")
		}
	}
	return journey.Fold(results)
}
