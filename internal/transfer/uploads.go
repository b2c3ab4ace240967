package transfer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/project"
)

func (r *reader) readUpload(file string) bool {
	content, found := r.read(file)
	if found {
		r.uploads[file] = content
	}
	return found
}

// readUploads takes the files that steps name, and no others: a project may lie in a folder full of them.
func (r *reader) readUploads() {
	for _, documents := range []map[string]catalog.Document{r.journeys, r.skills} {
		for _, file := range slices.Sorted(maps.Keys(documents)) {
			j := project.JourneyOf(documents[file], file)
			for step := range journey.Walk(slices.Concat([]journey.Step{{Text: j.Goal}}, j.Steps, j.After)) {
				if step.Form == nil {
					names, certain := uploadNames(step.Text)
					r.readNamed(file, names, certain, "upload")
				}
				r.readNamed(file, project.FilesOf(*step), true, "read")
				r.readNamed(file, itemsAndArguments(*step), false, "")
			}
		}
	}
}

// itemsAndArguments may name files that other steps use through a variable.
func itemsAndArguments(step journey.Step) []string {
	names := slices.Sorted(maps.Values(step.With))
	if each, is := project.FieldsOf(step).(*form.Each); is {
		for _, item := range each.Each.List {
			names = slices.AppendSeq(append(names, form.TextOf(item)), maps.Values(form.FieldsOf("", item)))
		}
	}
	return names
}

func (r *reader) readNamed(stepFile string, names []string, certain bool, purpose string) {
	for _, typed := range names {
		for _, name := range r.fillings(typed) {
			places := project.UploadPlaces(stepFile, name)
			if !certain {
				places = slices.DeleteFunc(places, func(place string) bool { return !mayBeUpload(place) })
			}
			if !slices.ContainsFunc(places, r.readUpload) && certain && len(r.warnings) < maxFaults {
				r.warnings = append(r.warnings, stepFile+": the project has no file "+journey.Quote(name)+" to "+purpose)
			}
		}
	}
}

// mayBeUpload keeps a mere mention from bringing in a file such as .env, or one of the project's own.
func mayBeUpload(file string) bool {
	return project.RoleOf(file) == project.OtherFile && file != SumsName && !strings.Contains(file, ".lock.") &&
		!slices.ContainsFunc(strings.Split(file, "/"), project.Unsearched)
}

var mentionPatterns = []*regexp.Regexp{
	regexp.MustCompile(`["“]([^"“”]+)["”]`),
	regexp.MustCompile(`['‘]([^'‘’]+)['’]`),
	regexp.MustCompile(`(\{\{.+?\}\}|[^\s"“”'‘’,;()]*[^\s"“”'‘’,;().:!?])`),
}

// uploadNames lists the files that the literal reader finds in a step. Of a step that is left to a
// model, any word or quotation may be one.
func uploadNames(step string) (names []string, certain bool) {
	if plans, err := literal.Read(step); err == nil {
		for _, op := range slices.Concat(plans...) {
			if op.Kind == journey.Upload {
				names = append(names, op.Values...)
			}
		}
		return names, len(plans) == 1
	}
	for _, pattern := range mentionPatterns {
		for _, found := range pattern.FindAllStringSubmatch(step, -1) {
			names = append(names, found[1])
		}
	}
	return names, false
}

// fillings gives what a name becomes in each environment that defines all of its variables.
func (r *reader) fillings(typed string) []string {
	var filled []string
	for _, environment := range append(environmentNames(r.settings.Environments), "") {
		complete := true
		name := journey.Substitute(typed, func(name string) (value string, found bool) {
			// Those of the whole app come first, so that an environment's own outrank them.
			for _, v := range r.settings.Variables {
				if v.Name == name && (v.Environment == "" || v.Environment == environment) {
					value, found = v.Value, !v.Secret
				}
			}
			complete = complete && found
			return value, found
		})
		if complete && !slices.Contains(filled, name) {
			filled = append(filled, name)
		}
	}
	return filled
}
