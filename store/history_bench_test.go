package store_test

import (
	"fmt"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/storetest"
	"approxima/store"
)

// BenchmarkHistory times each read that a page makes, with 100,000 runs in one app.
func BenchmarkHistory(b *testing.B) {
	for _, journeys := range []int{1, 500} {
		b.Run(fmt.Sprint(journeys, " journeys"), func(b *testing.B) { benchmarkHistory(b, journeys) })
	}
}

func benchmarkHistory(b *testing.B, journeys int) {
	ctx := b.Context()
	s := openStore(b)
	history := storetest.History{AppID: "shop", SuiteID: "nightly", Runs: 100_000, Environments: []string{"staging", "production"}}
	var ids []string
	for i := range journeys {
		ids = append(ids, fmt.Sprintf("%036d", i))
		history.Journeys = append(history.Journeys, catalog.Reference{ID: ids[i], Name: fmt.Sprint("Buy a lamp as customer ", i)})
	}
	// The oldest run is the only one of its name, environment and status.
	addBatch(b, s, catalog.Batch{ID: "old", AppID: "shop", Options: catalog.RunOptions{Environment: "preview"}},
		catalog.Run{Result: journey.Result{ID: "oldest", Name: "A former name", Status: journey.Cancelled}, JourneyID: ids[0]})
	start := time.Now()
	check(b, storetest.Seed(ctx, s, history))
	b.Logf("seeded in %s", time.Since(start))
	newest, err := s.Runs(ctx, catalog.RunFilter{}, false)
	check(b, err)
	last := newest.Items[0]

	measure := func(name string, read func() (any, error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := read()
				check(b, err)
			}
		})
	}
	// The middle is the farthest from both ends.
	deep := catalog.Paging{Page: 1000}
	for name, filter := range map[string]catalog.RunFilter{
		"all":                 {},
		"local":               {Local: true},
		"app":                 {AppID: "shop"},
		"app, deep":           {AppID: "shop", Paging: deep},
		"journey":             {AppID: "shop", JourneyID: ids[0]},
		"batch":               {BatchID: last.BatchID, Paging: catalog.Paging{PerPage: 500}},
		"failed":              {AppID: "shop", Status: journey.Failed},
		"rare status":         {AppID: "shop", Status: journey.Cancelled},
		"rare environment":    {JourneyID: ids[0], Environment: "preview"},
		"search":              {AppID: "shop", Search: "LAMP"},
		"search, deep":        {AppID: "shop", Search: "customer", Paging: deep},
		"search for the rare": {Search: "former"},
		"search for nothing":  {Search: "sofa"},
	} {
		measure("runs: "+name, func() (any, error) { return s.Runs(ctx, filter, false) })
	}
	for name, filter := range map[string]catalog.BatchFilter{
		"app":         {AppID: "shop"},
		"suite, deep": {AppID: "shop", SuiteID: "nightly", Paging: deep},
	} {
		measure("batches: "+name, func() (any, error) { return s.Batches(ctx, filter) })
	}
	for _, environment := range []string{"", "staging", "preview"} {
		measure("marks: "+environment, func() (any, error) { return s.Marks(ctx, ids, environment, 10) })
	}
	measure("daily costs", func() (any, error) { return s.DailyCosts(ctx, "shop", time.Now(), 30) })
	measure("last pass", func() (any, error) { return s.LastPass(ctx, last) })
	measure("one run", func() (any, error) { return s.StoredRun(ctx, last.ID) })
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t testing.TB) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), t.TempDir())
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func addBatch(t testing.TB, s *store.Store, batch catalog.Batch, runs ...catalog.Run) {
	t.Helper()
	if batch.CreatedAt.IsZero() {
		batch.CreatedAt = time.Now()
	}
	var added []store.NewRun
	for _, run := range runs {
		added = append(added, store.NewRun{Run: run})
	}
	check(t, s.AddBatch(t.Context(), batch, added))
}
