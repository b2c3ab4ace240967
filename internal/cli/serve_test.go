package cli

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"approxima/internal/catalog"
	"approxima/internal/client"
)

// machine starts real processes in a folder of its own, with an app to test.
type machine struct {
	*testing.T
	folder, app string
	// variables add to the environment of what it starts.
	variables []string
}

func newMachine(t *testing.T) machine {
	if runtime.GOOS == "windows" {
		t.Skip("it sends signals")
	}
	t.Parallel()
	// The browser's sockets need a shorter path than a test's own folder.
	folder, err := os.MkdirTemp("", "serve")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	desk := httptest.NewServer(app(folder))
	t.Cleanup(desk.Close)
	return machine{T: t, folder: folder, app: desk.URL}
}

func (m machine) eventually(awaited string, condition func() bool) {
	m.Helper()
	ticks, deadline := time.Tick(20*time.Millisecond), time.Now().Add(patience)
	for !condition() {
		if (<-ticks).After(deadline) {
			m.Fatalf("waited in vain for %s", awaited)
		}
	}
}

func (m machine) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(m.folder, name))
	return string(content)
}

// awaitVisit returns once a journey has opened /mark.
func (m machine) awaitVisit() {
	m.Helper()
	m.eventually("a visit", func() bool { return os.Remove(filepath.Join(m.folder, "visited")) == nil })
}

type process struct {
	machine
	command *exec.Cmd
	log     string
	// url is that of a server.
	url string
}

func (m machine) start(arguments ...string) *process {
	m.Helper()
	log, err := os.CreateTemp(m.folder, "log")
	if err != nil {
		m.Fatal(err)
	}
	defer log.Close()
	command := exec.Command("approxima", arguments...)
	command.Dir, command.Stdout, command.Stderr = m.folder, log, log
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.folder, "TMPDIR=" + m.folder, "APPROXIMA_BROWSER=" + os.Getenv("APPROXIMA_BROWSER"), "PIN=s3cr3t-9471"}
	command.Env = append(command.Env, m.variables...)
	if err := command.Start(); err != nil {
		m.Fatal(err)
	}
	p := &process{machine: m, command: command, log: filepath.Base(log.Name())}
	m.Cleanup(func() { p.end(os.Interrupt) })
	return p
}

func (m machine) serve(arguments ...string) *process {
	m.Helper()
	p := m.start(append([]string{"serve", "--addr", "127.0.0.1:0"}, arguments...)...)
	m.eventually("the server", func() bool {
		p.url = regexp.MustCompile(`http://\S+`).FindString(m.read(p.log))
		return strings.Contains(m.read(p.log), "Ctrl-C") || strings.Contains(m.read(p.log), "error")
	})
	return p
}

func (p *process) end(signal os.Signal) *process {
	_ = p.command.Process.Signal(signal)
	_ = p.command.Wait()
	return p
}

// exits waits for the process, whose output must match pattern.
func (p *process) exits(code int, pattern string) {
	p.Helper()
	defer time.AfterFunc(patience, func() { _ = p.command.Process.Kill() }).Stop()
	_ = p.command.Wait()
	if output := p.read(p.log); p.command.ProcessState.ExitCode() != code || !regexp.MustCompile("(?s)"+pattern).MatchString(output) {
		p.Fatalf("%v: %s, want %d and %s, after:\n%s", p.command.Args, p.command.ProcessState, code, pattern, output)
	}
}

// call makes a request that must succeed.
func (p *process) call(route, body string) gjson.Result {
	p.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequest(method, p.url+"/api/v1"+path, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		p.Fatalf("%v, after:\n%s", err, p.read(p.log))
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		p.Fatalf("%s: %s %s", route, response.Status, answer)
	}
	return gjson.ParseBytes(answer)
}

func (p *process) add(path, body string) string {
	p.Helper()
	return p.call("POST "+path, body).Get("id").Str
}

// addDesk returns the path of a new app with journeys, and a suite for each of their tags.
func (p *process) addDesk(name string, journeys ...string) string {
	p.Helper()
	path := "/apps/" + p.add("/apps", `{"name": "`+name+`", "url": "`+p.app+`"}`)
	tags := map[string]bool{}
	for _, journey := range journeys {
		for _, tag := range p.call("POST "+path+"/journeys", journey).Get("tags").Array() {
			tags[tag.Raw] = true
		}
	}
	for tag := range tags {
		p.add(path+"/suites", `{"name": `+tag+`, "tags": [`+tag+`]}`)
	}
	return path
}

func (m machine) wantJSON(text, path, want string) {
	m.Helper()
	if got := gjson.Get(text, path).String(); got != want {
		m.Errorf("%s is %s, want %s, in %s", path, got, want, text)
	}
}

const (
	stuckJourney = `{"name": "A stuck", "steps": ["Go to /mark"], "expect": "The page shows \"Never\"", "tags": ["slow"]}`
	soundJourney = `{"name": "B sound", "expect": "The page shows \"Front desk\"", "tags": ["slow", "green", "red"]}`
)

func TestAKilledServerLosesNothing(t *testing.T) {
	m := newMachine(t)
	first := m.serve("--workers", "1")
	desk := first.addDesk("Desk", stuckJourney, soundJourney)
	ci := m.start("run", "--server", first.url, "--suite", "slow", "--timeout", "5m", "--json", "report.json")
	m.awaitVisit()
	first.add(desk+"/journeys", `{"name": "Saved last"}`)
	first.end(os.Kill)

	second := m.serve("--addr", strings.TrimPrefix(first.url, "http://"))
	ci.exits(exitNoVerdict, "B sound")
	m.wantJSON(m.read("report.json"), "journeys.#.status", `["indeterminate","passed"]`)
	m.wantJSON(second.call("GET "+desk+"/journeys", "").Raw, "items.2.name", "Saved last")
}

func TestSIGTERMLetsRunningJourneysEndAndStartsNoOthers(t *testing.T) {
	m := newMachine(t)
	first := m.serve("--workers", "1", "--timeout", "5m")
	desk := first.addDesk("Desk", `{"name": "A held", "steps": ["Go to /mark", "Go to /held"], "expect": "The page shows \"Released\""}`, soundJourney)
	first.add(desk+"/runs", "")
	m.awaitVisit()
	_ = first.command.Process.Signal(syscall.SIGTERM)
	m.eventually("the drain", func() bool { return strings.Contains(m.read(first.log), "draining") })
	m.wantJSON(first.call("GET /runs", "").Raw, "items.#.status", `["queued","running"]`)
	m.write("release", "")
	first.exits(exitPassed, `draining[^\n]*\n[^\n]*journey="A held".* status=passed[^\n]*\n[^\n]*server stopped`)
}

func TestRunSharesAServersFolderAndASecondServerDoesNot(t *testing.T) {
	m := newMachine(t)
	s := m.serve("--var", "WHO=Robin", "--secret", "PIN")
	m.serve().exits(exitBadInput, "another approxima serve is using the data folder .*approxima. Stop it")
	m.serve("--data", "other", "--addr", strings.TrimPrefix(s.url, "http://")).exits(exitBadInput, "cannot listen on .*--addr")

	desk := s.addDesk("Desk", `{"steps": ["Enter $PIN in the Name field", "Enter $WHO in the Name field", "Click Greet", "The page shows \"Hello Robin\""]}`)
	batch := s.add(desk+"/runs", "")
	if err := os.WriteFile(filepath.Join(m.folder, "local.yaml"), []byte(`expect: The page shows "Front desk"`), 0o600); err != nil {
		t.Fatal(err)
	}
	m.start("run", "--url", m.app, "local.yaml").exits(exitPassed, "1 passed")
	m.eventually("the batch", func() bool { return s.call("GET /batches/"+batch, "").Get("ended_at").Exists() })
	runs := s.call("GET /runs?steps=true", "").Raw
	m.wantJSON(runs, "items.#.status", `["passed","passed"]`)
	if strings.Contains(runs, "s3cr3t") {
		t.Errorf("the secret is in %s", runs)
	}
	s.end(os.Interrupt).exits(exitPassed, `^Approxima is ready at http://127.0.0.1:\d+\nIts data is in .*stop.\n(time=[^\n]* level=INFO [^\n]*\n)+$`)
}

func TestRunOnAServer(t *testing.T) {
	m := newMachine(t)
	s := m.serve("--data", "served")
	s.addDesk("Desk", stuckJourney, soundJourney,
		`{"name": "C off", "expect": "The page shows \"Never\"", "disabled": true, "tags": ["green", "off"]}`,
		`{"name": "D wrong", "expect": "The page shows \"$TEXT\"", "tags": ["red"]}`)
	run := func(arguments ...string) *process {
		return m.start(append([]string{"run", "--server", s.url, "--json", "report.json", "--suite"}, arguments...)...)
	}

	run("Green").exits(exitPassed, "/batches/.*1 passed")
	m.wantJSON(m.read("report.json"), "[status,journeys.#.status]", `["passed",["passed","skipped"]]`)

	run("red", "--var", "TEXT=Back desk", "--timeout", "200ms", "--html", "report.html", "--junit", "junit.xml").exits(exitFailed, "Back desk")
	attached := regexp.MustCompile(`ATTACHMENT\|(.*?\.jpg)`).FindStringSubmatch(m.read("junit.xml"))
	if picture, err := os.ReadFile(attached[1]); err != nil || len(picture) == 0 || strings.Contains(attached[1], "served") || !strings.Contains(m.read("report.html"), "data:image/jpeg") {
		t.Errorf("the pictures were not fetched: %v, %v", attached, err)
	}

	run("off").exits(exitBadInput, "nothing to run")
	run("blue").exits(exitBadInput, `no suite "blue". The suites are "green"`)
	run("green", "--env", "moon").exits(exitBadInput, "moon")
	run("green", "--headed", "--secret", "PIN").exits(exitBadInput, "--secret does not go with --server")
	s.addDesk("Other", soundJourney)
	run("green").exits(exitBadInput, `--app among "Desk".*"Other"`)

	interrupted := run("slow", "--app", "desk", "--timeout", "5m")
	m.awaitVisit()
	interrupted.end(os.Interrupt).exits(exitNoVerdict, "interrupted")
	m.wantJSON(m.read("report.json"), "journeys.0.status", "indeterminate")
	m.wantJSON(s.call("GET /batches", "").Raw, "items.0.status", "cancelled")

	s.end(syscall.SIGTERM).exits(exitPassed, "")
	run("green").exits(exitNoVerdict, "not answering")
	m.wantJSON(m.read("report.json"), "[status,journeys.#]", `["indeterminate",0]`)
}

func TestAServerThatStaysAwayGivesNoVerdict(t *testing.T) {
	m := newMachine(t)
	s := m.serve()
	s.addDesk("Desk", stuckJourney)
	api, err := client.New(s.url)
	if err != nil {
		t.Fatal(err)
	}
	batch, err := api.RunSuite(t.Context(), s.call("GET /suites", "").Get("items.0.id").Str, catalog.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	s.end(syscall.SIGTERM)
	p := &program{stdout: io.Discard}
	results, err := p.follow(t.Context(), api, batch, nil, 0)
	if !errors.Is(err, client.ErrUnreachable) || len(results) != 0 {
		t.Errorf("got %v, %v", results, err)
	}
}
