package store

import (
	"reflect"
	"testing"

	"approxima/internal/journey"
)

func clicking(key, name string) journey.Recording {
	target := &journey.Target{Name: name, Signals: &journey.Signals{Rivals: []string{"'); --\x00🙂"}}}
	return journey.Recording{Key: key, Step: "Press " + name, Plan: journey.Plan{{Kind: journey.Click, Target: target}}, Healed: "renamed", Literal: key == "a"}
}

func wantRecordings(t *testing.T, s *Store, owner string, recordings ...journey.Recording) {
	t.Helper()
	want := map[string]journey.Recording{}
	for _, recording := range recordings {
		want[recording.Key] = recording
	}
	got, err := s.Recordings(t.Context(), owner)
	must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s has %+v\nwant %+v", owner, got, want)
	}
}

func TestRecordingsAreReplacedDroppedAndPrunedPerJourney(t *testing.T) {
	s := open(t, t.TempDir())
	first := []journey.Recording{clicking("a", "A"), clicking("b", "B"), clicking("c", "C"), clicking("d", "D")}
	for _, owner := range []string{"one", "two"} {
		must(t, s.SaveRecordings(t.Context(), owner, journey.Recorded{Made: first}, []string{"a", "b", "c", "d"}))
	}
	changes := journey.Recorded{Made: []journey.Recording{clicking("b", "New")}, Dropped: []string{"b", "c"}}
	must(t, s.SaveRecordings(t.Context(), "one", changes, []string{"a", "b", "c"}))
	wantRecordings(t, s, "one", first[0], changes.Made[0])
	wantRecordings(t, s, "two", first...)
	wantRecordings(t, s, "three")
}

func TestAFailedSaveDropsNoRecording(t *testing.T) {
	s, keys := open(t, t.TempDir()), []string{"a", "b"}
	must(t, s.SaveRecordings(t.Context(), "one", journey.Recorded{Made: []journey.Recording{clicking("a", "A")}}, keys))
	_, err := s.db.ExecContext(t.Context(), `CREATE TRIGGER refuse BEFORE INSERT ON recordings BEGIN SELECT raise(ABORT, 'disk full'); END`)
	must(t, err)
	if s.SaveRecordings(t.Context(), "one", journey.Recorded{Made: []journey.Recording{clicking("b", "B")}, Dropped: []string{"a"}}, keys) == nil {
		t.Error("the save succeeded")
	}
	wantRecordings(t, s, "one", clicking("a", "A"))
}
