package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLoggingInToAServerThatRequiresTokens(t *testing.T) {
	m := newMachine(t)
	server := m.serve("--data", "data", "--host", "qa.test", "--log-level", "debug")
	first := regexp.MustCompile(`apx_\w+`).FindString(m.read(server.log))
	variable := ""
	run := func(input string, code int, pattern string, arguments ...string) string {
		t.Helper()
		command := exec.Command("approxima", arguments...)
		command.Dir, command.Stdin = m.folder, strings.NewReader(input)
		command.Env = []string{"HOME=" + m.folder, "XDG_CONFIG_HOME=" + m.folder, "APPROXIMA_TOKEN=" + variable}
		output, _ := command.CombinedOutput()
		found := regexp.MustCompile(pattern).Find(output)
		if command.ProcessState.ExitCode() != code || found == nil {
			t.Fatalf("%v exited with %d:\n%s", arguments, command.ProcessState.ExitCode(), output)
		}
		return string(found)
	}
	run("", 3, "requires a token. Run approxima login http", "run", "--server", server.url, "--suite", "Smoke")
	run(first+"x\n", 3, "refused the token", "login", server.url)
	run(first+"\n", 0, "Logged in", "login", server.url+"/")
	kept, _ := filepath.Glob(filepath.Join(m.folder, "approxima", "tokens", "*"))
	if info, err := os.Stat(strings.Join(kept, " ")); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("kept %v: %v", kept, err)
	}
	second := run("", 0, `apx_\w+`, "token", "create", "CI", "--server", server.url)
	run("", 0, "Revoked", "token", "revoke", "first token", "--data", "data")
	run("", 3, "refused the saved token", "token", "list", "--server", server.url)
	variable = second
	run("", 0, `USED\nCI .*\n$`, "token", "list", "--server", server.url)
	run("", 0, "Logged out", "logout", server.url)
	run("", 3, "prunes it by itself", "prune", "--data", "data")

	moved := httptest.NewServer(http.RedirectHandler(server.url+"/api/v1/tokens", http.StatusTemporaryRedirect))
	defer moved.Close()
	run("", 3, "307", "token", "list", "--server", moved.URL)

	stored := m.read("data/approxima.db") + m.read("data/approxima.db-wal")
	if log := m.read(server.log); strings.Count(log, "apx_") != 1 || strings.Contains(stored, "apx_") {
		t.Errorf("a token is in the database, or in the log:\n%s", log)
	}
}
