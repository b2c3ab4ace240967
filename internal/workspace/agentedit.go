package workspace

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const (
	maxAgentVersions = 200 // of each kind
	maxNoteLength    = 2000
)

var (
	versionPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9._-]{0,38}[a-z0-9])?$`)
	builtInPattern = regexp.MustCompile(`^v\d+$`)
)

// CreateAgentVersion copies a version, with changes.
func (w *Workspace) CreateAgentVersion(ctx context.Context, kind journey.AgentKind, request catalog.AgentCopy) (catalog.AgentVersion, error) {
	return changing(ctx, w, func(w *Workspace) (none catalog.AgentVersion, err error) {
		versions, err := w.AgentVersions(ctx, kind)
		if err != nil {
			return none, err
		}
		if len(versions) >= maxAgentVersions {
			return none, tooMany(maxAgentVersions, "versions of an agent")
		}
		original, err := w.AgentVersion(ctx, kind, request.From)
		if errors.Is(err, catalog.ErrNotFound) {
			return none, catalog.Invalid{"from": err.Error()}
		} else if err != nil {
			return none, err
		}
		f, name := faults{}, strings.TrimSpace(request.Version)
		switch {
		case !versionPattern.MatchString(name):
			f.add("version", "Give a name such as short-prompts: up to 40 small letters and digits, with dots, hyphens or underscores between them.")
		case builtInPattern.MatchString(name):
			f.add("version", "A v with a number is kept for built-in versions. Add a word, as in %s-short.", name)
		case name == catalog.Stable || name == catalog.Beta:
			f.add("version", "That is the name of a role. Choose another.")
		case slices.ContainsFunc(versions, func(v catalog.AgentVersion) bool { return v.Version == name }):
			f.add("version", "There is a version of that name already. Choose another.")
		}
		copied := catalog.AgentVersion{Agent: original.Agent, CreatedAt: w.now()}
		copied.Version, copied.Note = name, ""
		return w.putAgentVersion(ctx, f, copied, request.AgentChanges)
	})
}

// SaveAgentVersion changes a version that has not run.
func (w *Workspace) SaveAgentVersion(ctx context.Context, kind journey.AgentKind, name string, changes catalog.AgentChanges) (catalog.AgentVersion, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.AgentVersion, error) {
		version, err := w.unfrozenVersion(ctx, kind, name)
		if err != nil {
			return version, err
		}
		return w.putAgentVersion(ctx, faults{}, version, changes)
	})
}

// DeleteAgentVersion removes a version that has not run and has no role.
func (w *Workspace) DeleteAgentVersion(ctx context.Context, kind journey.AgentKind, name string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		version, err := w.unfrozenVersion(ctx, kind, name)
		if err != nil {
			return err
		}
		if version.Role != "" {
			return catalog.Refused(version.Name() + " is the " + version.Role + " version. Give that role to another first.")
		}
		return w.store.DeleteAgentVersion(ctx, kind, version.Version)
	})
}

func (w *Workspace) unfrozenVersion(ctx context.Context, kind journey.AgentKind, name string) (catalog.AgentVersion, error) {
	version, err := w.AgentVersion(ctx, kind, name)
	switch {
	case version.BuiltIn:
		return version, catalog.Refused(version.Name() + " is built in, so it cannot be changed or deleted. Make a copy of it.")
	case version.Frozen:
		return version, catalog.Refused(version.Name() + " has run, so it cannot be changed or deleted. Make a copy of it.")
	default:
		return version, err
	}
}

func (w *Workspace) putAgentVersion(ctx context.Context, f faults, version catalog.AgentVersion, changes catalog.AgentChanges) (catalog.AgentVersion, error) {
	for name, text := range changes.Prompts {
		version.Prompts[name] = text
	}
	var promptFaults map[string]string
	version.Agent, promptFaults = agent.Check(version.Agent)
	for name, fault := range promptFaults {
		f.add("prompts."+name, "%s", fault)
	}
	if changes.Note != nil {
		version.Note = strings.TrimSpace(*changes.Note)
	}
	if utf8.RuneCountInString(version.Note) > maxNoteLength {
		f.add("note", "A note may have up to %d characters. Shorten it.", maxNoteLength)
	}
	if changes.Model != nil {
		version.Model = strings.TrimSpace(*changes.Model)
	}
	// A provider alone would mean another model when its default changes.
	if _, name, _ := strings.Cut(version.Model, "/"); version.Model != "" &&
		(name == "" || len(version.Model) > maxNameLength || !accepts(version.Model, "http://localhost", "")) {
		f.add("model", "Write PROVIDER/NAME, where the provider is openai, anthropic, gemini or local, or leave it empty for the model in Settings.")
	}
	if err := f.err(); err != nil {
		return version, err
	}
	if err := w.store.PutAgentVersion(ctx, version); err != nil {
		return version, err
	}
	return w.AgentVersion(ctx, version.Kind, version.Version)
}
