//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"approxima/browser"
)

// race is one workload on one desk, for either side to run.
type race struct {
	b        *testing.B
	desk     *desk
	journeys []errand
	workers  int
	browser  string
}

func newRace(b *testing.B, size workload, workers int) *race {
	path, err := browser.Find(os.Getenv("APPROXIMA_BROWSER"))
	if err != nil {
		b.Fatal(err)
	}
	// A browser's processes may outlive their parent for a moment, and their time must still count.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		b.Fatal(err)
	}
	return &race{b: b, desk: openDesk(b, size.rows), journeys: size.plan(), workers: workers, browser: path}
}

// side is a command that runs all the journeys.
type side []string

func (r *race) write(path string, content []byte) {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		r.b.Fatal(err)
	}
}

// approxima keeps one data folder, so every run but its first is a rerun.
func (r *race) approxima(program string) side {
	folder := r.b.TempDir()
	for i, j := range r.journeys {
		r.write(filepath.Join(folder, fmt.Sprintf("%03d.yaml", i)), []byte(j.inEnglish()))
	}
	return side{
		program, "run", "--url", r.desk.url, "--browser", r.browser, "--workers", strconv.Itoa(r.workers),
		"--mode", "offline", "--secret", "PASSWORD", "--data", r.b.TempDir(), folder,
	}
}

func (r *race) playwright(takesScreenshots bool) side {
	folder := r.b.TempDir()
	settings := map[string]any{"url": r.desk.url, "browser": r.browser, "workers": r.workers, "journeys": r.journeys}
	if takesScreenshots {
		settings["screenshots"] = folder
	}
	encoded, err := json.Marshal(settings)
	if err != nil {
		r.b.Fatal(err)
	}
	r.write(filepath.Join(folder, "settings.json"), encoded)
	return side{"node", "playwright/journeys.mjs", filepath.Join(folder, "settings.json")}
}

// cost is that of a whole process with its browser, in seconds.
type cost struct{ wall, cpu, firstStep float64 }

// run fails unless the side passes and the app has received exactly what the journeys ask for.
func (r *race) run(s side) cost {
	command := exec.Command(s[0], s[1:]...)
	command.Env = append(os.Environ(), "PASSWORD="+password)
	cpuBefore, start := childrenCPU(), time.Now()
	output, err := command.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		r.b.Fatalf("%s: %v\n%s", s[0], err, output)
	}
	received, firstRequest := r.desk.settle()
	wanted := map[string][]task{}
	for _, j := range r.journeys {
		wanted[j.Email] = j.Tasks
	}
	if !reflect.DeepEqual(received, wanted) {
		r.b.Fatalf("%s passed, but the app received\n%v\nin place of\n%v", s[0], received, wanted)
	}
	return cost{wall.Seconds(), (childrenCPU() - cpuBefore).Seconds(), firstRequest.Sub(start).Seconds()}
}

// childrenCPU waits for every process that is left, and returns the time of all that there have been.
func childrenCPU() time.Duration {
	for {
		if _, err := unix.Wait4(-1, nil, 0, nil); err == unix.ECHILD {
			break
		}
	}
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &usage) // It fails only on a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

var proportionalSize = regexp.MustCompile(`(?m)^Pss:\s*(\d+)`)

// descendantsMB adds up the proportional set sizes of all that a process has started.
func descendantsMB(pid string) (megabytes float64) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children") // The pattern is sound.
	for _, list := range lists {
		children, _ := os.ReadFile(list) // What has just ended takes no memory.
		for child := range strings.FieldsSeq(string(children)) {
			sizes, _ := os.ReadFile("/proc/" + child + "/smaps_rollup")
			if found := proportionalSize.FindSubmatch(sizes); found != nil {
				kibibytes, _ := strconv.ParseFloat(string(found[1]), 64)
				megabytes += kibibytes * 1024 / 1e6
			}
			megabytes += descendantsMB(child)
		}
	}
	return megabytes
}
