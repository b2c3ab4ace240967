package agent_test

import (
	"context"
	"encoding/json"
	"flag"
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
	// These tests mostly wait for pages, so more of them fit than there are cores. A flag still overrides this.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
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
//
// An audit is approved unless the next reply is a verdict, so that what a test
// sees refused was refused by the engine and not by a model's good sense.
type scripted struct {
	t       *testing.T
	replies []string
	// before runs ahead of a reply, by its index, as time passes while a model thinks.
	before map[int]func()
	usage  llm.Usage
	err    error
	blind  bool
	// requests are all that was sent, one entry for each call, apart from the audits that no reply answered.
	requests, audits []request
	// review answers each of reviews. With none, the review fails.
	review  string
	reviews []request
}

type request struct {
	system, text string
	// turn counts the earlier requests of its conversation.
	turn     int
	pictures [][]byte
	tools    []string
}

func (m *scripted) Name() string { return "local/scripted" }
func (m *scripted) Priced() bool { return true }
func (m *scripted) Start(system string, tools []llm.Tool) llm.Conversation {
	started := &thread{model: m, system: system}
	for _, tool := range tools {
		started.tools = append(started.tools, tool.Name)
	}
	return started
}

type thread struct {
	model  *scripted
	system string
	tools  []string
	turns  int
}

var callLine = regexp.MustCompile(`(?m)^\s*(\w+) (\{.*\})$`)

func (c *thread) Send(_ context.Context, input llm.Input) (llm.Reply, error) {
	m := c.model
	sent, parts := request{system: c.system, turn: c.turns, tools: c.tools}, []llm.Part{}
	for _, result := range input.Results {
		parts = append(parts, result.Parts...)
	}
	for _, part := range append(parts, input.Parts...) {
		if sent.text += part.Text + "\n"; part.JPEG != nil {
			sent.pictures = append(sent.pictures, part.JPEG)
		}
	}
	if c.system == prompt(m.t, "review.md") {
		if m.reviews = append(m.reviews, sent); m.review == "" {
			return llm.Reply{}, &llm.Error{Kind: llm.Unavailable, Message: "no review is scripted"}
		}
		return llm.Reply{Calls: []llm.Call{{ID: "review", Name: "review", Arguments: json.RawMessage(m.review)}}, Usage: m.usage}, nil
	}
	index := len(m.requests)
	isAudit := c.system == prompt(m.t, "audit.md") || c.system == agent.Complete(journey.Agent{Kind: journey.ExploreAgent}).Prompts["audit.md"]
	if isAudit && (index >= len(m.replies) || !strings.HasPrefix(m.replies[index], "verdict")) {
		m.audits = append(m.audits, sent)
		return llm.Reply{Calls: []llm.Call{{ID: "audit", Name: "verdict", Arguments: json.RawMessage(`{"answer": "yes"}`)}}}, nil
	}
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

func prompt(t *testing.T, name string) string {
	text, found := agent.Complete(journey.Agent{Kind: journey.JourneyAgent}).Prompts[name]
	if !found {
		t.Fatalf("there is no prompt %s", name)
	}
	return text
}

// wasTold checks that the request at index holds each phrase.
func (m *scripted) wasTold(index int, phrases ...string) {
	m.t.Helper()
	if index >= len(m.requests) {
		m.t.Fatalf("the model was asked only %d times", len(m.requests))
	}
	for _, phrase := range phrases {
		if !strings.Contains(m.requests[index].text, phrase) {
			m.t.Errorf("request %d lacks %q", index+1, phrase)
		}
	}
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
	m.t.Errorf("the model was shown no line %s in:\n%s", description, m.requests[len(m.requests)-1].text)
	return "0"
}

// app is a site of one page, with the journey that tests it and the recordings made so far.
type app struct {
	t          *testing.T
	job        journey.Job
	recordings map[string]journey.Recording
	budget     *agent.Budget
	// keepsPictures is off where a test looks at none, since they take much of its time.
	keepsPictures bool
	// page and redactor are those of the latest run.
	page     agent.Page
	redactor *secret.Redactor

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
	a.redactor = secret.NewRedactor()
	options := agent.Options{Redactor: a.redactor, Budget: a.budget, Emit: func(event journey.Event) {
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
	page, err := pool.Open(a.t.Context(), job.Setup(), options.Emit)
	if err != nil {
		a.t.Fatal(err)
	}
	defer page.Close()
	if a.page = page; a.keepsPictures {
		page.KeepPictures()
	}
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

// giveUp is the last reply of a model whose earlier ones should have been refused.
const giveUp = `fail {"saw": "I give up"}`

// teach runs the journey with a model, and needs it to pass.
func (a *app) teach(replies ...string) journey.Result {
	a.t.Helper()
	result := a.run(a.model(replies...))
	if result.Status != journey.Passed {
		a.t.Fatalf("teaching ended as %s: %s", result.Status, result.Reason)
	}
	return result
}

// refuses checks that a reply does not pass the step, that the model is told a
// phrase, and all that reached the app.
func (a *app) refuses(reply, phrase string, effects ...string) {
	a.t.Helper()
	model := a.model(reply, giveUp)
	a.expect(a.run(model), journey.Failed, "I give up", effects...)
	model.wasTold(1, phrase)
}

// neverPasses is for a fault that may fairly end in either of the other verdicts.
func (a *app) neverPasses(model *scripted) {
	a.t.Helper()
	if result := a.run(model); result.Status == journey.Passed {
		a.t.Fatalf("a false pass, with effects %q: %+v", a.effects, result.Steps)
	}
}

// meanwhile returns a hook that changes the page, by one of its buttons, while the model thinks.
func (a *app) meanwhile(button string) map[int]func() {
	return map[int]func(){0: func() {
		click := journey.Op{Kind: journey.Click, Target: &journey.Target{Name: button, Quoted: true}}
		if outcome := a.page.Perform(a.t.Context(), []journey.Op{click}, a.job.Timeout); outcome.Cause != "" {
			a.t.Fatal(outcome.Reason)
		}
	}}
}

// otherSite is the app's own server under another name.
func (a *app) otherSite() string { return strings.Replace(a.job.BaseURL, "127.0.0.1", "localhost", 1) }

// recorded is all recordings so far, as JSON.
func (a *app) recorded() string {
	a.t.Helper()
	text, err := json.Marshal(a.recordings)
	if err != nil {
		a.t.Fatal(err)
	}
	return string(text)
}

func eventsOf[E journey.Event](a *app) []E {
	a.mu.Lock()
	defer a.mu.Unlock()
	var found []E
	for _, event := range a.events {
		if wanted, is := event.(E); is {
			found = append(found, wanted)
		}
	}
	return found
}
