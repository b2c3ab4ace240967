package report

import (
	"fmt"
	"strings"

	"approxima/internal/journey"
)

// suggested lists a journey's suggestions in a line each, and the command that shows them in full.
// data is the data folder that the command must name, if any.
func suggested(result journey.Result, data string) Facts {
	var lines []string
	for _, s := range result.Suggestions {
		line := fmt.Sprintf("step %d: %s", s.Index+1, strings.Join(s.Steps, "; "))
		if s.ChangesExpectation {
			line += " (changes what it expects)"
		} else if !s.Reviewed {
			line += " (unreviewed)"
		}
		lines = append(lines, line)
	}
	return Facts{}.with("suggested", lines...).with("to review", healCommand(result, data))
}

// healCommand is empty where there is nothing to heal, or no file: a stored journey is healed in its editor.
func healCommand(result journey.Result, data string) string {
	if len(result.Suggestions) == 0 || result.File == "" {
		return ""
	}
	command := "approxima heal " + shellPath(result.File)
	if data != "" {
		command += " --data " + shellPath(data)
	}
	return command
}

// Savings words what a suggestion saves, and is empty for nothing.
func Savings(saves journey.Saving) string {
	switch {
	case saves.ModelCalls > 0:
		return Counted(saves.ModelCalls, "model call") + cost(journey.Usage{CostUSD: saves.CostUSD}) + ", " + duration(saves.DurationMS) + " on a run with no recording"
	case saves.DurationMS > 0:
		return duration(saves.DurationMS) + " of waiting for the old name"
	default:
		return ""
	}
}

// shellPath keeps a path from being taken for a flag.
func shellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return journey.ShellWord(path)
}
