package watch_test

import (
	"fmt"
	"testing"
	"time"

	"approxima/internal/journey"
	"approxima/ui/internal/uitest"
)

func TestAFailureIsStudiedInThePlayerAndTheLogs(t *testing.T) {
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, "Shop"), "Pay", "Go to /")
	click := journey.StepResult{
		Text: "Settle up", Status: journey.Passed, By: journey.ByModel, ModelCalls: 2,
		Usage: journey.Usage{InputTokens: 4200, OutputTokens: 80, CostUSD: 0.0123},
		Evidence: []journey.Evidence{{
			Op: journey.Click, Caption: "Click Pay", Status: journey.Passed, Before: picture(t, server, "before.jpg"),
			Picture: picture(t, server, "after.jpg"), Box: &journey.Rect{X: .1, Y: .1, Width: .2, Height: .1},
		}},
	}
	check := func(status journey.Status, seen, name string) journey.StepResult {
		return journey.StepResult{Text: "The total is 5", Status: status, Evidence: []journey.Evidence{
			{Op: journey.Expect, Caption: "Expect a total of 5", Status: status, Seen: seen, Picture: picture(t, server, name)},
		}}
	}
	console := []journey.ConsoleLine{{Level: "error", Text: "the till is jammed"}}
	for i := range 250 {
		console = append(console, journey.ConsoleLine{Level: "log", Text: fmt.Sprintf("chatter %03d", i)})
	}
	finished(t, server, entry, journey.Result{Status: journey.Passed, Steps: []journey.StepResult{check(journey.Passed, "five", "good.jpg")}})
	id := finished(t, server, entry, journey.Result{
		Status: journey.Failed, Reason: "the total is off", Steps: []journey.StepResult{click, check(journey.Failed, "seven", "bad.jpg")},
		ConsoleLog: logOf(t, server, "console.jsonl", console...),
		NetworkLog: logOf(t, server, "network.jsonl", journey.NetworkLine{Method: "POST", URL: "/till", Status: 500}),
	})

	server.Journey(t, "/runs/"+id,
		`I should see "Failed at step 2 of 2"`,
		`I should see "seven"`,
		`The element with selector ".screen img[src$='bad.jpg']" is visible`,
		`The element with selector ".still img[src$='good.jpg']" is visible`,
		`Click "Previous picture"`,
		`I should see "After: Click Pay"`,
		`I should see "2 model calls, 4,200 tokens in (0 cached), 80 out, $0.0123"`,
		`I should not see "seven"`,
		`Press the left arrow`,
		`I should see "Before: Click Pay"`,
		`The element with selector ".screen-outline" is visible`,
		`Click the "Play" button`,
		`I should see "3 of 3"`,
		`I should see "chatter 000"`,
		`Click the "Next" link`,
		`I should see "chatter 150"`,
		`Tick "Only errors"`,
		`I should see "the till is jammed"`,
		`I should not see "chatter"`,
		`Click "Network"`,
		`I should see "POST /till"`,
		`Go to /runs/`+id+`#step-1`,
		`I should see "After: Click Pay"`,
		`Click "Run again"`,
		`I should see "1 step passed"`,
	)
}

func TestRunsWithLittleToShowSayWhatHappened(t *testing.T) {
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, "Shop"), "Pay", "Go to /")
	unrun := []journey.StepResult{{Text: "Go to /", Status: journey.Skipped}}
	for want, result := range map[string]journey.Result{
		"Skipped":                   {Status: journey.Skipped, Reason: "It is empty."},
		"Cancelled":                 {Status: journey.Cancelled, Reason: "It was cancelled.", Steps: unrun},
		"No verdict":                {Status: journey.Indeterminate, Reason: "No browser.", Steps: unrun},
		"No verdict at step 1 of 1": {Status: journey.Indeterminate, Reason: "The server stopped.", Steps: []journey.StepResult{{Status: journey.Indeterminate}}},
	} {
		page := fetch(t, server, "/runs/"+finished(t, server, entry, result))
		wantText(t, page.Find(".verdict"), want, result.Reason)
		if page.Find(".screen").Length() > 0 {
			t.Errorf("%s: a player with no pictures", want)
		}
	}

	local := journey.Result{ID: "local", Name: "Pay", File: "pay.yaml", Status: journey.Passed, StartedAt: time.Now(), Steps: unrun, ConsoleLog: "gone/console.jsonl"}
	must(t, server.Store.SaveRun(t.Context(), local))
	page := fetch(t, server, "/runs/local")
	wantText(t, page.Find(".heading"), "From the command line", "pay.yaml")
	if actions := page.Find(".heading .actions > *"); actions.Length() > 0 {
		t.Errorf("a run of the command line offers %q", actions.Text())
	}
	logs := fetch(t, server, "/runs/local/logs?log=Console")
	wantText(t, logs.Find("#log-lines"), "could not be read")
	wantText(t, logs.Find(".log-choice label").First(), "unavailable")
	if others := fetch(t, server, page.Find(".heading a").AttrOr("href", "")).Find("tbody tr"); others.Length() != 1 {
		t.Errorf("its other runs are %q", others.Text())
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = `</script><img src=x onerror=alert(1)>`
	server := uitest.Start(t)
	entry := server.AddJourney(t, server.AddApp(t, hostile), hostile, "Go to /")
	id := finished(t, server, entry, journey.Result{
		Status: journey.Failed, Reason: hostile, ConsoleLog: logOf(t, server, "console.jsonl", journey.ConsoleLine{Level: hostile, Text: hostile}),
		Steps: []journey.StepResult{{
			Text: hostile, Status: journey.Failed, Reason: hostile, Suggestion: hostile, Origin: journey.Origin{Skill: hostile},
			Evidence: []journey.Evidence{{Caption: hostile, Status: journey.Failed, Seen: hostile, URL: "javascript:alert(1)", Picture: picture(t, server, "a.jpg")}},
		}},
	})
	run, err := server.Store.StoredRun(t.Context(), id)
	must(t, err)
	for _, path := range []string{"/runs", "/runs/" + id, "/runs/" + id + "/logs", "/batches/" + run.BatchID, "/apps/" + run.AppID + "/runs", "/apps/" + run.AppID + "/batches"} {
		page := fetch(t, server, path)
		wantText(t, page.Find("main"), hostile)
		if page.Find(`[onerror], [href^="javascript"]`).Length() > 0 {
			t.Errorf("%s has text as markup", path)
		}
	}
	server.Journey(t, "/runs/"+id,
		`The element with selector ".screen-captions" contains "`+hostile+`"`,
		`The element with selector "#log-lines" contains "`+hostile+`"`,
	)
}
