package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"approxima/agent"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// AgentVersions lists the versions of a kind: the built-in ones and then the users', each the oldest first.
func (w *Workspace) AgentVersions(ctx context.Context, kind journey.AgentKind) ([]catalog.AgentVersion, error) {
	if !slices.Contains(journey.AgentKinds, kind) {
		return nil, catalog.Missing("The kinds of agent are journey and explore.")
	}
	return viewing(ctx, w, func(w *Workspace) ([]catalog.AgentVersion, error) {
		versions := []catalog.AgentVersion{}
		for _, builtIn := range agent.Versions(kind) {
			versions = append(versions, catalog.AgentVersion{Agent: builtIn, BuiltIn: true, Frozen: true})
		}
		stored, err := w.store.AgentVersions(ctx, kind)
		if err != nil {
			return nil, err
		}
		versions = append(versions, stored...)
		roles, err := w.agentRoles(ctx, kind, versions)
		for i := range versions {
			version := &versions[i]
			version.Agent = agent.Complete(version.Agent)
			version.PromptHash = version.Agent.PromptHash()
			version.Role = map[string]string{roles.Stable: catalog.Stable, roles.Beta: catalog.Beta}[version.Version]
		}
		return versions, err
	})
}

// agentRoles are those that users chose. Until then, the beta is the latest built-in version if it is not the stable one.
func (w *Workspace) agentRoles(ctx context.Context, kind journey.AgentKind, versions []catalog.AgentVersion) (store.AgentRoles, error) {
	roles, err := w.store.AgentRoles(ctx, kind)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return roles, err
	}
	// A built-in version that was chosen may be missing from this build.
	if slices.ContainsFunc(versions, func(v catalog.AgentVersion) bool { return v.Version == roles.Stable }) {
		return roles, nil
	}
	roles = store.AgentRoles{Stable: agent.Complete(journey.Agent{Kind: kind}).Version}
	for _, version := range versions {
		if version.BuiltIn {
			roles.Beta = version.Version
		}
	}
	if roles.Beta == roles.Stable {
		roles.Beta = ""
	}
	return roles, nil
}

// AgentVersion finds a version by a name such as "v2" or "journey/v2", or by its role. No name means the stable one.
func (w *Workspace) AgentVersion(ctx context.Context, kind journey.AgentKind, name string) (catalog.AgentVersion, error) {
	versions, err := w.AgentVersions(ctx, kind)
	if err != nil {
		return catalog.AgentVersion{}, err
	}
	name = cmp.Or(name, catalog.Stable)
	var known []string
	for _, version := range versions {
		if name == version.Version || name == version.Name() || name == version.Role {
			return version, nil
		}
		known = append(known, version.Version)
	}
	return catalog.AgentVersion{}, catalog.Missing(fmt.Sprintf("The %s agent has no version %s. Its versions are %s.", kind, journey.Quote(name), strings.Join(known, ", ")))
}

// TakeAgent is AgentVersion for a run. It freezes the version in the transaction that reads it, so no edit comes between.
func (w *Workspace) TakeAgent(ctx context.Context, kind journey.AgentKind, name string) (journey.Agent, error) {
	if version, err := w.AgentVersion(ctx, kind, name); err != nil || version.Frozen {
		return version.Agent, err
	}
	return changing(ctx, w, func(w *Workspace) (journey.Agent, error) {
		version, err := w.AgentVersion(ctx, kind, name)
		if err != nil || version.Frozen {
			return version.Agent, err
		}
		version.Frozen = true
		return version.Agent, w.store.PutAgentVersion(ctx, version)
	})
}

// checkAgent refuses a request that names a version of the journey agent that there is not.
func (w *Workspace) checkAgent(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	_, err := w.AgentVersion(ctx, journey.JourneyAgent, name)
	if missing, isMissing := errors.AsType[catalog.Missing](err); isMissing {
		return catalog.Invalid{"agent": missing.Error()}
	}
	return err
}

// MakeBeta gives a version the role, in place of the one that had it.
func (w *Workspace) MakeBeta(ctx context.Context, kind journey.AgentKind, name string) (catalog.AgentVersion, error) {
	return w.changeRoles(ctx, kind, name, func(version catalog.AgentVersion, stable string) (store.AgentRoles, error) {
		if version.Role == catalog.Stable {
			return store.AgentRoles{}, catalog.Refused(version.Name() + " is the stable version, so it cannot be the beta too. Promote another first.")
		}
		return store.AgentRoles{Stable: stable, Beta: version.Version}, nil
	})
}

// EndBeta leaves the kind with no beta.
func (w *Workspace) EndBeta(ctx context.Context, kind journey.AgentKind, name string) (catalog.AgentVersion, error) {
	return w.changeRoles(ctx, kind, name, func(version catalog.AgentVersion, stable string) (store.AgentRoles, error) {
		if version.Role != catalog.Beta {
			return store.AgentRoles{}, catalog.Refused(version.Name() + " is not the beta.")
		}
		return store.AgentRoles{Stable: stable}, nil
	})
}

// Promote swaps the beta with the stable version. It takes the beta's name, so that asking twice does not swap them back.
func (w *Workspace) Promote(ctx context.Context, kind journey.AgentKind, name string) (catalog.AgentVersion, error) {
	return w.changeRoles(ctx, kind, name, func(version catalog.AgentVersion, stable string) (store.AgentRoles, error) {
		switch version.Role {
		case catalog.Beta:
			return store.AgentRoles{Stable: version.Version, Beta: stable}, nil
		case catalog.Stable:
			return store.AgentRoles{}, catalog.Refused(version.Name() + " is the stable version already.")
		default:
			return store.AgentRoles{}, catalog.Refused("Only the beta can be promoted. Make " + version.Name() + " the beta first.")
		}
	})
}

func (w *Workspace) changeRoles(ctx context.Context, kind journey.AgentKind, name string,
	next func(version catalog.AgentVersion, stable string) (store.AgentRoles, error),
) (catalog.AgentVersion, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.AgentVersion, error) {
		version, err := w.AgentVersion(ctx, kind, name)
		if err != nil {
			return version, err
		}
		stable, err := w.AgentVersion(ctx, kind, catalog.Stable)
		if err != nil {
			return version, err
		}
		roles, err := next(version, stable.Version)
		if err != nil {
			return version, err
		}
		if err := w.store.PutAgentRoles(ctx, kind, roles); err != nil {
			return version, err
		}
		return w.AgentVersion(ctx, kind, version.Version)
	})
}
