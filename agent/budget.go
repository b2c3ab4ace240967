package agent

import (
	"fmt"
	"sync"
)

// Budget is what several journeys may spend on models together. A call is not
// begun once it is used up, so each journey can overshoot it by one call.
type Budget struct {
	limit float64

	mu    sync.Mutex
	spent float64
}

// NewBudget returns a budget of limit US dollars.
func NewBudget(limit float64) *Budget { return &Budget{limit: limit} }

// Spend counts what a call has cost. A nil budget has no limit.
func (b *Budget) Spend(cost float64) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.spent += cost
	}
}

// Refusal says why no call may begin, or is empty.
func (b *Budget) Refusal() string {
	if !b.isUsedUp() {
		return ""
	}
	return fmt.Sprintf("the whole run may spend $%g; raise --run-cost-limit", b.limit)
}

func (b *Budget) isUsedUp() bool {
	if b == nil {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent >= b.limit
}
