package browser_test

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/txtar"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

var pool *browser.Pool

func TestMain(m *testing.M) {
	pool = browser.NewPool(browser.Options{Path: os.Getenv("APPROXIMA_BROWSER")})
	code := m.Run()
	pool.Close()
	os.Exit(code)
}

// scenario is a file named NAME.yaml in a case. The case's other files are its
// site, and may also be uploaded.
type scenario struct {
	Start string
	// Steps has one step a line.
	Steps string
	// Verdict is "passed" if left out, or such as "failed at 2".
	Verdict string
	// Reason is text that the reason or the candidates must hold.
	Reason string
	// Effects are all that the pages must pass to did(), in order.
	Effects []string
	Device  journey.Device
	Timeout time.Duration
}

// kit is served as /kit.js. Its request is synchronous so that effects arrive in order.
const kit = `
const OTHER_SITE = location.origin.replace('127.0.0.1', 'localhost');
const has = flag => new URLSearchParams(location.search).has(flag);
const $ = selector => document.querySelector(selector);
const did = (request => effect => {
  const xhr = new request();
  xhr.open('POST', '/effect', false);
  xhr.send(effect);
})(XMLHttpRequest);
const on = (el, type, handler) => (typeof el === 'string' ? $(el) : el)?.addEventListener(type, event => { if (event.isTrusted) handler(event); });
`

// site serves a case. A query may hold delay=MS, hang, status=CODE and header=NAME:VALUE.
type site struct {
	files   map[string][]byte
	closing chan struct{}
	mu      sync.Mutex
	effects []string
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path == "/effect" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.effects = append(s.effects, string(body))
		return
	}
	query := r.URL.Query()
	delay, _ := strconv.Atoi(query.Get("delay"))
	if query.Has("hang") {
		delay = 600_000
	}
	select {
	case <-time.After(time.Duration(delay) * time.Millisecond):
	case <-r.Context().Done():
	case <-s.closing:
	}
	name := strings.TrimPrefix(r.URL.Path, "/")
	if path.Ext(name) == "" && name != "api" {
		name = "index.html"
	}
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(name)), "text/plain"))
	w.Header().Set("Cache-Control", "no-store")
	for _, header := range query["header"] {
		key, value, _ := strings.Cut(header, ":")
		w.Header().Set(key, value)
	}
	if status, err := strconv.Atoi(query.Get("status")); err == nil {
		w.WriteHeader(status)
	}
	_, _ = w.Write(s.files[name])
}

func TestCases(t *testing.T) {
	playCases(t, pool, "*")
}

func playCases(t *testing.T, pool *browser.Pool, pattern string) {
	cases, err := filepath.Glob("testdata/cases/" + pattern + ".txtar")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range cases {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range archive.Files {
			if name, isScenario := strings.CutSuffix(part.Name, ".yaml"); isScenario {
				t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar")+"/"+name, func(t *testing.T) {
					t.Parallel()
					var s scenario
					if err := yaml.UnmarshalWithOptions(part.Data, &s, yaml.Strict()); err != nil {
						t.Fatal(err)
					}
					s.play(t, pool, archive)
				})
			}
		}
	}
}

func (s scenario) play(t *testing.T, pool *browser.Pool, archive *txtar.Archive) {
	folder := t.TempDir()
	if err := txtar.Write(archive, folder); err != nil {
		t.Fatal(err)
	}
	served := &site{files: map[string][]byte{"kit.js": []byte(kit)}, closing: make(chan struct{})}
	for _, part := range archive.Files {
		served.files[part.Name] = part.Data
	}
	server := httptest.NewServer(served)
	defer server.Close()
	defer close(served.closing)

	// Waiting out a timeout is what a failing scenario does, so it gets a short one.
	timeout := 10 * time.Second
	if s.Verdict != "" {
		timeout = 1500 * time.Millisecond
	}
	job := journey.Job{BaseURL: server.URL, Timeout: cmp.Or(s.Timeout, timeout), Journey: journey.Journey{Start: s.Start, Device: s.Device}}
	for line := range strings.Lines(strings.TrimSpace(s.Steps)) {
		job.Journey.Steps = append(job.Journey.Steps, journey.Step{Text: strings.TrimSpace(line), Origin: journey.Origin{File: filepath.Join(folder, "journey")}})
	}
	result := runJob(t, pool, job, func(journey.Event) {})

	verdict, explanation := string(result.Status), result.Reason
	if ended := slices.IndexFunc(result.Steps, func(step journey.StepResult) bool { return step.Status != journey.Passed }); ended >= 0 {
		verdict += fmt.Sprint(" at ", ended+1)
		for _, evidence := range result.Steps[ended].Evidence {
			explanation += fmt.Sprintf("\n%s: waited for %q, candidates %q", evidence.Caption, evidence.Waited, evidence.Candidates)
		}
	}
	if want := cmp.Or(s.Verdict, "passed"); verdict != want || !strings.Contains(explanation, s.Reason) {
		t.Errorf("%s, want %s %s\n%s", verdict, want, s.Reason, explanation)
	}
	served.mu.Lock()
	defer served.mu.Unlock()
	if !slices.Equal(served.effects, s.Effects) {
		t.Errorf("the page saw %q, want %q", served.effects, s.Effects)
	}
}

func runJob(t *testing.T, pool *browser.Pool, job journey.Job, emit func(journey.Event), prepare ...func(*browser.Page)) journey.Result {
	t.Helper()
	page, err := pool.Open(t.Context(), job.Setup(), emit)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	for _, each := range prepare {
		each(page)
	}
	return agent.Run(t.Context(), job, page, agent.Options{Emit: emit, Redactor: secret.NewRedactor()})
}
