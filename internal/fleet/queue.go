package fleet

import (
	"context"
	"sync"
	"time"

	"approxima/internal/clock"
)

// bell wakes one goroutine, once for any number of rings.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// queue never makes its writers wait.
type queue[T any] struct {
	filled bell
	mu     sync.Mutex
	items  []T
}

func newQueue[T any]() *queue[T] { return &queue[T]{filled: newBell()} }

func (q *queue[T]) add(item T) {
	q.mu.Lock()
	q.items = append(q.items, item)
	q.mu.Unlock()
	q.filled.ring()
}

func (q *queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	items := q.items
	q.items = nil
	return items
}

// pause says whether ctx outlived the wait.
func pause(ctx context.Context, wait time.Duration) bool {
	return clock.Sleep(ctx, wait) == nil && ctx.Err() == nil
}
