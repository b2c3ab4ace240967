package project

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/catalog"
)

func (y *yamlText) steps(depth int, key string, steps []catalog.Step) {
	if len(steps) > 0 {
		y.line(depth, key+":")
	}
	for _, step := range steps {
		y.step(depth+1, step)
	}
}

func (y *yamlText) step(depth int, step catalog.Step) {
	switch {
	case step.Skill != "":
		y.line(depth, "- skill: "+yamlValue(step.Skill, depth+2))
		var with catalog.Members
		for _, name := range slices.Sorted(maps.Keys(step.With)) {
			value := catalog.JSONText(step.With[name])
			if isJSONWord(step.With[name]) {
				value = json.RawMessage(step.With[name])
			}
			with = append(with, catalog.Member{Key: name, Value: value})
		}
		if len(with) > 0 {
			y.value(depth+1, "with:", with.JSON())
		}
	case step.Form != nil:
		y.item(depth, catalog.MembersOf(step.Form.Fields))
		for _, list := range step.Form.Lists() {
			y.steps(depth+1, list.Key, *list.Steps)
		}
	default:
		y.line(depth, "- "+yamlValue(step.Text, depth+1))
	}
}

// item writes a mapping in a list, with its first key after the dash.
func (y *yamlText) item(depth int, members catalog.Members) {
	var inner yamlText
	inner.members(depth+1, members)
	y.text.WriteString(strings.Repeat("  ", depth) + "- " + strings.TrimLeft(inner.text.String(), " "))
}

func (y *yamlText) members(depth int, members catalog.Members) {
	for _, member := range members {
		y.value(depth, yamlLine(member.Key)+":", member.Value)
	}
}

// value writes JSON after head, which is a key with its colon, or a dash.
func (y *yamlText) value(depth int, head string, value json.RawMessage) {
	var text string
	var values []json.RawMessage
	members := catalog.MembersOf(value)
	switch short, fits := inBrackets(value); {
	case value[0] == '"' && json.Unmarshal(value, &text) == nil:
		y.line(depth, head+" "+yamlCode(text, depth+1))
	case fits:
		y.line(depth, head+" "+short)
	case len(members) > 0 && head == "-":
		y.item(depth, members)
	case len(members) > 0:
		y.line(depth, head)
		y.members(depth+1, members)
	case json.Unmarshal(value, &values) == nil:
		y.line(depth, head)
		for _, each := range values {
			y.value(depth+1, "-", each)
		}
	}
}

var bracketWordPattern = regexp.MustCompile(`^[\pL_$][\pL\pN_.$ /]*$`)

// inBrackets puts a number, or a short list or mapping of simple words, on one line.
func inBrackets(value json.RawMessage) (line string, fits bool) {
	fits = true
	word := func(value json.RawMessage) string {
		var text string
		if isJSONWord(string(value)) {
			return string(value)
		}
		fits = fits && json.Unmarshal(value, &text) == nil && bracketWordPattern.MatchString(text) && isPlain(text)
		return text
	}
	var words []string
	var values []json.RawMessage
	switch {
	case value[0] == '{':
		for _, member := range catalog.MembersOf(value) {
			words = append(words, word(catalog.JSONText(member.Key))+": "+word(member.Value))
		}
		line = "{" + strings.Join(words, ", ") + "}"
	case value[0] == '[' && json.Unmarshal(value, &values) == nil:
		for _, each := range values {
			words = append(words, word(each))
		}
		line = "[" + strings.Join(words, ", ") + "]"
	default:
		return string(value), true
	}
	return line, fits && len(line) <= 60
}

// yamlCode is yamlValue for a text that may end in a line break and be indented with tabs.
func yamlCode(text string, depth int) string {
	body, ended := strings.CutSuffix(text, "\n")
	lines := strings.Split(body, "\n")
	unfit := func(line string) bool { return !isPrintable(strings.ReplaceAll(line, "\t", "")) }
	if !ended && len(lines) == 1 || body == "" || body != strings.TrimSpace(body) || slices.ContainsFunc(lines, unfit) {
		return yamlLine(text)
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = strings.Repeat("  ", depth) + line
		}
	}
	if ended {
		return "|\n" + strings.Join(lines, "\n")
	}
	return "|-\n" + strings.Join(lines, "\n")
}
