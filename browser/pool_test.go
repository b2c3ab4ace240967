//go:build unix

package browser_test

import (
	"bufio"
	"bytes"
	"fmt"
	"image/jpeg"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

const visitorPage = `<!doctype html><h1>Lobby</h1><p id="kept"></p>
<button id="remember">Remember</button><button id="paint">Paint</button>
<script>
const kept = { cookie: document.cookie, local: localStorage.seen, session: sessionStorage.seen };
caches.has('seen').then(cache => {
  const names = Object.entries({ ...kept, cache }).filter(([, value]) => value).map(([name]) => name);
  document.querySelector('#kept').textContent = 'Kept: ' + (names.join(' ') || 'nothing');
});
document.querySelector('#remember').onclick = async () => {
  document.cookie = 'seen=1; max-age=600';
  localStorage.seen = sessionStorage.seen = 1;
  await caches.open('seen');
  document.body.append('Remembered');
};
document.querySelector('#paint').onclick = async () => {
  console.warn('painting', 3, 'walls');
  await fetch('/api?status=418', { method: 'POST' });
  document.body.style.background = 'rgb(0, 200, 0)';
  document.body.append(' Painted');
  throw new Error('out of paint');
};
</script>`

func serveVisitorPage(t *testing.T) string {
	server := httptest.NewServer(&site{files: map[string][]byte{"index.html": []byte(visitorPage)}})
	t.Cleanup(server.Close)
	return server.URL
}

func visit(url string, steps ...string) journey.Job {
	job := journey.Job{BaseURL: url, Timeout: 20 * time.Second}
	for _, text := range steps {
		job.Journey.Steps = append(job.Journey.Steps, journey.Step{Text: text})
	}
	return job
}

func mustPassVisit(t *testing.T, pool *browser.Pool, url string, steps ...string) {
	t.Helper()
	if result := runJob(t, pool, visit(url, steps...), func(journey.Event) {}); result.Status != journey.Passed {
		t.Fatalf("%s: %s", result.Status, result.Reason)
	}
}

// pauseVisit runs a journey up to its last step. The function that it returns runs the rest.
func pauseVisit(t *testing.T, pool *browser.Pool, url string, steps ...string) (resume func() journey.Result) {
	t.Helper()
	page, err := pool.Open(t.Context(), journey.Setup{}, func(journey.Event) {})
	if err != nil {
		t.Fatal(err)
	}
	paused, resumed, ended := make(chan struct{}), make(chan struct{}), make(chan journey.Result, 1)
	emit := func(event journey.Event) {
		if step, ok := event.(journey.StepStarted); ok && step.Index == len(steps)-1 {
			close(paused)
			<-resumed
		}
	}
	go func() {
		result := agent.Run(t.Context(), visit(url, steps...), page, agent.Options{Emit: emit, Redactor: secret.NewRedactor()})
		page.Close()
		ended <- result
	}()
	select {
	case <-paused:
	case result := <-ended:
		t.Fatalf("%s before the last step: %s", result.Status, result.Reason)
	}
	resume = sync.OnceValue(func() journey.Result {
		close(resumed)
		return <-ended
	})
	t.Cleanup(func() { resume() })
	return resume
}

// tracedBrowser is a script that notes its process id and environment and then
// becomes the browser, so that a test can tell its own processes from all others.
type tracedBrowser string

func newTracedBrowser(t *testing.T) tracedBrowser {
	t.Helper()
	program, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "browser")
	script := "#!/bin/sh\necho $$ > \"$0.pid\"\nenv > \"$0.env\"\nexec '" + strings.ReplaceAll(program, "'", `'\''`) + "' \"$@\"\n"
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return tracedBrowser(path)
}

func (b tracedBrowser) newPool(t *testing.T) *browser.Pool {
	pool := browser.NewPool(browser.Options{Path: string(b)})
	t.Cleanup(pool.Close)
	return pool
}

func (b tracedBrowser) noted(t *testing.T, extension string) string {
	t.Helper()
	text, err := os.ReadFile(string(b) + extension)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

func (b tracedBrowser) pid(t *testing.T) int {
	t.Helper()
	pid, err := strconv.Atoi(b.noted(t, ".pid"))
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

func (b tracedBrowser) folder(t *testing.T) string {
	t.Helper()
	for line := range strings.Lines(b.noted(t, ".env")) {
		if folder, found := strings.CutPrefix(line, "TMPDIR="); found {
			return strings.TrimSpace(folder)
		}
	}
	t.Fatal("the browser was given no folder")
	return ""
}

// processes lists the living members of the browser's process group that have an argument.
func (b tracedBrowser) processes(t *testing.T, argument string) []int {
	t.Helper()
	listing, err := exec.CommandContext(t.Context(), "ps", "-A", "-ww", "-o", "pid=,pgid=,stat=,args=").Output()
	if err != nil {
		t.Fatal(err)
	}
	leader := b.pid(t)
	var pids []int
	for line := range strings.Lines(string(listing)) {
		var pid, group int
		var state string
		if _, err := fmt.Sscan(line, &pid, &group, &state); err == nil && group == leader && state[0] != 'Z' && strings.Contains(line, argument) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (b tracedBrowser) awaitEnd(t *testing.T) {
	t.Helper()
	deadline, tick := time.After(20*time.Second), time.Tick(20*time.Millisecond)
	for len(b.processes(t, "")) > 0 {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("the browser's processes %v live on", b.processes(t, ""))
		}
	}
}

func TestJourneysShareNothing(t *testing.T) {
	url := serveVisitorPage(t)
	resume := pauseVisit(t, pool, url, `Click Remember`, `I see "Remembered"`, `Refresh the page`, `I see "Kept: cookie local session cache"`)
	mustPassVisit(t, pool, url, `I see "Kept: nothing"`)
	if result := resume(); result.Status != journey.Passed {
		t.Errorf("a journey lost its own storage: %s", result.Reason)
	}
	mustPassVisit(t, pool, url, `I see "Kept: nothing"`)
}

func TestCrashedTabCostsOnlyItsJourney(t *testing.T) {
	url, traced := serveVisitorPage(t), newTracedBrowser(t)
	pool := traced.newPool(t)
	bystander := pauseVisit(t, pool, url, `I see "Lobby"`, `Click Remember`)
	pid, earlier := traced.pid(t), traced.processes(t, "--type=renderer")
	victim := pauseVisit(t, pool, url, `I see "Lobby"`, `I should not see "Painted"`)
	for _, renderer := range traced.processes(t, "--type=renderer") {
		if !slices.Contains(earlier, renderer) {
			_ = syscall.Kill(renderer, syscall.SIGKILL) // A spare one may have ended already.
		}
	}
	if result := victim(); result.Status != journey.Indeterminate {
		t.Errorf("the crashed journey is %s: %s", result.Status, result.Reason)
	}
	if result := bystander(); result.Status != journey.Passed {
		t.Errorf("the journey beside it is %s: %s", result.Status, result.Reason)
	}
	mustPassVisit(t, pool, url, `I see "Lobby"`)
	if traced.pid(t) != pid {
		t.Error("the whole browser was replaced")
	}
}

func TestKilledBrowserIsReplaced(t *testing.T) {
	url, traced := serveVisitorPage(t), newTracedBrowser(t)
	pool := traced.newPool(t)
	victims := map[string]func() journey.Result{}
	for _, step := range []string{`Click Paint`, `I should not see "Painted"`, `The URL should not contain login`} {
		victims[step] = pauseVisit(t, pool, url, `I see "Lobby"`, step)
	}
	folder := traced.folder(t)
	if err := syscall.Kill(-traced.pid(t), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	traced.awaitEnd(t)
	for step, resume := range victims {
		if result := resume(); result.Status != journey.Indeterminate {
			t.Errorf("%s is %s: %s", step, result.Status, result.Reason)
		}
	}
	mustPassVisit(t, pool, url, `I see "Lobby"`)
	if _, err := os.Stat(folder); err == nil {
		t.Error("the killed browser's folder was kept")
	}
}

func TestBrowserInheritsNoKeys(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AWS_SECRET_ACCESS_KEY", "SHOP_PASSWORD", "PATH_TOKEN"} {
		t.Setenv(name, "made-up-key")
	}
	t.Setenv("TZ", "Europe/Oslo")
	traced := newTracedBrowser(t)
	if err := traced.newPool(t).Warm(t.Context()); err != nil {
		t.Fatal(err)
	}
	environment := strings.Split(traced.noted(t, ".env"), "\n")
	for _, variable := range environment {
		if strings.Contains(variable, "made-up-key") {
			t.Errorf("the browser inherited %s", variable)
		}
	}
	if !slices.Contains(environment, "TZ=Europe/Oslo") {
		t.Error("the browser did not inherit the time zone")
	}
}

func TestClosedPoolLeavesNothing(t *testing.T) {
	traced := newTracedBrowser(t)
	pool := traced.newPool(t)
	mustPassVisit(t, pool, serveVisitorPage(t), `I see "Lobby"`)
	pool.Close()
	traced.awaitEnd(t)
	if _, err := os.Stat(traced.folder(t)); err == nil {
		t.Error("the browser's folder was kept")
	}
	if err := pool.Warm(t.Context()); err == nil {
		t.Error("a closed pool started a browser")
	}
}

func TestKilledParentLeavesNothing(t *testing.T) {
	const childBrowser = "APPROXIMA_TEST_CHILD_BROWSER"
	if path := os.Getenv(childBrowser); path != "" {
		pauseVisit(t, tracedBrowser(path).newPool(t), serveVisitorPage(t), `I see "Lobby"`, `Click Paint`)
		fmt.Println("ready")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	orphan, living := newTracedBrowser(t), newTracedBrowser(t)
	// No other pool on the machine may do the sweeping. The name is short because
	// the browser puts a socket under it, and those have a small limit.
	temporary, err := os.MkdirTemp("", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(temporary) })
	t.Setenv("TMPDIR", temporary)
	livingPool := living.newPool(t)
	if err := livingPool.Warm(t.Context()); err != nil {
		t.Fatal(err)
	}

	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childBrowser+"="+string(orphan))
	_, inErr := child.StdinPipe()
	output, outErr := child.StdoutPipe()
	if inErr != nil || outErr != nil {
		t.Fatal(inErr, outErr)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "ready\n" || len(orphan.processes(t, "--type=renderer")) == 0 {
		t.Fatalf("the child has no page open; it said %q", line)
	}
	if err := child.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = child.Wait() // It reports the kill.
	orphan.awaitEnd(t)

	if _, err := os.Stat(orphan.folder(t)); err != nil {
		t.Fatalf("the kill left nothing to sweep: %v", err)
	}
	browser.NewPool(browser.Options{}).Close()
	if _, err := os.Stat(orphan.folder(t)); err == nil {
		t.Error("the killed process's folder was not swept")
	}
	if _, err := os.Stat(living.folder(t)); err != nil {
		t.Errorf("a living pool's folder was swept: %v", err)
	}
	mustPassVisit(t, livingPool, serveVisitorPage(t), `I see "Lobby"`)
}

func TestPicturesAndLogs(t *testing.T) {
	url := serveVisitorPage(t)
	var mu sync.Mutex
	var logs []string
	pictures := map[string][]byte{}
	result := runJob(t, pool, visit(url, `Click Remember and wait 1 second`, `Click Paint`, `I see "Painted"`), func(event journey.Event) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case journey.Pictured:
			pictures[event.Name] = event.JPEG
		case journey.ConsoleLine:
			logs = append(logs, event.Level+" "+event.Text)
		case journey.NetworkLine:
			logs = append(logs, fmt.Sprint(event.Method, " ", event.URL, " ", event.Status))
		}
	}, (*browser.Page).KeepPictures)
	if result.Status != journey.Passed {
		t.Fatal(result.Reason)
	}
	mu.Lock()
	defer mu.Unlock()
	for step, wantPainted := range []bool{false, true} {
		picture, err := jpeg.Decode(bytes.NewReader(pictures[result.Steps[step].Evidence[0].Picture]))
		if err != nil {
			t.Fatalf("step %d has no picture: %v", step+1, err)
		}
		red, green, _, _ := picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2).RGBA()
		if painted := green > 2*red; painted != wantPainted {
			t.Errorf("the picture of step %d shows paint: %t, want %t", step+1, painted, wantPainted)
		}
	}
	for _, want := range []string{"warning painting 3 walls", "Error: out of paint", "GET " + url + "/ 200", "POST " + url + "/api?status=418 418"} {
		if !slices.ContainsFunc(logs, func(line string) bool { return strings.Contains(line, want) }) {
			t.Errorf("no %q in %q", want, logs)
		}
	}
}
