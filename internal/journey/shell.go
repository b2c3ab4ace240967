package journey

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./][\w./:@-]*$`)

// ShellWord quotes a text for a command that people are shown, and may copy.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
