package project

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"approxima/internal/form"
)

// SchemaComment is the first line of a file whose editor is to complete it from the schema at a path or an address.
// A relative path is taken from the file's folder.
func SchemaComment(location string) string {
	return "# yaml-language-server: $schema=" + filepath.ToSlash(location) + "\n"
}

// schema is a JSON Schema of draft 7, the latest that editors know fully.
type schema map[string]any

func (s schema) with(others schema) schema {
	both := maps.Clone(s)
	maps.Copy(both, others)
	return both
}

func (s schema) about(description string, examples ...any) schema {
	if description != "" {
		s = s.with(schema{"description": description})
	}
	if len(examples) > 0 {
		s = s.with(schema{"examples": examples})
	}
	return s
}

func (s schema) published(title string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s.with(schema{"$schema": "http://json-schema.org/draft-07/schema#", "title": title})) // It holds nothing but JSON.
	return text.Bytes()
}

var (
	// A value is kept as it was typed, so what YAML takes for a number is a text too.
	textSchema     = schema{"type": []string{"string", "number", "boolean"}}
	optionalSchema = schema{"type": []string{"string", "number", "boolean", "null"}}
	sentenceSchema = schema{"type": "string", "pattern": `\S`}
	flagSchema     = schema{"enum": []any{true, false, "yes", "no"}}
	wordsSchema    = oneOrMore(optionalSchema)
)

func oneOrMore(item schema) schema {
	return schema{"anyOf": []schema{{"type": "array", "items": item}, item}}
}

func mapOf(value schema) schema {
	return schema{"type": []string{"object", "null"}, "additionalProperties": value}
}

// objectOf takes its keys from the list that the reader has, so that a key cannot be read and yet refused by editors.
func objectOf(keys []string, described map[string]schema) schema {
	properties := schema{}
	for _, key := range keys {
		properties[key] = schema{}.with(described[key])
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}

func limitSchemas(others map[string]schema) map[string]schema {
	amount := schema{"type": []string{"number", "string"}}
	others["time_limit"] = amount.about("Minutes, or a duration such as 90s. From 1 to 60 minutes.", 5)
	others["turn_limit"] = amount.about("The most model calls.", 100)
	others["cost_limit"] = amount.about("The most US dollars spent on the model.", 0.5)
	return others
}

var stepsSchema = schema{"type": []string{"array", "null"}, "items": schema{"$ref": "#/definitions/step"}}

// JourneySchema is the JSON Schema of a journey's or a skill's file.
func JourneySchema() []byte {
	return objectOf(journeyKeys, limitSchemas(map[string]schema{
		"name":          optionalSchema.about("The name in reports. Left out, that of the file.", "Buy a lamp"),
		"description":   optionalSchema.about("A note for readers."),
		"case_id":       optionalSchema.about("The id of the case in a test manager.", "C1042"),
		"preconditions": optionalSchema.about("What must be true beforehand. It is shown, and never run."),
		"start":         optionalSchema.about("A path under the base URL, or a whole address.", "/products"),
		"steps":         stepsSchema.about("What to do and check, in order."),
		"goal":          sentenceSchema.about("An aim for which a model finds the steps, in place of steps.", "Buy the cheapest lamp"),
		"expect":        sentenceSchema.about("One closing check.", `The total is "$18.00"`),
		"after":         stepsSchema.about("Steps that clean up, whatever the verdict."),
		"credential":    textSchema.about("The credential of approxima.yaml that it starts signed in with.", "customer"),
		"tags":          wordsSchema.about("Labels to select it by.", []string{"smoke"}),
		"viewport":      schema{"enum": viewports}.about("The screen: desktop is 1280×720, and mobile 390×844 with touch."),
		"locale":        textSchema.about("The browser's language.", "fr-FR"),
		"timezone":      sentenceSchema.about("The browser's time zone.", "Europe/Paris"),
		"as_task":       flagSchema.about("Give the model the name and all steps as one task."),
		"disabled":      flagSchema.about("Skip it."),
		"quarantined":   flagSchema.about("Run and report it without setting the exit code."),
		"should_fail":   flagSchema.about("Tell comparisons of agents that failing is the correct verdict."),
		"shadow":        flagSchema.about("False keeps it out of shadow runs, which act on the app a second time."),
	})).with(schema{
		"anyOf":       []schema{{"required": []string{"steps"}}, {"required": []string{"goal"}}, {"required": []string{"expect"}}},
		"definitions": stepDefinitions(),
	}).published("An Approxima journey or skill")
}

func stepDefinitions() schema {
	definitions := schema{"skill": objectOf([]string{"skill", "with"}, map[string]schema{
		"skill": textSchema.about("The skill's name, or that of its file.", "Sign in"),
		"with":  mapOf(schema{}).about("Variables that last as long as the skill.", schema{"USER": "ada"}),
	}).with(schema{"required": []string{"skill"}}).about("Do the steps of a skill")}
	for _, kind := range form.Kinds() {
		definitions[kind.Key] = keysSchema(form.Describe(kind), kind.Lists).about(kind.Summary)
	}
	choices := []schema{sentenceSchema.about("A sentence that says what to do or check.", `Click "Sign in"`)}
	for _, key := range stepKeys {
		choices = append(choices, schema{"$ref": "#/definitions/" + key})
	}
	return definitions.with(schema{"step": schema{"anyOf": choices}})
}

func keysSchema(fields []form.Field, lists []string) schema {
	described, required := map[string]schema{}, []string{}
	for _, key := range lists {
		described[key] = stepsSchema.about(listDocs[key])
	}
	for _, field := range fields {
		if described[field.Key] = fieldSchema(field).about(field.Doc, examplesOf(field)...); field.Required {
			required = append(required, field.Key)
		}
	}
	return objectOf(slices.Collect(maps.Keys(described)), described).with(schema{"required": required})
}

var listDocs = map[string]string{
	"then": "The steps to do if the check holds.", "else": "The steps to do if it does not.", "steps": "The steps of each round.",
}

func fieldSchema(field form.Field) schema {
	switch field.Type {
	case form.Text:
		if len(field.Enum) > 0 {
			return schema{"enum": field.Enum}
		}
		return textSchema
	case form.Integer, form.Number, form.Boolean:
		return schema{"type": field.Type}
	case form.List:
		return oneOrMore(fieldSchema(*field.Of))
	case form.Map:
		return schema{"type": "object", "additionalProperties": fieldSchema(*field.Of)}
	case form.Object:
		return keysSchema(field.Fields, nil)
	default:
		return schema{}
	}
}

// examplesOf reads a field's example, which is written as in a file.
func examplesOf(described form.Field) []any {
	if described.Example == "" {
		return nil
	}
	d := &document{}
	for _, f := range d.fields(field{value: d.parse(content("example: " + described.Example))}, "") {
		if value := d.data(f); len(d.problems) == 0 && (described.Type != form.Text || isJSONWord(described.Example)) {
			return []any{value}
		}
	}
	return []any{described.Example}
}
