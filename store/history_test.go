package store_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/storetest"
	"approxima/store"
)

func runOf(id, journeyID string, status journey.Status) catalog.Run {
	return catalog.Run{Result: journey.Result{ID: id, Name: journeyID, Status: status}, JourneyID: journeyID}
}

func batchIn(id, environment string) catalog.Batch {
	return catalog.Batch{ID: id, AppID: "shop", Options: catalog.RunOptions{Environment: environment}}
}

func idsOf(runs []catalog.Run) (ids []string) {
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return ids
}

func TestListsAgreeWithAPlainSearchOfAllRuns(t *testing.T) {
	s, random := openStore(t), rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	names := []string{"Über uns", "100% off", "100 off", "a_b", "axb", `C:\`}
	var all []catalog.Run
	for number := range 40 {
		if number%5 == 0 {
			local := journey.Result{ID: fmt.Sprint("local", number), Name: pick(names...), Status: journey.Passed}
			check(t, s.SaveRun(t.Context(), local))
			all = append(all, catalog.Run{Result: local})
		}
		batch := batchIn(fmt.Sprint("batch", number), pick("staging", "live"))
		batch.AppID = pick("shop", "blog")
		var runs []catalog.Run
		for i := range 4 {
			run := runOf(fmt.Sprint(batch.ID, "-", i), batch.AppID+pick("1", "2"), journey.Status(pick("passed", "failed", "queued", "queued")))
			run.Name, run.AppID, run.BatchID, run.Environment = pick(names...), batch.AppID, batch.ID, batch.Options.Environment
			runs = append(runs, run)
		}
		addBatch(t, s, batch, runs...)
		if runs[0].Status == journey.Queued {
			_, err := s.EndRuns(t.Context(), []string{runs[0].ID}, store.Ending{From: journey.Queued, To: journey.Cancelled})
			check(t, err)
			runs[0].Status = journey.Cancelled
		}
		all = append(all, runs...)
	}

	found := 0
	for range 600 {
		filter := catalog.RunFilter{
			AppID: pick("", "", "shop"), JourneyID: pick("", "", "", "shop1", "blog2"), BatchID: pick("", "", "", "", "batch7"),
			Environment: pick("", "", "live"), Local: random.IntN(10) == 0, Status: journey.Status(pick("", "", "", "queued", "cancelled", "passed")),
			Search: pick("", "", "", "", "üBER", "%", "_", `\`, "' OR 1 --"), Paging: catalog.Paging{Page: random.IntN(3), PerPage: 7},
		}
		differs := func(wanted, has string) bool { return wanted != "" && wanted != has }
		matching := slices.DeleteFunc(slices.Clone(all), func(run catalog.Run) bool {
			return differs(filter.AppID, run.AppID) || differs(filter.JourneyID, run.JourneyID) || differs(filter.BatchID, run.BatchID) ||
				differs(filter.Environment, run.Environment) || differs(string(filter.Status), string(run.Status)) ||
				filter.Local && run.AppID != "" || !strings.Contains(strings.ToLower(run.Name), strings.ToLower(filter.Search))
		})
		if filter.BatchID == "" {
			slices.Reverse(matching)
		}
		want := catalog.PageOf(matching, filter.Paging)
		got, err := s.Runs(t.Context(), filter, false)
		check(t, err)
		if got.Total != want.Total || got.Items == nil || !slices.Equal(idsOf(got.Items), idsOf(want.Items)) {
			t.Fatalf("%+v gives %v of %d, want %v of %d", filter, idsOf(got.Items), got.Total, idsOf(want.Items), want.Total)
		}
		found += min(len(got.Items), 1)
	}
	if found < 100 {
		t.Errorf("only %d filters matched anything", found)
	}
}

func TestTheStatusOfABatch(t *testing.T) {
	s := openStore(t)
	for statuses, want := range map[string]journey.Status{
		"queued skipped":                 journey.Queued,
		"queued failed":                  journey.Running,
		"running passed":                 journey.Running,
		"passed skipped":                 journey.Passed,
		"skipped skipped":                journey.Skipped,
		"passed cancelled":               journey.Cancelled,
		"passed cancelled indeterminate": journey.Indeterminate,
		"cancelled indeterminate failed": journey.Failed,
	} {
		var runs []catalog.Run
		for i, status := range strings.Fields(statuses) {
			runs = append(runs, runOf(fmt.Sprint(statuses, i), "lamp", journey.Status(status)))
			runs[i].Usage.CostUSD = 0.1
		}
		addBatch(t, s, batchIn(statuses, "live"), runs...)
		got, err := s.Batch(t.Context(), statuses)
		check(t, err)
		if got.Status != want || got.Total != len(runs) || got.EndedAt.IsZero() != want.Open() || got.CostUSD != float64(len(runs))/10 {
			t.Errorf("%s gives %+v, want %s", statuses, got, want)
		}
	}
}

func TestBatchesAreListedByAppAndSuite(t *testing.T) {
	s := openStore(t)
	for _, batch := range []catalog.Batch{{ID: "a", AppID: "shop", SuiteID: "smoke"}, {ID: "b", AppID: "blog"}, {ID: "c", AppID: "shop"}, {ID: "d", AppID: "shop", SuiteID: "smoke"}} {
		addBatch(t, s, batch)
	}
	for filter, want := range map[catalog.BatchFilter]string{
		{}: "dcba of 4", {AppID: "shop"}: "dca of 3", {SuiteID: "smoke"}: "da of 2", {AppID: "blog", SuiteID: "smoke"}: " of 0",
		{AppID: "shop", SuiteID: "smoke", Paging: catalog.Paging{Page: 2, PerPage: 1}}: "a of 2",
	} {
		page, err := s.Batches(t.Context(), filter)
		check(t, err)
		got := ""
		for _, batch := range page.Items {
			got += batch.ID
		}
		if got = fmt.Sprint(got, " of ", page.Total); got != want {
			t.Errorf("%+v gives %s, want %s", filter, got, want)
		}
	}
}

func TestMarksAndTheLastPass(t *testing.T) {
	s := openStore(t)
	for _, line := range []string{"a live passed", "b staging passed", "c live skipped", "d live failed", "e preview failed", "f live passed", "g preview passed"} {
		words := strings.Fields(line)
		addBatch(t, s, batchIn(words[0], words[1]), runOf(words[0], "lamp", journey.Status(words[2])), runOf("other "+words[0], "sofa", journey.Passed))
	}
	for id, file := range []string{"one.yaml", "two.yaml", "one.yaml"} {
		check(t, s.SaveRun(t.Context(), journey.Result{ID: fmt.Sprint(id), File: file, Name: "lamp", Status: journey.Passed}))
	}
	for environment, want := range map[string]string{"": "gfedb", "live": "fda", "gone": ""} {
		marks, err := s.Marks(t.Context(), []string{"lamp", "never run"}, environment, 5)
		check(t, err)
		got := ""
		for _, mark := range marks["lamp"] {
			got += mark.RunID
		}
		if got != want || len(marks) > 1 {
			t.Errorf("in %q the marks are %+v, want %s", environment, marks, want)
		}
	}
	for id, want := range map[string]string{"a": "", "d": "a", "e": "b", "2": "0", "1": ""} {
		run, err := s.StoredRun(t.Context(), id)
		check(t, err)
		if pass, err := s.LastPass(t.Context(), run); pass.ID != want || errors.Is(err, store.ErrNotFound) != (want == "") {
			t.Errorf("before %s: got %q and %v, want %q", id, pass.ID, err, want)
		}
	}
}

func TestCostsAreSummedByLocalDay(t *testing.T) {
	// One is three quarters off the hour, and the other has no midnight on 6 September 2026.
	for _, name := range []string{"Asia/Kathmandu", "America/Santiago"} {
		zone, err := time.LoadLocation(name)
		check(t, err)
		s, lastSecond := openStore(t), time.Date(2026, 9, 5, 23, 59, 59, 0, zone)
		var runs []catalog.Run
		for i, start := range []time.Time{lastSecond.AddDate(0, 0, -2), lastSecond, lastSecond.Add(time.Second), lastSecond.Add(time.Hour), {}} {
			runs = append(runs, runOf(fmt.Sprint(i), "lamp", journey.Passed))
			runs[i].StartedAt, runs[i].ModelCalls, runs[i].Usage.CostUSD = start, 3, 0.25
		}
		addBatch(t, s, batchIn("batch", "live"), runs...)
		got, err := s.DailyCosts(t.Context(), "shop", lastSecond.Add(3*time.Hour), 3)
		check(t, err)
		want := []catalog.DayCost{{Day: "2026-09-04"}, {Day: "2026-09-05", CostUSD: 0.25, ModelCalls: 3, Runs: 1}, {Day: "2026-09-06", CostUSD: 0.5, ModelCalls: 6, Runs: 2}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("in %s: got %+v", name, got)
		}
	}
}

func TestAnAppsHistoryIsDeletedOnlyOnceItsRunsHaveEnded(t *testing.T) {
	s, ctx := openStore(t), t.Context()
	for _, app := range []string{"shop", "blog"} {
		check(t, storetest.Seed(ctx, s, storetest.History{AppID: app, Journeys: []catalog.Reference{{ID: app + "1"}, {ID: app + "2"}}, Runs: 5}))
	}
	addBatch(t, s, batchIn("open", "live"), runOf("waiting", "shop1", journey.Queued))
	if _, err := s.DeleteHistory(ctx, "shop"); !errors.As(err, new(catalog.Refused)) {
		t.Fatalf("got %v, want a refusal", err)
	}
	_, err := s.EndRuns(ctx, []string{"waiting"}, store.Ending{From: journey.Queued, To: journey.Cancelled})
	check(t, err)
	deleted, err := s.DeleteHistory(ctx, "shop")
	check(t, err)
	runs, err := s.Runs(ctx, catalog.RunFilter{}, true)
	check(t, err)
	batches, err := s.Batches(ctx, catalog.BatchFilter{})
	check(t, err)
	if len(deleted) != 6 || runs.Total != 5 || len(runs.Items) != 5 || runs.Items[0].AppID != "blog" || len(runs.Items[0].Steps) != 3 || batches.Total != 3 {
		t.Errorf("deleted %v, leaving %+v in %d batches", deleted, runs, batches.Total)
	}
}

func TestAStepCountsAtOnceTowardsItsRunAndBatch(t *testing.T) {
	s, ctx := openStore(t), t.Context()
	addBatch(t, s, batchIn("batch", "live"), runOf("run", "lamp", journey.Queued))
	_, err := s.ClaimRun(ctx, "run", time.Now())
	check(t, err)
	check(t, s.EndStep(ctx, "run", 0, journey.StepResult{DurationMS: 30}))
	check(t, s.EndStep(ctx, "run", 1, journey.StepResult{DurationMS: 12, ModelCalls: 2, Usage: journey.Usage{CostUSD: 0.25}}))
	run, err := s.Run(ctx, "run")
	check(t, err)
	batch, err := s.Batch(ctx, "batch")
	check(t, err)
	if run.DurationMS != 42 || run.ModelCalls != 2 || batch.CostUSD != 0.25 || batch.Counts[journey.Running] != 1 {
		t.Errorf("got %+v in %+v", run, batch)
	}
}

func TestARunIsClaimedOnceAndItsEndIsFinal(t *testing.T) {
	s, ctx, now := openStore(t), t.Context(), time.Now()
	addBatch(t, s, batchIn("batch", "live"), runOf("run", "lamp", journey.Queued))
	claims := make(chan error)
	for range 8 {
		go func() {
			_, err := s.ClaimRun(ctx, "run", now)
			claims <- err
		}()
	}
	won := 0
	for range 8 {
		if err := <-claims; !errors.Is(err, store.ErrMovedOn) {
			check(t, err)
			won++
		}
	}
	if won != 1 {
		t.Fatalf("%d claims won", won)
	}

	unstorable := journey.StepResult{Evidence: []journey.Evidence{{Box: &journey.Rect{X: math.NaN()}}}}
	if err := s.FinishRun(ctx, journey.Result{ID: "run", Status: journey.Passed, Steps: []journey.StepResult{unstorable}}, now); err == nil {
		t.Fatal("a result that cannot be encoded was stored")
	}
	check(t, s.FinishRun(ctx, journey.Result{ID: "run", Status: journey.Failed}, now))
	for _, err := range []error{
		s.FinishRun(ctx, journey.Result{ID: "run", Status: journey.Passed}, now),
		s.StartStep(ctx, "run", 0, "Reload"),
		s.EndStep(ctx, "run", 0, journey.StepResult{Status: journey.Passed}),
	} {
		if !errors.Is(err, store.ErrMovedOn) {
			t.Errorf("a change to a finished run gave %v", err)
		}
	}
	ended, err := s.EndRuns(ctx, []string{"run"}, store.Ending{From: journey.Failed, To: journey.Cancelled})
	check(t, err)
	batch, err := s.Batch(ctx, "batch")
	check(t, err)
	if len(ended) > 0 || !reflect.DeepEqual(batch.Counts, map[journey.Status]int{journey.Failed: 1}) {
		t.Errorf("ended %v, leaving %+v", ended, batch)
	}
}
