package form

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// PageLanguage is the one language that runs in the page and not on the machine.
const PageLanguage = "javascript"

var languageNames = map[string]string{PageLanguage: "JavaScript", "python": "Python", "java": "Java", "groovy": "Groovy", "node": "Node"}

// Script runs code, which gets the variables as data and may give a result.
type Script struct {
	Script  string            `json:"script" enum:"javascript,python,java,groovy,node" doc:"The language. javascript runs in the page; the others run on the machine and need --allow-scripts" example:"javascript"`
	Code    string            `json:"code,omitempty" code:"true" doc:"The script. It finds the variables in vars. JavaScript, Node, Java and Groovy return their result, and Python sets result" example:"return document.title"`
	File    string            `json:"file,omitempty" doc:"A file that holds the script, in place of code; needs --allow-scripts" example:"scripts/seed.py"`
	Secrets []string          `json:"secrets,omitempty" doc:"The names of the secrets that it gets; it gets no others" example:"[API_KEY]"`
	Expect  map[string]Value  `json:"expect,omitempty" doc:"A JSONPath into the result, and its value; $ is the whole result" example:"{$.state: open}"`
	Save    map[string]string `json:"save,omitempty" doc:"A variable, and the JSONPath of the result to keep in it" example:"{TITLE: $}"`
	Timeout string            `json:"timeout,omitempty" doc:"How long it may run; 1m if left out" example:"2m"`
}

// Title implements Fields.
func (s *Script) Title() string {
	if s.File != "" {
		return fmt.Sprintf("Run the %s script %s", languageNames[s.Script], s.File)
	}
	return fmt.Sprintf("Run %s: %s", languageNames[s.Script], opening(s.Code))
}

// Defines implements Definer.
func (s *Script) Defines() []string { return slices.Sorted(maps.Keys(s.Save)) }

// UsesHost implements HostUser.
func (s *Script) UsesHost() bool { return s.Script != PageLanguage || s.File != "" }

// Faults implements Fields.
func (s *Script) Faults() map[string]string {
	faults := map[string]string{}
	switch hasCode := strings.TrimSpace(s.Code) != ""; {
	case languageNames[s.Script] == "":
		faults["script"] = "script names the language: javascript (in the page), python, java, groovy or node. The script itself goes under code or file"
	case hasCode && s.File != "":
		faults["file"] = "a script has code or a file, not both. Leave out one of them"
	case !hasCode && s.File == "":
		faults["code"] = "there is nothing to run. Write the script under code, or name its file"
	case len(journey.VariablesIn(s.File)) > 0:
		faults["file"] = "a variable may not choose the script that runs. Write the file's path out"
	}
	for _, name := range s.Secrets {
		if !journey.ValidVariableName(name) {
			faults["secrets"] = `secrets lists the names of variables, without their "$", such as [API_KEY]`
		}
	}
	noteChecks(faults, s.Expect, s.Save, func(place string) string { return place })
	notePatience(faults, s.Timeout)
	return faults
}
