package browser_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"approxima/browser"
	"approxima/internal/journey"
)

func TestASessionThatComesAfterItsJourneyWasCancelledIsEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	givenUp := make(chan struct{})
	var isEnded atomic.Bool
	grid := http.NewServeMux()
	grid.HandleFunc("POST /session", func(w http.ResponseWriter, _ *http.Request) {
		cancel()
		<-givenUp
		fmt.Fprint(w, `{"value": {"sessionId": "late"}}`)
	})
	grid.HandleFunc("DELETE /session/late", func(http.ResponseWriter, *http.Request) { isEnded.Store(true) })
	server := httptest.NewServer(grid)
	defer server.Close()

	pool := browser.NewPool(browser.Options{Path: server.URL})
	_, err := pool.Open(ctx, journey.Setup{}, func(journey.Event) {})
	close(givenUp)
	if pool.Close(); !errors.Is(err, context.Canceled) || !isEnded.Load() {
		t.Errorf("got %v, and the session's end was asked for: %t", err, isEnded.Load())
	}
}
