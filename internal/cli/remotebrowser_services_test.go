//go:build services && unix

package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"approxima/browser"
	"approxima/internal/porttest"
)

const driverToken = "driver-path-5501-9f3e7a"

// driver is a real ChromeDriver that answers only under a path that is its token.
type driver struct {
	*farm
	base, address string
}

func (f *farm) startDriver() driver {
	program, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	if err != nil {
		f.Fatal(err)
	}
	options := map[string]any{"binary": program}
	if os.Geteuid() == 0 {
		options["args"] = []string{"--no-sandbox"}
	}
	capabilities, _ := json.Marshal(map[string]any{"goog:chromeOptions": options})
	port := porttest.Spare()
	started := f.service("chromedriver", "--port="+port, "--url-base="+driverToken)
	f.eventually("ChromeDriver", func() bool { return strings.Contains(f.read(started.log), "started successfully") })
	base := "http://127.0.0.1:" + port + "/" + driverToken
	f.Cleanup(func() {
		// Killing it would leave the browser of a session that was not ended.
		if answer, err := http.Get(base + "/shutdown"); err == nil {
			_ = answer.Body.Close()
		}
	})
	return driver{f, base, base + "?capabilities=" + url.QueryEscape(string(capabilities))}
}

func (d driver) holds(want int, when string) {
	d.Helper()
	var sessions struct{ Value []any }
	answer, err := http.Get(d.base + "/sessions")
	if err == nil {
		defer answer.Body.Close()
		err = json.NewDecoder(answer.Body).Decode(&sessions)
	}
	if err != nil || len(sessions.Value) != want {
		d.Fatalf("%s there are %d sessions, want %d (%v)", when, len(sessions.Value), want, err)
	}
}

// keptItsToken looks in what was shown, in the logs, and in some files and folders.
func (d driver) keptItsToken(shown string, names ...string) {
	d.Helper()
	if reveals([]byte(shown), driverToken) {
		d.Error("the token was shown")
	}
	logs, _ := filepath.Glob(filepath.Join(d.folder, "log*"))
	for _, name := range append(names, logs...) {
		if content := d.contents(filepath.Base(name)); len(content) == 0 || reveals(content, driverToken) {
			d.Errorf("%s is empty, or holds the token", name)
		}
	}
}

func TestServiceRunReleasesItsRemoteBrowserHoweverItEnds(t *testing.T) {
	f := newFarm(t)
	d := f.startDriver()
	// A local browser would give no verdict.
	m := f.withVariable("GRID=" + d.address).withVariable("APPROXIMA_BROWSER=absent")
	m.write("approxima.yaml", "browsers: {grid: $GRID}\nsecrets: [GRID]\n")
	m.write("fails.yaml", "steps: ['The page shows \"Front desk\"', 'The page shows \"Never\"']")
	m.write("waits.yaml", "steps: [Go to /held]")

	m.start("run", "--browser", "grid", "--url", f.app, "--timeout", "3s", "--data", "data", "--json", "r.json", "--junit", "r.xml", "--html", "r.html", "fails.yaml").exits(exitFailed, "1 failed")
	f.wantJSON(f.read("r.json"), "journeys.0.browser", "grid")
	d.holds(0, "after a failure")

	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		before := f.till.count("/held")
		f.till.hold("/held")
		run := m.withVariable("APPROXIMA_BROWSER="+d.address).start("run", "--url", f.app, "--timeout", "5m", "--data", "data", "waits.yaml")
		f.eventually("the journey", func() bool { return f.till.count("/held") > before })
		d.holds(1, "during a run")
		run.end(signal).exits(exitNoVerdict, "interrupted")
		d.holds(0, fmt.Sprint("after the signal ", signal))
	}
	d.keptItsToken("", "data", "r.json", "r.xml", "r.html")
}

func TestServiceAWorkerUsesAndReleasesTheRemoteBrowserThatARunNames(t *testing.T) {
	f := newFarm(t)
	heard, d := f.overhear(), f.startDriver()
	f.startServer("--log-level", "debug")
	worker := f.startWorker("far", "--log-level", "debug")
	saved := f.server.call("POST /browsers", `{"name": "grid", "url": "`+d.address+`"}`)
	journey := f.server.add(f.appPath+"/journeys", `{"name": "Lamp", "start": "/open/lamp", "steps": ["Click \"Buy\""], "expect": "The page shows \"Confirm\""}`)
	endsInGrid := func(run, status string) gjson.Result {
		result := f.ends(run, status)
		f.wantJSON(result.Raw, "[browser,worker]", `["grid","far"]`)
		d.holds(0, "once a run has "+status)
		return result
	}
	first := "/runs/" + f.server.add("/journeys/"+journey+"/runs", `{"browser": "GRID"}`)
	passed := endsInGrid(first, "passed")
	f.hasPictures(passed)

	f.till.hold("/buy/lamp")
	again := "/runs/" + f.server.add(first+"/again", "")
	f.eventually("the second run", func() bool { return f.till.count("/buy/lamp") == 2 })
	d.holds(1, "during a run")
	f.server.call("POST "+again+"/cancel", "")
	endsInGrid(again, "cancelled")

	shown := saved.Raw + passed.Raw + f.server.get("/api/v1/browsers") + f.server.get("/api/v1/batches") + f.server.get("/settings") + f.server.get(f.appPath) + f.server.get(first)
	if !strings.Contains(shown, "In the remote browser grid") || !strings.Contains(shown, `<option value="grid"`) {
		t.Error("the run's page does not name the browser, or the Run dialog does not offer it")
	}
	worker.end(syscall.SIGTERM)
	d.keptItsToken(shown+string(heard()), "served", "jetstream")
}
