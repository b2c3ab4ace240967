package editor

import (
	"reflect"
	"regexp"
	"strings"
	"sync"

	"approxima/internal/form"
)

// kind is a sort of step, as the editor's scripts read it.
type kind struct {
	Key     string   `json:"key"`
	Summary string   `json:"summary"`
	Lists   []string `json:"lists,omitempty"`
	Fields  []field  `json:"fields"`
}

// field adds what is needed to choose a key's controls.
type field struct {
	form.Field
	// KeepsZero says that an empty text or false means something other than leaving the key out.
	KeepsZero bool `json:"keeps_zero,omitempty"`
	// Sources are the keys of a value that is a list, a variable, or an object with one of them.
	Sources []string `json:"sources,omitempty"`
}

const conditionType form.Type = "condition"

var kinds = sync.OnceValue(func() (all []kind) {
	for _, each := range form.Kinds() {
		types := typesByKey(reflect.TypeOf(each.New()).Elem())
		described := kind{Key: each.Key, Summary: each.Summary, Lists: each.Lists}
		for _, key := range form.Describe(each) {
			described.Fields = append(described.Fields, fieldOf(key, types[key.Key]))
		}
		all = append(all, described)
	}
	return all
})

func fieldOf(described form.Field, t reflect.Type) field {
	f := field{Field: described, KeepsZero: t.Kind() == reflect.Pointer && (described.Type == form.Text || described.Type == form.Boolean)}
	// A doc that spells out braces is for those who write files. Here the controls say it.
	switch t {
	case reflect.TypeFor[form.Condition]():
		if f.Type = conditionType; strings.Contains(f.Doc, "{") {
			f.Doc = "A check, in the words of any other step."
		}
	case reflect.TypeFor[form.Items]():
		f.Sources, f.Doc = []string{"csv", "elements"}, "A list, a variable that holds one, the rows of a CSV file, or the elements that match a target."
	}
	return f
}

func typesByKey(t reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, member := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		types[key] = member.Type
	}
	return types
}

var capitals = regexp.MustCompile(`\b(json|sql|url|csv|http)\b|^.`)

// labelOf words a key as editor-inputs.js does.
func labelOf(key string) string {
	return capitals.ReplaceAllStringFunc(strings.ReplaceAll(key, "_", " "), strings.ToUpper)
}
