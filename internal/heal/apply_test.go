package heal

import (
	"os"
	"path/filepath"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/store"
)

func TestADismissalMarksTheRecordingsOfItsOwnStep(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	written := []byte("steps:\n  - Greet\n  - repeat: 2\n    steps: [Wave]\nafter: [Leave]\n")
	file := filepath.Join(t.TempDir(), "a.yaml")
	if err := os.WriteFile(file, written, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"Greet", "Wave", "Leave"} {
		job, err := project.LoadText(file, written, project.Options{})
		if err != nil {
			t.Fatal(err)
		}
		offer, change := Gather(nil), &Change{Suggestion: journey.Suggestion{Step: text, Steps: []string{"Go back"}}}
		job.Recordings = map[string]journey.Recording{}
		for at, step := range job.Journey.Recordable() {
			for _, mobile := range []bool{false, true} {
				key := job.Journey.RecordingKeysOn(mobile)[at]
				job.Recordings[key] = journey.Recording{Key: key, Step: step.Text, Plan: journey.Plan{{Kind: journey.Reload}}}
			}
			if step.Text == text {
				change.Places = []*Place{{spot: offer.spotOf(step)}}
			}
		}
		if _, err := offer.Dismiss(t.Context(), []*Change{change}, []journey.Job{job}, db); err != nil {
			t.Fatal(err)
		}
		for _, recording := range job.Recordings {
			if isDismissed := recording.Review != nil; isDismissed != (recording.Step == text) {
				t.Errorf("with %q dismissed, the review of %q is %+v", text, recording.Step, recording.Review)
			}
		}
	}
}
