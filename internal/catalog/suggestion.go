package catalog

import (
	"fmt"
	"strconv"
	"time"

	"approxima/internal/journey"
)

// ClosingCheckRow stands for the closing check where a row of the steps is expected.
const ClosingCheckRow = -1

// FirstInnerRow is the row of the first step that is nested or cleans up. The others follow it in the order of AllSteps.
const FirstInnerRow = 10_000

// Rows has the row of each of AllSteps.
func (d Document) Rows() (rows []int) {
	top, inner := 0, FirstInnerRow
	for path := range d.AllSteps() {
		if path == "steps."+strconv.Itoa(top) {
			rows, top = append(rows, top), top+1
		} else {
			rows, inner = append(rows, inner), inner+1
		}
	}
	return rows
}

// OpenSuggestion waits on one step of a journey or skill to be accepted or dismissed.
type OpenSuggestion struct {
	ID    string    `json:"id"`
	AppID string    `json:"app_id"`
	Entry Reference `json:"entry"`
	// Revision is the entry's current one, and Row the step's place in it, from 0, or ClosingCheckRow.
	Revision int `json:"revision"`
	Row      int `json:"row"`
	// Number is that of a step of the top level in the editor and in a run. Only a list of changes has it.
	Number int `json:"-"`
	Advice
}

// Advice is what all the runs that made one suggestion have said of it.
type Advice struct {
	// The index and picture are those of RunID, the last such run. Saves is from the last one that paid for the step.
	journey.Suggestion
	RunID  string    `json:"run_id"`
	SeenAt time.Time `json:"seen_at"`
	// Environments are where it was seen. A run against an address of its own adds that host.
	Environments []string `json:"environments"`
	// Replays says that the step has a recording, so that it needs no model on this server as it is.
	Replays bool `json:"replays"`
}

// Change is equal for just those suggestions that turn the same words into the same steps.
func (a Advice) Change() string { return fmt.Sprintf("%q %q", a.Step, a.Steps) }

// SuggestedChange is the open suggestions that make one change.
type SuggestedChange struct {
	Step               string           `json:"step"`
	Steps              []string         `json:"steps"`
	ChangesExpectation bool             `json:"changes_expectation"`
	Suggestions        []OpenSuggestion `json:"suggestions"`
	// Places counts them in the whole app, whatever the filter.
	Places int `json:"places"`
}

// SuggestionFilter narrows a list of suggested changes, which has the most widespread first.
type SuggestionFilter struct {
	AppID, EntryID string
	Paging
}

// Accepting says how a suggestion is accepted.
type Accepting struct {
	// Everywhere takes along the app's other suggestions of the same change.
	Everywhere bool `json:"everywhere,omitempty"`
	// ConfirmExpectation is needed for one that changes what a step expects.
	ConfirmExpectation bool `json:"confirm_expectation,omitempty"`
}

// Accepted is what came of accepting.
type Accepted struct {
	// Suggestions are as they stood just before, and Entries as they are now.
	Suggestions []OpenSuggestion `json:"suggestions"`
	Entries     []Entry          `json:"entries"`
}

// Payoff is a journey's first pass since a suggestion was accepted, and its last verdict before, in that environment.
type Payoff struct {
	Before, After Run
	// Edited says that the journey was also changed between the accepting and After.
	Edited bool
}
