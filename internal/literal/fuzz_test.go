package literal

import (
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func FuzzRead(f *testing.F) {
	for _, topic := range loadTopics(f, "testdata/examples.txt") {
		for at := 0; at < len(topic.examples); at += 4 {
			f.Add(topic.examples[at].step)
		}
	}
	f.Fuzz(func(t *testing.T, step string) {
		readings, err := Read(step)
		if (err == nil) == (len(readings) == 0) || len(readings) > maxReadings || err != nil && err.Error() == "" {
			t.Fatalf("%q: %d readings and the error %v", step, len(readings), err)
		}
		for _, reading := range readings {
			if len(reading) == 0 || slices.ContainsFunc(reading, func(op journey.Op) bool { return !sound(op) }) {
				t.Fatalf("%q gives %s", step, notation(reading))
			}
			for _, name := range journey.VariablesIn(notation(reading)) {
				if !strings.Contains(step, name) {
					t.Fatalf("%q gives %s, with a variable that it does not name", step, notation(reading))
				}
			}
		}
		checks, _ := Read(journey.ExpectedLabel + step)
		for _, op := range slices.Concat(checks...) {
			if !op.IsCheck() {
				t.Fatalf("as an expected result, %q acts: %s", step, op)
			}
		}
	})
}
