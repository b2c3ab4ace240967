package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// headlessShells come first: they start in a third of the time and use a third of the memory.
var headlessShells = []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}

func fullBrowsers() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "microsoft-edge-stable", "msedge"}
	switch runtime.GOOS {
	case "darwin":
		for _, folder := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				names = append(names, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			for _, app := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
				names = append(names, filepath.Join(os.Getenv(folder), app))
			}
		}
	}
	return names
}

func firstInstalled(names []string) (string, bool) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "", false
}

// Find returns the browser at path or, for an empty path, one on this machine.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("no browser can be started at %s: give --browser the path of Chrome, Chromium or Edge, the address of a remote browser or the name of one in approxima.yaml, or leave it out to have one found", path)
		}
		return found, nil
	}
	if found, ok := firstInstalled(append(headlessShells, fullBrowsers()...)); ok {
		return found, nil
	}
	return "", errors.New("no Chrome, Chromium or Edge was found: install one (on Debian, `apt-get install chromium`) or name it with --browser")
}

// withWindow swaps a headless shell for a browser that can show a window.
func withWindow(path string) (string, error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return "", errors.New("a window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	if !strings.Contains(filepath.Base(path), "headless") {
		return path, nil
	}
	if found, ok := firstInstalled(fullBrowsers()); ok {
		return found, nil
	}
	return "", errors.New("a window needs Chrome, Chromium or Edge, and only a headless shell was found")
}
