// Package uitest boots real servers for tests, and drives their dashboard with Approxima's own steps.
// The tests that use it belong in a package whose name ends in _test, since it imports every page.
package uitest

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"approxima/browser"
	"approxima/internal/catalog"
	"approxima/internal/demo"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/server"
)

// patience is generous, since only a failing test waits it out.
const patience = time.Minute

// Server is a real one on a data folder of its own. It has the fields of ui.Backend, and URL.
type Server struct {
	*server.Server
	// Shop is the address of a demo shop, for the apps that a test adds.
	Shop string
	// front is where the browser reaches the dashboard.
	front string
}

// Option changes the server that Start boots.
type Option func(testing.TB, *server.Options)

// WithDemo starts with the app "Demo shop" and its journeys. Without it there is no app.
func WithDemo() Option { return func(_ testing.TB, o *server.Options) { o.Demo = true } }

// WithClock sets the time of schedules and of what is saved.
func WithClock(now func() time.Time) Option {
	return func(_ testing.TB, o *server.Options) { o.Now = now }
}

// WithModel has the server call the FakeModel of answer, as if by its flags.
func WithModel(answer func(request string) (tool, arguments string)) Option {
	return func(t testing.TB, o *server.Options) {
		o.Model = llm.Config{Model: "local/fake", BaseURL: FakeModel(t, answer)}
	}
}

// FakeModel returns the base URL of a Chat Completions server that answers each request's body with one call of a tool.
func FakeModel(t testing.TB, answer func(request string) (tool, arguments string)) string {
	type object = map[string]any
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		tool, arguments := answer(string(request))
		call := object{"id": "1", "type": "function", "function": object{"name": tool, "arguments": arguments}}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{
			"choices": []object{{"finish_reason": "tool_calls", "message": object{"role": "assistant", "tool_calls": []object{call}}}},
			"usage":   object{"prompt_tokens": 1000, "completion_tokens": 100},
		})
	}))
	t.Cleanup(model.Close)
	return model.URL + "/v1"
}

// Start boots a server that reads no variable of the machine, and closes it with the test.
// An error in its log fails the test.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	shop := httptest.NewServer(demo.Handler(demo.Options{}))
	t.Cleanup(shop.Close)
	logged := &faults{}
	settings := server.Options{
		Folder: t.TempDir(), Workers: 2, Browser: browser.Options{Path: os.Getenv("APPROXIMA_BROWSER")},
		Defaults: journey.Job{Timeout: 10 * time.Second}, Version: "test",
		Log: slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelError})),
	}
	for _, option := range options {
		option(t, &settings)
	}
	started, err := server.Start(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := started.Close(); err != nil {
			t.Error(err)
		}
		logged.report(t)
	})
	return &Server{Server: started, Shop: shop.URL, front: watchPolicy(t, started.URL, logged)}
}

// faults collects from any goroutine what is to fail a test.
type faults struct {
	mutex sync.Mutex
	lines []string
}

func (f *faults) Write(line []byte) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.lines = append(f.lines, string(line))
	return len(line), nil
}

func (f *faults) report(t testing.TB) {
	t.Helper()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, line := range f.lines {
		t.Error(line)
	}
	f.lines = nil
}

// Send makes a request such as "POST /apps" under /api/v1. A body that is a string is sent as it is, and any other but nil as JSON.
func (s *Server) Send(t testing.TB, route string, body any) (status int, answer []byte) {
	t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			t.Fatal(err)
		}
		text = string(encoded)
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/api/v1"+path, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(response.Body); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, answer
}

// Call is Send for a request that must succeed. It decodes the answer, if there is one.
func Call[T any](t testing.TB, s *Server, route string, body any) (decoded T) {
	t.Helper()
	status, answer := s.Send(t, route, body)
	if status >= http.StatusMultipleChoices {
		t.Fatalf("%s: %d %s", route, status, answer)
	}
	if err := json.NewDecoder(bytes.NewReader(answer)).Decode(&decoded); err != nil && len(answer) > 0 {
		t.Fatalf("%s: %v in %s", route, err, answer)
	}
	return decoded
}

// AddApp adds an app whose address is s.Shop.
func (s *Server) AddApp(t testing.TB, name string) catalog.App {
	t.Helper()
	return Call[catalog.App](t, s, "POST /apps", catalog.AppFields{Name: name, URL: s.Shop})
}

// AddJourney adds a journey of sentences.
func (s *Server) AddJourney(t testing.TB, app catalog.App, name string, steps ...string) catalog.Entry {
	t.Helper()
	return Call[catalog.Entry](t, s, "POST /apps/"+app.ID+"/journeys", map[string]any{"name": name, "steps": steps})
}

// Enqueue queues a run of a journey.
func (s *Server) Enqueue(t testing.TB, entry catalog.Entry, options catalog.RunOptions) catalog.Run {
	t.Helper()
	return Call[catalog.Run](t, s, "POST /journeys/"+entry.ID+"/runs", options)
}

// Await returns a run once it has ended.
func (s *Server) Await(t testing.TB, runID string) (run catalog.Run) {
	t.Helper()
	Eventually(t, "the end of run "+runID, func() bool {
		run = Call[catalog.Run](t, s, "GET /runs/"+runID, nil)
		return !run.Status.Open()
	})
	return run
}

// Eventually returns once condition holds.
func Eventually(t testing.TB, awaited string, condition func() bool) {
	t.Helper()
	ticks, deadline := time.Tick(100*time.Millisecond), time.Now().Add(patience)
	for !condition() {
		if (<-ticks).After(deadline) {
			t.Fatalf("waited in vain for %s", awaited)
		}
	}
}
