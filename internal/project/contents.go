package project

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Role is what a file is to its project.
type Role int

// The roles of files.
const (
	OtherFile Role = iota
	SettingsFile
	JourneyFile
	SkillFile
)

// SettingsName is the name of the project file that is written.
const SettingsName = "approxima.yaml"

// SumsName is the file in which an export lists what it wrote.
const SumsName = "approxima.sum"

var exportedUploadPattern = regexp.MustCompile(`(?m)^file (".*") \w+\s*$`)

// ExportedUploads lists the files that the text of a sums file has as ones to upload. Whatever
// their names, they are no journeys.
func ExportedUploads(sums []byte) []string {
	var paths []string
	for _, found := range exportedUploadPattern.FindAllSubmatch(sums, -1) {
		if file, err := strconv.Unquote(string(found[1])); err == nil {
			paths = append(paths, file)
		}
	}
	return paths
}

// Unsearched reports whether a file or folder of this name is passed over in the search for journeys.
func Unsearched(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// RoleOf tells by its slash-separated path what a file is.
func RoleOf(file string) Role {
	name, parts := path.Base(file), strings.Split(file, "/")
	switch {
	case slices.ContainsFunc(parts, Unsearched):
		return OtherFile
	case slices.Contains(projectFiles, name):
		return SettingsFile
	case companion(name), !IsYAML(name):
		return OtherFile
	case slices.Contains(parts, skillsFolder):
		return SkillFile
	default:
		return JourneyFile
	}
}

// Root returns the folder of the project that a file or folder on disk belongs to: that of the nearest
// project file, or else the one that holds both it and skills/. With neither it is "".
func Root(name string) string {
	if !disk.isFolder(name) {
		name = disk.join(name, "..")
	}
	if file := disk.above(name, false, projectFiles...); file != "" {
		return disk.join(file, "..")
	}
	for _, folder := range []string{name, disk.join(name, "..")} {
		if disk.isFolder(disk.join(folder, skillsFolder)) {
			return folder
		}
	}
	return ""
}

// SettingsAt reads the settings of the project that a folder lies in.
func SettingsAt(folder string) (Settings, error) { return SettingsIn(cmp.Or(Root(folder), folder)) }

// SettingsIn reads a folder's own approxima.yaml. With none, the settings are empty.
func SettingsIn(folder string) (Settings, error) {
	for _, name := range projectFiles {
		file := filepath.Join(folder, name)
		if text, err := os.ReadFile(file); err == nil {
			return ReadSettings(file, text)
		}
	}
	return Settings{}, nil
}

// ReadDocument reads the text of a journey's or skill's file as a checked document.
func ReadDocument(file string, text []byte) (catalog.Document, error) {
	w := readJourney(content(text), file)
	d := w.typed
	d.Name, d.Start, d.Goal, d.Expect, d.Tags = w.Name, w.Start, w.Goal, w.Expect.Text, w.Tags
	d.Locale, d.Timezone, d.AsTask, d.Disabled = w.Device.Locale, w.Device.Timezone, w.AsTask, w.Disabled
	d.ShouldFail, d.Credential, d.Quarantined = w.ShouldFail, w.Credential, w.Quarantined
	if w.NoShadow {
		d.Shadow = new(false)
	}
	if w.Device.Mobile {
		d.Viewport = "mobile"
	} else if w.Device.Desktop {
		d.Viewport = "desktop"
	}
	d.Steps, d.After = storedSteps(w.Steps), storedSteps(w.After)
	if len(w.problems) > 0 {
		return d, join(w.problems)
	}
	d, invalid := CheckDocument(d)
	if invalid != nil {
		return d, Problem{File: file, Cause: invalid.Error()}
	}
	return d, nil
}

// Settings are what approxima.yaml says, in the form that a server stores.
type Settings struct {
	Name string
	// An environment's URL is empty if the file leaves it to --url.
	Environments []catalog.Environment
	// Variables has the secrets too, which never have a value.
	Variables    []catalog.Variable
	AllowedHosts []string
	Suites       []Suite
	Credentials  []catalog.CredentialFields
	Limits       catalog.LimitFields
	WorkerLabel  string
	// ExposesSecret says that the file gives a value to a variable that it also calls secret, or has TypedSecrets.
	ExposesSecret bool
	// TypedSecrets are the passwords and the like that the file spells out, by the secret that stands in their place.
	TypedSecrets map[string]string
	fileOnly
}

// fileOnly are the keys that a server has no use for, and that an export must still not lose.
type fileOnly struct {
	inbox    string
	browsers []journey.RemoteBrowser
}

// ReadSettings reads the text of approxima.yaml.
func ReadSettings(file string, text []byte) (Settings, error) {
	read, problems := readSettings(content(text), file)
	s := Settings{Name: read.name, AllowedHosts: read.allowedHosts, Limits: read.limits, WorkerLabel: read.workerLabel}
	s.inbox = read.inbox
	for _, b := range read.browsers {
		s.browsers = append(s.browsers, b.RemoteBrowser)
	}
	for _, c := range read.credentials {
		s.Credentials = append(s.Credentials, c.CredentialFields)
	}
	for _, listed := range read.suites {
		s.Suites = append(s.Suites, listed.Suite)
	}
	s.declare("", read.variables, read.secrets)
	for _, e := range read.environments {
		s.Environments = append(s.Environments, catalog.Environment{Name: e.name, URL: e.url, Connection: e.connection})
		s.declare(e.name, e.variables, e.secrets)
	}
	if len(problems) == 0 {
		problems = s.liftSecrets(read)
	}
	return s, join(problems)
}

func (s *Settings) declare(environment string, variables map[string]string, secrets []string) {
	declared := map[string]catalog.Variable{}
	for name, value := range variables {
		declared[name] = catalog.Variable{Name: name, Environment: environment, Value: value}
	}
	for _, name := range secrets {
		s.ExposesSecret = s.ExposesSecret || declared[name].Value != ""
		declared[name] = catalog.Variable{Name: name, Environment: environment, Secret: true}
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		s.Variables = append(s.Variables, declared[name])
	}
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

// Skills are a project's skills, held in memory.
type Skills struct{ library *library }

// NewSkills takes checked documents by path.
func NewSkills(documents map[string]catalog.Document) Skills {
	l := newLibrary(skillsFolder)
	for _, file := range slices.Sorted(maps.Keys(documents)) {
		l.add(written{Journey: JourneyOf(documents[file], file)})
	}
	return Skills{l}
}

// Expand is JourneyOf with the skills expanded. With an error it gives the journey unexpanded.
func (s Skills) Expand(document catalog.Document, file string) (journey.Journey, error) {
	j := JourneyOf(document, file)
	steps, problems := s.library.expand(j.Steps)
	after, faults := s.library.expand(j.After)
	if problems = append(problems, faults...); len(problems) == 0 {
		j.Steps, j.After = steps, after
	}
	return j, join(problems)
}

// FileOf returns the path of the skill that a step's reference finds, or "".
func (s Skills) FileOf(reference string) string {
	if found := s.library.find(reference); len(found) > 0 {
		return found[0].File
	}
	return ""
}
