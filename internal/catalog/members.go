package catalog

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Member is one key of a JSON object, with its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Members are a JSON object in the order in which it was written.
type Members []Member

// MembersOf gives none for what is no object.
func MembersOf(object json.RawMessage) (members Members) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var member Member
		key, _ := decoder.Token()
		if member.Key, _ = key.(string); decoder.Decode(&member.Value) != nil {
			return nil
		}
		members = append(members, member)
	}
	return members
}

// Get returns the value of key, or nil.
func (m Members) Get(key string) json.RawMessage {
	if at := slices.IndexFunc(m, func(member Member) bool { return member.Key == key }); at >= 0 {
		return m[at].Value
	}
	return nil
}

// Without is a copy that lacks the keys.
func (m Members) Without(keys ...string) Members {
	return slices.DeleteFunc(slices.Clone(m), func(member Member) bool { return slices.Contains(keys, member.Key) })
}

// JSON writes the object.
func (m Members) JSON() json.RawMessage {
	pairs := make([]json.RawMessage, len(m))
	for i, member := range m {
		pairs[i] = slices.Concat(JSONText(member.Key), []byte(":"), member.Value)
	}
	return enclosed('{', pairs, '}')
}

// JSONList writes values as an array.
func JSONList(values []json.RawMessage) json.RawMessage { return enclosed('[', values, ']') }

func enclosed(opener byte, parts []json.RawMessage, closer byte) json.RawMessage {
	whole := []byte{opener}
	for i, part := range parts {
		if i > 0 {
			whole = append(whole, ',')
		}
		whole = append(whole, part...)
	}
	return append(whole, closer)
}

// JSONText writes a string, and leaves <, > and & as they are.
func JSONText(text string) json.RawMessage {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string can be encoded.
	return bytes.TrimSpace(quoted.Bytes())
}

// Canonical respells JSON so that equal values are equal bytes. Numbers and the order of keys stay as they are.
func Canonical(value json.RawMessage) json.RawMessage {
	var text string
	var items []json.RawMessage
	switch value = bytes.TrimSpace(value); {
	case !json.Valid(value):
	case value[0] == '"' && json.Unmarshal(value, &text) == nil:
		return JSONText(text)
	case value[0] == '[' && json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			items[i] = Canonical(item)
		}
		return JSONList(items)
	case value[0] == '{':
		members := MembersOf(value)
		for i, member := range members {
			members[i].Value = Canonical(member.Value)
		}
		return members.JSON()
	}
	return value
}

// Keys lists the keys in order.
func (m Members) Keys() []string {
	keys := make([]string, len(m))
	for i, member := range m {
		keys[i] = member.Key
	}
	return keys
}
