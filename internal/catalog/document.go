package catalog

import (
	"encoding/json"
	"errors"
)

// Document is a journey or skill as its author wrote it: the fields of a journey file.
type Document struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// CaseID and Preconditions come from a test manager. They are kept and shown, and never run.
	CaseID        string `json:"case_id,omitempty"`
	Preconditions string `json:"preconditions,omitempty"`
	Start         string `json:"start,omitempty"`
	Goal          string `json:"goal,omitempty"`
	Steps         []Step `json:"steps,omitempty"`
	Expect        string `json:"expect,omitempty"`
	// After clean up, whatever the verdict.
	After      []Step   `json:"after,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	Viewport   string   `json:"viewport,omitempty"`
	Locale     string   `json:"locale,omitempty"`
	Timezone   string   `json:"timezone,omitempty"`
	AsTask     bool     `json:"as_task,omitempty"`
	TimeLimit  Amount   `json:"time_limit,omitempty"`
	TurnLimit  Amount   `json:"turn_limit,omitempty"`
	CostLimit  Amount   `json:"cost_limit,omitempty"`
	Credential string   `json:"credential,omitempty"`
	// Quarantined has it run and reported without counting towards a combined verdict.
	Quarantined bool `json:"quarantined,omitempty"`
	// Disabled has it skipped wherever it is selected.
	Disabled bool `json:"disabled,omitempty"`
	// ShouldFail tells comparisons that failing is the correct verdict. It changes no verdict.
	ShouldFail bool `json:"should_fail,omitempty"`
	// Shadow, if false, keeps it from being run again to compare agents. A checked document leaves true out.
	Shadow *bool `json:"shadow,omitempty"`
}

// NoShadow reports whether the journey has opted out of shadow runs.
func (d Document) NoShadow() bool { return d.Shadow != nil && !*d.Shadow }

// Empty reports whether there is nothing to run.
func (d Document) Empty() bool { return len(d.Steps) == 0 && d.Goal == "" && d.Expect == "" }

// Amount is a limit as it was typed, such as 5 or "90s".
type Amount string

// UnmarshalJSON takes a number as well as a string, as a file does.
func (a *Amount) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) == nil {
		return nil
	}
	var number json.Number
	if json.Unmarshal(data, &number) != nil {
		return errors.New(`a limit is a number, or text such as "90s"`)
	}
	*a = Amount(number)
	return nil
}
