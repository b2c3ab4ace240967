package form

import (
	"bytes"
	"encoding/json"
)

// Value is any JSON, as it was written.
type Value = json.RawMessage

// TextOf is a value as a variable holds it: a text as it is, null as nothing, and all else as JSON.
func TextOf(value Value) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // A value that was not given has no text.
	return compact.String()
}

// marshal leaves <, > and & as they are, since a Value may be shown or sent as it stands.
func marshal(value any) (Value, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}
