package project

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"approxima/internal/catalog"
	"approxima/internal/form"
)

var update = flag.Bool("update", false, "write the published schemas anew")

func TestThePublishedSchemasAreCurrent(t *testing.T) {
	for name, want := range map[string][]byte{"journey.json": JourneySchema(), "project.json": ProjectSchema()} {
		file := filepath.Join("../../docs/schemas", name)
		if *update {
			if err := os.WriteFile(file, want, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if have, _ := os.ReadFile(file); !bytes.Equal(bytes.ReplaceAll(have, []byte("\r"), nil), want) {
			t.Errorf("docs/schemas/%s is out of date. Run: go test ./internal/project -run Published -update", name)
		}
	}
}

// validator reads YAML as an editor does, with none of this package's code.
func validator(t *testing.T, published []byte) func(text string) error {
	var parsed jsonschema.Schema
	if err := json.Unmarshal(published, &parsed); err != nil {
		t.Fatal(err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for key, property := range parsed.Properties {
		if property.Description == "" {
			t.Errorf("%s has no description", key)
		}
	}
	return func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%s\n%v", text, err)
		}
		return resolved.Validate(value)
	}
}

func TestTheSchemasTakeEveryExample(t *testing.T) {
	journeys, projects := validator(t, JourneySchema()), validator(t, ProjectSchema())
	var texts []string
	err := filepath.WalkDir("../demo/journeys", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".yaml" && !strings.Contains(path, ".lock.") {
			text, _ := os.ReadFile(path)
			texts = append(texts, string(text))
		}
		return err
	})
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		text, _ := os.ReadFile(page)
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			texts = append(texts, block[1], "steps:\n"+block[1])
		}
	}
	read := 0
	for _, text := range texts {
		validate := journeys
		if _, err := ReadSettings("approxima.yaml", []byte(text)); err == nil {
			validate = projects
		} else if len(readJourney(content(text), "j.yaml").problems) > 0 {
			continue
		}
		if read++; validate(text) != nil {
			t.Errorf("%s\n%v", text, validate(text))
		}
	}
	if err != nil || read < 15 {
		t.Errorf("only %d examples were read: %v", read, err)
	}
}

func TestTheSchemasRefuseWhatTheReaderDoes(t *testing.T) {
	journeys, projects := validator(t, JourneySchema()), validator(t, ProjectSchema())
	for _, text := range []string{
		"stpes: [Reload]", "name: Empty", "steps: Reload", "steps: [5]", "viewport: tablet\nexpect: Hi", "steps: [{skill: A, wth: {}}]",
		"steps: [{repaet: 2, steps: [Reload]}]", "steps: [{if: Hi, then: [{request: GET /, stauts: 200}]}]",
		"steps: [Reload]\nafter: [{clear: all}]", "steps: [{sql: SELECT 1}]", "steps: [{log: [a]}]",
	} {
		if _, err := ReadDocument("j.yaml", []byte(text)); err == nil || journeys(text) == nil {
			t.Errorf("%q was taken by the schema, or by the reader: %v", text, err)
		}
	}
	for _, text := range []string{"url: localhost", "environments: {a: {uri: b}}", "suites: {A: {notify: [{when: never, email: a@b.test}]}}", "secrets: {A: b}"} {
		if _, err := ReadSettings("approxima.yaml", []byte(text)); err == nil || projects(text) == nil {
			t.Errorf("%q was taken by the schema, or by the reader: %v", text, err)
		}
	}
}

func TestEveryKeyOfADocumentIsOneOfAFile(t *testing.T) {
	var keys []string
	for _, field := range form.Describe(form.Kind{New: func() form.Fields {
		return &struct {
			catalog.Document
			form.Fields
		}{}
	}}) {
		keys = append(keys, field.Key)
	}
	if slices.Sort(keys); !slices.Equal(keys, slices.Sorted(slices.Values(journeyKeys))) {
		t.Errorf("a document has %v, and a file %v", keys, journeyKeys)
	}
}
