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

// Document is a JSON report.
type Document struct {
	Status    journey.Status      `json:"status"`
	Note      string              `json:"note,omitempty"`
	Shard     *Shard              `json:"shard,omitempty"`
	Flakiness []journey.Flakiness `json:"flakiness,omitempty"`
	Journeys  []journey.Result    `json:"journeys"`
}

// Shard says which part of a split run a report holds.
type Shard struct {
	// Index counts from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Selection is a hash of what was split, which all its shards share.
	Selection string `json:"selection"`
	// Total counts the results of all shards. Places says where among them, from 1, each of this one's belongs.
	Total  int   `json:"total"`
	Places []int `json:"places"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Verdict is the status that the report's journeys give it.
func (d Document) Verdict() journey.Status {
	if d.Shard != nil && len(d.Shard.Places)+len(d.Journeys) == 0 {
		return journey.Skipped
	}
	return overall(d.Journeys)
}

// WriteJSON writes every result in full, under the verdict of them all.
func WriteJSON(w io.Writer, results []journey.Result) error { return WriteShardJSON(w, results, nil) }

// WriteShardJSON is WriteJSON for a run that may be a shard.
func WriteShardJSON(w io.Writer, results []journey.Result, shard *Shard) error {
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
	document := Document{Note: caveat(results), Shard: shard, Flakiness: journey.FlakinessOf(results), Journeys: journeys}
	document.Status = document.Verdict()
	if err := encoder.Encode(document); err != nil {
		return fmt.Errorf("write the JSON report: %w", err)
	}
	return nil
}

// mostReportBytes is room for about 100,000 ten-step journeys.
const mostReportBytes = 512 << 20

// ReadJSON returns the journeys of a report.
func ReadJSON(r io.Reader) ([]journey.Result, error) {
	document, err := ReadDocument(r)
	return document.Journeys, err
}

// ReadDocument reads what WriteJSON wrote, also after a shell has saved it with a byte order mark.
func ReadDocument(r io.Reader) (Document, error) {
	const remedy = "Make one with: approxima run --json FILE"
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostReportBytes+1))
	if err != nil {
		return Document{}, err
	}
	if len(data) > mostReportBytes {
		return Document{}, errors.New("a report may have at most 512 MiB")
	}
	var report Document
	if err := json.Unmarshal(data, &report); err != nil {
		return Document{}, fmt.Errorf("this is not a whole JSON report (%w). %s", err, remedy)
	}
	if len(report.Journeys) == 0 && report.Shard == nil {
		return Document{}, errors.New("it lists no journeys. " + remedy)
	}
	ended := []journey.Status{journey.Passed, journey.Failed, journey.Indeterminate, journey.Skipped, journey.Cancelled}
	for i, result := range report.Journeys {
		if !slices.Contains(ended, result.Status) {
			return Document{}, fmt.Errorf("journey %d has the status %s, so this is not the report of a finished run. %s", i+1, journey.Quote(string(result.Status)), remedy)
		}
	}
	return report, nil
}
