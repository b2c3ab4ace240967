package workspace

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/llm"
)

func TestTheDailyCapStopsCallsUntilTheNextDay(t *testing.T) {
	b := newBench(t)
	ctx := t.Context()
	var calls atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "OK"}}], "usage": {"prompt_tokens": 1000000}}`)
	}))
	defer provider.Close()
	ask := func(wantCalls int32, wantRefusal string) {
		t.Helper()
		model := got(b.ModelFor(ctx, journey.Job{}))(t)
		_, err := model.Start("", nil).Send(ctx, llm.Input{Parts: []llm.Part{{Text: "Hello"}}})
		refusal, _ := errors.AsType[*llm.Error](err)
		if wantRefusal == "" {
			must(t, err)
		} else if refusal == nil || refusal.Kind != llm.Capped || !strings.Contains(refusal.Message, wantRefusal) {
			t.Errorf("got %v, want a refusal with %q", err, wantRefusal)
		}
		if calls.Load() != wantCalls {
			t.Errorf("%d calls, want %d", calls.Load(), wantCalls)
		}
	}
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "local/small", URL: provider.URL}))(t)
	ask(1, "")
	got(b.SaveCostCap(ctx, catalog.CostCap{DailyUSD: 3}))(t)
	ask(1, "price of local/small is not known")
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "local/small", URL: provider.URL, Price: "2/0/0"}))(t)
	ask(2, "")
	ask(3, "")
	ask(3, "daily cap of $3")
	if state := got(b.CostState(ctx))(t); !state.Reached || state.SpentUSD != 4 {
		t.Errorf("got %+v", state)
	}
	b.clock = b.clock.Add(12 * time.Hour)
	ask(4, "")
	b.options.DailyCostLimit = 1
	ask(4, "daily cap of $1")
}
