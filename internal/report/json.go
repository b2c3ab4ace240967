package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approxima/internal/journey"
)

// WriteJSON writes every result in full, under the verdict of them all.
func WriteJSON(w io.Writer, results []journey.Result) error {
	// Scripts iterate over these lists, so they are never null.
	journeys := append([]journey.Result{}, results...)
	for i := range journeys {
		if journeys[i].Steps == nil {
			journeys[i].Steps = []journey.StepResult{}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Status    journey.Status      `json:"status"`
		Note      string              `json:"note,omitempty"`
		Flakiness []journey.Flakiness `json:"flakiness,omitempty"`
		Journeys  []journey.Result    `json:"journeys"`
	}{overall(results), caveat(results), journey.FlakinessOf(results), journeys})
	if err != nil {
		return fmt.Errorf("write the JSON report: %w", err)
	}
	return nil
}

// mostReportBytes is room for about 100,000 ten-step journeys.
const mostReportBytes = 512 << 20

// ReadJSON reads what WriteJSON wrote, also after a shell has saved it with a byte order mark.
func ReadJSON(r io.Reader) ([]journey.Result, error) {
	const remedy = "Make one with: approxima run --json FILE"
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostReportBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > mostReportBytes {
		return nil, errors.New("a report may have at most 512 MiB")
	}
	var report struct{ Journeys []journey.Result }
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, fmt.Errorf("this is not a whole JSON report (%w). %s", err, remedy)
	}
	if len(report.Journeys) == 0 {
		return nil, errors.New("it lists no journeys. " + remedy)
	}
	ended := []journey.Status{journey.Passed, journey.Failed, journey.Indeterminate, journey.Skipped, journey.Cancelled}
	for i, result := range report.Journeys {
		if !slices.Contains(ended, result.Status) {
			return nil, fmt.Errorf("journey %d has the status %s, so this is not the report of a finished run. %s", i+1, journey.Quote(string(result.Status)), remedy)
		}
	}
	return report.Journeys, nil
}
