package project

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// faults gathers what is wrong with a document, by JSON path.
type faults map[string]string

func (f faults) text(key, typed string) string {
	text := strings.TrimSpace(lineEndings.Replace(typed))
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(c rune) bool { return c < ' ' && c != '\t' && c != '\n' }) {
		f[key] = "This holds an invisible character that cannot be kept. Type the text again."
	}
	return text
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (f faults) invalid() catalog.Invalid {
	if len(f) == 0 {
		return nil
	}
	return catalog.Invalid(f)
}

func fitsLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\t' })
}

func (f faults) line(key, text string) string {
	if !fitsLine(text) {
		f[key] = "This holds a line break or an invisible character. Write it on one line."
	} else if len(text) > maxValueBytes {
		f[key] = "This is longer than 8 KiB. Shorten it."
	}
	return text
}

var bracedPattern = regexp.MustCompile(`\$\{[\pL_][\pL\pN_ .-]*\}|\{\{\s*[\pL_][\pL\pN_ .-]*\}\}`)

// password refuses what could be meant either way, since a wrong guess may lock the account.
func (f faults) password(key, text string) string {
	if _, named := journey.NamedVariable(strings.TrimSpace(text)); named {
		return strings.TrimSpace(text)
	}
	if bracedPattern.MatchString(text) {
		f[key] = "A password is one variable, or is typed as it is, and this mixes the two. Put all of it in one variable."
	}
	return f.line(key, text)
}
