package agent_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/agent"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/secret"
)

const lookAround = `look {"text": "Save"}`

func (a *app) expectStop(result journey.Result, start, detail string, calls int) {
	a.t.Helper()
	if result.Status != journey.Indeterminate || !strings.HasPrefix(result.Reason, start) || !strings.Contains(result.Reason, detail) || result.ModelCalls != calls {
		a.t.Errorf("got %s (%s) after %d calls\nwant %q … %q after %d", result.Status, result.Reason, result.ModelCalls, start, detail, calls)
	}
}

// silent is a model that never answers.
type silent struct{ scripted }

func (s *silent) Start(string, []llm.Tool) llm.Conversation { return s }

func (*silent) Send(ctx context.Context, _ llm.Input) (llm.Reply, error) {
	<-ctx.Done()
	return llm.Reply{}, ctx.Err()
}

func TestTheTimeLimitEndsAWaitForTheModel(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.job.Journey.Limits.Time = 3 * time.Second
	ignore := func(journey.Event) {}
	page, err := pool.Open(t.Context(), journey.Setup{}, ignore)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	result := agent.Run(t.Context(), a.job, page, agent.Options{Emit: ignore, Redactor: secret.NewRedactor(), Model: &silent{}})
	if result.Status != journey.Indeterminate || !strings.HasPrefix(result.Reason, "Timed out at ") {
		t.Errorf("got %s (%s)", result.Status, result.Reason)
	}
}

func TestTheTurnLimitCountsAllSteps(t *testing.T) {
	a := newApp(t, editor, keepDraft, "Have a look around")
	a.job.Journey.Limits.Turns = 2
	a.expectStop(a.run(a.model(clickSave+seeStored, lookAround)), "Turn limit reached at step 2", "turn_limit", 2)
}

func TestTheCostLimitAndTheAccounts(t *testing.T) {
	a := newApp(t, editor, keepDraft, "Have a look around")
	a.job.Journey.Limits.Cost = 0.6
	model := a.model(clickSave+seeStored, lookAround, lookAround)
	model.usage = llm.Usage{Input: 100, Cached: 40, Output: 10, Cost: 0.25}
	result := a.run(model)
	a.expectStop(result, "Cost limit reached at step 2", "cost_limit", 3)
	one := journey.Usage{InputTokens: 100, CachedTokens: 40, OutputTokens: 10, CostUSD: 0.25}
	if result.Steps[0].Usage != one || result.Steps[1].Usage != one.Plus(one) || result.Usage != one.Plus(one).Plus(one) {
		t.Errorf("got %+v", result)
	}
}

func TestTheRunsCostLimitIsSharedAndSparesReplays(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	a.budget = agent.NewBudget(0.25)
	model := a.model(clickSave + seeStored)
	model.usage.Cost = 0.25
	a.expect(a.run(model), journey.Passed, "", "save")
	a.expect(a.run(a.model()), journey.Passed, "", "save")
	clear(a.recordings)
	a.expectStop(a.run(a.model()), "Cost limit reached at step 1", "--run-cost-limit", 0)
}

func TestAModelThatGetsNowhereIsStoppedEarly(t *testing.T) {
	t.Parallel()
	thrice := func(reply string) []string { return slices.Repeat([]string{reply}, 3) }
	for detail, replies := range map[string][]string{
		"talked without acting": thrice("The step has passed."),
		"kept repeating":        thrice(clickSave),
		"did not change":        {clickSave, `wait {}`, `click {"ref": <button "Publish">}`},
		"no progress":           slices.Repeat([]string{lookAround}, 8),
		"gave no checks":        slices.Repeat([]string{noChecks}, 4),
	} {
		t.Run(detail, func(t *testing.T) {
			a := newApp(t, editor, keepDraft)
			a.change(brokenStore, "")
			a.expectStop(a.run(a.model(replies...)), "Stopped early at step 1", detail, len(replies))
		})
	}
}
