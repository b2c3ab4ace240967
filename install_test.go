//go:build services

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Linking the whole program is too slow for make test.
func TestServiceAnInstalledProgramRunsItsDemoFarFromTheCheckout(t *testing.T) {
	// The browser's sockets need a shorter path than a test's own folder.
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home)
	install := exec.Command("go", "install", ".")
	install.Env = append(os.Environ(), "GOBIN="+home)
	if printed, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	demo := exec.Command(filepath.Join(home, "approxima"), "run", "--demo")
	demo.Dir, demo.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "APPROXIMA_BROWSER=" + os.Getenv("APPROXIMA_BROWSER")}
	if printed, err := demo.CombinedOutput(); err != nil || !strings.Contains(string(printed), " passed") {
		t.Fatalf("%v: %s", err, printed)
	}
}
