package project

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"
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

// form checks a step that is no sentence, and those inside it.
func (u *usage) form(step journey.Step) {
	for _, text := range filledTexts(step) {
		u.need(text, step.Origin, false)
	}
	for _, typed := range FilesOf(step) {
		if u.checksFiles {
			u.problems = append(u.problems, u.missingFile(step, typed, "read")...)
		}
	}
	fields := FieldsOf(step)
	var defined []string
	if definer, is := fields.(form.Definer); is {
		defined = definer.Defines()
	}
	if len(step.Form.Steps)+len(step.Form.Else) == 0 {
		for _, name := range defined {
			u.known[name] = true
		}
		return
	}
	defer func(outer bool) { u.unforeseen = outer }(u.unforeseen)
	if each, is := fields.(*form.Each); is && each.DefinesMore() {
		columns := u.columns(step, each)
		defined, u.unforeseen = append(defined, columns...), u.unforeseen || len(columns) == 0
	}
	defer u.bind(defined)()
	u.steps(step.Form.Steps)
	u.steps(step.Form.Else)
}

// bind makes variables known until the function that it returns is called.
func (u *usage) bind(names []string) (unbind func()) {
	outer := u.shadowed
	u.shadowed = slices.Concat(outer, names)
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return u.known[name] })
	for _, name := range names {
		u.known[name] = true
		u.bound[name] = true
	}
	return func() {
		u.shadowed = outer
		for _, name := range names {
			delete(u.known, name)
		}
	}
}

// columns lists the variables that the rows of a loop's file bring, or none if that cannot be told before the run.
func (u *usage) columns(step journey.Step, each *form.Each) []string {
	if each.Each.CSV == "" || u.isUnforeseen(each.Each.CSV) {
		return nil
	}
	name, _ := u.find(step.Origin.File, each.Each.CSV)
	var file io.Reader = bytes.NewReader(u.job.Files[name])
	if !u.job.Confined {
		// A pipe cannot be read twice.
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		opened, err := os.Open(name)
		if err != nil {
			return nil
		}
		defer opened.Close()
		file = opened
	}
	rows, err := form.Rows(file)
	if err != nil && u.checksFiles {
		u.problems = append(u.problems, Problem{step.Origin.File, step.Origin.Line, journey.Quote(each.Each.CSV) + " cannot be read: " + err.Error(), ""})
	}
	if len(rows) == 0 {
		return nil
	}
	return slices.Collect(maps.Keys(form.FieldsOf(each.Name(), rows[0])))
}

// Replaced is a copy of j with what replace gives in the place of each of its steps, nested or not.
// The closing check is left as it is.
func Replaced(j journey.Journey, replace func(journey.Step) []journey.Step) journey.Journey {
	var among func(steps []journey.Step) []journey.Step
	among = func(steps []journey.Step) (all []journey.Step) {
		for _, given := range steps {
			for _, step := range replace(given) {
				if step.Form != nil {
					step.Form = &journey.Form{Kind: step.Form.Kind, Fields: step.Form.Fields, Steps: among(step.Form.Steps), Else: among(step.Form.Else)}
				}
				all = append(all, step)
			}
		}
		return all
	}
	j.Steps, j.After = among(j.Steps), among(j.After)
	return j
}
