package project

import (
	"bytes"
	"io"
	"maps"
	"os"
	"slices"

	"approxima/internal/form"
	"approxima/internal/journey"
)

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
