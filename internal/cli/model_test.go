package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"

	"approxima/internal/journey"
)

// fakeModel is "model TOOL ARGUMENTS": it sets $MODEL to a Chat Completions server
// that answers with that call, or with yes when asked for a verdict or a review. It notes a
// request as the file "called".
func fakeModel(ts *testscript.TestScript, _ bool, args []string) {
	type object = map[string]any
	called := ts.MkAbs("called")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = os.WriteFile(called, nil, 0o600)
		function := object{"name": args[0], "arguments": args[1]}
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`"name":"verdict"`)) {
			function = object{"name": "verdict", "arguments": `{"answer": "yes", "why": "It says so"}`}
		} else if bytes.Contains(body, []byte(`"name":"review"`)) {
			function = object{"name": "review", "arguments": `{"decisions": [{"number": 1, "keep": true, "reason": "It is exact."}]}`}
		}
		call := object{"id": "1", "type": "function", "function": function}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{
			"choices": []object{{"finish_reason": "tool_calls", "message": object{"role": "assistant", "tool_calls": []object{call}}}},
			"usage":   object{"prompt_tokens": 1000, "completion_tokens": 100},
		})
	}))
	ts.Defer(server.Close)
	ts.Setenv("MODEL", server.URL+"/v1")
}

func TestAJourneysOwnLimitsWin(t *testing.T) {
	var f runFlags
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	f.register(flags)
	if err := flags.Parse([]string{"--time-limit", "3", "--turn-limit", "9", "--strict"}); err != nil {
		t.Fatal(err)
	}
	if err := f.modelFlags.complete(); err != nil {
		t.Fatal(err)
	}
	job := journey.Job{Journey: journey.Journey{Limits: journey.Limits{Turns: 4}}}
	f.configure(&job)
	if want := (journey.Limits{Time: 3 * time.Minute, Turns: 4, Cost: journey.DefaultLimits.Cost}); job.Journey.Limits != want || !job.Strict || f.runCostLimit != 20 {
		t.Errorf("got %+v, and %v for the run", job, f.runCostLimit)
	}
}
