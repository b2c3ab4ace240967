package form

import (
	"reflect"
	"strings"
)

// Type is the sort of value that a field takes.
type Type string

// The types. Where text is wanted a number or a boolean is taken too, and where a list is wanted, its only item.
const (
	Text    Type = "text"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	List    Type = "list"
	Map     Type = "map"
	Object  Type = "object"
	// Any is a Value: a text, or any other JSON.
	Any Type = "any"
)

// Field describes one key of a step.
type Field struct {
	Key     string   `json:"key,omitempty"`
	Type    Type     `json:"type"`
	Doc     string   `json:"doc,omitempty"`
	Example string   `json:"example,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Code    bool     `json:"code,omitempty"`
	// Required is true of the kind's own key, and of a field with the tag required:"true".
	Required bool `json:"required,omitempty"`
	// Of describes the items of a List and the values of a Map, and Fields the keys of an Object.
	Of     *Field  `json:"of,omitempty"`
	Fields []Field `json:"fields,omitempty"`

	index []int
}

// Describe lists the fields of a kind, its own key first. The keys in its Lists are not among them.
func Describe(kind Kind) []Field {
	fields := fieldsOf(reflect.TypeOf(kind.New()).Elem())
	fields[0].Required = true
	return fields
}

func fieldsOf(t reflect.Type) []Field {
	var fields []Field
	for _, member := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		field := shapeOf(member.Type)
		field.Key, field.Doc, field.Example, field.index = key, member.Tag.Get("doc"), member.Tag.Get("example"), member.Index
		_, field.Code = member.Tag.Lookup("code")
		field.Required = member.Tag.Get("required") == "true"
		if values := member.Tag.Get("enum"); values != "" {
			field.Enum = strings.Split(values, ",")
		}
		fields = append(fields, field)
	}
	return fields
}

func shapeOf(t reflect.Type) Field {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch value := reflect.Zero(t); {
	case readsItself(t) || t.Kind() == reflect.Interface:
		return Field{Type: Any}
	case t.Kind() == reflect.Bool:
		return Field{Type: Boolean}
	case value.CanInt() || value.CanUint():
		return Field{Type: Integer}
	case value.CanFloat():
		return Field{Type: Number}
	case t.Kind() == reflect.Slice:
		return Field{Type: List, Of: new(shapeOf(t.Elem()))}
	case t.Kind() == reflect.Map:
		return Field{Type: Map, Of: new(shapeOf(t.Elem()))}
	case t.Kind() == reflect.Struct:
		return Field{Type: Object, Fields: fieldsOf(t)}
	default:
		return Field{Type: Text}
	}
}
