package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/headless"
)

func TestBrowsersAreFoundInEachSystemsPlaces(t *testing.T) {
	const (
		fetched  = "cache/shell-153.0.1.2-A/chrome-headless-shell"
		snap     = "snap/bin/chromium"
		snapStub = "bin/chromium-browser"
		flatpak  = "home/.local/share/flatpak/exports/bin/com.google.Chrome"
		edge     = "Program Files (x86)/Microsoft/Edge/Application/msedge.exe"
	)
	scripts := map[string]string{snapStub: `exec /snap/bin/chromium "$@"`, flatpak: `exec /usr/bin/flatpak run com.google.Chrome "$@"`}
	for name, c := range map[string]struct {
		system string
		headed bool
		// programs are installed, and the first is to be chosen unless there is a fault.
		programs           []string
		confinement, fault string
	}{
		"the fetched shell first":       {system: "linux", programs: []string{fetched, "bin/chromium-headless-shell"}},
		"a shell before a full browser": {system: "linux", programs: []string{"bin/headless_shell", "bin/chromium"}},
		"a full browser for a window":   {system: "darwin", headed: true, programs: []string{"bin/chromium", fetched, "bin/headless_shell"}},
		"only shells for a window":      {system: "darwin", headed: true, programs: []string{fetched}, fault: "a window needs a full"},
		"Chrome off PATH before a snap": {system: "linux", programs: []string{"opt/google/chrome/chrome", snapStub, snap}},
		"Edge before a Flatpak":         {system: "linux", programs: []string{"opt/microsoft/msedge/msedge", flatpak}},
		"a snap as the last resort":     {system: "linux", programs: []string{snap}, confinement: "snap"},
		"a Flatpak as the last resort":  {system: "linux", programs: []string{flatpak, snapStub}, confinement: "Flatpak"},
		"a stub without its snap":       {system: "linux", programs: []string{snapStub}, fault: "approxima browser install"},
		"macOS":                         {system: "darwin", programs: []string{"Applications/Google Chrome.app/Contents/MacOS/Google Chrome"}},
		"macOS, for one user":           {system: "darwin", programs: []string{"home/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"}},
		"Windows":                       {system: "windows", programs: []string{"Program Files/Google/Chrome/Application/chrome.exe", edge}},
		"Windows, for one user":         {system: "windows", programs: []string{"Local/Chromium/Application/chrome.exe", edge}},
		"Windows as it comes":           {system: "windows", programs: []string{edge}},
		"another system's place":        {system: "darwin", programs: []string{edge}, fault: "approxima browser install"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			for variable, folder := range map[string]string{
				"PATH": "bin", "HOME": "home", "ProgramFiles": "Program Files", "ProgramFiles(x86)": "Program Files (x86)", "LocalAppData": "Local",
			} {
				t.Setenv(variable, filepath.Join(root, folder))
			}
			// The pointer stays when the fetched program is deleted.
			writeProgram(t, filepath.Join(root, "cache/current"), "shell-153.0.1.2-A")
			writeProgram(t, filepath.Join(root, "usr/bin/snap"), "")
			for _, program := range c.programs {
				path := filepath.Join(root, program)
				writeProgram(t, path, "#!/bin/sh\n"+scripts[program])
				if program == snap && (os.Remove(path) != nil || os.Symlink("../../usr/bin/snap", path) != nil) {
					t.Fatal("the snap's link was not made")
				}
			}
			found, err := machine{c.system, root, headless.Folder(filepath.Join(root, "cache"))}.choose(Options{Headed: c.headed})
			if c.fault != "" {
				if err == nil || !strings.Contains(err.Error(), c.fault) {
					t.Errorf("found %+v, %v", found, err)
				}
			} else if found.Path != filepath.Join(root, c.programs[0]) || found.Confinement != c.confinement {
				t.Errorf("found %+v, %v", found, err)
			}
		})
	}
}

func TestAnUnsetVariableDoesNotLeadIntoTheWorkingFolder(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	for _, variable := range []string{"PATH", "ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
		t.Setenv(variable, "")
	}
	writeProgram(t, "Google/Chrome/Application/chrome.exe", "")
	if found, err := (machine{"windows", root, headless.Folder(root)}).choose(Options{}); err == nil {
		t.Errorf("found %+v", found)
	}
}

func writeProgram(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}
