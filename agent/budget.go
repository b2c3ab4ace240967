package agent

import "sync"

// Budget is what several journeys may spend on models together. A call is not
// begun once it is used up, so each journey can overshoot it by one call.
type Budget struct {
	limit float64

	mu    sync.Mutex
	spent float64
}

// NewBudget returns a budget of limit US dollars.
func NewBudget(limit float64) *Budget { return &Budget{limit: limit} }

func (b *Budget) spend(cost float64) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.spent += cost
	}
}

func (b *Budget) isUsedUp() bool {
	if b == nil {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent >= b.limit
}
