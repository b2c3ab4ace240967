package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"approxima/internal/journey"
)

const (
	lockVersion = 1
	lockSuffix  = ".lock.yaml"
	maxLockSize = 8 << 20
	lockHeading = "# Recorded plans, written by `approxima run --lock`. Review and commit this file.\n"
	lockRemedy  = "Mend the file, or delete it and run again with --lock"
)

type lockFile struct {
	Version int          `json:"version"`
	Steps   []lockedStep `json:"steps"`
}

type lockedStep struct {
	Step string `json:"step"`
	Key  string `json:"key"`
	// Viewport tells a reviewer why a step is listed twice. The key already implies it.
	Viewport string          `json:"viewport,omitempty"`
	Healed   string          `json:"healed,omitempty"`
	Plan     journey.Plan    `json:"plan"`
	Review   *journey.Review `json:"review,omitempty"`
}

// Identity is the absolute path that all paths to a file have in common.
func Identity(file string) string { return disk.identity(file) }

// LockPath names the lock file of a journey's file, whether or not it exists.
func LockPath(file string) string { return disk.lockPath(file) }

func (t tree) lockPath(file string) string {
	return LockPathAmong(file, func(other string) bool {
		_, err := fs.Stat(t.FS, other)
		return err == nil
	})
}

// readLock returns the recordings beside a journey's file by key, or nil if it has no lock file.
func readLock(files tree, journeyFile string) (map[string]journey.Recording, []Problem) {
	file := files.lockPath(journeyFile)
	if _, err := fs.Stat(files.FS, file); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	lines, problems := files.linesWithin(file, maxLockSize)
	if len(problems) > 0 {
		return nil, problems
	}
	return parseLock(file, lines)
}

var conflictPattern = regexp.MustCompile(`^(?:<{7}|={7}|>{7})`)

func parseLock(file string, lines []string) (map[string]journey.Recording, []Problem) {
	if i := slices.IndexFunc(lines, conflictPattern.MatchString); i >= 0 {
		return nil, []Problem{{file, i + 1, "the lock file has an unresolved merge conflict", "Keep either side, then run again with --lock"}}
	}
	d := &document{file: file}
	var lock lockFile
	if top := d.parseLockText(strings.Join(lines, "\n")); top != nil && d.knowsVersion(top) {
		d.decode(top, reflect.ValueOf(&lock).Elem(), "the lock file", 0)
		if len(d.problems) == 0 {
			recordings := d.recordings(lock, valueAt(top, "steps"))
			return recordings, byLine(d.problems)
		}
	}
	return nil, byLine(d.problems)
}

// knowsVersion comes before all other checks, since a newer file may have any shape.
func (d *document) knowsVersion(top *yaml.Node) bool {
	var version int
	switch node := valueAt(top, "version"); {
	case node == nil || node.Decode(&version) != nil || version < 1:
		d.report(top.Line, "the lock file has no version number", lockRemedy)
	case version > lockVersion:
		d.report(node.Line, fmt.Sprintf("the lock file has version %d, and this Approxima reads version %d", version, lockVersion), "Upgrade Approxima")
	}
	return len(d.problems) == 0
}

// recordings takes its lines from steps, the list that lock.Steps was decoded from.
func (d *document) recordings(lock lockFile, steps *yaml.Node) map[string]journey.Recording {
	recordings, lines := map[string]journey.Recording{}, map[string]int{}
	for i, step := range lock.Steps {
		node := steps.Content[i]
		switch {
		case step.Key == "":
			d.report(node.Line, "the step has no key", lockRemedy)
		case lines[step.Key] > 0:
			d.report(node.Line, fmt.Sprintf("the step on line %d has the same key", lines[step.Key]), "Keep one of the two")
		case len(step.Plan) == 0:
			d.report(node.Line, "the step has no plan, and would pass whatever the app did", lockRemedy)
		}
		for j, op := range step.Plan {
			if fault := opFault(op); fault != "" {
				d.report(valueAt(node, "plan").Content[j].Line, fault, lockRemedy)
			}
		}
		lines[step.Key] = node.Line
		recordings[step.Key] = journey.Recording{Key: step.Key, Step: step.Step, Plan: step.Plan, Healed: step.Healed, Review: step.Review}
	}
	return recordings
}

// lockOf lists the recordings that the journey can replay on either viewport, in the order of its steps.
func lockOf(j journey.Journey, recordings map[string]journey.Recording) lockFile {
	lock, mobile := lockFile{Version: lockVersion}, j.RecordingKeysOn(true)
	add := func(key, viewport string) {
		if recording, found := recordings[key]; found && !recording.Literal {
			lock.Steps = append(lock.Steps, lockedStep{recording.Step, key, viewport, recording.Healed, recording.Plan, recording.Review})
		}
	}
	for i, key := range j.RecordingKeysOn(false) {
		add(key, "")
		add(mobile[i], "mobile")
	}
	return lock
}

// text returns nothing that parseLock would refuse.
func (lock lockFile) text(file string) ([]byte, error) {
	text := bytes.NewBufferString(lockHeading)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(encode(reflect.ValueOf(lock))), encoder.Close()); err != nil {
		return nil, err
	}
	if text.Len() > maxLockSize {
		return nil, fmt.Errorf("it would be larger than %d MiB. Split the journey", maxLockSize>>20)
	}
	if _, problems := parseLock(file, strings.Split(text.String(), "\n")); len(problems) > 0 {
		return nil, fmt.Errorf("a recording is malformed: %s", problems[0].Cause)
	}
	return text.Bytes(), nil
}

// WriteLock makes the journey's lock file hold those of recordings that it can
// replay, and returns how many that is. With none, it removes the file. A file
// that is up to date is not touched, and a reader never sees half of one.
func WriteLock(j journey.Journey, recordings map[string]journey.Recording) (int, error) {
	lock, file := lockOf(j, recordings), LockPathOf(j)
	if len(lock.Steps) == 0 {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, fmt.Errorf("the empty lock file was not removed: %w", err)
		}
		return 0, nil
	}
	if info, err := os.Stat(j.File); err != nil || !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a file that a lock file can lie beside", j.File)
	}
	text, err := lock.text(file)
	if err == nil {
		err = updateFile(file, text)
	}
	if err != nil {
		return 0, fmt.Errorf("%s was not written: %w", file, err)
	}
	return len(lock.Steps), nil
}

// LockPathAmong is LockPath in a project that need not be on disk.
func LockPathAmong(file string, exists func(file string) bool) string {
	base := strings.TrimSuffix(file, filepath.Ext(file))
	// buy.yml must not share the lock file of a buy.yaml beside it.
	if !strings.EqualFold(filepath.Ext(file), ".yaml") && exists(base+".yaml") {
		base = file
	}
	return base + lockSuffix
}

// ReadLock reads the text of a lock file.
func ReadLock(file string, text []byte) (map[string]journey.Recording, error) {
	lines, problems := content(text).linesWithin(file, maxLockSize)
	if len(problems) > 0 {
		return nil, join(problems)
	}
	recordings, problems := parseLock(file, lines)
	return recordings, join(problems)
}

// RenderLock gives the text that WriteLock would write, or nil if the journey needs no lock file.
func RenderLock(j journey.Journey, recordings map[string]journey.Recording) ([]byte, error) {
	lock := lockOf(j, recordings)
	if len(lock.Steps) == 0 {
		return nil, nil
	}
	return lock.text(j.File)
}
