package agent

import (
	"cmp"
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// folders has a folder KIND/vNUMBER for each built-in version.
//
//go:embed journey explore
var folders embed.FS

// noteFile says what sets a version apart. No model reads it, so it is no part of the hash.
const noteFile = "note.txt"

var stableVersions = map[journey.AgentKind]string{journey.JourneyAgent: "v1", journey.ExploreAgent: "v1"}

// Versions lists the built-in versions of a kind, the oldest first.
func Versions(kind journey.AgentKind) []journey.Agent {
	entries, _ := folders.ReadDir(string(kind))
	var versions []journey.Agent
	for _, entry := range entries {
		versions = append(versions, Complete(builtIn(kind, entry.Name())))
	}
	slices.SortFunc(versions, func(a, b journey.Agent) int {
		return cmp.Or(cmp.Compare(len(a.Version), len(b.Version)), cmp.Compare(a.Version, b.Version))
	})
	return versions
}

// Complete gives a version as a run uses it: each prompt that it lacks is that of the built-in
// stable version of its kind. With no Version, it is that one.
func Complete(version journey.Agent) journey.Agent {
	stable := builtIn(version.Kind, stableVersions[version.Kind])
	if version.Version == "" {
		return stable
	}
	maps.DeleteFunc(stable.Prompts, func(name, _ string) bool { return path.Ext(name) != ".md" })
	maps.Copy(stable.Prompts, version.Prompts)
	version.Prompts = stable.Prompts
	return version
}

func builtIn(kind journey.AgentKind, version string) journey.Agent {
	built := journey.Agent{Kind: kind, Version: version, Prompts: map[string]string{}}
	files, _ := fs.Glob(folders, built.Name()+"/*")
	for _, file := range files {
		// Git may check text out with other line endings, which must not make another hash.
		content, _ := folders.ReadFile(file)
		if name, text := path.Base(file), strings.ReplaceAll(string(content), "\r\n", "\n"); name == noteFile {
			built.Note = strings.TrimSpace(text)
		} else {
			built.Prompts[name] = text
		}
	}
	return built
}

// takeAgents settles the run's versions, and names them in its result whether or not they come to be called.
func (r *run) takeAgents() {
	r.job.Agent.Kind, r.job.Explorer.Kind = journey.JourneyAgent, journey.ExploreAgent
	r.job.Agent = Complete(r.job.Agent)
	r.result.Agent, r.result.PromptHash = r.job.Agent.Name(), r.job.Agent.PromptHash()
	if r.job.Journey.OnlyGoal() {
		r.job.Explorer = Complete(r.job.Explorer)
		r.result.Agent, r.result.PromptHash = r.job.Explorer.Name()+"+"+r.result.Agent, r.job.Explorer.PromptHash()+"+"+r.result.PromptHash
	}
	if r.options.Model != nil {
		r.result.Model = r.options.Model.Name()
	}
}

// prompt is a file of the journey agent's. Those for a goal are in r.job.Explorer.Prompts.
func (r *run) prompt(name string) string { return r.job.Agent.Prompts[name] }
