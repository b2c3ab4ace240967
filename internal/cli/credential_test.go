package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"approxima/internal/cli"
)

func TestCredentialCommandsWithoutAWindow(t *testing.T) {
	folder := t.TempDir()
	settings := "credentials:\n  admin: {login: /login}\n  buyer: {username: ada, password: $UNSET_PASSWORD}\n"
	if err := os.WriteFile(filepath.Join(folder, "approxima.yaml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	wanted := map[string]string{
		"list": "buyer  no saved login", "forget Buyer": "Forgot 0 saved logins of buyer", "forget nobody": `The credentials are "admin", "buyer"`,
		"capture admin": "Give it with --url", "capture buyer": "UNSET_PASSWORD", "list --app Shop": "--app goes with --server",
	}
	if runtime.GOOS == "linux" {
		wanted["capture admin --url http://127.0.0.1:3000"] = "needs a display"
	}
	for line, want := range wanted {
		var said bytes.Buffer
		cli.Main(append(strings.Fields("credential "+line), "--data", filepath.Join(folder, "data"), folder), &said, &said)
		if !strings.Contains(said.String(), want) {
			t.Errorf("%s: got %q, want %q", line, said.String(), want)
		}
	}
}
