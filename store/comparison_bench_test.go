package store_test

import (
	"fmt"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// BenchmarkComparisons times each read that a page makes, with 100,000 shadows in one comparison, a twentieth of them from today.
func BenchmarkComparisons(b *testing.B) {
	const days, pairsADay = 20, 2500
	ctx, s, now := b.Context(), openStore(b), time.Now()
	comparison := catalog.Comparison{ID: "shadows", AppID: "shop", Shadows: true}
	check(b, s.PutApp(ctx, catalog.App{ID: "shop"}))
	check(b, s.PutShadowing(ctx, "shop", catalog.DefaultShadowing))
	_, err := s.AddComparison(ctx, comparison)
	check(b, err)
	addBatch(b, s, catalog.Batch{ID: "real", AppID: "shop"}, catalog.Run{Result: journey.Result{ID: "real", Status: journey.Passed}, JourneyID: "0"})
	for day := range days {
		var pairs []store.NewPair
		var ids []string
		at := now.AddDate(0, 0, day+1-days)
		for i := range pairsADay {
			arm := func(side string) store.NewRun {
				ids = append(ids, fmt.Sprintf("%02d-%04d-%s", day, i, side))
				return store.NewRun{Run: catalog.Run{Result: journey.Result{ID: ids[len(ids)-1], Status: journey.Queued, StartedAt: at}, JourneyID: fmt.Sprint(i % 500)}}
			}
			pairs = append(pairs, store.NewPair{A: arm("a"), B: arm("b")})
		}
		_, err := s.AddPairs(ctx, comparison, pairs, at)
		check(b, err)
		_, err = s.EndRuns(ctx, ids, store.Ending{From: journey.Queued, To: journey.Passed, At: at})
		check(b, err)
	}
	for name, read := range map[string]func() (any, error){
		"real runs":     func() (any, error) { return s.Runs(ctx, catalog.RunFilter{AppID: "shop"}, false) },
		"comparisons":   func() (any, error) { return s.Comparisons(ctx, "shop", catalog.Paging{}) },
		"today's spend": func() (any, error) { return s.Shadowing(ctx, "shop", now) },
		"pairs, deep":   func() (any, error) { return s.Pairs(ctx, comparison.ID, false, catalog.Paging{Page: 500}) },
		"disagreements": func() (any, error) { return s.Pairs(ctx, comparison.ID, true, catalog.Paging{}) },
		"ended pairs":   func() (any, error) { return s.EndedPairs(ctx, comparison.ID) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := read()
				check(b, err)
			}
		})
	}
}
