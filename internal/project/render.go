package project

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"approxima/internal/catalog"
)

// RenderDocument writes a checked document as a file that reads back the same.
func RenderDocument(d catalog.Document) []byte {
	var y yamlText
	y.optional(0, "name", d.Name)
	y.optional(0, "description", d.Description)
	y.optional(0, "case_id", d.CaseID)
	y.optional(0, "preconditions", d.Preconditions)
	y.flag(0, "disabled", d.Disabled)
	y.flag(0, "quarantined", d.Quarantined)
	y.flag(0, "should_fail", d.ShouldFail)
	if d.NoShadow() {
		y.line(0, "shadow: false")
	}
	y.list(0, "tags", d.Tags)
	y.optional(0, "viewport", d.Viewport)
	y.optional(0, "locale", d.Locale)
	y.optional(0, "timezone", d.Timezone)
	y.flag(0, "as_task", d.AsTask)
	y.amount("time_limit", d.TimeLimit)
	y.amount("turn_limit", d.TurnLimit)
	y.amount("cost_limit", d.CostLimit)
	y.optional(0, "credential", d.Credential)
	y.optional(0, "start", d.Start)
	y.optional(0, "goal", d.Goal)
	if d.Empty() {
		y.line(0, "steps: []")
	}
	y.steps(0, "steps", d.Steps)
	y.optional(0, "expect", d.Expect)
	y.steps(0, "after", d.After)
	return y.bytes()
}

// yamlText writes by hand, since an encoder knows neither the quotes that a person would choose
// nor the forms that the proofreader refuses.
type yamlText struct{ text strings.Builder }

func (y *yamlText) bytes() []byte { return []byte(y.text.String()) }

func (y *yamlText) line(depth int, text string) {
	y.text.WriteString(strings.Repeat("  ", depth) + text + "\n")
}

func (y *yamlText) optional(depth int, key, value string) {
	if value != "" {
		y.line(depth, key+": "+yamlValue(value, depth+1))
	}
}

func (y *yamlText) flag(depth int, key string, set bool) {
	if set {
		y.line(depth, key+": true")
	}
}

func (y *yamlText) amount(key string, amount catalog.Amount) {
	if amount != "" {
		y.line(0, key+": "+string(amount))
	}
}

var simpleWordPattern = regexp.MustCompile(`^[\pL_][\pL\pN_. /-]*$`)

// list puts a few simple words on one line.
func (y *yamlText) list(depth int, key string, items []string) {
	line := key + ": [" + strings.Join(items, ", ") + "]"
	needsCare := func(item string) bool {
		return !simpleWordPattern.MatchString(item) || !isPlain(item) || strings.Contains(item, " -")
	}
	switch {
	case len(items) == 0:
	case len(line) <= 80 && !slices.ContainsFunc(items, needsCare):
		y.line(depth, line)
	default:
		y.line(depth, key+":")
		for _, item := range items {
			y.line(depth+1, "- "+yamlLine(item))
		}
	}
}

var (
	plainStartPattern = regexp.MustCompile(`^[\pL\pN$/_(]`)
	// typedPattern finds what some YAML reader takes for other than text.
	typedPattern = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n|[\d_][\w.:+-]*)$`)
)

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) })
}

func isPlain(text string) bool {
	return plainStartPattern.MatchString(text) && isPrintable(text) && !typedPattern.MatchString(text) &&
		!colonPattern.MatchString(text) && !strings.Contains(text, " #") && !strings.HasSuffix(text, " ") && !strings.Contains(text, "<<")
}

// yamlValue is yamlLine, except that several lines become a block indented to depth.
func yamlValue(text string, depth int) string {
	lines := strings.Split(text, "\n")
	unfit := func(line string) bool { return !isPrintable(line) || strings.HasSuffix(line, " ") }
	if len(lines) == 1 || text != strings.TrimSpace(text) || slices.ContainsFunc(lines, unfit) {
		return yamlLine(text)
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat("  ", depth) + line
		}
	}
	return "|-\n" + strings.Join(lines, "\n")
}

// yamlLine is the plainest form on one line in which YAML reads text exactly.
func yamlLine(text string) string {
	if isPlain(text) {
		return text
	}
	if isPrintable(text) {
		return yamlQuoted(text)
	}
	var quoted strings.Builder
	for _, c := range text {
		switch escape := strings.IndexRune("\"\\\n\t\r", c); {
		case escape >= 0:
			quoted.WriteString(`\` + `"\ntr`[escape:escape+1])
		case unicode.IsPrint(c) || c > 0xFFFF:
			quoted.WriteRune(c)
		default:
			fmt.Fprintf(&quoted, `\u%04X`, c)
		}
	}
	return `"` + quoted.String() + `"`
}
