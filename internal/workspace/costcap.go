package workspace

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/llm"
)

// maxDailyCost is far above any real cap, in US dollars.
const maxDailyCost = 1_000_000

func (w *Workspace) today() string { return w.options.Now().Format(time.DateOnly) }

// CostState reads the daily cap and today's cost.
func (w *Workspace) CostState(ctx context.Context) (catalog.CostState, error) {
	spending, err := w.store.Spending(ctx, w.today())
	limit := cmp.Or(w.options.DailyCostLimit, spending.Cap)
	return catalog.CostState{
		CostCap: catalog.CostCap{DailyUSD: limit}, ByFlag: w.options.DailyCostLimit > 0,
		SpentUSD: spending.Spent, Reached: limit > 0 && spending.Spent >= limit,
	}, err
}

// SaveCostCap applies at once, also to the runs that are going.
func (w *Workspace) SaveCostCap(ctx context.Context, limit catalog.CostCap) (catalog.CostState, error) {
	if limit.DailyUSD < 0 || limit.DailyUSD > maxDailyCost {
		return catalog.CostState{}, catalog.Invalid{"daily_usd": fmt.Sprintf("Give US dollars up to %d, or 0 for no cap.", maxDailyCost)}
	}
	if err := w.store.PutCostCap(ctx, limit.DailyUSD); err != nil {
		return catalog.CostState{}, err
	}
	return w.CostState(ctx)
}

// cappedModel keeps the day's account. No call begins once the cap is reached, so each running journey can overshoot by one.
type cappedModel struct {
	llm.Model
	workspace *Workspace
}

type cappedConversation struct {
	cappedModel
	thread llm.Conversation
}

func (m cappedModel) Start(system string, tools []llm.Tool) llm.Conversation {
	return cappedConversation{m, m.Model.Start(system, tools)}
}

func (c cappedConversation) Send(ctx context.Context, input llm.Input) (llm.Reply, error) {
	state, err := c.workspace.CostState(ctx)
	switch {
	case err != nil:
		return llm.Reply{}, err
	case state.Reached:
		return llm.Reply{}, &llm.Error{Kind: llm.Capped, Message: fmt.Sprintf("the server's daily cap of $%g is spent; wait for tomorrow, or raise it in Settings or with --daily-cost-limit", state.DailyUSD)}
	case state.DailyUSD > 0 && !c.Priced():
		return llm.Reply{}, &llm.Error{Kind: llm.Capped, Message: "the server has a daily cap, and the price of " + c.Name() + " is not known; give it in Settings or with --price, as 0/0/0 if it is free"}
	}
	reply, err := c.thread.Send(ctx, input)
	if reply.Usage.Cost > 0 {
		// A cap that cannot keep its account must not go on spending.
		if unrecorded := c.workspace.store.Spend(context.WithoutCancel(ctx), c.workspace.today(), reply.Usage.Cost); state.DailyUSD > 0 {
			err = cmp.Or(err, unrecorded)
		}
	}
	return reply, err
}
