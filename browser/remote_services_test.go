//go:build services && linux

package browser_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// startElsewhere starts a program whose /tmp is its own, as on another machine. It returns what
// pattern first finds in the program's output, and the path by which we alone see that /tmp.
func startElsewhere(t *testing.T, pattern string, program ...string) (found, itsTmp string) {
	t.Helper()
	namespace, user := []string{"--mount", "--map-current-user", "--keep-caps"}, "setpriv --ambient-caps=-all"
	if os.Geteuid() == 0 {
		namespace, user = namespace[:1], "setpriv --reuid 65534 --regid 65534 --clear-groups"
	}
	command := exec.Command("unshare", slices.Concat(namespace, []string{"sh", "-c", `mount -t tmpfs none /tmp && exec ` + user + ` sh -c 'mkdir /tmp/own && exec "$@"' sh "$@" 2>&1`, "sh"}, program)...)
	command.Dir, command.Env, command.SysProcAttr = "/", []string{"HOME=/tmp/own", "TMPDIR=/tmp/own", "PATH=" + os.Getenv("PATH")}, &syscall.SysProcAttr{Setpgid: true}
	command.Stderr = os.Stderr
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
	})
	var said []string
	for lines := bufio.NewScanner(output); lines.Scan(); said = append(said, lines.Text()) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1], fmt.Sprintf("/proc/%d/root/tmp", command.Process.Pid)
		}
	}
	t.Fatalf("%s did not start: %q", program[0], said)
	return "", ""
}

func secondChromium(t *testing.T) (socket *url.URL, itsTmp string) {
	t.Helper()
	program, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	if err != nil {
		t.Fatal(err)
	}
	address, itsTmp := startElsewhere(t, `DevTools listening on (\S+)`, program, "--headless", "--remote-debugging-port=0",
		"--user-data-dir=/tmp/profile", "--disable-background-networking", "--disable-gpu", "--disable-dev-shm-usage", "data:text/html,<title>Theirs</title>")
	socket, _ = url.Parse(address)
	return socket, itsTmp
}

func poolAt(t *testing.T, address string) *browser.Pool {
	pool := browser.NewPool(browser.Options{Path: address})
	t.Cleanup(pool.Close)
	return pool
}

func getJSON(t *testing.T, address string, into any) {
	t.Helper()
	response, err := http.Get(address)
	if err == nil {
		defer response.Body.Close()
		err = json.NewDecoder(response.Body).Decode(into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

const officePage = `<!doctype html><meta charset="utf-8"><h1>Office</h1>
<form method="post" action="/sum" enctype="multipart/form-data"><label>Scan <input type="file" name="scan"></label><button>Send</button></form>
<a href="/ledger">Ledger</a> <a href="/away" target="_blank">Away</a>
<button onclick="Object.assign(document.createElement('a'), {download: 'notes.txt', href: window.URL.createObjectURL(new Blob(['Buy milk']))}).click()">Notes</button>
<div role="button" ondragover="event.preventDefault()" ondrop="event.preventDefault(); const [file] = event.dataTransfer.files;
  file.arrayBuffer().then(bytes => document.body.append('Got ' + file.name + ' ' + bytes.byteLength))">Tray</div>
<button onclick="if (confirm('Sure?')) document.body.append(' Shredded')">Shred</button>`

// mustCarryFiles has files of many messages go both ways. The answer to the upload is a download that holds its checksum.
func mustCarryFiles(t *testing.T, pool *browser.Pool) {
	t.Helper()
	scan := make([]byte, 1<<20+7)
	for i := range scan {
		scan[i] = byte(i * i >> 5)
	}
	folder := t.TempDir()
	// No browser saves a file under the second name.
	for _, name := range []string{"March scan.pdf", ".März: scan.pdf"} {
		if err := os.WriteFile(filepath.Join(folder, name), scan, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if file, header, err := r.FormFile("scan"); err == nil {
			content, _ := io.ReadAll(file)
			w.Header().Set("Content-Disposition", "attachment; filename=receipt.txt")
			fmt.Fprintf(w, "%s %s %x", header.Filename, header.Header.Get("Content-Type"), sha256.Sum256(content))
		} else if r.URL.Path == "/ledger" {
			w.Header().Set("Content-Disposition", "attachment; filename=ledger.csv")
			fmt.Fprint(w, strings.Repeat("Kettles,130\n", 30_000)+"Closing balance")
		} else {
			fmt.Fprint(w, strings.Replace(officePage, "Office", "Office "+r.URL.Path+" "+r.Header.Get("X-Team"), 1))
		}
	}))
	defer app.Close()
	job := visit(app.URL, `Upload "March scan.pdf" to "Scan"`, `Click "Send"`, `The downloaded file is named receipt.txt`,
		fmt.Sprintf(`The downloaded file contains "March scan.pdf application/pdf %x"`, sha256.Sum256(scan)),
		`Upload ".März: scan.pdf" to "Scan"`, `Click "Send"`,
		fmt.Sprintf(`The downloaded file contains ".März: scan.pdf application/pdf %x"`, sha256.Sum256(scan)),
		`Upload "March scan.pdf" to "Tray"`, `The page shows "Got March scan.pdf 1048583"`,
		`Download "Ledger"`, `The downloaded file contains "Closing balance"`,
		`Click "Notes"`, `The downloaded file is named notes.txt`, `The downloaded file contains "Buy milk"`,
		`Click "Shred"`, `Accept the dialog`, `The page shows "Shredded"`, `Click "Away"`, `The page shows "Office /away blue"`)
	job.Connection.Headers = map[string]string{"X-Team": "blue"}
	for i := range job.Journey.Steps {
		job.Journey.Steps[i].Origin.File = filepath.Join(folder, "journey")
	}
	if result := runJob(t, pool, job, func(journey.Event) {}); result.Status != journey.Passed {
		t.Errorf("%s: %s", result.Status, result.Reason)
	}
}

func TestServiceASharedRemoteBrowserIsLeftAsItWasFound(t *testing.T) {
	t.Parallel()
	socket, itsTmp := secondChromium(t)
	t.Run("by its websocket", func(t *testing.T) {
		pool := poolAt(t, socket.String())
		playCases(t, pool, "action-*load")
	})
	mustCarryFiles(t, poolAt(t, "http://"+socket.Host))

	var targets []struct{ Type, Title string }
	getJSON(t, "http://"+socket.Host+"/json/list", &targets)
	targets = slices.DeleteFunc(targets, func(target struct{ Type, Title string }) bool { return target.Type != "page" })
	if len(targets) != 1 || targets[0].Title != "Theirs" {
		t.Errorf("the browser has the tabs %v, want only the one that it began with", targets)
	}
	mustBeWiped(t, itsTmp)
}

func mustBeWiped(t *testing.T, itsTmp string) {
	t.Helper()
	left, _ := filepath.Glob(itsTmp + "/approxima-*/*")
	if len(left) == 0 {
		t.Error("no file went through the browser's own /tmp")
	}
	for _, path := range left {
		if content, err := os.ReadFile(path); err != nil || len(content) > 0 {
			t.Errorf("%s was left with %d bytes (%v)", path, len(content), err)
		}
	}
}

func TestServiceWebDriverSessionsCarryFilesAndAreEnded(t *testing.T) {
	t.Parallel()
	t.Run("ChromeDriver", func(t *testing.T) {
		port, itsTmp := startElsewhere(t, `started successfully on port (\d+)`, "chromedriver", "--port=0")
		mustCarryFiles(t, poolAt(t, "http://127.0.0.1:"+port))
		mustBeWiped(t, itsTmp)
		var sessions struct{ Value []any }
		if getJSON(t, "http://127.0.0.1:"+port+"/sessions", &sessions); len(sessions.Value) > 0 {
			t.Errorf("sessions were left: %v", sessions.Value)
		}
	})
	t.Run("Grid", func(t *testing.T) {
		grid := os.Getenv("TEST_GRID")
		if grid == "" {
			t.Skip("TEST_GRID is set by scripts/test-services.sh")
		}
		mustCarryFiles(t, poolAt(t, grid))
		var status struct {
			Value struct {
				Nodes []struct{ Slots []struct{ Session any } }
			}
		}
		getJSON(t, grid+"/status", &status)
		if slots := status.Value.Nodes[0].Slots; slots[0].Session != nil {
			t.Errorf("a session was left: %v", slots)
		}
	})
}

func TestServiceARemoteBrowserThatCannotSaveFilesProvesNothingOfDownloads(t *testing.T) {
	t.Parallel()
	socket, itsTmp := secondChromium(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, officePage) }))
	defer app.Close()
	pool := poolAt(t, socket.String())
	mustPassVisit(t, pool, app.URL, `No file is downloaded`)
	if err := os.Chmod(itsTmp, 0o555); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		want  string
		steps []string
	}{
		{"says nothing about the app", []string{`Click "Notes"`, `No file is downloaded`}},
		{"broken off", []string{`Click "Notes"`, `A file is downloaded`}},
		{"cannot download", []string{`No file is downloaded`}},
	} {
		job := visit(app.URL, test.steps...)
		job.Timeout = 3 * time.Second
		if result := runJob(t, pool, job, func(journey.Event) {}); result.Status != journey.Indeterminate || !strings.Contains(result.Reason, test.want) {
			t.Errorf("%s: %s (%s)", test.steps, result.Status, result.Reason)
		}
	}
}

// wire passes bytes on until it is told to swallow them, or cut.
type wire struct {
	isSilent atomic.Bool
	cut      context.CancelFunc
}

func wireTo(t *testing.T, socket url.URL) (*wire, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	whole, cut := context.WithCancel(t.Context())
	w, host := &wire{cut: cut}, socket.Host
	pass := func(to, from net.Conn) {
		context.AfterFunc(whole, func() { _ = to.Close() })
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			} else if !w.isSilent.Load() {
				_, _ = to.Write(buffer[:n])
			}
		}
	}
	go func() {
		near, err := listener.Accept()
		if far, farErr := net.Dial("tcp", host); err == nil && farErr == nil {
			go pass(near, far)
			pass(far, near)
		}
	}()
	socket.Host = listener.Addr().String()
	return w, socket.String()
}

func TestServiceALostRemoteBrowserGivesNoVerdict(t *testing.T) {
	t.Parallel()
	socket, _ := secondChromium(t)
	app := serveVisitorPage(t)
	var all sync.WaitGroup
	for _, fault := range []string{"drops", "falls silent"} {
		// One would pass and the other fail, on what was last heard.
		for _, check := range []string{`The page does not show "Sold out"`, `A file is downloaded`} {
			w, address := wireTo(t, *socket)
			job := visit(app, `Click "Remember"`, check)
			job.Timeout = 3 * time.Second
			page, err := poolAt(t, address).Open(t.Context(), job.Setup(), func(journey.Event) {})
			if err != nil {
				t.Fatal(err)
			}
			all.Go(func() {
				defer page.Close()
				result := agent.Run(t.Context(), job, page, agent.Options{Redactor: secret.NewRedactor(), Emit: func(event journey.Event) {
					if step, is := event.(journey.StepStarted); is && step.Index == 1 {
						if w.isSilent.Store(true); fault == "drops" {
							w.cut()
						}
					}
				}})
				if result.Status != journey.Indeterminate || !page.Crashed() || !strings.Contains(result.Reason, "dropped or fell silent") {
					t.Errorf("the connection %s before %s: %s (%s), crashed %t", fault, check, result.Status, result.Reason, page.Crashed())
				}
			})
		}
	}
	all.Wait()
}
