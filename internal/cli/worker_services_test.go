//go:build services

package cli

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"approxima/docs"
	"approxima/internal/porttest"
)

// natsOfTheManual starts a nats-server with the users and permissions that docs/scaling.md recommends, and gives the URL of each user.
func (m machine) natsOfTheManual() (server, worker string) {
	manual, _ := docs.Pages.ReadFile("scaling.md")
	m.write("nats.conf", regexp.MustCompile(`(?s)authorization \{.*?\n\}`).FindString(string(manual)))
	address := "127.0.0.1:" + porttest.Spare()
	nats := exec.Command("nats-server", "-c", "nats.conf", "-js", "-sd", "nats", "-l", "nats.log", "-a", "127.0.0.1", "-p", strings.TrimPrefix(address, "127.0.0.1:"))
	nats.Dir, nats.Env = m.folder, []string{"SERVER_PASSWORD=hunter-for-servers", "WORKER_PASSWORD=hunter-for-workers"}
	if err := nats.Start(); err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() {
		_ = nats.Process.Kill()
		_ = nats.Wait()
		if log := m.read("nats.log"); strings.Contains(log, "Violation") {
			m.Errorf("the manual's permissions are not enough:\n%s", log)
		}
	})
	m.eventually("NATS", func() bool { return strings.Contains(m.read("nats.log"), "Server is ready") })
	return "nats://server:hunter-for-servers@" + address, "nats://worker:hunter-for-workers@" + address
}

func (p *process) awaitAnswer(route, path, want string) {
	p.Helper()
	p.eventually(path+" of "+route+" to be "+want, func() bool { return p.call(route, "").Get(path).String() == want })
}

const heldJourney = `{"name": "Held", "steps": ["Go to /mark", "Go to /held"], "expect": "The page shows \"Released\""}`

func TestServiceALabelledWorkerOutlastsItsServerAndDrains(t *testing.T) {
	m := newMachine(t)
	forServer, forWorker := m.natsOfTheManual()
	m.start("worker", "--nats", forWorker[:20]+"wrong-"+forWorker[20:]).exits(exitBadInput, `^error: cannot connect to NATS at nats://\*\*\*@.*password`)
	first := m.serve("--nats", forServer, "--workers", "1", "--timeout", "5m")
	desk := first.addDesk("Desk", heldJourney)
	first.call("PATCH "+desk, `{"worker_label": "office"}`)
	first.add(desk+"/runs", "")
	first.awaitAnswer("GET /workers", "[slots,busy,labels.0.name,labels.0.slots]", `[1,0,"office",0]`)

	worker := m.start("worker", "--nats", forWorker, "--name", "annex", "--label", "office", "--workers", "2", "--data", "annex")
	m.awaitVisit()
	first.awaitAnswer("GET /workers", "[workers.#.name,workers.#.runs.#]", `[["annex","server"],[1,0]]`)
	response, err := http.Get(first.url + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(response.Body)
	for _, line := range []string{"nats_connected 1", `workers{state="ready"} 2`, "worker_slots 3", "worker_runs 1", `worker_label_slots{label="office"} 2`} {
		if !strings.Contains(string(metrics), "\napproxima_"+line+"\n") {
			t.Errorf("%s is not in %s", line, metrics)
		}
	}

	// The run is still held, so a server that waited for it would not end.
	_ = first.command.Process.Signal(syscall.SIGTERM)
	first.exits(exitPassed, "server stopped")
	second := m.serve("--nats", forServer, "--workers", "0")
	_ = worker.command.Process.Signal(syscall.SIGTERM)
	second.awaitAnswer("GET /workers", "workers.#.draining", "[true]")
	m.write("release", "")
	worker.exits(exitPassed, "^Approxima worker annex is ready, with 2 slots and the label office\n.*took a run.*draining.*worker stopped")
	second.awaitAnswer("GET /runs", "items.0.status", "passed")
	m.wantJSON(second.call("GET /runs/"+second.call("GET /runs", "").Get("items.0.id").Str, "").Raw, "worker", "annex")
	second.awaitAnswer("GET /workers", "workers", "[]")
	m.eventually("the server to log the run's worker", func() bool { return strings.Contains(m.read(second.log), "cost_usd=0 worker=annex") })
	if _, err := os.Stat(filepath.Join(m.folder, "annex", "spools", "1")); err == nil {
		t.Error("the spool was left")
	}
	if logs := m.read(first.log) + m.read(second.log) + m.read(worker.log); strings.Contains(logs, "hunter") || strings.Contains(logs, "level=ERROR") {
		t.Errorf("the logs have a password or an error:\n%s", logs)
	}
}

func TestServiceAServerSettlesTheRunsOfItsOwnWorkerBeforeItStops(t *testing.T) {
	m := newMachine(t)
	forServer, _ := m.natsOfTheManual()
	first := m.serve("--nats", forServer, "--workers", "1", "--timeout", "5m")
	desk := first.addDesk("Desk", heldJourney, strings.Replace(heldJourney, "Held", "Later", 1))
	first.add(desk+"/runs", "")
	m.awaitVisit()
	_ = first.command.Process.Signal(syscall.SIGTERM)
	first.awaitAnswer("GET /workers", "workers.#.draining", "[true]")
	m.write("release", "")
	first.exits(exitPassed, `draining.*journey=Held[^\n]* status=passed.*server stopped`)

	second := m.serve("--nats", forServer, "--workers", "1", "--timeout", "5m")
	m.awaitVisit()
	second.end(os.Interrupt).exits(exitPassed, `journey=Later[^\n]* status=indeterminate.*server stopped`)
}
