package project

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/journey"
)

// FieldsOf is nil for a step that is no form, or one of no kind.
func FieldsOf(step journey.Step) form.Fields {
	if step.Form == nil {
		return nil
	}
	_, fields, _ := form.Read(step.Form.Fields)
	return fields
}

// FilesOf names the files that a form reads, with their variables unresolved.
func FilesOf(step journey.Step) []string {
	var name string
	switch fields := FieldsOf(step).(type) {
	case *form.Each:
		name = fields.Each.CSV
	case *form.Table:
		name = fields.CSV
	case *form.Script:
		name = fields.File
	}
	if name == "" {
		return nil
	}
	return []string{name}
}

// VariablesOf lists every variable whose value the step may get, leaving aside the steps inside it.
func VariablesOf(step journey.Step) []string {
	texts := []string{step.Text}
	if step.Form != nil {
		texts = append(textsIn(step.Form.Fields, true), filledTexts(step)...)
	}
	for _, use := range append(slices.Clip(step.Uses), journey.Use{With: step.With}) {
		texts = slices.AppendSeq(texts, maps.Values(use.With))
	}
	var names []string
	for _, text := range texts {
		names = append(names, journey.VariablesIn(text)...)
	}
	return names
}

// TextsOf lists all that a stored step says, leaving aside the steps inside it.
func TextsOf(step catalog.Step) []string {
	if step.Form != nil {
		return append(textsIn(step.Form.Fields, true), step.Title())
	}
	return slices.AppendSeq([]string{step.Text, step.Skill}, maps.Values(step.With))
}

// filledTexts are those of a form in which a dollar sign is sure to mean a variable, as it is not in code or in a key.
func filledTexts(step journey.Step) (texts []string) {
	kind, fields, _ := form.Read(step.Form.Fields)
	if fields == nil {
		return nil
	}
	described := form.Field{Fields: form.Describe(kind)}
	for _, member := range catalog.MembersOf(step.Form.Fields) {
		if !fieldAt(described, member.Key).Code {
			texts = append(texts, textsIn(member.Value, false)...)
		}
	}
	if script, is := fields.(*form.Script); is {
		for _, name := range script.Secrets {
			texts = append(texts, reference(name))
		}
	}
	return texts
}

func textsIn(value json.RawMessage, withKeys bool) (texts []string) {
	var values []json.RawMessage
	switch {
	case bytes.HasPrefix(value, []byte("{")):
		for _, member := range catalog.MembersOf(value) {
			if values = append(values, member.Value); withKeys {
				texts = append(texts, member.Key)
			}
		}
	case json.Unmarshal(value, &values) != nil:
		return []string{form.TextOf(value)}
	}
	for _, each := range values {
		texts = append(texts, textsIn(each, withKeys)...)
	}
	return texts
}
