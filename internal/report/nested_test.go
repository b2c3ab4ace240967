package report

import (
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestEveryReportShowsWhatRanInside(t *testing.T) {
	click := journey.StepResult{Text: "Click $COLOUR", Status: journey.Failed, Reason: "did not find it", Evidence: []journey.Evidence{{Status: journey.Failed, Seen: "only blue"}}}
	note := journey.StepResult{Text: "Log $N", Status: journey.Passed, Evidence: []journey.Evidence{{Op: "log", Caption: "forty-two", Status: journey.Passed}}}
	result := journey.Result{Name: "Colours", Status: journey.Failed, Reason: "Step 2, round 1 (green), step 1: did not find it", Steps: []journey.StepResult{
		{Text: "If it rains", Status: journey.Passed, Branch: "else", Steps: []journey.StepResult{note}},
		{Text: "For each COLOUR", Status: journey.Failed, Steps: []journey.StepResult{{Text: "Round 1 (green)", Round: 1, Status: journey.Failed, Steps: []journey.StepResult{click}}}},
	}}
	var junit, html strings.Builder
	if err := WriteJUnit(&junit, []journey.Result{result}, nil); err != nil {
		t.Fatal(err)
	}
	if err := WriteHTML(&html, []journey.Result{result}, artifacts{}.read); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"terminal": transcript{}.journey(result), "JUnit": junit.String(), "HTML": html.String()} {
		for _, want := range []string{"If it rains → no", "forty-two", "Round 1 (green)", "Click $COLOUR", "only blue", result.Reason} {
			if !strings.Contains(text, want) {
				t.Errorf("the %s report lacks %q", name, want)
			}
		}
	}
}
