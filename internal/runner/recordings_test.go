package runner

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"approxima/agent"
	"approxima/internal/journey"
)

type recordings = map[string]journey.Recording

func typing(key, value string) journey.Recording {
	return journey.Recording{Key: key, Step: "Type it", Plan: journey.Plan{{Kind: journey.Fill, Values: []string{value}}}}
}

// teach runs job with an agent that makes changes, then learns of a password and ends with status.
// It returns the recordings that the agent was given, and the changes that were announced.
func (r *rig) teach(t *testing.T, job journey.Job, status journey.Status, changes journey.Recorded) (given recordings, announced []journey.Recorded) {
	t.Helper()
	r.runAgent = func(_ context.Context, job journey.Job, _ agent.Page, options agent.Options) journey.Result {
		given = job.Recordings
		options.Emit(changes)
		options.Redactor.Add("TYPED", "late-Passw0rd")
		return journey.Unstarted(job.Journey, status, "")
	}
	wantStatuses(t, r.Run(t.Context(), []journey.Job{job}, func(_ int, event journey.Event) {
		if recorded, ok := event.(journey.Recorded); ok {
			announced = append(announced, recorded)
		}
	}), status)
	return given, announced
}

func made(all ...journey.Recording) journey.Recorded { return journey.Recorded{Made: all} }

func wantRecordings(t *testing.T, got recordings, want ...journey.Recording) {
	t.Helper()
	same := len(got) == len(want)
	for _, recording := range want {
		same = same && reflect.DeepEqual(got[recording.Key], recording)
	}
	if !same {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func (r *rig) stored(t *testing.T, job journey.Job) recordings {
	t.Helper()
	stored, err := r.options.Store.Recordings(t.Context(), job.Journey.Name)
	must(t, err)
	return stored
}

func TestOnlyAPassChangesRecordings(t *testing.T) {
	r := newRig(t, Options{})
	job := r.jobs("Coming")[0]
	keys := job.Journey.RecordingKeys()
	first, second := typing(keys[0], "one"), typing(keys[1], "two")
	r.teach(t, job, journey.Passed, made(first, second))

	changes := journey.Recorded{Made: []journey.Recording{typing(keys[0], "new")}, Dropped: keys[1:]}
	for _, status := range []journey.Status{journey.Failed, journey.Indeterminate, journey.Passed} {
		given, announced := r.teach(t, job, status, changes)
		wantRecordings(t, given, first, second)
		if (len(announced) == 1) != (status == journey.Passed) {
			t.Errorf("a run that was %s announced %+v", status, announced)
		}
	}
	wantRecordings(t, r.stored(t, job), changes.Made...)
}

func TestAJobsOwnRecordingsWinUnlessTheRunIsFresh(t *testing.T) {
	r := newRig(t, Options{})
	job := r.jobs("Coming")[0]
	keys := job.Journey.RecordingKeys()
	r.teach(t, job, journey.Passed, made(typing(keys[0], "stored"), typing(keys[1], "stored")))
	job.Recordings = recordings{keys[0]: typing(keys[0], "locked")}
	given, _ := r.teach(t, job, journey.Passed, made())
	wantRecordings(t, given, typing(keys[0], "locked"), typing(keys[1], "stored"))
	wantRecordings(t, job.Recordings, typing(keys[0], "locked"))

	r.options.Fresh = true
	given, _ = r.teach(t, job, journey.Passed, made())
	wantRecordings(t, given)
}

func TestAnEditedStepIsPrunedAndTheOtherViewportIsKept(t *testing.T) {
	r := newRig(t, Options{})
	job := r.jobs("Coming")[0]
	job.Journey.Device.Mobile = true
	mobile := job.Journey.RecordingKeys()
	r.teach(t, job, journey.Passed, made(typing(mobile[0], "kept"), typing(mobile[1], "pruned")))

	job.Journey.Device.Mobile, job.Journey.Steps[1].Text = false, "Something else"
	desktop := typing(job.Journey.RecordingKeys()[1], "new")
	r.teach(t, job, journey.Passed, made(desktop))
	wantRecordings(t, r.stored(t, job), typing(mobile[0], "kept"), desktop)
}

func TestRecordingsHoldNoSecretAndNoMaskThatCannotBeFilled(t *testing.T) {
	r := newRig(t, Options{})
	job := r.jobs("Coming")[0]
	keys := job.Journey.RecordingKeys()
	job.Variables, job.Secrets = map[string]string{"PIN": pin, "HEX": keys[0]}, []string{"PIN", "HEX"}
	_, announced := r.teach(t, job, journey.Passed, made(typing(keys[0], pin), typing(keys[1], "late-Passw0rd")))

	want := journey.Recorded{Made: []journey.Recording{typing(keys[0], "$PIN")}, Dropped: keys[1:]}
	wantRecordings(t, r.stored(t, job), want.Made...)
	if !reflect.DeepEqual(announced, []journey.Recorded{want}) || len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "--secret") {
		t.Errorf("announced %+v, and warned %q", announced, r.warnings)
	}
}
