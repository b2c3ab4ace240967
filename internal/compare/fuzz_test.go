package compare_test

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

func FuzzTextsAndNumbers(f *testing.F) {
	f.Add("Total: -$1,234.50", "1.234,50 €")
	f.Add("Not saved\n\n“Ann’s”\t10² 1\u00a0000", "saved")
	f.Add("https://a.example/b%20c?d#/e", "/b c")
	f.Fuzz(func(t *testing.T, seen, want string) {
		// Both come out of JSON.
		if !utf8.ValidString(seen) || !utf8.ValidString(want) {
			return
		}
		if !compare.Same(seen, seen) {
			t.Fatalf("%q is not the same as itself", seen)
		}
		if compare.Shows(seen, want) && !compare.Mentions(seen, want) {
			t.Fatalf("%q shows %q, and does not mention it", seen, want)
		}
		if excerpt := compare.Excerpt(seen, want); !utf8.ValidString(excerpt) {
			t.Fatalf("%q is cut to %q", seen, excerpt)
		}
		for _, number := range compare.Numbers(seen) {
			written := strconv.FormatFloat(number, 'f', -1, 64)
			if math.IsInf(number, 0) || !slices.Equal(compare.Numbers(written), []float64{number}) {
				t.Fatalf("%q has %s, which reads as %v", seen, written, compare.Numbers(written))
			}
		}
		for _, subject := range []journey.Subject{journey.Text, journey.Value, journey.URL} {
			for _, comparison := range []journey.Comparison{journey.Equals, journey.Contains, journey.StartsWith, journey.EndsWith, journey.Greater} {
				check := journey.Check{Subject: subject, Compare: comparison, Value: want}
				holds, _ := compare.Holds(check, seen, false)
				if refutes, _ := compare.Holds(check, seen, true); holds && !refutes {
					t.Fatalf("of %q, both %+v and its negative pass", seen, check)
				}
			}
		}
	})
}
