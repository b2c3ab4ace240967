package runner

import (
	"context"

	"approxima/internal/catalog"
)

// TryCredential opens a session that only signs in, whatever login is saved. A login that it makes replaces
// that one. A credential that signs in by hand cannot make one, so its captured login is tried.
func (s *Sessions) TryCredential(ctx context.Context, id, environment string) (catalog.Session, error) {
	credential, err := s.workspace.Credential(ctx, id)
	if err != nil {
		return catalog.Session{}, err
	}
	asker := s.runner.turns.newRequest(s.workspace)
	asker.signsInAfresh = true
	document := catalog.Document{Name: credential.Name, Credential: credential.Name}
	return s.open(ctx, catalog.Draft{AppID: credential.AppID, Document: document, Environment: environment}, asker)
}
