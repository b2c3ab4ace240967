package journey

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"
)

// VariablePattern matches $NAME, ${NAME} and {{Name with spaces}}, and the
// escapes $$NAME and $${NAME}, which stand for the text with one dollar sign, and $${{Name}} for {{Name}}.
var VariablePattern = regexp.MustCompile(
	`\$?\$([A-Za-z_][A-Za-z0-9_]*)|\$?\$\{([\pL_][\pL\pN_ .-]*)\}|(?:\$\$)?\{\{\s*([\pL_][\pL\pN_ .-]*)\}\}`)

// BuiltInVariables are made up anew for each run of a journey and keep their
// value throughout it. A variable of the same name overrides one.
var BuiltInVariables = []string{
	"RANDOM_EMAIL", "RANDOM_NAME", "RANDOM_NUMBER", "RANDOM_PASSWORD", "RANDOM_STRING",
	"RANDOM_USERNAME", "TIMESTAMP", "TODAY", "TOMORROW", "UUID",
}

const longestVariableName = 200

// VariableNameRule says what ValidVariableName accepts.
const VariableNameRule = `A variable's name begins with a letter or "_", and has up to 200 letters, digits, spaces, "_", "." and "-", with no "$"`

// ValidVariableName reports whether a variable may have this name, wherever it is set or saved.
func ValidVariableName(name string) bool {
	found, isOne := NamedVariable("{{" + name + "}}")
	return isOne && found == name && utf8.RuneCountInString(name) <= longestVariableName
}

// VariablesIn lists the names that text refers to, in order.
func VariablesIn(text string) []string {
	var names []string
	Substitute(text, func(name string) (string, bool) {
		names = append(names, name)
		return "", false
	})
	return names
}

// Escape gives the text that Substitute turns into a match of VariablePattern, whatever is defined.
func Escape(reference string) string {
	if strings.HasPrefix(reference, "{{") || strings.HasPrefix(reference, "$${{") {
		return strings.Replace(reference, "{{", "$${{", 1)
	}
	return "$" + reference
}

// Substitute fills in the variables that lookup knows and leaves the others.
// A value is never searched for variables itself.
func Substitute(text string, lookup func(name string) (string, bool)) string {
	return VariablePattern.ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$${{") {
			return reference[2:]
		}
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		groups := VariablePattern.FindStringSubmatch(reference)
		if value, known := lookup(strings.TrimSpace(cmp.Or(groups[1], groups[2], groups[3]))); known {
			return value
		}
		return reference
	})
}

// NamedVariable reports whether text is one variable and nothing else, and gives its name.
func NamedVariable(text string) (string, bool) {
	names := VariablesIn(text)
	if len(names) != 1 || VariablePattern.FindString(text) != text {
		return "", false
	}
	return names[0], true
}
