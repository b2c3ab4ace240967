package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/pflag"

	"approxima/internal/journey"
)

// fakeModel is "model TOOL ARGUMENTS...": it sets $MODEL to a Chat Completions server, and $ANTHROPIC_BASE_URL
// to a Messages server, that answer with those calls in turn and then repeat the last. They say yes when asked
// for a verdict or a review. A request is noted as the file "called".
func fakeModel(ts *testscript.TestScript, _ bool, args []string) {
	type object = map[string]any
	called := ts.MkAbs("called")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = os.WriteFile(called, nil, 0o600)
		body, _ := io.ReadAll(r.Body)
		turn := bytes.Count(body, []byte(`"role":"assistant"`))
		next := min(2*turn, len(args)-2)
		id, tool, input := strconv.Itoa(turn+1), args[next], args[next+1]
		if bytes.Contains(body, []byte(`"name":"verdict"`)) {
			tool, input = "verdict", `{"answer": "yes", "why": "It says so"}`
		} else if bytes.Contains(body, []byte(`"name":"review"`)) {
			tool, input = "review", `{"decisions": [{"number": 1, "keep": true, "reason": "It is exact."}]}`
		}
		call := object{"id": id, "type": "function", "function": object{"name": tool, "arguments": input}}
		answer := object{
			"choices": []object{{"finish_reason": "tool_calls", "message": object{"role": "assistant", "tool_calls": []object{call}}}},
			"usage":   object{"prompt_tokens": 1000, "completion_tokens": 100},
		}
		if r.URL.Path == "/v1/messages" {
			answer = object{
				"type": "message", "role": "assistant", "stop_reason": "tool_use", "usage": object{"input_tokens": 1000, "output_tokens": 100},
				"content": []object{{"type": "tool_use", "id": id, "name": tool, "input": json.RawMessage(input)}},
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer)
	}))
	ts.Defer(server.Close)
	ts.Setenv("MODEL", server.URL+"/v1")
	ts.Setenv("ANTHROPIC_BASE_URL", server.URL)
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
