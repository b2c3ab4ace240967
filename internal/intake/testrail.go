package intake

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"approxima/internal/cases"
)

// element has its name in lower case.
type element struct {
	name     string
	text     []byte
	line     int
	children []*element
}

func (e *element) value() string { return strings.TrimSpace(string(e.text)) }

// all finds the elements of a name at any depth, but not inside each other.
func (e *element) all(name string) (found []*element) {
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (e *element) field(name string) string {
	for _, child := range e.children {
		if child.name == name {
			return withoutHTML(child.value())
		}
	}
	return ""
}

func parseXML(data []byte) (*element, error) {
	const deepest, mostElements = 200, 3_000_000
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // Its byte-order mark has had it decoded.
		}
		return charset.NewReaderLabel(label, input)
	}
	open := []*element{{}}
	for count := 0; ; {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if err != nil {
			return nil, cases.Remark{Line: line, Text: "this is not well-formed XML (" + err.Error() + "). Export it again"}
		}
		switch inner := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if count++; len(open) > deepest || count > mostElements {
				return nil, cases.Remark{Line: line, Text: "the XML is nested more than 200 deep, or has more than 3 million elements. Export fewer cases at a time"}
			}
			child := &element{name: strings.ToLower(token.Name.Local), line: line}
			inner.children, open = append(inner.children, child), append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			inner.text = append(inner.text, token...)
		}
	}
}

func (f *File) readXML(data []byte) error {
	root, err := parseXML(data)
	if err != nil {
		return err
	}
	if len(root.all("case")) == 0 {
		return cases.Remark{Text: "the XML has no <case> elements, so it is no export of TestRail. From another tool, export CSV or XLSX"}
	}
	f.Format = "TestRail XML"
	unused := map[string]bool{}
	f.addSection(root, "", unused)
	f.warnOfFields(slices.Sorted(maps.Keys(unused)))
	return nil
}

func (f *File) addSection(e *element, path string, unused map[string]bool) {
	if e.name == "section" {
		path += "/" + e.field("name")
		if e.field("description") != "" {
			unused["section description"] = true
		}
	}
	for _, child := range e.children {
		if child.name == "case" {
			f.addCase(child, path, unused)
		} else {
			f.addSection(child, path, unused)
		}
	}
}

func (f *File) addCase(e *element, path string, unused map[string]bool) {
	c := cases.Case{ID: e.field("id"), Title: e.field("title"), Line: e.line}
	c.TagFolder(path)
	fields := &element{children: slices.Clone(e.children)}
	for _, custom := range e.all("custom") {
		fields.children = append(fields.children, custom.children...)
	}
	c.Preconditions = fields.field("preconds")
	actions, results := cases.Items(fields.field("steps"), e.line, true), wholeItems(fields.field("expected"), e.line)
	var closing []cases.Step
	if c.Steps = cases.Pair(actions, nil, results); len(actions) == 0 {
		c.Steps, closing = nil, c.Steps
	}
	for _, field := range fields.children {
		switch field.name {
		case "id", "title", "custom", "preconds", "steps", "expected":
		case "mission", "goals", "description":
			c.Describe(field.value())
		case "labels":
			c.Tag(field.value())
			for _, label := range field.children {
				c.Tag(label.value() + "\n" + label.field("title"))
			}
		case "steps_separated":
			for _, step := range field.all("step") {
				c.Steps = append(c.Steps, f.separatedStep(step)...)
			}
		default:
			if field.value() != "" || len(field.children) > 0 {
				unused[field.name] = true
			}
		}
	}
	c.Steps = append(c.Steps, closing...)
	f.Cases = append(f.Cases, c)
}

func (f *File) separatedStep(step *element) []cases.Step {
	one := func(text string) []cases.Item { return []cases.Item{{Text: text, Line: step.line}} }
	action := sharedStep(f, step.line, step.field("shared_step_id"), step.field("content"))
	return cases.Pair(one(action), one(step.field("additional_info")), one(step.field("expected")))
}
