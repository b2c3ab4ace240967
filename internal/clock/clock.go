// Package clock waits in a way that a context can end.
package clock

import (
	"context"
	"time"
)

// Sleep returns nil once length has passed, or the context's cause if that ends first.
func Sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
