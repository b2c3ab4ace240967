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

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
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

func isUsersFault(err error) bool {
	_, isInvalid := errors.AsType[catalog.Invalid](err)
	_, isRefused := errors.AsType[catalog.Refused](err)
	return isInvalid || isRefused
}
