//go:build services && unix

package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"approxima/internal/porttest"

	"github.com/tidwall/gjson"
)

const (
	natsPassword = "nats-pw-55102"
	clubPassword = "club-pw-80417"
	clubSession  = "session-7f3a90c1d2e4b6a8f0c3"
)

// till is an app that counts its requests by path, and can keep them waiting.
type till struct {
	mutex  sync.Mutex
	counts map[string]int
	gates  map[string]chan struct{}
	// crowd is the most members that were between /enter and /leave at once.
	crowd int
}

func (a *till) count(path string) int {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.counts[path]
}

// hold keeps the next request for path waiting until release is called.
func (a *till) hold(path string) (release func()) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	gate := make(chan struct{})
	a.gates[path] = gate
	return func() { close(gate) }
}

func (a *till) arrive(path string) (gate chan struct{}) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.counts[path]++
	a.crowd = max(a.crowd, a.counts["/enter"]-a.counts["/leave"])
	defer delete(a.gates, path)
	return a.gates[path]
}

func (a *till) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseMultipartForm(8 << 20) // Until the body has been read, a browser's leaving goes unnoticed.
	if gate := a.arrive(r.URL.Path); gate != nil {
		select {
		case <-gate:
		case <-r.Context().Done():
		}
	}
	page, order, _ := strings.Cut(r.URL.Path[1:], "/")
	button := func(label, action string) string {
		return `<form method="post" action="` + action + `"><button>` + label + `</button></form>`
	}
	body := "<h1>Front desk</h1>"
	if order != "" {
		// It tells a test that the browser has the page.
		defer fmt.Fprint(w, `<img alt="" src="/seen/`+order+`">`)
	}
	switch page {
	case "seen":
		w.Header().Set("Cache-Control", "no-store")
	case "open":
		body = button("Buy", "/buy/"+order)
	case "buy":
		body = button("Confirm", "/confirm/"+order)
	case "confirm":
		body = "<p>Confirmed</p>"
	case "members":
		if r.PostFormValue("password") == clubPassword {
			a.arrive("signed in")
			http.SetCookie(w, &http.Cookie{Name: "session", Value: clubSession})
		} else if session, err := r.Cookie("session"); err != nil || session.Value != clubSession {
			body = signInForm
			break
		}
		body = "<p>Hello member</p>" + button("Enter", "/enter")
	case "enter":
		body = button("Leave", "/leave")
	case "attach":
		body = `<form method="post" enctype="multipart/form-data"><label>Card <input type="file" name="card"></label><button>Send</button></form>`
		if file, _, err := r.FormFile("card"); err == nil {
			content, _ := io.ReadAll(file)
			body = fmt.Sprintf("<p>Received %x</p>", sha256.Sum256(content))
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, "<!doctype html><title>Till</title>", body)
}

// farm is a NATS, a server with no worker of its own, and a till, each test's own.
type farm struct {
	machine
	till         *till
	nats, server *process
	natsPort     string
	serveFlags   []string
	// appPath is that of the till in the API.
	appPath string
}

func newFarm(t *testing.T) *farm {
	f := &farm{machine: newMachine(t), till: &till{counts: map[string]int{}, gates: map[string]chan struct{}{}}}
	app := httptest.NewServer(f.till)
	t.Cleanup(app.Close)
	f.app, f.natsPort = app.URL, porttest.Spare()
	t.Cleanup(func() {
		if logs, _ := filepath.Glob(filepath.Join(f.folder, "log*")); t.Failed() {
			for _, log := range logs {
				t.Logf("%s:\n%s", filepath.Base(log), f.read(filepath.Base(log)))
			}
		}
	})
	f.startNATS()
	return f
}

// service starts another program than Approxima. It is killed after the processes that start later have ended.
func (f *farm) service(program string, arguments ...string) *process {
	log, err := os.CreateTemp(f.folder, program)
	if err != nil {
		f.Fatal(err)
	}
	defer log.Close()
	command := exec.Command(program, arguments...)
	command.Dir, command.Stdout, command.Stderr = f.folder, log, log
	command.Env = append([]string{"HOME=" + f.folder, "TMPDIR=" + f.folder}, f.variables...)
	// ChromeDriver ends only the script that starts Debian's headless shell, and leaves the browser in its group.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		f.Fatalf("%v. Run these tests with make test-services", err)
	}
	p := &process{machine: f.machine, command: command, log: filepath.Base(log.Name())}
	f.Cleanup(func() {
		if command.ProcessState == nil {
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		}
		p.end(os.Kill)
	})
	return p
}

func (f *farm) startNATS() {
	f.nats = f.service("nats-server", "--addr", "127.0.0.1", "--port", f.natsPort, "--jetstream", "--store_dir", "jetstream", "--user", "approxima", "--pass", natsPassword)
	f.eventually("NATS", func() bool { return strings.Contains(f.read(f.nats.log), "Server is ready") })
}

func (f *farm) natsURL() string {
	return "nats://approxima:" + natsPassword + "@127.0.0.1:" + f.natsPort
}

// startServer adds the app the first time. Later it starts the server as before.
func (f *farm) startServer(flags ...string) {
	f.serveFlags = append(f.serveFlags, flags...)
	f.server = f.serve(append([]string{"--data", "served", "--nats", f.natsURL(), "--workers", "0", "--timeout", "1m"}, f.serveFlags...)...)
	if f.appPath == "" {
		f.appPath = f.server.addDesk("Till")
	}
}

// startWorker returns once the server lists it. It has no variable of the server's.
func (f *farm) startWorker(name string, flags ...string) *process {
	bare := f.machine
	bare.variables = nil
	worker := bare.start(append([]string{"worker", "--nats", f.natsURL(), "--name", name, "--data", name, "--workers", "2"}, flags...)...)
	f.Cleanup(func() { worker.signal(syscall.SIGCONT) })
	f.eventually("the worker "+name, func() bool { return f.worker(name).Exists() })
	return worker
}

func (p *process) signal(signal os.Signal) { _ = p.command.Process.Signal(signal) }

func (f *farm) worker(name string) gjson.Result {
	return f.server.call("GET /workers", "").Get(`workers.#(name=="` + name + `")`)
}

// order queues a run that opens /open/NAME, and then posts to /buy/NAME and /confirm/NAME.
func (f *farm) order(name string) (run string) {
	f.Helper()
	journey := f.server.add(f.appPath+"/journeys",
		`{"name": "`+name+`", "start": "/open/`+name+`", "steps": ["Click \"Buy\"", "Click \"Confirm\""], "expect": "The page shows \"Confirmed\""}`)
	return "/runs/" + f.server.add("/journeys/"+journey+"/runs", "")
}

// orderHeldAt returns once the run waits for the answer of that page.
func (f *farm) orderHeldAt(page, name string) (run string, release func()) {
	f.Helper()
	path := "/" + page + "/" + name
	release, run = f.till.hold(path), f.order(name)
	f.eventually(path, func() bool { return f.till.count(path) > 0 })
	return run, release
}

func (f *farm) status(run string) string { return f.server.call("GET "+run, "").Get("status").Str }

func (f *farm) ends(run, want string) gjson.Result {
	f.Helper()
	f.eventually("the end of "+run, func() bool { status := f.status(run); return status != "queued" && status != "running" })
	result := f.server.call("GET "+run, "")
	f.wantJSON(result.Raw, "status", want)
	return result
}

// received checks how often the till was asked to open, buy and confirm an order.
func (f *farm) received(name string, opened, bought, confirmed int) {
	f.Helper()
	got := [3]int{f.till.count("/open/" + name), f.till.count("/buy/" + name), f.till.count("/confirm/" + name)}
	if want := [3]int{opened, bought, confirmed}; got != want {
		f.Errorf("the order %s was opened, bought and confirmed %v times, want %v", name, got, want)
	}
}

// hasPictures checks that the server can show all that a result names.
func (f *farm) hasPictures(result gjson.Result) {
	f.Helper()
	pictures := result.Get("steps.#.evidence.#.picture|@flatten").Array()
	if len(pictures) == 0 {
		f.Errorf("there is no picture in %s", result.Raw)
	}
	for _, key := range append(pictures, result.Get("network_log")) {
		f.server.call("GET /artifacts/"+key.Str, "")
	}
}
