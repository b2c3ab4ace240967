package api

import (
	"context"

	"approxima/internal/catalog"
)

// shadowingEdit takes what was read, or any part of it.
type shadowingEdit struct {
	On            *bool    `json:"on,omitempty"`
	Percent       *int     `json:"percent,omitempty"`
	DailyCapUSD   *float64 `json:"daily_cap_usd,omitempty"`
	SpentTodayUSD float64  `json:"spent_today_usd,omitempty" doc:"Ignored"`
	Obstacle      string   `json:"obstacle,omitempty" doc:"Ignored"`
}

func (e shadowingEdit) apply(settings *catalog.Shadowing) {
	if e.On != nil {
		settings.On = *e.On
	}
	if e.Percent != nil {
		settings.Percent = *e.Percent
	}
	if e.DailyCapUSD != nil {
		settings.DailyCapUSD = *e.DailyCapUSD
	}
}

func (r routes) comparisons() {
	answer(r, "GET /apps/{id}/shadowing", "Read an app's shadowing", func(ctx context.Context, in *Identified) (catalog.Shadowing, error) {
		return r.Workspace.Shadowing(ctx, in.ID)
	})
	answer(r, "PUT /apps/{id}/shadowing", "Change an app's shadowing", func(ctx context.Context, in *given[shadowingEdit]) (catalog.Shadowing, error) {
		return r.Workspace.ChangeShadowing(ctx, in.ID, in.Body.apply)
	})
	answer(r, "POST /apps/{id}/comparison-plan", "See what a comparison would run", func(ctx context.Context, in *given[catalog.ComparisonRequest]) (catalog.ComparisonPlan, error) {
		in.Body.AppID = in.ID
		return r.Workspace.PlanComparison(ctx, in.Body)
	})
	create(r, "POST /apps/{id}/comparisons", "Compare two versions", func(ctx context.Context, in *given[catalog.ComparisonRequest]) (catalog.Comparison, error) {
		in.Body.AppID = in.ID
		return r.Queue.Compare(ctx, in.Body)
	})
	answer(r, "GET /apps/{id}/comparisons", "List comparisons", func(ctx context.Context, in *listing) (catalog.Paged[catalog.Comparison], error) {
		return r.Workspace.Comparisons(ctx, in.ID, in.paging())
	})
	answer(r, "GET /comparisons/{id}", "Read a comparison", func(ctx context.Context, in *Identified) (catalog.Comparison, error) {
		return r.Workspace.Comparison(ctx, in.ID)
	})
	answer(r, "GET /comparisons/{id}/pairs", "List a comparison's pairs", func(ctx context.Context, in *struct {
		Identified
		Disagreeing bool `query:"disagreeing" doc:"Only the pairs whose runs ended differently"`
		Pages
	}) (catalog.Paged[catalog.PairedRuns], error) {
		return r.Store.Pairs(ctx, in.ID, in.Disagreeing, in.paging())
	})
	answer(r, "POST /comparisons/{id}/cancel", "Cancel a comparison", func(ctx context.Context, in *Identified) (catalog.Comparison, error) {
		if err := r.Queue.CancelComparison(ctx, in.ID); err != nil {
			return catalog.Comparison{}, err
		}
		return r.Workspace.Comparison(ctx, in.ID)
	})
}
