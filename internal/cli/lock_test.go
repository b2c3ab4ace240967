package cli

import (
	"maps"
	"testing"

	"approxima/internal/journey"
)

func TestRecordingsInForce(t *testing.T) {
	job := journey.Job{Journey: journey.Journey{Steps: []journey.Step{{Text: "A"}, {Text: "B"}, {Text: "C"}, {Text: "D"}}}}
	keys, mobile := job.Journey.RecordingKeys(), job.Journey.RecordingKeysOn(true)[0]
	from := func(source string, keys ...string) map[string]journey.Recording {
		recordings := map[string]journey.Recording{}
		for _, key := range keys {
			recordings[key] = journey.Recording{Key: key, Step: source}
		}
		return recordings
	}
	job.Recordings = from("lock", keys[1], keys[2], keys[3], mobile)
	changes := journey.Recorded{Made: []journey.Recording{{Key: keys[2], Step: "run"}}, Dropped: keys[3:]}
	for fresh, want := range map[bool]map[string]string{
		false: {keys[0]: "store", keys[1]: "lock", keys[2]: "run", mobile: "lock"},
		true:  {keys[2]: "run", mobile: "lock"},
	} {
		got := inForce(job, from("store", keys...), changes, fresh)
		if !maps.EqualFunc(got, want, func(r journey.Recording, source string) bool { return r.Step == source }) {
			t.Errorf("fresh=%v: got %v, want %v", fresh, got, want)
		}
	}
}
