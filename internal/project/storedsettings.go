package project

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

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
