package report

import (
	"errors"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestEveryReportSaysWhatAPassLeavesOut(t *testing.T) {
	for want, results := range map[string][]journey.Result{
		"Only quarantined journeys ran": {{Name: "Known", Status: journey.Failed, Quarantined: true}, {Status: journey.Skipped, LeftOut: true}},
		"1 flaky journey passed only":   {{Name: "Shaky", Status: journey.Passed, Flaky: true, Attempts: []journey.Result{{Status: journey.Failed}}}},
		"2 of 2 passed":                 {{Name: "Twice", Status: journey.Passed, Repeat: 1}, {Name: "Twice", Status: journey.Passed, Repeat: 2}},
	} {
		var terminal, inJSON, junit, html strings.Builder
		NewProgress(&terminal, false, len(results), nil).Finish(results, 0)
		if err := errors.Join(WriteJSON(&inJSON, results), WriteJUnit(&junit, results, nil), WriteHTML(&html, results, nil)); err != nil {
			t.Fatal(err)
		}
		for _, written := range []string{terminal.String(), inJSON.String(), junit.String(), html.String()} {
			if !strings.Contains(written, want) {
				t.Errorf("%q is not in %s", want, written)
			}
		}
		if !strings.HasPrefix(inJSON.String(), "{\n  \"status\": \"passed\"") || strings.Contains(junit.String(), "<failure") {
			t.Errorf("%s: not a pass in %s or %s", want, &inJSON, &junit)
		}
	}
}
