package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// mostPromptBytes is enough of a file to tell that it is too large for a prompt.
const mostPromptBytes = 1 << 20

// agentFlag is --agent.
type agentFlag struct {
	typed string
	// version is zero for the built-in stable one.
	version  journey.Agent
	isStored bool
}

// find looks among the built-in versions, then in the data folder, then for a folder of that name.
func (f *agentFlag) find(ctx context.Context, dataFlag string) (err error) {
	if f.typed == "" {
		return nil
	}
	name := strings.TrimPrefix(f.typed, string(journey.JourneyAgent)+"/")
	for _, builtIn := range agent.Versions(journey.JourneyAgent) {
		if builtIn.Version == name {
			f.version = builtIn
			return nil
		}
	}
	data, err := openData(ctx, dataFlag)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, data.close()) }()
	stored, err := data.workspace().AgentVersion(ctx, journey.JourneyAgent, f.typed)
	if !errors.Is(err, catalog.ErrNotFound) {
		f.version, f.isStored = stored.Agent, true
		return err
	}
	if info, absent := os.Stat(f.typed); absent != nil || !info.IsDir() {
		return fmt.Errorf("--agent: %w Name one of them, or a folder of prompts", err)
	}
	f.version, err = readAgentFolder(f.typed)
	return err
}

// take gives the jobs the version, and freezes it if it is a stored one.
func (f *agentFlag) take(ctx context.Context, data dataFolder, jobs []journey.Job) error {
	if f.isStored {
		taken, err := data.workspace().TakeAgent(ctx, journey.JourneyAgent, f.version.Version)
		if err != nil {
			return err
		}
		if taken.Model != f.version.Model {
			return fmt.Errorf("%s was given another model just now. Run the command again", taken.Name())
		}
		f.version = taken
	}
	for i := range jobs {
		jobs[i].Agent = f.version
	}
	return nil
}

func readAgentFolder(folder string) (journey.Agent, error) {
	whole, err := filepath.Abs(folder)
	if err != nil {
		return journey.Agent{}, err
	}
	// The mark keeps an edited copy of v2 from passing for v2 in reports.
	version := journey.Agent{Kind: journey.JourneyAgent, Version: "folder:" + filepath.Base(whole), Prompts: map[string]string{}}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return version, fmt.Errorf("--agent: %w", err)
	}
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains([]string{".md", ".yaml", ".yml"}, filepath.Ext(name)) && !strings.HasPrefix(name, ".") {
			if version.Prompts[name], err = readPrompt(filepath.Join(folder, name)); err != nil {
				return version, fmt.Errorf("--agent: %w", err)
			}
		}
	}
	if len(version.Prompts) == 0 {
		return version, fmt.Errorf("--agent: the folder %s holds no prompts. Put a system.md in it", folder)
	}
	version, faults := agent.Check(version)
	var refusals []error
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		refusals = append(refusals, fmt.Errorf("%s: %s", filepath.Join(folder, name), faults[name]))
	}
	return version, errors.Join(refusals...)
}

func readPrompt(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", cmp.Or(err, fmt.Errorf("%s is not a file", path))
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, mostPromptBytes))
	return string(text), err
}
