package project

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/catalog"
)

// RenderSettings writes approxima.yaml. Each top-level key whose meaning is what it was in former,
// an earlier text of the file, keeps its comments and layout.
func RenderSettings(s Settings, former []byte) []byte {
	before, err := ReadSettings(SettingsName, former)
	if err == nil && len(former) > 0 {
		s.fileOnly = before.fileOnly
	}
	fresh := s.render()
	if err != nil || len(former) == 0 || before.ExposesSecret {
		return fresh
	}
	if bytes.Equal(before.render(), fresh) {
		return former
	}
	lines, _ := content(former).lines(SettingsName)
	merged := s.mergeInto(sectionsOf(lines), before)
	// A file that is indented as a whole, or is all in braces, cannot be cut at its keys.
	if after, err := ReadSettings(SettingsName, merged); err != nil || !bytes.Equal(after.render(), fresh) {
		return fresh
	}
	return merged
}

// section is a top-level key of a file, with the comments and blank lines above it.
type section struct{ key, above, body string }

var topKeyPattern = regexp.MustCompile(`^(\w+) *:`)

func sectionsOf(lines []string) []section {
	sections, above := []section{{}}, ""
	for _, line := range lines {
		switch found, last := topKeyPattern.FindStringSubmatch(line), &sections[len(sections)-1]; {
		case found != nil:
			sections, above = append(sections, section{found[1], above, line + "\n"}), ""
		case line == "" || line[0] == '#':
			above += line + "\n"
		default:
			last.body, above = last.body+above+line+"\n", ""
		}
	}
	return append(sections, section{above: strings.TrimSuffix(above, "\n")})
}

func (s Settings) mergeInto(sections []section, before Settings) []byte {
	var text strings.Builder
	for _, kept := range sections {
		if now := s.section(kept.key); now != before.section(kept.key) {
			kept.body = now
		}
		text.WriteString(kept.above + kept.body)
	}
	for _, key := range projectKeys {
		if !slices.ContainsFunc(sections, func(kept section) bool { return kept.key == key }) {
			text.WriteString(s.section(key))
		}
	}
	return []byte(text.String())
}

func (s Settings) render() []byte {
	var text []byte
	for _, key := range projectKeys {
		text = append(text, s.section(key)...)
	}
	return text
}

func (s Settings) section(key string) string {
	var y yamlText
	switch key {
	case "name":
		y.optional(0, key, s.Name)
	case "environments":
		y.heading(key, len(s.Environments))
		for _, e := range s.Environments {
			y.line(1, yamlLine(e.Name)+":")
			y.optional(2, "url", e.URL)
			y.connection(2, e.Connection)
			y.variables(2, s.declared(e.Name, false))
			y.secrets(2, s.declared(e.Name, true))
		}
	case "variables":
		y.variables(0, s.declared("", false))
	case "secrets":
		y.secrets(0, s.declared("", true))
	case "allowed_hosts":
		y.list(0, key, s.AllowedHosts)
	case "inbox":
		y.optional(0, key, s.inbox)
	case "browsers":
		y.heading(key, len(s.browsers))
		for _, b := range s.browsers {
			y.line(1, yamlLine(b.Name)+": "+yamlLine(b.Address))
		}
	case "time_limit":
		y.amount(key, s.Limits.TimeLimit)
	case "turn_limit":
		y.amount(key, s.Limits.TurnLimit)
	case "cost_limit":
		y.amount(key, s.Limits.CostLimit)
	case "worker_label":
		y.optional(0, key, s.WorkerLabel)
	case "credentials":
		y.heading(key, len(s.Credentials))
		for _, c := range slices.SortedFunc(slices.Values(s.Credentials), func(a, b catalog.CredentialFields) int { return strings.Compare(a.Name, b.Name) }) {
			y.credential(1, c)
		}
	case "suites":
		y.heading(key, len(s.Suites))
		for _, suite := range slices.SortedFunc(slices.Values(s.Suites), func(a, b Suite) int { return strings.Compare(a.Name, b.Name) }) {
			y.suite(1, suite)
		}
	}
	return y.text.String()
}

func (s Settings) declared(environment string, secret bool) []catalog.Variable {
	var found []catalog.Variable
	for _, v := range s.Variables {
		if v.Environment == environment && v.Secret == secret {
			found = append(found, v)
		}
	}
	slices.SortFunc(found, func(a, b catalog.Variable) int { return strings.Compare(a.Name, b.Name) })
	return found
}

func (y *yamlText) heading(key string, items int) {
	if items > 0 {
		y.line(0, key+":")
	}
}

func (y *yamlText) variables(depth int, variables []catalog.Variable) {
	if len(variables) > 0 {
		y.line(depth, "variables:")
	}
	for _, v := range variables {
		y.line(depth+1, yamlLine(v.Name)+": "+yamlValue(v.Value, depth+2))
	}
}

func (y *yamlText) secrets(depth int, secrets []catalog.Variable) {
	var names []string
	for _, v := range secrets {
		names = append(names, v.Name)
	}
	y.list(depth, "secrets", names)
}
