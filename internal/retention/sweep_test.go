package retention

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/storetest"
	"approxima/store"
)

// folder is a data folder with an app and its journey "j". Runs are known by their names.
type folder struct {
	testing.TB
	*store.Store
	path      string
	artifacts *artifact.Folder
	now       time.Time
	ids       map[string]string
}

func newFolder(t testing.TB) *folder {
	f := &folder{TB: t, path: t.TempDir(), now: time.Now().Add(time.Minute), ids: map[string]string{}}
	var err error
	f.Store, err = store.Open(t.Context(), f.path)
	f.must(err)
	f.artifacts, err = artifact.Open(filepath.Join(f.path, "artifacts"))
	f.must(err)
	t.Cleanup(func() { f.must(errors.Join(f.Close(), f.artifacts.Close())) })
	f.must(f.PutApp(t.Context(), catalog.App{ID: "app", Environments: []catalog.Environment{{}}}))
	f.must(f.PutEntry(t.Context(), catalog.Entry{ID: "j", AppID: "app", Kind: catalog.Journey, Path: "j.yaml"}))
	return f
}

func (f *folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *folder) ago(days int) time.Time { return f.now.AddDate(0, 0, -days) }

// run has a megabyte of pictures. Its journey does not exist, unless it is "j".
func (f *folder) run(name, journeyID string, status journey.Status, days int) store.NewRun {
	id := uuid.NewString()
	f.ids[name] = id
	f.must(f.artifacts.Put(id+"/end.jpg", nil))
	f.must(os.Truncate(f.artifacts.Path(id+"/end.jpg"), catalog.Megabyte))
	return store.NewRun{Run: catalog.Run{JourneyID: journeyID, Result: journey.Result{
		ID: id, Name: name, Status: status, StartedAt: f.ago(days), Screenshot: id + "/end.jpg", ModelCalls: 1, Usage: journey.Usage{CostUSD: 0.25},
		Steps: []journey.StepResult{{Evidence: []journey.Evidence{{Picture: id + "/end.jpg"}}}},
	}}}
}

func (f *folder) batch(id, suite string, options catalog.RunOptions, runs ...store.NewRun) {
	f.Helper()
	f.must(f.AddBatch(f.Context(), catalog.Batch{ID: id, AppID: "app", SuiteID: suite, Options: options, CreatedAt: runs[0].StartedAt}, runs))
}

func (f *folder) single(name, journeyID, environment string, status journey.Status, days int) {
	f.batch(name, "", catalog.RunOptions{Environment: environment}, f.run(name, journeyID, status, days))
}

// sweep makes sure that a dry run foretells it.
func (f *folder) sweep(limits catalog.Retention) Removed {
	f.Helper()
	dry := Sweep{Store: f.Store, Artifacts: f.artifacts, Limits: limits, Now: f.now, DryRun: true}
	wet := dry
	wet.DryRun = false
	f.must(dry.RunWhole(f.Context()))
	f.must(wet.RunWhole(f.Context()))
	if dry.Removed != wet.Removed {
		f.Errorf("the dry run foretold %+v, and the sweep removed %+v", dry.Removed, wet.Removed)
	}
	return wet.Removed
}

// has takes the runs that remain. A name that ends in "-" has lost its pictures.
func (f *folder) has(want ...string) {
	f.Helper()
	var got []string
	for name, id := range f.ids {
		run, err := f.Run(f.Context(), id)
		_, missing := os.Stat(f.artifacts.Path(id))
		switch {
		case errors.Is(err, catalog.ErrNotFound) && missing != nil:
		case err == nil && missing == nil && !run.Pruned:
			got = append(got, name)
		case err == nil && missing != nil && run.Pruned && run.Screenshot == "" && run.Steps[0].Evidence[0].Picture == "":
			got = append(got, name+"-")
		default:
			f.Errorf("%s is half gone: %v, %v, %+v", name, err, missing, run)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		f.Errorf("kept %q, want %q", got, want)
	}
}

func TestAgeSparesLatestVerdictsAndTakesBatchesWhole(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.single("superseded", "j", "live", journey.Passed, 90)
	f.batch("held", "", catalog.RunOptions{Environment: "staging"}, f.run("staging's", "j", journey.Failed, 80), f.run("its mate", "x", journey.Passed, 80))
	f.single("live's", "j", "live", journey.Passed, 70)
	f.single("no verdict", "j", "live", journey.Indeterminate, 69)
	f.single("cancelled", "j", "live", journey.Cancelled, 68)
	f.batch("preview", "", catalog.RunOptions{Environment: "live", URL: "http://preview.test"}, f.run("preview", "j", journey.Failed, 67))
	f.batch("open", "", catalog.RunOptions{}, f.run("ended", "x", journey.Passed, 66), f.run("queued", "x", journey.Queued, 66))
	f.batch("long", "", catalog.RunOptions{}, f.run("early", "x", journey.Passed, 61), f.run("late", "x", journey.Passed, 59))
	f.single("young", "x", "live", journey.Passed, 2)
	f.must(f.SaveRun(t.Context(), f.run("local", "", journey.Passed, 90).Result))
	f.must(f.SaveRun(t.Context(), f.run("file's", "", journey.Passed, 90).Result))
	f.must(f.MarkLatest(t.Context(), map[string]string{"/a.yaml": f.ids["file's"]}))
	f.must(f.AddUnstartedBatch(t.Context(), catalog.Batch{ID: "empty", AppID: "app", SuiteID: "gone", Status: journey.Skipped, CreatedAt: f.ago(90)}))
	costs, err := f.DailyCosts(t.Context(), "app", f.now, 100)
	f.must(err)

	if removed := f.sweep(catalog.Retention{}); removed != (Removed{}) {
		t.Errorf("with no limits, removed %+v", removed)
	}
	f.sweep(catalog.Retention{RunDays: 60, ArtifactDays: 10})
	f.has("staging's", "its mate-", "live's", "no verdict", "ended", "queued", "early-", "late-", "young", "file's")
	batches, err := f.Batches(t.Context(), catalog.BatchFilter{})
	f.must(err)
	runs, err := f.Runs(t.Context(), catalog.RunFilter{}, false)
	f.must(err)
	state, err := f.Retention(t.Context())
	f.must(err)
	if batches.Total != 6 || runs.Total != 10 || state.Used.Runs != 9 || state.Used.ArtifactBytes != 6*catalog.Megabyte {
		t.Errorf("%d batches and %d runs use %+v", batches.Total, runs.Total, state.Used)
	}
	if after, err := f.DailyCosts(t.Context(), "app", f.now, 100); err != nil || !slices.Equal(after, costs) {
		t.Errorf("the daily costs changed to %v (%v)", after, err)
	}
}

func TestSizeTakesTheOldestAndNoMore(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.single("latest", "j", "live", journey.Passed, 50)
	for _, days := range []int{42, 44, 41, 43} {
		f.single(fmt.Sprint(days), "x", "live", journey.Passed, days)
	}
	f.sweep(catalog.Retention{ArtifactMB: 3})
	f.has("latest", "44-", "43-", "42", "41")

	f.must(storetest.Seed(t.Context(), f.Store, storetest.History{AppID: "app", Journeys: make([]catalog.Reference, 7), Runs: 700, Until: f.now}))
	removed := f.sweep(catalog.Retention{RunDays: 365, RunMB: 1})
	f.has("latest")
	state, err := f.Retention(t.Context())
	f.must(err)
	if spare := catalog.Megabyte - state.Used.RunBytes; spare < 0 || spare > 20_000 || removed.Runs%7 != 4 {
		t.Errorf("removed %+v, and left %+v", removed, state.Used)
	}
	f.sweep(catalog.Retention{RunDays: 1})
	f.must(f.Compact(t.Context()))
	if after, err := f.Retention(t.Context()); err != nil || after.DatabaseBytes > state.DatabaseBytes-800_000 {
		t.Errorf("the database went from %d to %d bytes (%v)", state.DatabaseBytes, after.DatabaseBytes, err)
	}
}

func TestWhatIsStillNeededStays(t *testing.T) {
	t.Parallel()
	f, ctx, limits := newFolder(t), t.Context(), catalog.Retention{RunDays: 10, ArtifactDays: 10}
	f.single("suggesting", "x", "live", journey.Passed, 50)
	f.must(f.PutSuggestions(ctx, "j", []catalog.OpenSuggestion{{ID: "s", Advice: catalog.Advice{RunID: f.ids["suggesting"]}}}))

	suite := catalog.Suite{ID: "suite", AppID: "app"}
	suite.Notify = make([]catalog.Notification, 1)
	f.must(f.PutSuite(ctx, suite))
	f.batch("untold", "suite", catalog.RunOptions{}, f.run("untold", "x", journey.Failed, 50))

	f.single("real", "x", "live", journey.Passed, 50)
	comparison, arm := catalog.Comparison{ID: "c", AppID: "app", Shadows: true}, f.run("arm", "x", journey.Queued, 50)
	_, err := f.AddComparison(ctx, comparison)
	f.must(err)
	_, err = f.AddPairs(ctx, comparison, []store.NewPair{{RealA: f.ids["real"], B: arm}}, f.ago(50))
	f.must(err)
	f.sweep(limits)
	f.has("suggesting", "untold", "real", "arm")

	f.must(f.PutSuggestions(ctx, "j", nil))
	f.must(f.DeleteSuite(ctx, "suite"))
	f.must(f.ClaimArm(ctx, arm.ID, nil, f.ago(5)))
	arm.Status = journey.Passed
	f.must(f.FinishRun(ctx, arm.Result, f.ago(5)))
	f.sweep(limits)
	f.has("real-", "arm")

	f.now = f.now.AddDate(0, 0, 6)
	f.sweep(limits)
	f.has()
	if _, err := f.Comparison(ctx, "c"); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("the comparison outlived its runs: %v", err)
	}
}

func TestOrphansGoUnlessACommandIsAtWork(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.must(f.artifacts.Put("notes/mine.txt", nil))
	command, err := artifact.Open(filepath.Join(f.path, "artifacts"))
	f.must(errors.Join(err, command.Claim()))
	f.must(f.SaveRun(t.Context(), f.run("unreported", "", journey.Passed, 0).Result))
	f.run("unsaved", "", journey.Running, 0)
	limits, start := catalog.Retention{ArtifactDays: 1}, f.now
	f.now = start.AddDate(0, 0, 2)
	if removed := f.sweep(limits); removed != (Removed{}) {
		t.Errorf("under a claim, removed %+v", removed)
	}
	f.must(command.Close())
	f.now = start.Add(time.Hour)
	if removed := f.sweep(limits); removed != (Removed{}) {
		t.Errorf("within a day, removed %+v", removed)
	}
	f.now = start.AddDate(0, 0, 2)
	f.sweep(limits)
	f.has("unreported-")
	_, err = f.artifacts.Read("notes/mine.txt")
	f.must(err)
}

// BenchmarkSweep has nothing left to remove, as most sweeps do.
func BenchmarkSweep(b *testing.B) {
	for _, runs := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(runs), func(b *testing.B) {
			f := newFolder(b)
			f.single("held", "j", "rare", journey.Passed, 50)
			journeys := slices.Repeat([]catalog.Reference{{ID: "j"}}, 50)
			f.must(storetest.Seed(b.Context(), f.Store, storetest.History{AppID: "app", Journeys: journeys, Runs: runs}))
			sweep := func() Removed {
				s := Sweep{Store: f.Store, Artifacts: f.artifacts, Limits: catalog.Retention{RunDays: 27, RunMB: 5000, ArtifactDays: 7}, Now: f.now}
				f.must(s.Run(b.Context()))
				return s.Removed
			}
			start := time.Now()
			removed := sweep()
			state, err := f.Retention(b.Context())
			f.must(err)
			b.Logf("the first sweep took %v to remove %+v, and left %+v", time.Since(start), removed, state)
			for b.Loop() {
				sweep()
			}
		})
	}
}
