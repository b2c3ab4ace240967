package project

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"approxima/internal/journey"
)

// A lock file uses the JSON names of a plan's fields, found by reflection so
// that a field added later is kept too. Its YAML library is not that of
// journeys, whose cost grows too fast for files of this size.

func fieldName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// encode leaves out what is empty, and puts a short list or mapping on one line.
func encode(value reflect.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch value.Kind() {
	case reflect.Pointer:
		return encode(value.Elem())
	case reflect.String:
		return encodeText(value.String())
	case reflect.Slice:
		node.Kind = yaml.SequenceNode
		for i := range value.Len() {
			node.Content = append(node.Content, encode(value.Index(i)))
		}
	case reflect.Struct:
		node.Kind = yaml.MappingNode
		for field, content := range value.Fields() {
			if !content.IsZero() && (content.Kind() != reflect.Slice || content.Len() > 0) {
				node.Content = append(node.Content, encodeText(fieldName(field)), encode(content))
			}
		}
	default:
		node.Value = fmt.Sprint(value.Interface())
	}
	if fitsOneLine(node) && value.Type() != reflect.TypeFor[journey.Op]() {
		node.Style = yaml.FlowStyle
	}
	return node
}

func fitsOneLine(node *yaml.Node) bool {
	const most = 72
	width := 0
	for _, child := range node.Content {
		if width += len(child.Value) + 2; width > most || child.Kind != yaml.ScalarNode || child.Style == yaml.LiteralStyle {
			return false
		}
	}
	return node.Kind != yaml.ScalarNode
}

// encodeText spells out whatever a reviewer could not see, or an editor would trim.
func encodeText(text string) *yaml.Node {
	node := &yaml.Node{}
	node.SetString(text)
	lines := strings.Split(text, "\n")
	unclear := func(line string) bool {
		return line == "" || line != strings.TrimSpace(line) || strings.ContainsFunc(line, func(c rune) bool { return !unicode.IsPrint(c) })
	}
	switch {
	case !utf8.ValidString(text) || slices.ContainsFunc(lines, unclear):
		node.Style = yaml.DoubleQuotedStyle
	case len(lines) > 1:
		node.Style = yaml.LiteralStyle
	}
	return node
}

// parseLockText returns the top of the file, or nil.
func (d *document) parseLockText(text string) *yaml.Node {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		d.report(1, "the lock file is empty", lockRemedy)
		return nil
	}
	if err == nil {
		if err = decoder.Decode(&second); errors.Is(err, io.EOF) {
			return first.Content[0]
		}
	}
	if fault, ok := errors.AsType[*yaml.ParserError](err); ok {
		d.report(max(1, fault.Line), "this is not valid YAML: "+fault.Message, lockRemedy)
	} else if err != nil {
		d.report(0, "this is not valid YAML: "+err.Error(), lockRemedy)
	} else {
		d.report(second.Line, "the file holds more than one YAML document", lockRemedy)
	}
	return nil
}

// valueAt returns what a mapping holds under key, or nil.
func valueAt(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// decode fills value from node, which messages call name.
func (d *document) decode(node *yaml.Node, value reflect.Value, name string, depth int) {
	refuse := func(cause string) { d.report(node.Line, name+" "+cause, lockRemedy) }
	switch kind := value.Kind(); {
	case depth > maxDepth:
		refuse(fmt.Sprintf("nests more than %d levels deep", maxDepth))
	case node.Kind == yaml.AliasNode:
		refuse("is an alias, which a lock file may not have")
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		d.decode(node, value.Elem(), name, depth)
	case kind == reflect.Struct && node.Kind == yaml.MappingNode:
		d.decodeFields(node, value, depth)
	case kind == reflect.Struct:
		refuse("must hold keys with values")
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		for i := 0; i < len(node.Content) && !d.full(); i++ {
			value.Set(reflect.Append(value, reflect.Zero(value.Type().Elem())))
			d.decode(node.Content[i], value.Index(i), "each item of "+name, depth+1)
		}
	case kind == reflect.Slice:
		refuse("must be a list")
	case kind == reflect.String && node.Kind == yaml.ScalarNode && node.Tag != "!!binary":
		// As typed, so that null and 007 stay text.
		value.SetString(node.Value)
	case node.Kind != yaml.ScalarNode || node.Decode(value.Addr().Interface()) != nil,
		value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)):
		refuse("has the wrong kind of value")
	}
}

func (d *document) decodeFields(mapping *yaml.Node, value reflect.Value, depth int) {
	var names []string
	for field := range value.Type().Fields() {
		names = append(names, fieldName(field))
	}
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content) && !d.full(); i += 2 {
		key := mapping.Content[i]
		switch index := slices.Index(names, key.Value); {
		case index < 0:
			d.unknownKey(field{key: key.Value, line: key.Line}, names)
		case lines[key.Value] > 0:
			d.report(key.Line, fmt.Sprintf("the key %s is already set on line %d", journey.Quote(key.Value), lines[key.Value]), "Keep one of the two")
		default:
			lines[key.Value] = key.Line
			d.decode(mapping.Content[i+1], value.Field(index), key.Value, depth+1)
		}
	}
}
