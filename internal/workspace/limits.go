package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"approxima/internal/catalog"
)

// MaxFileSize is the most bytes of one file to upload.
const MaxFileSize = 20 << 20

const (
	maxApps       = 500
	maxNameLength = 200
	maxURLLength  = 2000
	maxValueSize  = 64 << 10
	maxPathLength = 255

	// These are per app.
	maxEnvironments = 100
	maxHosts        = 200
	maxEntries      = 20_000 // of each kind
	maxVariables    = 1000
	maxCredentials  = 200
	maxSuites       = 200
	maxTags         = 200
	maxFiles        = 1000
	maxFilesSize    = 200 << 20
)

func tooMany(limit int, plural string) error {
	return catalog.Refused(fmt.Sprintf("There is no room for more than %d %s. Delete one first.", limit, plural))
}

// faults gathers what is wrong with each field of one input.
type faults catalog.Invalid

func (f faults) add(field, format string, values ...any) {
	f[field] = cmp.Or(f[field], fmt.Sprintf(format, values...))
}

func (f faults) err() error {
	if len(f) == 0 {
		return nil
	}
	return catalog.Invalid(f)
}

// name tidies the spacing of a name, and checks it.
func (f faults) name(typed string) string {
	const field = "name"
	name := strings.Join(strings.Fields(typed), " ")
	switch {
	case name == "":
		f.add(field, "Give it a name.")
	case utf8.RuneCountInString(name) > maxNameLength:
		f.add(field, "A name may have up to %d characters. Shorten it.", maxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		f.add(field, "The name holds a character that cannot be shown. Type it again.")
	}
	return name
}

// byName sorts in any case, and keeps the order of equals.
func byName[T any](list []T, name func(T) string) []T {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(strings.ToLower(name(a)), strings.ToLower(name(b))) })
	return list
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func containsFold(list []string, text string) bool {
	return slices.ContainsFunc(list, func(each string) bool { return strings.EqualFold(each, text) })
}

// sentence words a cause and its remedy as the dashboard shows them.
func sentence(cause, remedy string) string {
	first, size := utf8.DecodeRuneInString(cause)
	text := string(unicode.ToUpper(first)) + cause[size:]
	if remedy != "" {
		text += ". " + remedy
	}
	if strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// firstFault words an error for a place that has no fields to put it beside.
func firstFault(err error) string {
	if invalid, ok := errors.AsType[catalog.Invalid](err); ok && len(invalid) > 0 {
		return invalid[slices.Min(slices.Collect(maps.Keys(invalid)))]
	}
	return err.Error()
}
