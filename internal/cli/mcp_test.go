package cli

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments = map[string]any

func TestAnAssistantWritesRunsAndReadsAFailure(t *testing.T) {
	const pin, scripted = "s3cr3t-9471", "steps:\n  - script: node\n    code: return 1\n"
	m := newMachine(t)
	m.save("p/approxima.yaml", fmt.Sprintf("environments: {here: {url: %q}}\nsecrets: [PIN]", m.app))
	m.save("p/compose.yaml", "services: {db: hunter2}")
	m.save("p/scripted.yaml", scripted)
	m.save("p/spelled.yaml", "steps:\n  - Enter \""+pin+"\" in the Name field")
	m.save("outside/x.yaml", "steps: []")
	for link, target := range map[string]string{"out": "../outside", "settings.yaml": "approxima.yaml", "dangling.yaml": "../outside/new.yaml"} {
		if err := os.Symlink(target, filepath.Join(m.folder, "p", link)); err != nil {
			t.Fatal(err)
		}
	}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tool, input := "done", `{"checks": [{"value": "Front desk"}]}`
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`"name":"verdict"`)) {
			tool, input = "verdict", `{"answer": "yes", "why": "It says so"}`
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [
			{"id": "1", "type": "function", "function": {"name": %q, "arguments": %q}}]}}]}`, tool, input)
	}))
	defer model.Close()

	command := exec.Command("approxima", "mcp", "--timeout", "2s", "--model", "local/fake", "--model-url", model.URL+"/v1", "p")
	command.Dir = m.folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.folder, "TMPDIR=" + m.folder, "APPROXIMA_BROWSER=" + os.Getenv("APPROXIMA_BROWSER"), "PIN=" + pin, "GITHUB_ACTIONS=true"}
	var progress atomic.Int32
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progress.Add(1) },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: command, TerminateDuration: patience}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(tool string, with arguments, refused bool, pattern string) *mcp.CallToolResult {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: with, Meta: mcp.Meta{"progressToken": 1}})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != refused || !regexp.MustCompile("(?s)"+pattern).MatchString(text) || strings.Contains(text, pin) || strings.Contains(text, "hunter2") {
			t.Errorf("%s %v: want %s, got (error: %t)\n%s", tool, with, pattern, result.IsError, text)
		}
		return result
	}
	write := func(path, content string, refused bool, pattern string) {
		t.Helper()
		before := m.read(filepath.Join("p", path))
		call("write_journey", arguments{"path": path, "content": content, "replace": true}, refused, pattern)
		if after := m.read(filepath.Join("p", path)); refused && after != before || !refused && after != content {
			t.Errorf("%s holds %q", path, after)
		}
	}

	const greet = "steps:\n  - Enter $PIN in the Name field and press Enter\n  - I should see \"Hello\"\n"
	for path, why := range map[string]string{
		"../x.yaml": "outside", "out/x.yaml": "outside", "out/a/b.yaml": "outside", "dangling.yaml": "leads nowhere", "compose.yaml": "not a journey",
		"settings.yaml": "not a name", "Approxima.yaml": "not a name", ".github/x.yml": "not a name", "a.lock.yaml": "not a name", "a.py": "not a name",
	} {
		write(path, greet, true, why)
		call("read_journey", arguments{"path": path}, true, why)
	}
	write("a.yaml", "stpes: []", true, `a.yaml:1: unknown key`)
	write("a.yaml", "steps: [Click $WHO]", true, `unknown variable`)
	write("a.yaml", "steps:\n  - each: {csv: ../outside/rows.csv}\n    steps: [Go back]\n", true, "nor read any file")
	write("skills/a.yaml", scripted, true, "cannot add")
	write("a.yaml", "steps: [Go back]\nafter:\n  - repeat: 2\n    steps:\n      - sql: DELETE FROM t\n        database: $PIN\n", true, "cannot add")
	write("scripted.yaml", strings.Replace(scripted, "1", "2", 1), true, "cannot add")
	write("scripted.yaml", scripted+"  - Reload the page\n", false, "Saved")
	write("journeys/greet.yaml", greet, false, "2 read literally")
	call("write_journey", arguments{"path": "journeys/greet.yaml", "content": "steps: []"}, true, "exists")
	call("list_journeys", nil, false, `Secret: \$PIN.*journeys/greet.yaml.*Passed over.*compose.yaml`)
	call("read_journey", arguments{"path": "spelled.yaml"}, false, `"\$PIN"`)
	call("read_manual", nil, false, "Steps that need no model")
	call("check_journeys", arguments{"paths": []string{"journeys"}}, false, "1 journey")

	call("run_journeys", arguments{"paths": []string{"journeys"}}, false, "^Verdict: passed")
	m.eventually("progress", func() bool { return progress.Load() > 0 })
	write("journeys/greet.yaml", "quarantined: true\n"+strings.Replace(greet, "Hello", "Hello Robin", 1), false, "Saved")
	call("run_journeys", arguments{"paths": []string{"journeys/greet.yaml"}}, false, "^Verdict: failed.*read_failure")
	failure := call("read_failure", arguments{"path": "journeys/greet.yaml"}, false, `greet.yaml:4.*Hello \$PIN`)
	if _, err := jpeg.Decode(bytes.NewReader(failure.Content[len(failure.Content)-1].(*mcp.ImageContent).Data)); err != nil {
		t.Errorf("the screenshot: %v", err)
	}

	call("run_journeys", arguments{"paths": []string{"scripted.yaml"}}, true, "^Nothing was run.*--allow-scripts")

	// The page is held for ever, so the next call gets its turn only if this one is stopped.
	write("held.yaml", "start: /mark\nsteps: [Go to /held]", false, "Saved")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go session.CallTool(ctx, &mcp.CallToolParams{Name: "run_journeys", Arguments: arguments{"paths": []string{"held.yaml"}}}) //nolint:errcheck // It is cancelled.
	m.awaitVisit()
	cancel()
	call("read_failure", nil, false, "held.*indeterminate.*(stopped|interrupted|cancel)")

	call("explore_goal", arguments{"goal": filepath.Join(m.folder, "outside/x.yaml"), "path": "found.yaml"}, true, "a sentence")
	call("explore_goal", arguments{"goal": "See the desk", "path": "found.yaml"}, false, "^Verdict: passed")
	call("read_journey", arguments{"path": "found.yaml"}, false, `I should see "Front desk"`)
	if err := session.Close(); err != nil {
		t.Errorf("it did not end with its input: %v", err)
	}
}
