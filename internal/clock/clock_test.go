package clock

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestSleepLastsItsLengthUnlessItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, cause := time.Now(), errors.New("out of time")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 90*time.Second, cause)
		defer cancel()
		if err := Sleep(ctx, time.Minute); err != nil || time.Since(start) != time.Minute {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
		if err := Sleep(ctx, time.Minute); !errors.Is(err, cause) || time.Since(start) != 90*time.Second {
			t.Errorf("got %v after %s", err, time.Since(start))
		}
	})
}
