package runner

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var shadowAll = catalog.Shadowing{On: true, Percent: 100, DailyCapUSD: 5}

func TestAShadowChangesNothingButTheCosts(t *testing.T) {
	t.Parallel()
	r, ctx := openPairs(t, Options{}), t.Context()
	r.setShadowing(shadowAll)
	entry := r.add(catalog.Document{Name: "Pay", Steps: []catalog.Step{{Text: ringStep}, {Text: brokenStep}}, ShouldFail: true})
	real := r.runReal(entry, catalog.RunOptions{})
	everything := func() (seen []any, spent float64) {
		overview, overviewErr := r.workspace.Overview(ctx, r.app, "")
		ofApp, appErr := r.store.Runs(ctx, catalog.RunFilter{AppID: r.app}, true)
		all, allErr := r.store.Runs(ctx, catalog.RunFilter{}, false)
		batches, batchErr := r.store.Batches(ctx, catalog.BatchFilter{})
		recordings, recordingErr := r.store.Recordings(ctx, entry.ID)
		must(t, errors.Join(overviewErr, appErr, allErr, batchErr, recordingErr))
		for _, day := range overview.Costs {
			spent += day.CostUSD
		}
		return []any{overview.Journeys, ofApp, all, batches, recordings}, spent
	}
	// Runs are dated by the real clock.
	r.clock.Store(new(time.Now()))
	before, spentBefore := everything()
	r.drain()
	after, spentAfter := everything()

	comparison, pairs := r.latest()
	if len(pairs) != 1 || !pairs[0].RealA || pairs[0].A.RunID != real.ID || real.Status != journey.Failed || r.rings.Load() != 2 {
		t.Fatalf("after %d rings and the real run %+v, the pairs are %+v", r.rings.Load(), real, pairs)
	}
	arm := r.read(pairs[0].B.RunID)
	if arm.Status != journey.Passed || arm.Agent != "journey/eager" || !arm.Pairing.Shadow || comparison.Result.FalsePasses.B != 1 {
		t.Errorf("the shadow is %+v in %+v", arm, comparison.Result)
	}
	if !reflect.DeepEqual(before, after) {
		t.Errorf("the shadow changed\n%+v\ninto\n%+v", before, after)
	}
	if arm.Usage.CostUSD == 0 || math.Abs(spentAfter-spentBefore-arm.Usage.CostUSD) > 1e-9 {
		t.Errorf("the day's cost went from %v to %v, with a shadow of %v", spentBefore, spentAfter, arm.Usage.CostUSD)
	}
	if pass, err := r.store.LastPass(ctx, r.runReal(entry, catalog.RunOptions{})); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("the last pass is %+v (%v)", pass, err)
	}
	_, err := r.Again(ctx, arm.ID)
	r.wantRefused(err, "compare agents")
}

func TestBothArmsUseTheirAgent(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	entry := r.addJourney(r.app, "Call", soundStep)
	r.runReal(entry, catalog.RunOptions{})
	if len(r.comparisons()) > 0 {
		t.Fatal("an app is shadowed from the start")
	}
	r.setShadowing(shadowAll)
	if replayed := r.runReal(entry, catalog.RunOptions{}); replayed.Steps[0].By != journey.ByReplay {
		t.Fatalf("the second run was not replayed: %+v", replayed)
	}
	r.runReal(entry, catalog.RunOptions{Fresh: true, Agent: "eager"})
	r.drain()
	comparison, pairs := r.latest()
	if comparison.Result.BothPassed != 2 {
		t.Errorf("got %+v", comparison.Result)
	}
	for _, pair := range pairs {
		a, b := r.read(pair.A.RunID), r.read(pair.B.RunID)
		if pair.RealA || a.Agent != "journey/v1" || b.Agent != "journey/eager" || a.Steps[0].By != journey.ByModel || b.Steps[0].By != journey.ByModel {
			t.Errorf("the pair is of\n%+v\nand\n%+v", a, b)
		}
	}

	_, err := r.workspace.Promote(t.Context(), journey.JourneyAgent, "eager")
	must(t, err)
	r.runReal(entry, catalog.RunOptions{})
	if list := r.comparisons(); len(list) != 2 || list[0].A != "eager" || list[0].Planned != 1 {
		t.Errorf("after a promotion the comparisons are %+v", list)
	}
}

func TestTheReviewOfARealRunIsNotCompared(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	r.setShadowing(shadowAll)
	real := r.runReal(r.addJourney(r.app, "Call", soundStep), catalog.RunOptions{})
	r.drain()
	_, pairs := r.latest()
	a, b := pairs[0].A, pairs[0].B
	if real.ModelCalls != b.ModelCalls+1 || a.ModelCalls != b.ModelCalls || a.Tokens != b.Tokens || math.Abs(a.CostUSD-b.CostUSD) > 1e-9 {
		t.Errorf("the real run made %d calls, and the pair has %+v and %+v", real.ModelCalls, a, b)
	}
	if suggested := r.read(b.RunID).Suggestions; len(suggested) > 0 {
		t.Errorf("the shadow suggests %+v", suggested)
	}
}

// ended tells the queue of a real run's end without a browser, and reports whether a pair came of it.
func (r *pairRig) ended(entry catalog.Entry, options catalog.RunOptions, status journey.Status) bool {
	r.t.Helper()
	ctx := r.t.Context()
	r.enqueue(catalog.Request{JourneyIDs: []string{entry.ID}, RunOptions: options})
	taken := r.start()
	defer delete(r.taken, taken.id)
	claim, err := r.store.ClaimRun(ctx, taken.id, r.now())
	must(r.t, err)
	job, err := r.prepare(ctx, taken, claim)
	must(r.t, err)
	result := journey.Result{ID: taken.id, Name: entry.Name, Status: status, ModelCalls: 1}
	must(r.t, r.store.FinishRun(ctx, result, r.now()))
	before, err := r.store.CountOpenPairs(ctx, r.app, true)
	must(r.t, err)
	r.shadow(ctx, claim, job, result, false)
	after, err := r.store.CountOpenPairs(ctx, r.app, true)
	must(r.t, err)
	return after > before
}

func TestWhichRunsAreShadowed(t *testing.T) {
	t.Parallel()
	r, none := openPairs(t, Options{}), catalog.RunOptions{}
	r.setShadowing(catalog.Shadowing{On: true, Percent: 30, DailyCapUSD: 5})
	call, literal := r.addJourney(r.app, "Call", soundStep), r.addJourney(r.app, "Literal", ringStep)
	private := r.add(catalog.Document{Name: "Private", Steps: []catalog.Step{{Text: soundStep}}, Shadow: new(false)})
	goal := r.add(catalog.Document{Name: "Goal", Goal: "Ring the bell"})
	want := func(what string, got, want bool) {
		t.Helper()
		if got != want {
			t.Errorf("%s: shadowed is %v", what, got)
		}
	}
	want("cancelled", r.ended(call, none, journey.Cancelled), false)
	want("offline", r.ended(call, catalog.RunOptions{Mode: journey.ModeOffline}, journey.Passed), false)
	want("opted out", r.ended(private, none, journey.Passed), false)
	want("a goal", r.ended(goal, none, journey.Passed), false)
	want("literal", r.ended(literal, none, journey.Passed), false)
	want("literal, in the mode model", r.ended(literal, catalog.RunOptions{Mode: journey.ModeModel}, journey.Passed), true)
	for draw, shadowed := range map[int]bool{29: true, 30: false} {
		r.chance = func(below int) int { return draw % below }
		want("at the edge of the share", r.ended(call, none, journey.Failed), shadowed)
	}
	r.chance, r.backlog = func(int) int { return 0 }, 2
	want("past the backlog", r.ended(call, none, journey.Passed), false)
	r.backlog = 3
	_, err := r.workspace.EndBeta(t.Context(), journey.JourneyAgent, "eager")
	must(t, err)
	want("no beta", r.ended(call, none, journey.Passed), false)

	settings, err := r.workspace.Shadowing(t.Context(), r.app)
	must(t, err)
	if comparison, _ := r.latest(); len(comparison.LeftOut) != 3 || !strings.Contains(settings.Obstacle, "beta") || len(r.warnings) > 0 {
		t.Errorf("got %q, %+v and the warnings %q", comparison.LeftOut, settings, r.warnings)
	}
}

func TestTheCapBoundsADaysShadows(t *testing.T) {
	t.Parallel()
	r, none := openPairs(t, Options{}), catalog.RunOptions{}
	r.clock.Store(new(time.Now()))
	r.setShadowing(catalog.Shadowing{On: true, Percent: 100, DailyCapUSD: 0.005})
	entry := r.addJourney(r.app, "Call", soundStep, soundStep)
	r.ended(entry, none, journey.Passed)
	r.ended(entry, none, journey.Passed)
	r.drain()
	comparison, pairs := r.latest()
	if first := pairs[1].B; first.ModelCalls != 1 || first.Status != journey.Indeterminate || !strings.Contains(first.Reason, "day's cap") {
		t.Errorf("the first shadow is %+v", first)
	}
	if comparison.Dropped[capSpentReason] != 1 || comparison.Result.NoVerdict.Total() != 1 || pairs[0].B.ModelCalls != 0 {
		t.Errorf("got %+v with %+v", comparison, pairs)
	}
	if r.ended(entry, none, journey.Passed) {
		t.Error("a run was shadowed with the cap spent")
	}
	r.clock.Store(new(time.Now().AddDate(0, 0, 1)))
	if !r.ended(entry, none, journey.Passed) {
		t.Error("the next day has no cap of its own")
	}
}

func TestAPairIsDroppedIfItsGroundsHaveChanged(t *testing.T) {
	t.Parallel()
	secret := func(value string) catalog.Variable { return catalog.Variable{Name: "CODE", Value: value, Secret: true} }
	for reason, change := range map[string]func(*pairRig, catalog.Entry) error{
		"The variables, files or environment had changed": func(r *pairRig, _ catalog.Entry) error {
			return r.workspace.SetVariable(t.Context(), r.app, secret("another-code"))
		},
		"The journey was deleted": func(r *pairRig, entry catalog.Entry) error { return r.store.DeleteEntry(t.Context(), entry.ID) },
		"The journey was disabled, or opted out": func(r *pairRig, entry catalog.Entry) error {
			entry.Shadow = new(false)
			return r.store.PutEntry(t.Context(), entry)
		},
		"Shadowing was switched off": func(r *pairRig, _ catalog.Entry) error {
			return r.store.PutShadowing(t.Context(), r.app, catalog.DefaultShadowing)
		},
		"Another model was configured": func(r *pairRig, _ catalog.Entry) error {
			state, err := r.workspace.ModelState(t.Context())
			must(t, err)
			_, err = r.workspace.SaveModel(t.Context(), catalog.ModelSettings{Model: "local/other", URL: state.URL})
			return err
		},
	} {
		r := openPairs(t, Options{})
		r.setShadowing(shadowAll)
		must(t, r.workspace.SetVariable(t.Context(), r.app, secret("the-first-code")))
		entry := r.addJourney(r.app, "Call", ringStep, soundStep)
		r.ended(entry, catalog.RunOptions{Agent: "eager"}, journey.Passed)
		must(t, change(r, entry))
		r.drain()
		comparison, pairs := r.latest()
		if !strings.HasPrefix(pairs[0].Dropped(), reason) || pairs[0].A.Status != journey.Skipped || r.rings.Load() > 0 ||
			comparison.Status != catalog.ComparisonFinished || comparison.Result.NoVerdict.Total() > 0 {
			t.Errorf("%s: got %+v in %+v", reason, pairs, comparison)
		}
	}
}

func TestAShadowHasTheRevisionAndSecretsOfItsRealRun(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	r.setShadowing(shadowAll)
	must(t, r.workspace.SetVariable(t.Context(), r.app, catalog.Variable{Name: "CODE", Value: "the-stored-code", Secret: true}))
	entry := r.addJourney(r.app, "Call", `Type "$CODE" into "Code"`, `The "Code" field contains "given"`, soundStep)
	r.ended(entry, catalog.RunOptions{Variables: map[string]string{"CODE": "the given code"}}, journey.Passed)
	entry.Steps, entry.Revision = []catalog.Step{{Text: brokenStep}}, 2
	must(t, r.store.PutEntry(t.Context(), entry))
	r.drain()
	_, pairs := r.latest()
	r.want(r.read(pairs[0].B.RunID), "passed: passed passed passed", "")
}

func TestTheStableVersionCannotHideARunWithNoVerdict(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	r.setShadowing(shadowAll)
	if !r.ended(r.addJourney(r.app, "Call", soundStep), catalog.RunOptions{}, journey.Indeterminate) {
		t.Fatal("a run that the agent gave up on was not shadowed")
	}
	r.drain()
	if comparison, _ := r.latest(); comparison.Result.NoVerdict.OnlyA != 1 {
		t.Errorf("got %+v", comparison.Result)
	}
}

func TestAShadowThatNeverReachedItsAgentIsNotWrong(t *testing.T) {
	t.Parallel()
	r := openPairs(t, Options{})
	r.setShadowing(shadowAll)
	r.ended(r.addJourney(r.app, "Call", ringStep, soundStep), catalog.RunOptions{}, journey.Passed)
	// It fails as when the real run has used up what the first step needs.
	arm := r.start()
	must(t, r.store.ClaimArm(t.Context(), arm.id, nil, r.now()))
	must(t, r.store.FinishRun(t.Context(), journey.Result{ID: arm.id, Name: "Call", Status: journey.Failed}, r.now()))
	if comparison, _ := r.latest(); comparison.Result.Pairs > 0 || len(comparison.Dropped) != 1 {
		t.Errorf("got %+v, and dropped %v", comparison.Result.Correct, comparison.Dropped)
	}
}
