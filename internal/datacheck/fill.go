package datacheck

import (
	"encoding/json"
	"fmt"

	"approxima/internal/journey"
)

// untyped is a text that came from a variable, which may have been saved from a value of any type.
type untyped string

// FillJSON fills in the variables of a JSON value's texts. {"as_json": "$NAME"} becomes the JSON that the variable holds.
func FillJSON(raw json.RawMessage, lookup Lookup) ([]byte, error) {
	value, err := Decode(raw)
	if err == nil {
		value, err = fillValue(value, lookup)
	}
	return []byte(encode(value)), err
}

// fillValue changes value in place.
func fillValue(value any, lookup Lookup) (_ any, err error) {
	switch value := value.(type) {
	case string:
		text, err := Fill(value, lookup, nil)
		if len(journey.VariablesIn(value)) > 0 {
			return untyped(text), err
		}
		return text, err
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = fillValue(value[i], lookup)
		}
	case map[string]any:
		if source, isText := value["as_json"].(string); isText && len(value) == 1 {
			return heldJSON(source, lookup)
		}
		for key := range value {
			if value[key], err = fillValue(value[key], lookup); err != nil {
				break
			}
		}
	}
	return value, err
}

func heldJSON(source string, lookup Lookup) (any, error) {
	if journey.VariablePattern.FindString(source) != source {
		return nil, fmt.Errorf("as_json takes one variable and nothing else, not %q", source)
	}
	text, err := Fill(source, lookup, nil)
	if err != nil {
		return nil, err
	}
	value, err := Decode([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s holds no JSON; to use it as text, leave out as_json", source)
	}
	return value, nil
}

// Fill fills in a text's variables, each through escape if that is given.
func Fill(text string, lookup Lookup, escape func(string) string) (string, error) {
	var err error
	filled := journey.Substitute(text, func(name string) (string, bool) {
		value, known := lookup(name)
		if !known {
			err = fmt.Errorf("the variable %s has no value", name)
		} else if escape != nil {
			value = escape(value)
		}
		return value, known
	})
	return filled, err
}
