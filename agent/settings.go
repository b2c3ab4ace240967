package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"approxima/internal/journey"
)

const maxPromptSize = 64 << 10

// settings are what a version changes in the loop, beyond its words.
type settings struct {
	// picturesOnRequest sends no screenshot until the model asks for one.
	picturesOnRequest bool
}

// readSettings reads lines of "name: value".
func readSettings(text string) (read settings, fault string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		switch strings.Join(strings.Fields(line), " ") {
		case "":
		case "screenshots: always":
			read.picturesOnRequest = false
		case "screenshots: on-request":
			read.picturesOnRequest = true
		default:
			return read, journey.Quote(strings.TrimSpace(line)) + ` is not a setting. Write "screenshots: always" or "screenshots: on-request".`
		}
	}
	return read, ""
}

// Check completes and tidies a version that a user wrote, and says by file name what is wrong with it.
func Check(version journey.Agent) (checked journey.Agent, faults map[string]string) {
	checked, faults = Complete(version), map[string]string{}
	known := Complete(journey.Agent{Kind: version.Kind}).Prompts
	if version.Kind == journey.JourneyAgent {
		known[journey.SettingsFile] = ""
	}
	for name, text := range checked.Prompts {
		checked.Prompts[name] = strings.ReplaceAll(text, "\r\n", "\n")
		_, isKnown := known[name]
		switch isBlank := strings.TrimSpace(text) == ""; {
		case !isKnown:
			faults[name] = fmt.Sprintf("The %s agent reads no such file. It reads %s.", version.Kind, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case len(text) > maxPromptSize:
			faults[name] = "This is larger than 64 KiB. Shorten it."
		case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
			faults[name] = "This is not text in UTF-8. Save it in that encoding."
		case isBlank && name == journey.SettingsFile:
			delete(checked.Prompts, name)
		case isBlank:
			faults[name] = "This is empty. Write what the model is to be told."
		case name == journey.SettingsFile:
			if _, fault := readSettings(text); fault != "" {
				faults[name] = fault
			}
		}
	}
	return checked, faults
}
