package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestAPullRequestOnAServer(t *testing.T) {
	m := newMachine(t)
	s := m.serve("--data", "served", "--workers", "1", "--timeout", "100ms")
	desk := s.addDesk("Desk",
		`{"name": "A second", "start": "/visits", "expect": "The page shows \"Visit 2\"", "tags": ["all"]}`,
		`{"name": "B known", "expect": "The page shows \"Never\"", "quarantined": true, "tags": ["all"]}`,
		`{"name": "C new", "expect": "The page shows \"Preview\"", "tags": ["all", "new"]}`,
		`{"name": "D last", "expect": "The page shows \"Front desk\"", "tags": ["all"]}`)
	run := func(arguments ...string) *process {
		return m.start(append([]string{"run", "--server", s.url, "--json", "report.json", "--suite", "all"}, arguments...)...)
	}

	run("--failed").exits(exitBadInput, "has run in .* yet")
	run("--retries", "1", "--fail-fast").exits(exitFailed, `A second  passed \(attempt 2, flaky\).*4 journeys in`)
	m.wantJSON(m.read("report.json"), "[journeys.#.status,journeys.#.attempts.0.status]", `[["passed","failed","failed","skipped"],["failed","failed","failed"]]`)
	first := s.call("GET /batches", "").Get("items.0")
	m.wantJSON(first.Raw, "[status,total,flaky,quarantined,deciding]", `["failed",7,1,1,{"failed":1,"passed":1,"skipped":1}]`)

	var asked atomic.Int32
	preview := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) < 3 || r.URL.Path == "/never" {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = w.Write([]byte("<!doctype html><h1>Preview</h1>"))
	}))
	defer preview.Close()
	run("--url", preview.URL, "--wait-for-url", "--tag", "new", "--repeat", "2").exits(exitPassed, "Ready after.*C new  2 of 2 passed")
	m.wantJSON(s.call("GET /batches", "").Raw, "[items.0.preview,items.0.partial]", "[true,true]")
	m.wantJSON(s.call("GET "+desk+"/journeys?verdict=failed", "").Raw, "items.#.name", `["B known","C new"]`)
	run("--url", preview.URL, "--failed").exits(exitBadInput, "None of these journeys failed in its last run at this address")
	m.wantJSON(s.call("POST "+desk+"/selection", `{"failed": true}`).Raw, "journeys.#.name", `["B known","C new","D last"]`)

	run("--url", preview.URL, "--wait-for-url=/never", "--wait-timeout", "1s").exits(exitNoVerdict, "Last seen: 502 Bad Gateway")
	waiting := run("--url", preview.URL, "--wait-for-url=/never")
	m.eventually("the wait", func() bool { return strings.Contains(m.read(waiting.log), "Waiting up to 5m") })
	waiting.end(os.Interrupt).exits(exitNoVerdict, "interrupted")

	again := s.call("POST /batches/"+first.Get("id").Str+"/again", `{"only_unpassed": true}`).Raw
	m.wantJSON(again, "[total,partial,suite_id]", `[3,true,`+first.Get("suite_id").Raw+`]`)
	s.end(syscall.SIGTERM)
}
