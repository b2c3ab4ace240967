package cli

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

func (p *process) get(path string) string {
	p.Helper()
	response, err := http.Get(p.url + path)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		p.Fatalf("%s: %s %s", path, response.Status, answer)
	}
	return string(answer)
}

func (m machine) write(name, content string) {
	m.Helper()
	if err := os.WriteFile(filepath.Join(m.folder, name), []byte(content), 0o600); err != nil {
		m.Fatal(err)
	}
}

func TestAServerIsWatchedBackedUpAndGivenANewKeyWhileItWorks(t *testing.T) {
	m := newMachine(t)
	s := m.serve("--data", "live", "--workers", "1", "--timeout", "5m", "--log-format", "json", "--log-level", "debug")
	desk := s.addDesk(`Desk \"A\"`, stuckJourney, `{"name": "Greet", "steps": ["Enter $CODE in the Name field", "Click Greet"], "expect": "The page shows \"Hello $CODE\"", "tags": ["greet"]}`)
	s.call("PUT "+desk+"/variables", `{"name": "CODE", "value": "c0de-4471", "secret": true}`)
	m.start("key", "rotate", "--data", "live").exits(exitPassed, "Sealed 1 value with the new key")
	m.start("run", "--server", s.url, "--suite", "greet").exits(exitPassed, "1 passed")
	passed := s.call("GET /runs?steps=true", "").Get("items.0")
	m.eventually("the log", func() bool { return strings.Contains(m.read(s.log), `"msg":"batch ended"`) })
	_, lines, _ := strings.Cut(m.read(s.log), "Ctrl-C to stop.\n")
	m.wantJSON(lines, `..#(msg=="run ended").[run,status,model_calls]`, `["`+passed.Get("id").Str+`","passed",0]`)
	m.wantJSON(lines, `..#(method=="PUT").status`, "204")

	s.add(desk+"/runs", `{"tags": ["slow"]}`)
	m.awaitVisit()
	s.add(s.addDesk("Unready", `{"steps": ["Type $UNKNOWN"]}`)+"/runs", "")
	m.eventually("a run that cannot start", func() bool { return strings.Contains(m.read(s.log), `"app":"Unready"`) })
	metrics := s.get("/metrics")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	if _, err := parser.TextToMetricFamilies(strings.NewReader(metrics)); err != nil {
		t.Error(err)
	}
	for _, want := range []string{`runs_total{app="Desk \"A\"",status="passed"} 1`, `open_runs{status="running"} 1`, `suite_last_run_passed{app="Desk \"A\"",suite="greet"} 1`} {
		if !strings.Contains(metrics, "\napproxima_"+want+"\n") {
			t.Errorf("%s is not in:\n%s", want, metrics)
		}
	}

	m.start("backup", "--data", "live", "--with-key", "whole.zip").exits(exitPassed, "It holds the key")
	m.start("backup", "--server", s.url, "keyless.zip").exits(exitPassed, "It does not hold the key")
	m.start("restore", "--data", "live", "--force", "whole.zip").exits(exitBadInput, "Stop it first")
	s.end(os.Interrupt)
	m.start("restore", "--data", "copy", "keyless.zip").exits(exitPassed, "Restored .*warning: The key to the stored secrets is missing")
	m.start("restore", "--data", "copy", "whole.zip").exits(exitBadInput, "Add --force")

	whole := m.read("whole.zip")
	m.write("cut.zip", whole[:len(whole)-100])
	m.write("altered.zip", whole[:400]+"altered"+whole[407:])
	m.start("restore", "--data", "copy", "--force", "cut.zip").exits(exitBadInput, "its end is missing")
	m.start("restore", "--data", "copy", "--force", "altered.zip").exits(exitBadInput, "^error: altered.zip was not restored")
	m.start("backup", "--data", "copy", "copy/approxima.db").exits(exitBadInput, "is no backup")
	m.start("backup", "--data", "mistyped", "whole.zip").exits(exitBadInput, "there is no data in mistyped")
	m.start("restore", "--data", "copy", "--force", "whole.zip").exits(exitPassed, `^What was there is now in copy/replaced-.*\nRestored [^\n]*\n$`)

	restored := m.serve("--data", "copy")
	m.wantJSON(restored.call("GET /runs", "").Raw, "items.#.status", `["indeterminate","indeterminate","passed"]`)
	if picture := restored.get("/api/v1/artifacts/" + passed.Get("steps.0.evidence.0.picture").Str); !strings.HasPrefix(picture, "\xff\xd8") {
		t.Errorf("the picture is %.20q", picture)
	}
	m.start("run", "--server", restored.url, "--suite", "greet").exits(exitPassed, "1 passed")
}
