package api

import (
	"context"
	"encoding/json"
	"sync"

	"approxima/internal/catalog"
	"approxima/internal/project"
)

type health struct {
	Status  string `json:"status" enum:"ready"`
	Version string `json:"version"`
}

type modelTrial struct {
	Message string `json:"message"`
}

func (r routes) server() {
	ready := r.operation("GET ", "See that the server is ready")
	ready.Path = "/healthz"
	reply(r, ready, func(context.Context, *struct{}) (health, error) { return health{"ready", r.Version}, nil })

	encoded := sync.OnceValues(func() ([]byte, error) { return json.Marshal(r.huma.OpenAPI()) })
	download(r, "GET /openapi.json", "Read this document", []string{jsonType}, func(context.Context, *struct{}) (content, error) {
		data, err := encoded()
		return content{mediaType: jsonType, data: data}, err
	})

	download(r, "GET /schemas/journey.json", "Read the JSON Schema of journey files", []string{jsonType}, func(context.Context, *struct{}) (content, error) {
		return content{mediaType: jsonType, data: project.JourneySchema()}, nil
	})
	download(r, "GET /schemas/project.json", "Read the JSON Schema of project files", []string{jsonType}, func(context.Context, *struct{}) (content, error) {
		return content{mediaType: jsonType, data: project.ProjectSchema()}, nil
	})

	answer(r, "GET /settings/model", "Read the model settings", func(ctx context.Context, _ *struct{}) (catalog.ModelState, error) {
		return r.Workspace.ModelState(ctx)
	})
	answer(r, "PUT /settings/model", "Save the model settings", func(ctx context.Context, in *body[catalog.ModelSettings]) (catalog.ModelState, error) {
		return r.Workspace.SaveModel(ctx, in.Body)
	})
	answer(r, "POST /settings/model/try", "Try model settings", func(ctx context.Context, in *body[catalog.ModelSettings]) (modelTrial, error) {
		message, err := r.Workspace.TryModel(ctx, in.Body)
		return modelTrial{message}, err
	})
}
