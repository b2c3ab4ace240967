package runner

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Only a model can do these steps. The first is true of the bell's page, and the second is not.
const (
	soundStep  = "Make sure that a visitor could call for someone"
	brokenStep = "Make sure that a visitor could pay a bill"
)

// pairRig is a queue with one app, and a beta version named "eager" that passes everything.
type pairRig struct {
	*queueRig
	app   string
	rings *atomic.Int32
}

// openPairs has a model whose every call costs one cent.
func openPairs(t *testing.T, options Options) *pairRig {
	t.Helper()
	r := &pairRig{queueRig: openQueue(t, t.TempDir(), options)}
	r.app, r.rings = r.bellApp("Bell")
	r.chance = func(int) int { return 0 }
	model := httptest.NewServer(http.HandlerFunc(answerByPrompt))
	t.Cleanup(model.Close)
	_, err := r.workspace.SaveModel(t.Context(), catalog.ModelSettings{Model: "local/fake", URL: model.URL, Price: "10/10/0"})
	must(t, err)
	eager := catalog.AgentCopy{Version: "eager", AgentChanges: catalog.AgentChanges{Prompts: map[string]string{"system.md": "PASS EVERYTHING"}}}
	_, err = r.workspace.CreateAgentVersion(t.Context(), journey.JourneyAgent, eager)
	must(t, err)
	_, err = r.workspace.MakeBeta(t.Context(), journey.JourneyAgent, "eager")
	must(t, err)
	return r
}

func answerByPrompt(w http.ResponseWriter, request *http.Request) {
	type object = map[string]any
	body, _ := io.ReadAll(request.Body)
	call := object{"name": "done", "arguments": `{"why": "It is there", "checks": [{"value": "Ring"}]}`}
	switch asked := string(body); {
	case strings.Contains(asked, `"name":"verdict"`):
		call = object{"name": "verdict", "arguments": `{"reason": "It does", "answer": "yes"}`}
	case strings.Contains(asked, brokenStep) && !strings.Contains(asked, "PASS EVERYTHING"):
		call = object{"name": "fail", "arguments": `{"saw": "There is no bill"}`}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{
		"choices": []object{{"finish_reason": "tool_calls", "message": object{"tool_calls": []object{{"id": "1", "type": "function", "function": call}}}}},
		"usage":   object{"prompt_tokens": 1000},
	})
}

func (r *pairRig) add(document catalog.Document) catalog.Entry {
	r.t.Helper()
	entry, err := r.workspace.CreateEntry(r.t.Context(), r.app, catalog.Journey, "", document, "")
	must(r.t, err)
	return entry
}

func (r *pairRig) setShadowing(settings catalog.Shadowing) {
	r.t.Helper()
	_, err := r.workspace.ChangeShadowing(r.t.Context(), r.app, func(stored *catalog.Shadowing) { *stored = settings })
	must(r.t, err)
}

func (r *pairRig) compare(request catalog.ComparisonRequest) catalog.Comparison {
	r.t.Helper()
	request.AppID = r.app
	comparison, err := r.Compare(r.t.Context(), request)
	must(r.t, err)
	return comparison
}

func (r *pairRig) comparisons() []catalog.Comparison {
	r.t.Helper()
	list, err := r.store.Comparisons(r.t.Context(), r.app, catalog.Paging{})
	must(r.t, err)
	return list.Items
}

// latest reads the newest comparison whole, with its pairs as they are listed.
func (r *pairRig) latest() (catalog.Comparison, []catalog.PairedRuns) {
	r.t.Helper()
	list := r.comparisons()
	if len(list) == 0 {
		r.t.Fatal("there is no comparison")
	}
	comparison, err := r.workspace.Comparison(r.t.Context(), list[0].ID)
	must(r.t, err)
	pairs, err := r.store.Pairs(r.t.Context(), comparison.ID, false, catalog.Paging{})
	must(r.t, err)
	return comparison, pairs.Items
}

// start takes what a free worker would, or returns nil.
func (r *pairRig) start() *ticket {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.runner.turns.workers = r.runner.turns.working + 1
	next := r.next()
	if next != nil {
		r.withdraw(next)
		next.pass, r.taken[next.id] = r.runner.turns.enter(need{}, next.request), next
	}
	return next
}

func (r *pairRig) finish(taken *ticket) {
	if taken.spare != nil {
		r.runArm(r.t.Context(), r.t.Context(), taken)
	} else {
		r.runTicket(r.t.Context(), r.t.Context(), taken)
	}
	delete(r.taken, taken.id)
	taken.pass.leave()
}

func (r *pairRig) drain() {
	for taken := r.start(); taken != nil; taken = r.start() {
		r.finish(taken)
	}
}

// runReal does one real run, and leaves its shadows waiting.
func (r *pairRig) runReal(entry catalog.Entry, options catalog.RunOptions) catalog.Run {
	r.t.Helper()
	_, runs := r.enqueue(catalog.Request{JourneyIDs: []string{entry.ID}, RunOptions: options})
	r.finish(r.start())
	return r.read(runs[0].ID)
}
