package browser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"approxima/internal/headless"
)

var (
	headlessShells = []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell"}
	fullBrowsers   = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "microsoft-edge-stable", "msedge"}
)

// Program is a browser on this machine.
type Program struct {
	Path string
	// Why says how it came to be chosen.
	Why string
	// Confinement is "snap" or "Flatpak" for one that has a temporary folder of its
	// own and sees few files, so that downloads and uploads may fail.
	Confinement string
}

// machine is where browsers are looked for.
type machine struct {
	system, root string
	downloads    headless.Folder
}

func thisMachine() machine { return machine{runtime.GOOS, "/", headless.UserFolder()} }

// Find returns the browser at path or, for an empty path, one on this machine.
func Find(path string) (string, error) {
	program, err := Choose(Options{Path: path})
	return program.Path, err
}

// Choose returns the browser that a pool with these options starts.
func Choose(options Options) (Program, error) { return thisMachine().choose(options) }

func (m machine) choose(options Options) (Program, error) {
	if options.Headed && m.system == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return Program{}, errors.New("a window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set: work on a desktop, or under xvfb-run")
	}
	unfit := func(program Program) bool {
		return options.Headed && strings.Contains(filepath.Base(program.Path), "headless")
	}
	if options.Path != "" {
		path, err := exec.LookPath(options.Path)
		if err != nil {
			return Program{}, fmt.Errorf("no browser can be started at %s: give --browser the path of Chrome, Chromium or Edge, the address of a remote browser or the name of one in approxima.yaml, or leave it out to have one found", options.Path)
		}
		if named := (Program{path, "named by --browser or APPROXIMA_BROWSER", confinement(path)}); !unfit(named) {
			return named, nil
		}
	}
	var confined []Program
	for _, candidate := range slices.DeleteFunc(m.candidates(), unfit) {
		path, err := exec.LookPath(candidate.Path)
		if err != nil {
			continue
		}
		found := Program{path, candidate.Why, confinement(path)}
		if found.Confinement == "" {
			return found, nil
		}
		// Ubuntu's chromium-browser is there even without the snap that it starts.
		if _, noSnap := exec.LookPath(m.snap()); found.Confinement != "snap" || noSnap == nil {
			confined = append(confined, Program{path, "the only kind that was found", found.Confinement})
		}
	}
	switch {
	case len(confined) > 0:
		return confined[0], nil
	case options.Headed:
		return Program{}, errors.New("a window needs a full Chrome, Chromium or Edge, and none was found: install one, or name it with --browser")
	}
	return Program{}, errors.New("no Chrome, Chromium or Edge was found: run `approxima browser install` to fetch one, or name one with --browser")
}

// candidates are in order of preference. Headless shells start in a third of the time and use a third of the memory.
func (m machine) candidates() (all []Program) {
	add := func(why string, paths ...string) {
		for _, path := range paths {
			all = append(all, Program{Path: path, Why: why})
		}
	}
	if fetched, is := m.downloads.Current(); is {
		add("fetched by approxima browser install", fetched.Program)
	}
	add("a headless shell on PATH, which starts faster than a full browser", headlessShells...)
	add("the first browser on PATH", fullBrowsers...)
	add("in a usual place, and none is on PATH", m.usualPlaces()...)
	return all
}

func (m machine) usualPlaces() (paths []string) {
	add := func(folder string, programs ...string) {
		// An unset variable must not lead into the working folder.
		if filepath.IsAbs(folder) {
			for _, program := range programs {
				paths = append(paths, filepath.Join(folder, program))
			}
		}
	}
	switch home := os.Getenv("HOME"); m.system {
	case "darwin":
		for _, folder := range []string{m.root, home} {
			for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				add(folder, "Applications/"+app+".app/Contents/MacOS/"+app)
			}
		}
	case "windows":
		// Edge is on every machine, so a browser that somebody chose to install comes before it.
		for _, program := range []string{"Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				add(os.Getenv(variable), program)
			}
		}
	default:
		add(m.root, "usr/bin/chromium", "usr/bin/chromium-browser", "opt/google/chrome/chrome", "opt/microsoft/msedge/msedge")
		paths = append(paths, m.snap())
		for _, app := range []string{"org.chromium.Chromium", "com.google.Chrome", "com.microsoft.Edge"} {
			add(m.root, "var/lib/flatpak/exports/bin/"+app)
			add(home, ".local/share/flatpak/exports/bin/"+app)
		}
	}
	return paths
}

func (m machine) snap() string { return filepath.Join(m.root, "snap/bin/chromium") }

// confinement recognises the link or the script through which a snap or a Flatpak is started.
func confinement(path string) string {
	if target, _ := filepath.EvalSymlinks(path); filepath.Base(target) == "snap" {
		return "snap"
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	switch head, _ := io.ReadAll(io.LimitReader(file, 8<<10)); {
	case !bytes.HasPrefix(head, []byte("#!")):
	case bytes.Contains(head, []byte("/snap/bin/")):
		return "snap"
	case bytes.Contains(head, []byte("flatpak run")):
		return "Flatpak"
	}
	return ""
}
