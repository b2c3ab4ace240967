package report

import (
	"encoding/json"
	"fmt"
	"io"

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
		Status   journey.Status   `json:"status"`
		Journeys []journey.Result `json:"journeys"`
	}{overall(results), journeys})
	if err != nil {
		return fmt.Errorf("write the JSON report: %w", err)
	}
	return nil
}
