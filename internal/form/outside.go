package form

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"approxima/internal/datacheck"
	"approxima/internal/journey"
)

// longestOutsideWait is the most that a step may give a database, a script or an inbox.
const longestOutsideWait = 10 * time.Minute

func outsideKinds() []Kind {
	return []Kind{
		{Key: "email", Summary: "Wait for a new email, check it, and open its link or save its code", New: func() Fields { return &Email{} }},
		{Key: "sql", Summary: "Query or change a database, and check or save its rows", New: func() Fields { return &SQL{} }},
		{Key: "script", Summary: "Run JavaScript in the page, or Python, Java, Groovy or Node on the machine", New: func() Fields { return &Script{} }},
	}
}

// TimeOr reads a step's timeout, which has no faults.
func TimeOr(written string, otherwise time.Duration) time.Duration {
	if given, err := time.ParseDuration(written); err == nil {
		return given
	}
	return otherwise
}

func notePatience(faults map[string]string, written string) {
	if given := TimeOr(written, 0); written != "" && (given <= 0 || given > longestOutsideWait) {
		faults["timeout"] = fmt.Sprintf("%s is not a time above zero and up to 10m. Write it like 30s", journey.Quote(written))
	}
}

func noteSavedNames(faults map[string]string, save map[string]string) {
	for name := range save {
		if fault := datacheck.NameFault(name); fault != "" {
			faults["save"] = fault
		}
	}
}

// noteChecks vets expect and save. path makes a JSONPath of a place.
func noteChecks(faults map[string]string, expect map[string]Value, save map[string]string, path func(place string) string) {
	for place, value := range expect {
		if fault := cmp.Or(datacheck.ValueFault(value), datacheck.ExpectFault(map[string]Value{path(place): value})); fault != "" {
			faults["expect"] = fault
		}
	}
	for name, place := range save {
		if fault := datacheck.SaveFault(map[string]string{name: path(place)}); fault != "" {
			faults["save"] = fault
		}
	}
}

// soleVariable is the name of the variable that text consists of, or "".
func soleVariable(text string) string {
	name, _ := journey.NamedVariable(strings.TrimSpace(text))
	return name
}

// opening is the start of some code, on one line.
func opening(code string) string {
	const longest = 72
	line := []rune(strings.Join(strings.Fields(code), " "))
	if len(line) > longest {
		// Half a variable's name would read as another variable.
		start := string(line[:longest+1])
		if space := strings.LastIndexByte(start, ' '); space > 0 {
			start = start[:space]
		}
		return start + "…"
	}
	return string(line)
}
