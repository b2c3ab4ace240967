package api

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// OfKind is the input of a route with an agent's {kind}.
type OfKind struct {
	Kind journey.AgentKind `path:"kind" doc:"journey or explore"`
}

// OfVersion is the input of a route with a {kind} and a {version}.
type OfVersion struct {
	OfKind
	Version string `path:"version" doc:"Such as v2, or the role stable or beta"`
}

func (r routes) agents() {
	answer(r, "GET /agents/{kind}", "List an agent's versions", func(ctx context.Context, in *struct {
		OfKind
		Pages
	}) (catalog.Paged[catalog.AgentVersion], error) {
		versions, err := r.Workspace.AgentVersions(ctx, in.Kind)
		return catalog.PageOf(versions, in.paging()), err
	})
	create(r, "POST /agents/{kind}", "Copy an agent version", func(ctx context.Context, in *struct {
		OfKind
		Body catalog.AgentCopy
	}) (catalog.AgentVersion, error) {
		return r.Workspace.CreateAgentVersion(ctx, in.Kind, in.Body)
	})
	answer(r, "GET /agents/{kind}/{version}", "Read an agent version", func(ctx context.Context, in *OfVersion) (catalog.AgentVersion, error) {
		return r.Workspace.AgentVersion(ctx, in.Kind, in.Version)
	})
	answer(r, "PATCH /agents/{kind}/{version}", "Change an agent version", func(ctx context.Context, in *struct {
		OfVersion
		Body catalog.AgentChanges
	}) (catalog.AgentVersion, error) {
		return r.Workspace.SaveAgentVersion(ctx, in.Kind, in.Version, in.Body)
	})
	do(r, "DELETE /agents/{kind}/{version}", "Delete an agent version", func(ctx context.Context, in *OfVersion) error {
		return r.Workspace.DeleteAgentVersion(ctx, in.Kind, in.Version)
	})
	answer(r, "PUT /agents/{kind}/{version}/beta", "Make a version the beta", func(ctx context.Context, in *OfVersion) (catalog.AgentVersion, error) {
		return r.Workspace.MakeBeta(ctx, in.Kind, in.Version)
	})
	do(r, "DELETE /agents/{kind}/{version}/beta", "End a version's time as the beta", func(ctx context.Context, in *OfVersion) error {
		_, err := r.Workspace.EndBeta(ctx, in.Kind, in.Version)
		return err
	})
	answer(r, "POST /agents/{kind}/{version}/promote", "Swap the beta with the stable version", func(ctx context.Context, in *OfVersion) (catalog.AgentVersion, error) {
		return r.Workspace.Promote(ctx, in.Kind, in.Version)
	})
}
