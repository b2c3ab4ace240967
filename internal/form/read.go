package form

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Find returns the kind that a step with these keys is. One kind's key may be a field of another.
func Find(keys ...string) (Kind, bool) {
	found, most := Kind{}, 0
	for _, kind := range Kinds() {
		if !slices.Contains(keys, kind.Key) {
			continue
		}
		known := 0
		for _, field := range Describe(kind) {
			if slices.Contains(keys, field.Key) {
				known++
			}
		}
		if known > most {
			found, most = kind, known
		}
	}
	return found, most > 0
}

// Read takes a step as a JSON object, and passes over the steps inside it. Fields is a pointer to the
// kind's struct, or nil if no key names a kind. The faults are by key, with "" for the step as a whole.
func Read(fields json.RawMessage) (Kind, Fields, map[string]string) {
	var given map[string]Value
	if json.Unmarshal(fields, &given) != nil {
		return Kind{}, nil, map[string]string{"": "a step is a sentence, or keys with their values"}
	}
	kind, found := Find(slices.Collect(maps.Keys(given))...)
	if !found {
		keys := []string{"skill"}
		for _, kind := range Kinds() {
			keys = append(keys, kind.Key)
		}
		return Kind{}, nil, map[string]string{"": "a step that is no sentence needs one of the keys " + strings.Join(keys, ", ")}
	}
	read, described, faults := kind.New(), Describe(kind), map[string]string{}
	var keys []string
	for _, field := range described {
		keys = append(keys, field.Key)
		value, isGiven := given[field.Key]
		if !isGiven {
			continue
		}
		value, err := field.fitted(value)
		if err == nil {
			err = json.Unmarshal(value, reflect.ValueOf(read).Elem().FieldByIndex(field.index).Addr().Interface())
		}
		if err != nil {
			faults[field.Key] = fmt.Sprintf("%s: %s", field.Key, err)
		}
	}
	keys = append(keys, kind.Lists...)
	for key := range given {
		if !slices.Contains(keys, key) {
			faults[key] = fmt.Sprintf("%q is no key of this step, which takes %s", key, strings.Join(keys, ", "))
		}
	}
	if len(faults) == 0 {
		maps.Copy(faults, read.Faults())
	}
	for _, field := range described {
		if _, isGiven := given[field.Key]; field.Required && !isGiven && faults[field.Key] == "" {
			faults[field.Key] = fmt.Sprintf("this step needs the key %s", field.Key)
		}
	}
	if len(faults) == 0 {
		return kind, read, nil
	}
	return kind, read, faults
}

// Joined is the faults in one line, in the order of their keys.
func Joined(faults map[string]string) string {
	var sentences []string
	for _, key := range slices.Sorted(maps.Keys(faults)) {
		sentences = append(sentences, faults[key])
	}
	return strings.Join(sentences, "; ")
}

func readsItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

// fitted gives a value the very type that the field has, if it plainly means one.
func (f Field) fitted(value Value) (Value, error) {
	value = bytes.TrimSpace(value)
	if f.Type == Any || string(value) == "null" {
		return value, nil
	}
	text := TextOf(value)
	switch f.Type {
	case Text:
		if value[0] == '[' || value[0] == '{' {
			return nil, errors.New("a text is wanted here; put it in quotes if it begins with a bracket or holds a colon")
		}
		if len(f.Enum) > 0 && text != "" {
			at := slices.IndexFunc(f.Enum, func(known string) bool { return strings.EqualFold(known, text) })
			if at < 0 {
				return nil, fmt.Errorf("%q is not one of %s", text, strings.Join(f.Enum, ", "))
			}
			text = f.Enum[at]
		}
		return json.Marshal(text)
	case Integer:
		return fitting[int](text, "a whole number")
	case Number:
		return fitting[float64](text, "a number")
	case Boolean:
		return fitting[bool](text, "true or false")
	case List:
		var items []Value
		if json.Unmarshal(value, &items) != nil {
			items = []Value{value}
		}
		for at, item := range items {
			var err error
			if items[at], err = f.Of.fitted(item); err != nil {
				return nil, fmt.Errorf("item %d: %w", at+1, err)
			}
		}
		return marshal(items)
	default:
		return f.fittedKeys(value)
	}
}

func (f Field) fittedKeys(value Value) (Value, error) {
	var members map[string]Value
	if json.Unmarshal(value, &members) != nil {
		return nil, errors.New("keys with their values are wanted here, as in {name: value}")
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		of := f.Of
		if at := slices.IndexFunc(f.Fields, func(field Field) bool { return field.Key == key }); at >= 0 {
			of = &f.Fields[at]
		}
		if of == nil {
			return nil, fmt.Errorf("%q is no key here", key)
		}
		var err error
		if members[key], err = of.fitted(members[key]); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return marshal(members)
}

func fitting[T any](text, wanted string) (Value, error) {
	if json.Unmarshal([]byte(text), new(T)) != nil {
		return nil, fmt.Errorf("%s is wanted here", wanted)
	}
	return Value(text), nil
}
