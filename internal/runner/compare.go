package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/live"
	"approxima/internal/workspace"
	"approxima/store"
)

// maxComparedPairs bounds an app's open pairs, apart from those of shadows.
const maxComparedPairs = 2500

// Compare queues each journey of a request on two versions, as often as it says.
func (q *Queue) Compare(ctx context.Context, request catalog.ComparisonRequest) (catalog.Comparison, error) {
	return q.receivePairs(ctx, func(w *workspace.Workspace) (catalog.Comparison, []store.NewPair, error) {
		plan, err := w.PlanComparison(ctx, request)
		if err != nil {
			return catalog.Comparison{}, nil, err
		}
		comparison := catalog.Comparison{AppID: request.AppID, Name: plan.Name, Rivals: plan.Rivals, LeftOut: plan.LeftOut}
		open, err := w.Store().CountOpenPairs(ctx, request.AppID, false)
		switch {
		case err != nil:
			return comparison, nil, err
		case len(plan.Journeys) == 0 && len(plan.LeftOut) > 0:
			return comparison, nil, catalog.Refused("Every journey is left out, so there is nothing to compare. " + plan.LeftOut[0])
		case len(plan.Journeys) == 0:
			return comparison, nil, catalog.Refused("There is no journey to compare the versions on. Add one, or choose another suite.")
		case open+plan.Runs/2 > maxComparedPairs:
			return comparison, nil, catalog.Refused(fmt.Sprintf(
				"An app's comparisons may have %d pairs waiting, and this would make %d. Choose fewer repeats or a smaller suite, or let the others end.",
				maxComparedPairs, open+plan.Runs/2))
		}
		var pairs []store.NewPair
		for repeat := range plan.Repeats {
			for place, selected := range plan.Journeys {
				pairs = append(pairs, store.NewPair{
					A: runOf(selected), B: runOf(selected), BFirst: (repeat+place)%2 == 1,
					Options: catalog.RunOptions{Environment: plan.Environment, Mode: request.Mode},
				})
			}
		}
		return comparison, pairs, nil
	})
}

// receivePairs is receive for pairs. If add gives none, nothing is stored.
func (q *Queue) receivePairs(ctx context.Context, add func(*workspace.Workspace) (catalog.Comparison, []store.NewPair, error)) (comparison catalog.Comparison, err error) {
	var arms []store.OpenArm
	err = q.workspace.Atomically(context.WithoutCancel(ctx), func(w *workspace.Workspace) (err error) {
		var pairs []store.NewPair
		if comparison, pairs, err = add(w); err != nil || len(pairs) == 0 {
			return err
		}
		comparison.ID, comparison.CreatedAt = catalog.NewID(), q.now()
		if comparison.ID, err = w.Store().AddComparison(ctx, comparison); err != nil {
			return err
		}
		if err := w.FreezeRivals(ctx, comparison.Rivals); err != nil {
			return err
		}
		if arms, err = w.Store().AddPairs(ctx, comparison, pairs, q.now()); err != nil {
			return err
		}
		for _, arm := range arms {
			q.hub.Open(arm.ID)
		}
		comparison, err = w.Store().Comparison(ctx, comparison.ID)
		return err
	})
	if err != nil {
		for _, arm := range arms {
			q.hub.Close(arm.ID)
		}
		return catalog.Comparison{}, err
	}
	q.admitArms(comparison, arms)
	return comparison, nil
}

// admitArms lines up a comparison's arms, whose streams are open.
func (q *Queue) admitArms(comparison catalog.Comparison, arms []store.OpenArm) {
	if len(arms) == 0 {
		return
	}
	q.readCrew(context.Background())
	q.mutex.Lock()
	defer q.mutex.Unlock()
	at := slices.IndexFunc(q.spare, func(line *spareLine) bool { return line.comparisonID == comparison.ID })
	if at < 0 {
		line := &spareLine{comparisonID: comparison.ID, need: need{appID: comparison.AppID}}
		if comparison.Shadows {
			line.shadowsOf, line.request = comparison.AppID, unaskedRequest(q.workspace)
		} else {
			line.budget, line.request = q.budgetAfter(comparison.CostUSD), q.runner.turns.newRequest(q.workspace)
		}
		at, q.spare = len(q.spare), append(q.spare, line)
	}
	line := q.spare[at]
	tickets := make([]*ticket, len(arms))
	for i, arm := range arms {
		tickets[i] = &ticket{id: arm.ID, journeyID: arm.JourneyID, budget: line.budget, request: line.request, need: need{appID: comparison.AppID}, spare: line}
	}
	for _, arm := range q.withoutLeased(tickets) {
		line.waiting = append(line.waiting, arm)
		q.hub.Send(arm.id, live.Update{Kind: live.Waiting, Text: yieldingText})
	}
	if len(line.waiting) == 0 {
		q.spare = slices.Delete(q.spare, at, at+1)
	}
	q.arrived.Broadcast()
}

// CancelComparison cancels its open runs, and returns once they have ended.
func (q *Queue) CancelComparison(ctx context.Context, id string) error {
	if _, err := q.store.Comparison(ctx, id); err != nil {
		return err
	}
	return q.cancelArms(ctx, func(arm store.OpenArm) bool { return arm.ComparisonID == id })
}

// DeleteApp deletes an app as the workspace does, but does not let shadows and comparisons stand in the way.
func (q *Queue) DeleteApp(ctx context.Context, id string) error {
	if err := q.workspace.DeleteApp(ctx, id); !errors.Is(err, store.ErrComparing) {
		return err
	}
	if err := q.cancelArms(ctx, func(arm store.OpenArm) bool { return arm.AppID == id }); err != nil {
		return err
	}
	return q.workspace.DeleteApp(ctx, id)
}

func (q *Queue) cancelArms(ctx context.Context, chosen func(store.OpenArm) bool) error {
	open, err := q.store.OpenArms(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, arm := range open {
		if chosen(arm) {
			ids = append(ids, arm.ID)
		}
	}
	return q.cancel(ctx, ids)
}
