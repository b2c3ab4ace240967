package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"approxima/internal/intake"
	"approxima/internal/project"
)

// originComment lets a file remember its import, as the database does for a stored journey.
const originComment = "# Imported from %q as %q, sum %s\n"

var originPattern = regexp.MustCompile(`(?m)^# Imported from ("(?:[^"\\]|\\.)*") as ("(?:[^"\\]|\\.)*"), sum (\w+)`)

// writeCases imports into a folder of journey files.
func writeCases(folder string, file *intake.File, options intake.Options) (intake.CaseReport, error) {
	paths, existing, taken, err := journeysIn(folder)
	if err != nil {
		return intake.CaseReport{}, err
	}
	incoming, err := file.Journeys(variablesAt(folder))
	if err != nil {
		return intake.CaseReport{}, err
	}
	moves := intake.Plan(incoming, existing, options)
	if options.DryRun {
		return file.Report(moves, false), nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return intake.CaseReport{}, fmt.Errorf("--to: %w", err)
	}
	for _, move := range moves {
		if !move.Writes() {
			continue
		}
		text := append(fmt.Appendf(nil, originComment, move.File, move.Key, move.Sum), project.RenderDocument(move.Document)...)
		if move.Action == intake.New {
			err = os.WriteFile(filepath.Join(folder, project.FreeStem(move.Name, taken)+".yaml"), text, 0o644)
		} else {
			err = project.WriteJourney(paths[move.Onto], text)
		}
		if err != nil {
			return intake.CaseReport{}, fmt.Errorf("--to: %w", err)
		}
	}
	return file.Report(moves, true), nil
}

// journeysIn also reads the folders inside, into which people sort what they have imported.
func journeysIn(folder string) (paths []string, existing []intake.Existing, taken map[string]int, err error) {
	taken = map[string]int{}
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, taken, nil
	}
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("--to %s: %w", folder, err)
		}
		if taken[strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))] = 1; entry.IsDir() && name != "." && project.Unsearched(entry.Name()) {
			return fs.SkipDir
		}
		if entry.IsDir() || project.RoleOf(name) != project.JourneyFile {
			return nil
		}
		path := filepath.Join(folder, name)
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		origin := originOf(text)
		switch document, err := project.ReadDocument(path, text); {
		case err == nil:
			paths, existing = append(paths, path), append(existing, intake.Existing{Document: document, Origin: origin})
		case origin.Sum != "":
			// Passing over it would import its case a second time.
			return err
		}
		return nil
	})
	return paths, existing, taken, err
}

func originOf(text []byte) intake.Origin {
	found := originPattern.FindSubmatch(text)
	if found == nil {
		return intake.Origin{}
	}
	// What was spoilt by hand is as good as not known.
	file, _ := strconv.Unquote(string(found[1]))
	key, _ := strconv.Unquote(string(found[2]))
	return intake.Origin{File: file, Key: key, Sum: string(found[3])}
}

// variablesAt are those of the project that a folder lies in.
func variablesAt(folder string) (names []string) {
	settings, _ := project.SettingsAt(folder) // Its faults are for run and check to report.
	for _, variable := range settings.Variables {
		names = append(names, variable.Name)
	}
	return names
}
