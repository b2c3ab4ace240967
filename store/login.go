package store

import (
	"context"
	"errors"

	"approxima/internal/catalog"
)

// Login is a saved login as it is stored.
type Login struct {
	catalog.SavedLogin
	CredentialID string
	Sealed       []byte
}

const selectLogins = `SELECT credential_id, origin, captured, saved_at, sealed FROM logins`

func loginColumns(l *Login) []any {
	return []any{&l.CredentialID, &l.Origin, &l.Captured, inMillis{&l.SavedAt}, &l.Sealed}
}

// Login reads that of a credential at an origin.
func (s *Store) Login(ctx context.Context, credentialID, origin string) (Login, error) {
	return oneOf(ctx, s, "the saved login", loginColumns, selectLogins+` WHERE credential_id = ? AND origin = ?`, credentialID, origin)
}

// AnyCapturedLogin reads one that a person made, of whichever credential.
func (s *Store) AnyCapturedLogin(ctx context.Context) (Login, error) {
	return oneOf(ctx, s, "a captured login", loginColumns, selectLogins+` WHERE captured LIMIT 1`)
}

// SavedLogins describes a credential's, by origin.
func (s *Store) SavedLogins(ctx context.Context, credentialID string) ([]catalog.SavedLogin, error) {
	columns := func(l *catalog.SavedLogin) []any { return []any{&l.Origin, &l.Captured, inMillis{&l.SavedAt}} }
	return listOf(ctx, s, "the saved logins", columns, `SELECT origin, captured, saved_at FROM logins WHERE credential_id = ? ORDER BY origin`, credentialID)
}

// PutLogin adds or replaces one.
func (s *Store) PutLogin(ctx context.Context, l Login) error {
	return s.alter(ctx, "the login", `REPLACE INTO logins (credential_id, origin, captured, saved_at, sealed) VALUES (?, ?, ?, ?, ?)`,
		l.CredentialID, l.Origin, l.Captured, l.SavedAt.UnixMilli(), l.Sealed)
}

// DeleteLogin removes one that was read, unless it has been replaced since.
func (s *Store) DeleteLogin(ctx context.Context, l Login) error {
	return ignoringAbsence(s.alter(ctx, "the saved login", `DELETE FROM logins WHERE credential_id = ? AND origin = ? AND sealed = ?`, l.CredentialID, l.Origin, l.Sealed))
}

// ForgetLogins removes those that a credential has, if any.
func (s *Store) ForgetLogins(ctx context.Context, credentialID string) error {
	return ignoringAbsence(s.alter(ctx, "the saved logins", `DELETE FROM logins WHERE credential_id = ?`, credentialID))
}

// ForgetAllLogins removes those of every credential.
func (s *Store) ForgetAllLogins(ctx context.Context) error {
	return ignoringAbsence(s.alter(ctx, "the saved logins", `DELETE FROM logins`))
}

func ignoringAbsence(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
