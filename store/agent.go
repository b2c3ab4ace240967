package store

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// AgentVersions lists the versions of a kind that users made, the oldest first.
func (s *Store) AgentVersions(ctx context.Context, kind journey.AgentKind) ([]catalog.AgentVersion, error) {
	columns := func(v *catalog.AgentVersion) []any {
		return []any{&v.Kind, &v.Version, inJSON{&v.Prompts}, &v.Model, &v.Note, &v.Frozen, inMillis{&v.CreatedAt}}
	}
	return listOf(ctx, s, "the agent versions", columns, `
		SELECT kind, version, prompts, model, note, frozen, created_at FROM agent_versions WHERE kind = ? ORDER BY rowid`, string(kind))
}

// PutAgentVersion adds a version, or replaces one that is not frozen. A frozen one gives ErrNotFound.
func (s *Store) PutAgentVersion(ctx context.Context, v catalog.AgentVersion) error {
	return s.alter(ctx, "the agent version", `
		INSERT INTO agent_versions (kind, version, prompts, model, note, frozen, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET prompts = excluded.prompts, model = excluded.model, note = excluded.note, frozen = excluded.frozen
		WHERE NOT frozen`,
		string(v.Kind), v.Version, inJSON{v.Prompts}, v.Model, v.Note, v.Frozen, v.CreatedAt.UnixMilli())
}

// DeleteAgentVersion removes one that is not frozen.
func (s *Store) DeleteAgentVersion(ctx context.Context, kind journey.AgentKind, version string) error {
	return s.alter(ctx, "the agent version", `DELETE FROM agent_versions WHERE kind = ? AND version = ? AND NOT frozen`, string(kind), version)
}

// AgentRoles name the stable version of a kind, and the beta if there is one.
type AgentRoles struct{ Stable, Beta string }

// AgentRoles gives ErrNotFound until some have been put.
func (s *Store) AgentRoles(ctx context.Context, kind journey.AgentKind) (AgentRoles, error) {
	columns := func(r *AgentRoles) []any { return []any{&r.Stable, &r.Beta} }
	return oneOf(ctx, s, "the agents' roles", columns, `SELECT stable, beta FROM agent_roles WHERE kind = ?`, string(kind))
}

// PutAgentRoles replaces those of a kind.
func (s *Store) PutAgentRoles(ctx context.Context, kind journey.AgentKind, roles AgentRoles) error {
	return s.alter(ctx, "the agents' roles", `REPLACE INTO agent_roles (kind, stable, beta) VALUES (?, ?, ?)`, string(kind), roles.Stable, roles.Beta)
}
