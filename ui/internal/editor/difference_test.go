package editor

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/literal"
	"approxima/ui/internal/view"
)

func TestDifferenceShowsChangesAndFoldsTheRest(t *testing.T) {
	written := func(words string) (d catalog.Document) {
		for word := range strings.FieldsSeq(words) {
			d.Steps = append(d.Steps, catalog.Step{Text: word})
		}
		return d
	}
	before := written("a b c d e f g h i")
	want := []view.Line{
		{Kind: view.Same, Text: "a"}, {Kind: view.Removed, Text: "b"}, {Kind: view.Added, Text: "B"}, {Kind: view.Same, Text: "c"}, {Kind: view.Same, Text: "d"},
		{Kind: view.Folded, Text: "3 unchanged lines"}, {Kind: view.Same, Text: "h"}, {Kind: view.Same, Text: "i"}, {Kind: view.Added, Text: "j"},
	}
	if got := difference(before, written("a B c d e f g h i j")); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := difference(before, before); got != nil {
		t.Errorf("a document differs from itself: %v", got)
	}
}

func TestDifferenceCoversEveryField(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[catalog.Document]()) {
		var changed catalog.Document
		switch value := reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Pointer:
			value.Set(reflect.New(field.Type.Elem()))
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 2, 2))
		default:
			value.SetString("changed")
		}
		if len(difference(catalog.Document{}, changed)) == 0 {
			t.Errorf("the history does not show a change of %s", field.Name)
		}
	}
}

func TestExamplesNeedNoModel(t *testing.T) {
	for _, group := range examples {
		for _, sentence := range group.sentences {
			if _, err := literal.Read(sentence); err != nil {
				t.Errorf("%s: %v", sentence, err)
			}
		}
	}
}
