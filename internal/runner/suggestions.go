package runner

import (
	"context"
	"fmt"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/store"
)

// dismissed spares a run from reviewing and reporting what was turned down in its journey or skills.
func (q *Queue) dismissed(ctx context.Context, claim store.Claim) ([]string, error) {
	var paths []string
	for _, step := range claim.Journey.Recordable() {
		paths = append(paths, step.Origin.File)
	}
	return q.store.DismissedAt(ctx, claim.AppID, slices.Compact(paths))
}

// keepSuggestions comes before the result is stored, so that whoever sees the run end finds them. The record must be closed.
func (q *Queue) keepSuggestions(ctx context.Context, claim store.Claim, job task, result journey.Result, record *record) {
	if claim.JourneyID == "" || job.NoSuggestions || isPreview(claim) {
		return
	}
	finding := workspace.Finding{JourneyID: claim.JourneyID, Options: claim.Options, Journey: job.Journey, Result: result, Recorded: map[string]bool{}}
	if record.recorded != nil && result.Status == journey.Passed {
		for _, made := range record.recorded.Made {
			finding.Recorded[made.Key] = !made.Literal
		}
	}
	if err := q.workspace.TakeSuggestions(ctx, finding); err != nil {
		record.warn(fmt.Sprintf("its suggestions did not reach the editor: %v", err))
	}
}
