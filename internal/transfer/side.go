package transfer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// side is an app as the files have it, or as the database does. Its maps are by path.
type side struct {
	settings         project.Settings
	journeys, skills map[string]catalog.Document
	// recordings are under the path of their journey.
	recordings map[string]map[string]journey.Recording
	uploads    map[string][]byte
}

func newSide() side {
	return side{
		journeys: map[string]catalog.Document{}, skills: map[string]catalog.Document{},
		recordings: map[string]map[string]journey.Recording{}, uploads: map[string][]byte{},
	}
}

func (s side) documents(kind string) map[string]catalog.Document {
	if kind == skillKind {
		return s.skills
	}
	return s.journeys
}

// The kinds of item.
const (
	appKind         = "app"
	environmentKind = "environment"
	connectionKind  = "connection"
	credentialKind  = "credential"
	variableKind    = "variable"
	journeyKind     = string(catalog.Journey)
	skillKind       = string(catalog.Skill)
	suiteKind       = "suite"
	recordingsKind  = "recordings"
	fileKind        = "file"
)

// kinds is the order in which changes are listed.
var kinds = []string{appKind, environmentKind, connectionKind, variableKind, skillKind, credentialKind, journeyKind, recordingsKind, suiteKind, fileKind}

// key names an item. Only a variable has an environment.
type key struct{ kind, name, environment string }

// The settings of the whole app.
var (
	nameKey    = key{kind: appKind, name: "name"}
	hostsKey   = key{kind: appKind, name: "allowed hosts"}
	labelKey   = key{kind: appKind, name: "worker label"}
	defaultKey = key{kind: appKind, name: "default environment"}
	orderKey   = key{kind: appKind, name: "order of environments"}
)

// limitsIn gives each of an app's limits under its key.
func limitsIn(limits *catalog.LimitFields) map[key]*catalog.Amount {
	return map[key]*catalog.Amount{
		{kind: appKind, name: "time limit"}: &limits.TimeLimit,
		{kind: appKind, name: "turn limit"}: &limits.TurnLimit,
		{kind: appKind, name: "cost limit"}: &limits.CostLimit,
	}
}

// String is the key's form in the ledger and the sums file.
func (k key) String() string {
	text := k.kind + " " + strconv.Quote(k.name)
	if k.environment != "" {
		text += " in " + strconv.Quote(k.environment)
	}
	return text
}

// item is the smallest thing that is merged by itself. The zero item is one that a side lacks.
type item struct {
	version string
	// text is what a diff shows.
	text       string
	variable   catalog.Variable
	suite      project.Suite
	credential catalog.CredentialFields
}

// absent is the version of an item that a side lacks.
const absent = ""

func digest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// versionOf hashes JSON, not YAML, so that a change of layout in a later release changes no version.
func versionOf(meaning any) string {
	encoded, _ := json.Marshal(meaning) // Strings, and structs and lists of them, always encode.
	return digest(encoded)
}

func lines(values ...string) item {
	return item{version: versionOf(values), text: strings.Join(values, "\n") + "\n"}
}

func (s side) items() (map[key]item, error) {
	items := settingsItems(s.settings)
	for _, kind := range []string{journeyKind, skillKind} {
		for path, document := range s.documents(kind) {
			items[key{kind: kind, name: path}] = item{version: versionOf(document)}
		}
	}
	for path, content := range s.uploads {
		items[key{kind: fileKind, name: path}] = item{version: digest(content)}
	}
	skills := project.NewSkills(s.skills)
	for path, recordings := range s.recordings {
		lock, err := lockItem(skills, s.journeys[path], path, recordings)
		if err != nil {
			return nil, err
		}
		if lock.version != absent {
			items[key{kind: recordingsKind, name: path}] = lock
		}
	}
	return items, nil
}

// lockItem has the text of the journey's lock file.
func lockItem(skills project.Skills, document catalog.Document, path string, recordings map[string]journey.Recording) (item, error) {
	if len(recordings) == 0 {
		return item{}, nil
	}
	// A journey that names an unknown skill still has the recordings of its own steps.
	expanded, _ := skills.Expand(document, path)
	text, err := project.RenderLock(expanded, recordings)
	if err != nil {
		return item{}, fmt.Errorf("write the recordings of %s: %w", path, err)
	}
	if text == nil {
		return item{}, nil
	}
	return item{version: digest(text), text: string(text)}, nil
}

func settingsItems(s project.Settings) map[key]item {
	items := map[key]item{}
	if s.Name != "" {
		items[nameKey] = lines(s.Name)
	}
	if len(s.AllowedHosts) > 0 {
		items[hostsKey] = lines(s.AllowedHosts...)
	}
	if s.WorkerLabel != "" {
		items[labelKey] = lines(s.WorkerLabel)
	}
	if names := environmentNames(s.Environments); len(names) > 0 {
		items[defaultKey], items[orderKey] = lines(names[0]), lines(names...)
	}
	for _, e := range s.Environments {
		items[key{kind: environmentKind, name: e.Name}] = lines(e.URL)
		if text := project.RenderConnection(e.Connection); text != "" {
			items[key{kind: connectionKind, name: e.Name}] = item{version: versionOf(e.Connection), text: text}
		}
	}
	for k, limit := range limitsIn(&s.Limits) {
		if *limit != "" {
			items[k] = lines(string(*limit))
		}
	}
	for _, c := range s.Credentials {
		items[key{kind: credentialKind, name: c.Name}] = item{version: versionOf(c), text: project.RenderCredential(c), credential: c}
	}
	for _, v := range s.Variables {
		listed := lines(v.Value)
		if v.Secret {
			listed = item{version: "secret"}
		}
		listed.variable = v
		items[key{variableKind, v.Name, v.Environment}] = listed
	}
	for _, suite := range s.Suites {
		items[key{kind: suiteKind, name: suite.Name}] = item{version: versionOf(suite), text: project.RenderSuite(suite), suite: suite}
	}
	return items
}

func environmentNames(environments []catalog.Environment) []string {
	var names []string
	for _, e := range environments {
		names = append(names, e.Name)
	}
	return names
}

// VariableName tells a variable of one environment from that of the whole app.
func VariableName(v catalog.Variable) string {
	if v.Environment == "" {
		return v.Name
	}
	return v.Name + " in " + v.Environment
}

// stored is the database's side, with the ids that changing it takes.
type stored struct {
	side
	// entryIDs are by path, and the others by name.
	entryIDs, suiteIDs, credentialIDs map[string]string
}

func newStored() *stored {
	return &stored{side: newSide(), entryIDs: map[string]string{}, suiteIDs: map[string]string{}, credentialIDs: map[string]string{}}
}

func readStored(ctx context.Context, w *workspace.Workspace, app catalog.App) (*stored, error) {
	s := newStored()
	for _, kind := range []catalog.Kind{catalog.Journey, catalog.Skill} {
		entries, err := w.AllEntries(ctx, app.ID, kind)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			s.documents(string(kind))[entry.Path], s.entryIDs[entry.Path] = entry.Document, entry.ID
		}
	}
	files, err := w.Files(ctx, app.ID)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if s.uploads[file.Path], err = w.FileContent(ctx, app.ID, file.Path); err != nil {
			return nil, err
		}
	}
	for path := range s.journeys {
		if s.recordings[path], err = w.Store().Recordings(ctx, s.entryIDs[path]); err != nil {
			return nil, err
		}
	}
	return s, s.readSettings(ctx, w, app)
}

func (s *stored) readSettings(ctx context.Context, w *workspace.Workspace, app catalog.App) (err error) {
	s.settings = project.Settings{Name: app.Name, Environments: slices.Clone(app.Environments), AllowedHosts: app.AllowedHosts, Limits: app.Limits, WorkerLabel: app.WorkerLabel}
	if s.settings.Variables, err = w.Variables(ctx, app.ID); err != nil {
		return err
	}
	credentials, err := w.Store().Credentials(ctx, app.ID)
	if err != nil {
		return err
	}
	for _, c := range credentials {
		s.settings.Credentials, s.credentialIDs[c.Name] = append(s.settings.Credentials, c.CredentialFields), c.ID
	}
	paths := map[string]string{}
	for path, id := range s.entryIDs {
		paths[id] = path
	}
	suites, err := w.Suites(ctx, app.ID)
	for _, suite := range suites {
		listed := project.Suite{
			Name: suite.Name, Tags: suite.Tags, Environment: suite.Environment,
			Schedule: suite.Schedule, Timezone: suite.Timezone, Paused: suite.Paused, Notify: suite.Notify, Credentials: map[string]string{},
		}
		for _, entry := range suite.Journeys {
			listed.Journeys = append(listed.Journeys, paths[entry.JourneyID])
			if entry.Credential != "" {
				listed.Credentials[paths[entry.JourneyID]] = entry.Credential
			}
		}
		s.settings.Suites, s.suiteIDs[suite.Name] = append(s.settings.Suites, listed), suite.ID
	}
	return err
}
