package project

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/skills"
)

// maxNesting is how many ifs and loops may stand inside one another in one file.
const maxNesting = 10

const formInTask = "as_task gives the model all steps as one task, and only sentences can be part of it"

// stepKeys are those that say what a step is.
var stepKeys = func() []string {
	keys := []string{"skill"}
	for _, kind := range form.Kinds() {
		keys = append(keys, kind.Key)
	}
	return keys
}()

func isForm(step journey.Step) bool { return step.Form != nil }

// steps reads a list that stands inside depth others.
func (d *document) steps(f field, depth int) []journey.Step {
	list, ok := f.value.(*ast.SequenceNode)
	if !ok {
		if !blank(f.value) {
			d.report(f.line, f.key+" must be a list", `Put each step on a line of its own, after "- "`)
		}
		return nil
	}
	if depth > maxNesting && len(list.Values) > 0 {
		d.report(f.line, fmt.Sprintf("ifs and loops stand more than %d deep inside one another", maxNesting), "Use fewer of them here")
		return nil
	}
	var steps []journey.Step
	for _, item := range items(f) {
		if d.stepCount++; d.stepCount > skills.MaxSteps {
			if d.stepCount == skills.MaxSteps+1 {
				d.report(item.line, "the journey has more than 2,000 steps", "Split it into several journeys")
			}
			return nil
		}
		var step journey.Step
		if _, ok := item.value.(*ast.MappingNode); ok {
			step = d.keyedStep(item, depth)
		} else {
			step.Text = d.sentence(item, "the step")
		}
		if name, cramped := strings.CutPrefix(step.Text, "skill:"); cramped {
			d.report(item.line, "this is read as a sentence, not as a skill", "Write, without quotes: - skill: "+strings.TrimSpace(name))
		}
		if list.IsFlowStyle && isCutAtComma(item.value) {
			d.report(item.line, "between brackets, YAML ends a step at each comma and nowhere else",
				`Put each step on a line of its own, after "- "`)
		}
		step.Origin = journey.Origin{File: d.file, Line: item.line}
		steps = append(steps, step)
	}
	return steps
}

// isCutAtComma reports whether a value between brackets ends elsewhere than its author meant.
func isCutAtComma(node ast.Node) bool {
	typed := node.GetToken()
	return typed.Type == token.StringType && (endsInsideQuotes(typed.Value) || strings.Contains(strings.TrimSpace(typed.Origin), "\n"))
}

func (d *document) keyedStep(item field, depth int) journey.Step {
	fields := d.fields(item, "")
	has := func(keys ...string) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return slices.Contains(keys, f.key) })
	}
	switch {
	case has("skill"):
		return d.skillStep(item, fields)
	case has(stepKeys...):
		return d.formStep(item, fields, depth)
	case len(fields) == 0:
		d.report(item.line, "the step names no skill", "Write: - skill: Name")
	case has("else", "then"):
		d.report(item.line, `"then" and "else" belong to an "if"`, `Line them up under the word "if", with no dash`)
	default:
		f := fields[max(0, slices.IndexFunc(fields, func(f field) bool { return isStepKey(f.key) }))]
		if isStepKey(f.key) {
			d.unknownKey(f, stepKeys)
		}
		d.report(f.line, "unknown key "+journey.Quote(f.key)+" in a step",
			"A step is a sentence, in quotes if it holds a colon, or has one of the keys "+strings.Join(stepKeys, ", "))
	}
	return journey.Step{}
}

func (d *document) skillStep(item field, fields []field) (step journey.Step) {
	for _, f := range fields {
		switch f.key {
		case "skill":
			step.Skill = d.text(f)
		case "with":
			step.With = d.arguments(f)
		default:
			d.report(f.line, "unknown key "+journey.Quote(f.key)+" in a step", suggest(f.key, []string{"skill", "with"}, "keys of a skill's step"))
		}
	}
	if step.Skill == "" {
		d.report(item.line, "the step names no skill", "Write: - skill: Name")
	}
	return step
}

func (d *document) arguments(with field) (arguments map[string]string) {
	for _, f := range d.fields(with, "with: {USER: ada}") {
		if !journey.ValidVariableName(f.key) {
			d.report(f.line, journey.Quote(f.key)+" cannot name an argument", journey.VariableNameRule)
		}
		if arguments == nil {
			arguments = map[string]string{}
		}
		data := d.data(f)
		if text, single := scalar(f.value); single {
			arguments[f.key] = text
		} else {
			arguments[f.key] = string(data)
		}
	}
	return arguments
}

func (d *document) formStep(item field, fields []field, depth int) journey.Step {
	var members catalog.Members
	lines, before := map[string]int{}, len(d.problems)
	for _, f := range fields {
		if lines[f.key] = f.line; !slices.Contains(catalog.ListKeys, f.key) {
			members = append(members, catalog.Member{Key: f.key, Value: d.data(f)})
		}
	}
	kind, _ := form.Find(members.Keys()...)
	step := journey.Step{Form: &journey.Form{Kind: kind.Key, Fields: fieldsOf(kind, members)}}
	_, read, faults := form.Read(step.Form.Fields)
	for _, key := range slices.Sorted(maps.Keys(faults)) {
		// What is missing is often only misspelt, and a value that was misread has been reported.
		if line, written := lines[key]; written {
			d.report(line, strings.TrimSuffix(faults[key], "."), respelling(kind, key))
		}
	}
	for _, f := range fields {
		switch {
		case !slices.Contains(catalog.ListKeys, f.key):
		case !slices.Contains(kind.Lists, f.key):
			d.report(f.line, "unknown key "+journey.Quote(f.key)+" in a step", whereStepsGo(kind))
		case f.key == "else":
			step.Form.Else = d.steps(f, depth+1)
		default:
			step.Form.Steps = d.steps(f, depth+1)
		}
	}
	switch {
	case len(d.problems) > before:
	case len(faults) > 0:
		d.report(item.line, strings.TrimSuffix(faults[slices.Min(slices.Collect(maps.Keys(faults)))], "."), "")
	case len(kind.Lists) > 0 && len(step.Form.Steps)+len(step.Form.Else) == 0:
		d.report(item.line, "the "+journey.Quote(kind.Key)+" holds no steps", whereStepsGo(kind))
	default:
		step.Text = read.Title()
	}
	return step
}

func whereStepsGo(kind form.Kind) string {
	if len(kind.Lists) == 0 {
		return journey.Quote(kind.Key) + " holds no other steps"
	}
	return "List its steps under " + journey.Quote(kind.Lists[0])
}

// respelling suggests the key that was meant, if key is not one of the kind's.
func respelling(kind form.Kind, key string) string {
	keys := slices.Clone(kind.Lists)
	for _, field := range form.Describe(kind) {
		keys = append(keys, field.Key)
	}
	if near := nearest(key, keys); near != "" && near != key {
		return "Did you mean " + journey.Quote(near) + "?"
	}
	return ""
}

// fieldsOf writes a form's fields with its own key ahead of the others, which keep their order.
func fieldsOf(kind form.Kind, members catalog.Members) json.RawMessage {
	if at := slices.Index(members.Keys(), kind.Key); at > 0 {
		members = slices.Concat(members[at:at+1], members[:at], members[at+1:])
	}
	return nullsAsText(form.Field{Fields: form.Describe(kind)}, members.JSON())
}

// nullsAsText keeps the word null from taking a field, and with it a check, away. Only data can be null.
func nullsAsText(field form.Field, value json.RawMessage) json.RawMessage {
	var values []json.RawMessage
	switch {
	case field.Type == form.Any:
	case string(value) == "null":
		return catalog.JSONText("null")
	case value[0] == '{':
		members := catalog.MembersOf(value)
		for i, member := range members {
			members[i].Value = nullsAsText(fieldAt(field, member.Key), member.Value)
		}
		return members.JSON()
	case json.Unmarshal(value, &values) == nil:
		for i, each := range values {
			values[i] = nullsAsText(fieldAt(field, ""), each)
		}
		return catalog.JSONList(values)
	}
	return value
}

// fieldAt describes what stands under a key of field, or in its list.
func fieldAt(field form.Field, key string) form.Field {
	if at := slices.IndexFunc(field.Fields, func(f form.Field) bool { return f.Key == key }); at >= 0 {
		return field.Fields[at]
	}
	if field.Of != nil {
		return *field.Of
	}
	return form.Field{Type: form.Any}
}

// data gives a value as JSON. Only what JSON spells the same is other than text, so 007 and no stay as they were typed.
func (d *document) data(f field) json.RawMessage {
	switch node := f.value.(type) {
	case *ast.MappingNode:
		var members catalog.Members
		for _, inner := range d.fields(f, "") {
			d.refuseCut(node.IsFlowStyle, inner)
			members = append(members, catalog.Member{Key: inner.key, Value: d.data(inner)})
		}
		return members.JSON()
	case *ast.SequenceNode:
		var values []json.RawMessage
		for _, item := range items(f) {
			d.refuseCut(node.IsFlowStyle, item)
			values = append(values, d.data(item))
		}
		return catalog.JSONList(values)
	}
	text := d.exactText(f)
	if blank(f.value) {
		d.report(f.line, f.key+" has no value", `Give it one, or write "" for an empty text`)
	} else if typed := f.value.GetToken(); typed.Indicator == token.NotIndicator && typed.Value == text && isJSONWord(text) {
		return json.RawMessage(text)
	}
	return catalog.JSONText(text)
}

func (d *document) refuseCut(inBrackets bool, f field) {
	if inBrackets && !blank(f.value) && isCutAtComma(f.value) {
		d.report(f.line, "between brackets, YAML ends a value at each comma and nowhere else", "Put the whole value in single quotes")
	}
}

// isJSONWord finds a number, true, false or null.
func isJSONWord(text string) bool {
	return json.Valid([]byte(text)) && !strings.ContainsAny(text, "\"[{ \t\n")
}
