package report

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestEveryReportSaysWhoDidWhatAndAtWhatCost(t *testing.T) {
	usage := journey.Usage{InputTokens: 900, CachedTokens: 600, OutputTokens: 40, CostUSD: 0.0125}
	passed := journey.Result{Name: "A", Status: journey.Passed, Model: "local/tiny", ModelCalls: 2, Usage: usage, Steps: []journey.StepResult{
		{Text: "Buy:\n::error::Pay", Status: journey.Passed, By: journey.ByModel, ModelCalls: 2, Usage: usage,
			Evidence: []journey.Evidence{{Caption: "The chart rises", Judged: true}}},
		{Text: "Save", Status: journey.Passed, By: journey.ByReplay, Miss: "target missing", Healed: "now Keep" + hostile},
	}}
	failed := failedRun("B", "$20")
	failed.Steps[1].Suggestion, failed.ModelCalls, failed.Usage = "Say twenty", 1, usage
	results := []journey.Result{passed, failed}

	var terminal, junit, page strings.Builder
	NewProgress(&terminal, false, 2, nil).Finish(results, 0)
	if err := errors.Join(WriteJUnit(&junit, results, nil), WriteHTML(&page, results, artifacts{}.read), xml.Unmarshal([]byte(junit.String()), new(struct{}))); err != nil {
		t.Fatal(err)
	}
	const bill, total = "local/tiny: 2 calls, 900 tokens in (600 cached), 40 out, $0.0125", "3 model calls, 1800 tokens in (1200 cached), 80 out, $0.0250"
	for report, wanted := range map[string][]string{
		terminal.String(): {"Buy:  (model, 2 calls, $0.0125)\n      │ ::error::Pay\n", "Save  (replay)", bill, "Steps: 1 replay, 1 model, 1 healed. " + total},
		page.String():     {"model, 2 calls, $0.0125", "replay · ", "1 healed", bill, total},
		junit.String():    {`"steps.model" value="1"`, `"steps.replay" value="2"`, `"cost_usd" value="0.025000"`, `"input_tokens" value="900"`, "local/tiny"},
	} {
		for _, want := range append(wanted, "The chart rises", "target missing", "now Keep", "Say twenty") {
			if !strings.Contains(report, want) {
				t.Errorf("no %q in\n%s", want, report)
			}
		}
	}
	if strings.Contains(page.String(), "<script>") || strings.Contains(terminal.String(), "\x1b") {
		t.Error("a page's text got out")
	}
}
