package form

import (
	"fmt"
	"regexp"
	"strings"
	"time"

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

var savedName = regexp.MustCompile(`^[\pL_][\pL\pN_ .-]*$`)

func noteSavedNames(faults map[string]string, save map[string]string) {
	for name := range save {
		if !savedName.MatchString(name) {
			faults["save"] = fmt.Sprintf(`%s is not a variable's name. Begin it with a letter, and leave out the "$"`, journey.Quote(name))
		}
	}
}

// soleVariable is the name of the variable that text consists of, or "".
func soleVariable(text string) string {
	text = strings.TrimSpace(text)
	if names := journey.VariablesIn(text); len(names) == 1 && journey.VariablePattern.FindString(text) == text {
		return names[0]
	}
	return ""
}

// opening is the start of some code, on one line.
func opening(code string) string {
	const longest = 72
	line := []rune(strings.Join(strings.Fields(code), " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
