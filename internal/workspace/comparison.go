package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/reading"
	"approxima/shadow"
)

// maxDisagreements is how many a comparison's result carries. The list of its pairs has them all.
const maxDisagreements = 100

// Uncompared says why agents are not compared on a journey, or is empty.
func Uncompared(expanded journey.Journey, mode journey.Mode) string {
	switch {
	case expanded.NoShadow:
		return "It has opted out of being run again to compare agents."
	case expanded.OnlyGoal():
		return "It has a goal and no steps yet, which is the work of another agent."
	case mode != journey.ModeModel && !slices.ContainsFunc(reading.Steps(expanded, nil), func(step reading.Step) bool { return step.NeedsModel() != nil }):
		return "All of its steps are read literally, so no agent would be called."
	default:
		return ""
	}
}

// PlanComparison checks a request and says what it would run. It stores nothing.
func (w *Workspace) PlanComparison(ctx context.Context, request catalog.ComparisonRequest) (catalog.ComparisonPlan, error) {
	return viewing(ctx, w, func(w *Workspace) (plan catalog.ComparisonPlan, err error) {
		if plan, err = w.comparable(ctx, request); err != nil {
			return plan, err
		}
		f := faults{}
		if plan.Repeats = cmp.Or(request.Repeats, 1); plan.Repeats < 1 || plan.Repeats > catalog.MaxRepeats {
			f.add("repeats", "Give from 1 to %d repeats.", catalog.MaxRepeats)
		}
		if cmp.Or(request.Mode, w.options.Defaults.Mode) == journey.ModeOffline {
			f.add("mode", "No agent is called in the mode offline. Choose auto or model.")
		}
		if err := f.err(); err != nil {
			return plan, err
		}
		plan.Runs = 2 * plan.Repeats * len(plan.Journeys)
		plan.Rivals, err = w.Rivals(ctx, request.A, request.B)
		return plan, err
	})
}

// comparable sorts a request's journeys into those that are compared and those that are left out.
func (w *Workspace) comparable(ctx context.Context, request catalog.ComparisonRequest) (catalog.ComparisonPlan, error) {
	selection, err := w.Select(ctx, catalog.Request{
		AppID: request.AppID, SuiteID: request.SuiteID, RunOptions: catalog.RunOptions{Environment: request.Environment, Mode: request.Mode},
	})
	plan := catalog.ComparisonPlan{Name: selection.Name, Environment: selection.Environment}
	if request.SuiteID == "" {
		plan.Name = "All journeys"
	}
	for _, selected := range selection.Journeys {
		if reason := cmp.Or(selected.Skip, selected.Fault, Uncompared(selected.Expanded, cmp.Or(request.Mode, w.options.Defaults.Mode))); reason != "" {
			plan.LeftOut = append(plan.LeftOut, selected.Name+": "+reason)
			continue
		}
		if plan.Journeys = append(plan.Journeys, selected); selected.Expanded.ShouldFail {
			plan.ShouldFail++
		}
	}
	return plan, err
}

// Shadowable has the journeys whose ordinary runs would be shadowed, and those that would be left out.
func (w *Workspace) Shadowable(ctx context.Context, appID string) (catalog.ComparisonPlan, error) {
	return w.comparable(ctx, catalog.ComparisonRequest{AppID: appID})
}

// Comparisons lists an app's, the newest first.
func (w *Workspace) Comparisons(ctx context.Context, appID string, paging catalog.Paging) (catalog.Paged[catalog.Comparison], error) {
	if _, err := w.App(ctx, appID); err != nil {
		return catalog.Paged[catalog.Comparison]{}, err
	}
	return w.store.Comparisons(ctx, appID, paging)
}

// Comparison reads one with what its pairs show.
func (w *Workspace) Comparison(ctx context.Context, id string) (catalog.Comparison, error) {
	return viewing(ctx, w, func(w *Workspace) (c catalog.Comparison, err error) {
		if c, err = w.store.Comparison(ctx, id); err != nil {
			return c, err
		}
		ended, err := w.store.EndedPairs(ctx, id)
		if err != nil {
			return c, err
		}
		if weigh(&c, ended); c.Shadows {
			var plan catalog.ComparisonPlan
			plan, err = w.Shadowable(ctx, c.AppID)
			c.LeftOut = plan.LeftOut
		}
		return c, err
	})
}

func weigh(c *catalog.Comparison, ended []catalog.PairedRuns) {
	var pairs []shadow.Pair
	c.Dropped = map[string]int{}
	for _, pair := range ended {
		switch reason := pair.Dropped(); {
		case reason != "":
			c.Dropped[reason]++
		// Such a verdict is the app's doing, often through what the pair's first run changed.
		case pair.HasVerdicts() && (pair.A.ModelCalls == 0 || pair.B.ModelCalls == 0):
			c.Dropped["A run ended before it called its agent."]++
		default:
			pairs = append(pairs, pair.Pair)
		}
	}
	sampling := shadow.Unfinished
	switch {
	case c.Shadows:
		sampling = shadow.Ongoing
	case c.Status == catalog.ComparisonFinished:
		sampling = shadow.Fixed
	}
	result := shadow.Compare(c.A, c.B, pairs, sampling)
	if c.Status == catalog.ComparisonCancelled {
		result.Conclusion = fmt.Sprintf("Nothing can be concluded, since the comparison was cancelled with %d of its %d pairs run.", len(pairs), c.Planned)
	}
	result.Disagreements = result.Disagreements[max(len(result.Disagreements)-maxDisagreements, 0):]
	c.Result, c.Journeys = &result, byJourney(pairs)
}

// byJourney has each journey under its latest name and mark.
func byJourney(pairs []shadow.Pair) []catalog.ComparedJourney {
	var journeys []catalog.ComparedJourney
	places := map[string]int{}
	for _, pair := range pairs {
		place, seen := places[pair.Journey]
		if !seen {
			place, journeys = len(journeys), append(journeys, catalog.ComparedJourney{JourneyID: pair.Journey})
			places[pair.Journey] = place
		}
		sum := &journeys[place]
		if sum.Name, sum.ShouldFail = pair.Name, pair.ShouldFail; !pair.HasVerdicts() {
			sum.NoVerdict++
			continue
		}
		if sum.Pairs++; pair.Correct(pair.A) {
			sum.Correct.A++
		}
		if pair.Correct(pair.B) {
			sum.Correct.B++
		}
	}
	return journeys
}
