package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/shadow"
)

const (
	stepRule   = catalog.StepRule
	amountRule = `A limit is a number, or text such as "90s".`
)

// These stand in for the types whose JSON is not that of their Go fields.
type (
	stepSchema   struct{}
	amountSchema struct{}
	statusSchema struct{}
)

// Schema leaves the fields of a form to the check of the document, which places each fault and lets a draft have some.
func (stepSchema) Schema(huma.Registry) *huma.Schema {
	choices := []*huma.Schema{{Type: huma.TypeString}, {
		Type: huma.TypeObject, Required: []string{"skill"}, AdditionalProperties: false,
		Properties: map[string]*huma.Schema{
			"skill": {Type: huma.TypeString, Pattern: `\S`}, "with": {Type: huma.TypeObject, Description: "The skill's arguments."},
		},
	}}
	var forms []*huma.Schema
	for _, kind := range form.Kinds() {
		keys := map[string]*huma.Schema{}
		for _, field := range form.Describe(kind) {
			keys[field.Key] = &huma.Schema{Description: field.Doc}
		}
		for _, list := range kind.Lists {
			keys[list] = &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Description: stepRule}}
		}
		forms = append(forms, &huma.Schema{Type: huma.TypeObject, Description: kind.Summary, Required: []string{kind.Key}, Properties: keys})
	}
	return &huma.Schema{
		Description: stepRule + " " + prefix + "/schemas/journey.json has the type of each field.",
		OneOf:       append(choices, &huma.Schema{AnyOf: forms}),
	}
}

func (amountSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Description: amountRule, OneOf: []*huma.Schema{{Type: huma.TypeString}, {Type: huma.TypeNumber}}}
}

func (statusSchema) Schema(huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, status := range []journey.Status{
		journey.Queued, journey.Running, journey.Passed, journey.Failed, journey.Indeterminate, journey.Skipped, journey.Cancelled,
	} {
		schema.Enum = append(schema.Enum, string(status))
	}
	return schema
}

// schemaName keeps package shadow's Comparison and Point apart from the others of those names.
func schemaName(t reflect.Type, hint string) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.PkgPath() == reflect.TypeFor[shadow.Comparison]().PkgPath() {
		return "Paired" + t.Name()
	}
	return huma.DefaultSchemaNamer(t, hint)
}

func init() { huma.DefaultArrayNullable = false }

// document is the OpenAPI document before its routes are added. Requests are checked against its schemas.
func document(version string) *huma.OpenAPI {
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[catalog.Step](), reflect.TypeFor[stepSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[catalog.Amount](), reflect.TypeFor[amountSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[journey.Status](), reflect.TypeFor[statusSchema]())
	// huma requires each field that is always written, which is more than these requests need.
	for t, required := range map[reflect.Type][]string{
		reflect.TypeFor[catalog.Document]():       nil,
		reflect.TypeFor[catalog.Draft]():          nil,
		reflect.TypeFor[mailEdit]():               nil,
		reflect.TypeFor[catalog.SessionRequest](): nil,
		reflect.TypeFor[entryEdit]():              {"revision"},
		reflect.TypeFor[suiteEdit]():              {"name"},
		reflect.TypeFor[credentialEdit]():         {"name"},
	} {
		schema := schemas.Schema(t, false, "")
		schema.Required = required
		schema.PrecomputeMessages()
	}
	return &huma.OpenAPI{
		Info:       &huma.Info{Title: "Approxima", Version: version, Description: "Tests web apps from journeys written in plain English."},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}},
		Security:   []map[string][]string{{"token": {}}, {}},
		OnAddOperation: []huma.AddOpFunc{func(_ *huma.OpenAPI, operation *huma.Operation) {
			if operation.RequestBody != nil {
				operation.RequestBody.Required = false
			}
			operation.Responses["default"] = &huma.Response{Description: "An error", Content: map[string]*huma.MediaType{
				jsonType: {Schema: schemas.Schema(reflect.TypeFor[Fault](), true, "")},
			}}
		}},
	}
}
