// Package datacheck checks data against a step's `expect`, and picks out what its `save` names.
// Requests, storage, query rows and script results all use it. It does no I/O.
package datacheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"approxima/internal/journey"
)

// Subject is what is checked. A place in it is a JSONPath, "text" or "header NAME".
type Subject struct {
	// Body is JSON, unless only "text" and headers are asked of it.
	Body    []byte
	Headers http.Header
	// Document is the JSON that paths look in, if that is not Body.
	Document []byte
	// Loose says that its source has texts where numbers and booleans are meant, as a form does.
	Loose bool
}

// Lookup gives the value of a variable.
type Lookup = func(name string) (string, bool)

// Finding is the outcome of one comparison.
type Finding struct {
	Place, Expected, Seen string
	Holds                 bool
}

// Mismatch is an error that is the data's fault, and so fails a step. Any other error is the step's own.
type Mismatch struct{ Reason string }

func (m *Mismatch) Error() string { return m.Reason }

// Hidden is the finding without the value that was seen.
func (f Finding) Hidden() Finding {
	if f.Seen != nothing {
		f.Seen = "a value that is hidden"
	}
	return f
}

const nothing = "nothing there"

// Err is nil for a finding that holds.
func (f Finding) Err() error {
	if f.Holds {
		return nil
	}
	return &Mismatch{fmt.Sprintf("expected %s, but saw %s", f.Expected, f.Seen)}
}

// Check makes the comparisons of expect, in the order of their places, up to the first that does not
// hold, for which it returns a *Mismatch. Seen is whole: redact it before it is shortened.
func Check(subject Subject, expect map[string]json.RawMessage, lookup Lookup) ([]Finding, error) {
	var findings []Finding
	data := reader{Subject: subject}
	for _, place := range slices.Sorted(maps.Keys(expect)) {
		found, err := data.at(place, lookup)
		if err != nil {
			return findings, err
		}
		some, err := found.check(place, expect[place], lookup)
		if findings = append(findings, some...); err != nil {
			return findings, err
		}
	}
	return findings, nil
}

// CheckText is Check for one text, which is nil if there is none.
func CheckText(name string, text *string, expected json.RawMessage, lookup Lookup) ([]Finding, error) {
	found := selection{isSingular: true, isLoose: true}
	if text != nil {
		found.nodes = []any{*text}
	}
	return found.check(name, expected, lookup)
}

// Save returns the value at each variable's place: a text as it is, and anything else as JSON.
// A path that can match several values gives a list, unless it is a filter that matches just one.
func Save(subject Subject, save map[string]string, lookup Lookup) (map[string]string, error) {
	values, data := map[string]string{}, reader{Subject: subject}
	for _, name := range slices.Sorted(maps.Keys(save)) {
		found, err := data.at(save[name], lookup)
		switch {
		case err != nil:
			return nil, err
		case len(found.nodes) == 0:
			return nil, &Mismatch{fmt.Sprintf("there is nothing at %s to save as %s", save[name], name)}
		case found.isSingular || len(found.nodes) == 1 && strings.Contains(save[name], "[?"):
			values[name] = Text(found.nodes[0])
		default:
			values[name] = Text(found.nodes)
		}
	}
	return values, nil
}

// ExpectFault says what is wrong with an `expect`, or is empty.
func ExpectFault(expect map[string]json.RawMessage) string {
	for _, place := range slices.Sorted(maps.Keys(expect)) {
		if fault := placeFault(place); fault != "" {
			return fault
		}
		if fault := ValueFault(expect[place]); fault != "" {
			return place + ": " + fault
		}
	}
	return ""
}

// NameFault says why a text cannot name a variable, or is empty.
func NameFault(name string) string {
	if journey.ValidVariableName(name) {
		return ""
	}
	return fmt.Sprintf("%q cannot name a variable. %s", name, journey.VariableNameRule)
}

// SaveFault says what is wrong with a `save`, or is empty.
func SaveFault(save map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(save)) {
		if fault := NameFault(name); fault != "" {
			return fault
		}
		if fault := placeFault(save[name]); fault != "" {
			return fault
		}
	}
	return ""
}

func placeFault(place string) string {
	if _, isHeader := headerIn(place); isHeader || place == "text" {
		return ""
	}
	if _, err := parsePath(place, func(string) (string, bool) { return "x", true }); err != nil {
		return err.Error()
	}
	return ""
}

func headerIn(place string) (string, bool) {
	name, isHeader := strings.CutPrefix(place, "header ")
	return strings.TrimSpace(name), isHeader && strings.TrimSpace(name) != ""
}

var quotedInPath = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)

// parsePath fills in variables only between quotes, where they cannot become syntax.
func parsePath(place string, lookup Lookup) (*jsonpath.Path, error) {
	var unknown error
	filled := quotedInPath.ReplaceAllStringFunc(place, func(quoted string) string {
		text, err := Fill(quoted, lookup, func(value string) string {
			escaped := encode(value)
			if escaped = escaped[1 : len(escaped)-1]; quoted[0] == '\'' {
				return strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(escaped)
			}
			return escaped
		})
		unknown = errors.Join(unknown, err)
		return text
	})
	if unknown != nil {
		return nil, unknown
	}
	path, err := jsonpath.Parse(filled)
	if err != nil {
		return nil, fmt.Errorf("%q is no JSONPath (%s); write one such as $.items[0].name, with any variable in quotes", place, strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	return path, nil
}

// reader decodes a subject's body once, and only if a path asks for it.
type reader struct {
	Subject
	document  any
	isDecoded bool
}

func (r *reader) at(place string, lookup Lookup) (selection, error) {
	found := selection{isSingular: true, isLoose: true}
	if name, isHeader := headerIn(place); isHeader {
		if values := r.Headers.Values(name); len(values) > 0 {
			found.nodes = []any{strings.Join(values, ", ")}
		}
		return found, nil
	}
	if place == "text" {
		found.nodes = []any{string(r.Body)}
		return found, nil
	}
	path, err := parsePath(place, lookup)
	if err != nil {
		return found, err
	}
	if !r.isDecoded {
		if r.Document == nil {
			r.Document = r.Body
		}
		if r.document, err = Decode(r.Document); err != nil {
			return found, &Mismatch{fmt.Sprintf("expected JSON to look for %s in, but the body is none", place)}
		}
		r.isDecoded = true
	}
	found = selection{nodes: path.Select(r.document), isSingular: path.Query().Singular() != nil, isLoose: r.Loose}
	if segments := path.Query().Segments(); !found.isSingular && namesOneField(segments[len(segments)-1]) {
		found.lacking = len(jsonpath.New(spec.Query(true, segments[:len(segments)-1]...)).Select(r.document)) - len(found.nodes)
	}
	return found, nil
}

func namesOneField(segment *spec.Segment) bool {
	_, isName := segment.Selectors()[0].(spec.Name)
	return isName && len(segment.Selectors()) == 1 && !segment.IsDescendant()
}
