package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/secret"
)

var pool *browser.Pool

func TestMain(m *testing.M) {
	pool = browser.NewPool(browser.Options{Path: os.Getenv("APPROXIMA_BROWSER")})
	code := m.Run()
	pool.Close()
	os.Exit(code)
}

// scripted is a model that gives prepared replies, in order, whichever conversation asks.
//
// A reply is one call a line, such as `click {"ref": <button "Save">}`, or else
// plain talk. <…> stands for the ref of the latest outline line that begins so;
// <"Ann" … button "Delete"> is the first such line after another.
type scripted struct {
	t       *testing.T
	replies []string
	// before runs ahead of a reply, by its index, as time passes while a model thinks.
	before map[int]func()
	usage  llm.Usage
	err    error
	blind  bool
	// requests are all that was sent, one entry for each call.
	requests []request
}

type request struct {
	system, text string
	// turn counts the earlier requests of its conversation.
	turn     int
	pictures [][]byte
}

func (m *scripted) Name() string { return "local/scripted" }
func (m *scripted) Priced() bool { return true }
func (m *scripted) Start(system string, _ []llm.Tool) llm.Conversation {
	return &thread{model: m, system: system}
}

type thread struct {
	model  *scripted
	system string
	turns  int
}

var callLine = regexp.MustCompile(`(?m)^\s*(\w+) (\{.*\})$`)

func (c *thread) Send(_ context.Context, input llm.Input) (llm.Reply, error) {
	m := c.model
	sent, parts := request{system: c.system, turn: c.turns}, []llm.Part{}
	for _, result := range input.Results {
		parts = append(parts, result.Parts...)
	}
	for _, part := range append(parts, input.Parts...) {
		if sent.text += part.Text + "\n"; part.JPEG != nil {
			sent.pictures = append(sent.pictures, part.JPEG)
		}
	}
	index := len(m.requests)
	m.requests, c.turns = append(m.requests, sent), c.turns+1
	m.t.Logf("request %d:\n%s", index+1, sent.text)
	if m.err != nil {
		return llm.Reply{}, m.err
	}
	if index >= len(m.replies) {
		m.t.Errorf("the model was asked more than %d times", len(m.replies))
		return llm.Reply{}, &llm.Error{Kind: llm.Unavailable, Message: "no reply is left"}
	}
	if wait := m.before[index]; wait != nil {
		wait()
	}
	reply := llm.Reply{Text: m.replies[index], Usage: m.usage, Blind: m.blind}
	for n, call := range callLine.FindAllStringSubmatch(m.replies[index], -1) {
		arguments := regexp.MustCompile(`<[^>]+>`).ReplaceAllStringFunc(call[2], m.refOf)
		reply.Calls = append(reply.Calls, llm.Call{ID: fmt.Sprint(index, "-", n), Name: call[1], Arguments: json.RawMessage(arguments)})
	}
	return reply, nil
}

func (m *scripted) refOf(description string) string {
	pattern := `\[(\d+)\] `
	after, line, isAfter := strings.Cut(strings.Trim(description, "<>"), " … ")
	if pattern += regexp.QuoteMeta(after); isAfter {
		pattern = `(?s)` + regexp.QuoteMeta(after) + `.*?\[(\d+)\] ` + regexp.QuoteMeta(line)
	}
	for _, sent := range slices.Backward(m.requests) {
		_, page, _ := strings.Cut(sent.text, "<page>")
		if found := regexp.MustCompile(pattern).FindStringSubmatch(page); found != nil {
			return found[1]
		}
	}
	m.t.Errorf("the model was shown no line %s", description)
	return "0"
}

// app is a site of one page, with the journey that tests it and the recordings made so far.
type app struct {
	t          *testing.T
	job        journey.Job
	recordings map[string]journey.Recording

	mu sync.Mutex
	// html is served at every path. Its scripts call did(effect), and have $ and OTHER_SITE.
	html    string
	effects []string
	events  []journey.Event
}

const kit = `<!doctype html><meta charset="utf-8"><script>
const $ = selector => document.querySelector(selector), OTHER_SITE = location.origin.replace('127.0.0.1', 'localhost');
function did(effect) { const xhr = new XMLHttpRequest(); xhr.open('POST', '/effect', false); xhr.send(effect); }
</script>`

func newApp(t *testing.T, html string, steps ...string) *app {
	t.Parallel()
	a := &app{t: t, html: html, recordings: map[string]journey.Recording{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		a.mu.Lock()
		defer a.mu.Unlock()
		if r.URL.Path == "/effect" {
			a.effects = append(a.effects, string(body))
		} else {
			_, _ = io.WriteString(w, kit+a.html)
		}
	}))
	t.Cleanup(server.Close)
	a.job = journey.Job{BaseURL: server.URL, Timeout: time.Second, Journey: journey.Journey{Name: "Test"}}
	for _, text := range steps {
		a.job.Journey.Steps = append(a.job.Journey.Steps, journey.Step{Text: text})
	}
	return a
}

// change edits the page for the runs that follow.
func (a *app) change(old, replacement string) {
	a.t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	if !strings.Contains(a.html, old) {
		a.t.Fatalf("the page has no %q", old)
	}
	a.html = strings.ReplaceAll(a.html, old, replacement)
}

func (a *app) model(replies ...string) *scripted { return &scripted{t: a.t, replies: replies} }

// run plays the journey as the runner does, with no model if model is nil.
func (a *app) run(model *scripted) journey.Result {
	a.t.Helper()
	a.mu.Lock()
	a.effects, a.events = nil, nil
	a.mu.Unlock()
	options := agent.Options{Redactor: secret.NewRedactor(), Emit: func(event journey.Event) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.events = append(a.events, event)
		if recorded, isRecorded := event.(journey.Recorded); isRecorded {
			for _, key := range recorded.Dropped {
				delete(a.recordings, key)
			}
			for _, recording := range recorded.Made {
				a.recordings[recording.Key] = recording
			}
		}
	}}
	if model != nil {
		options.Model = model
	}
	job := a.job
	job.Recordings = maps.Clone(a.recordings)
	page, err := pool.Open(a.t.Context(), job.Journey.Device, options.Emit)
	if err != nil {
		a.t.Fatal(err)
	}
	defer page.Close()
	return agent.Run(a.t.Context(), job, page, options)
}

// expect checks a run's verdict, a part of its reason, and all that reached the app.
func (a *app) expect(result journey.Result, status journey.Status, reason string, effects ...string) {
	a.t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	if result.Status != status || !strings.Contains(result.Reason, reason) || !slices.Equal(a.effects, effects) {
		recorded, _ := json.Marshal(a.recordings)
		a.t.Fatalf("got %s (%s) with effects %q\nwant %s (%s) with effects %q\nrecordings: %s", result.Status, result.Reason, a.effects, status, reason, effects, recorded)
	}
}
