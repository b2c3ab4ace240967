package journey_test

import (
	"slices"
	"testing"

	"approxima/internal/journey"
)

func TestOnlyTheAppFails(t *testing.T) {
	for cause, want := range map[journey.Cause]journey.Status{
		"": journey.Passed, journey.Unsure: journey.Indeterminate, journey.Broken: journey.Indeterminate,
		journey.Missing: journey.Failed, journey.Blocked: journey.Failed, journey.Rejected: journey.Failed, journey.Mismatch: journey.Failed,
	} {
		if got := cause.Status(); got != want {
			t.Errorf("%q leads to %s, want %s", cause, got, want)
		}
	}
}

func TestOverall(t *testing.T) {
	for _, c := range []struct{ first, second, want journey.Status }{
		{journey.Passed, journey.Passed, journey.Passed},
		{journey.Indeterminate, journey.Passed, journey.Indeterminate},
		{journey.Passed, journey.Skipped, journey.Indeterminate},
		{journey.Indeterminate, journey.Failed, journey.Failed},
		{journey.Failed, journey.Indeterminate, journey.Failed},
	} {
		if got := journey.Overall([]journey.Result{{Status: c.first}, {Status: c.second}}); got != c.want {
			t.Errorf("%s and %s make %s, want %s", c.first, c.second, got, c.want)
		}
	}
}

func TestUnstartedListsEverySentenceAsSkipped(t *testing.T) {
	closing := journey.Step{Text: "closing"}
	for _, c := range []struct {
		journey journey.Journey
		want    []string
	}{
		{journey.Journey{Steps: []journey.Step{{Text: "one"}, {Text: "two"}}, Expect: closing}, []string{"skipped one", "skipped two", "skipped closing"}},
		{journey.Journey{Goal: "goal", Expect: closing}, []string{"skipped goal", "skipped closing"}},
		{journey.Journey{Goal: "goal", Steps: []journey.Step{{Text: "one"}}}, []string{"skipped one"}},
	} {
		var got []string
		for _, step := range journey.Unstarted(c.journey, journey.Indeterminate, "no browser").Steps {
			got = append(got, string(step.Status)+" "+step.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
