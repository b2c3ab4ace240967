package store

import (
	"context"

	"approxima/internal/catalog"
)

const selectCredentials = `SELECT id, app_id, fields, former_name FROM credentials`

func credentialColumns(c *catalog.Credential) []any {
	return []any{&c.ID, &c.AppID, inJSON{&c.CredentialFields}, &c.FormerName}
}

// Credentials lists an app's, the oldest first.
func (s *Store) Credentials(ctx context.Context, appID string) ([]catalog.Credential, error) {
	return listOf(ctx, s, "the credentials", credentialColumns, selectCredentials+` WHERE app_id = ? ORDER BY rowid`, appID)
}

// Credential reads one.
func (s *Store) Credential(ctx context.Context, id string) (catalog.Credential, error) {
	return oneOf(ctx, s, "the credential", credentialColumns, selectCredentials+` WHERE id = ?`, id)
}

// PutCredential adds or changes one. Its name no longer finds another that once had it.
func (s *Store) PutCredential(ctx context.Context, c catalog.Credential) error {
	return s.withStatements(ctx, nil, func(db *statements) error {
		if err := db.exec(ctx, `UPDATE credentials SET former_name = '' WHERE app_id = ? AND former_name = ? COLLATE NOCASE`, c.AppID, c.Name); err != nil {
			return err
		}
		return db.exec(ctx, `
			INSERT INTO credentials (id, app_id, fields, former_name) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT (id) DO UPDATE SET fields = ?3, former_name = ?4`,
			c.ID, c.AppID, inJSON{c.CredentialFields}, c.FormerName)
	})
}

// DeleteCredential removes one.
func (s *Store) DeleteCredential(ctx context.Context, id string) error {
	return s.alter(ctx, "the credential", `DELETE FROM credentials WHERE id = ?`, id)
}

// RenameCredentialInQueue writes a credential's new name into the app's open runs.
func (s *Store) RenameCredentialInQueue(ctx context.Context, appID, former, name string) error {
	return s.withStatements(ctx, nil, func(db *statements) error {
		return db.exec(ctx, `
			UPDATE open_runs SET journey = json_set(journey, '$.credential', ?)
			WHERE journey ->> '$.credential' = ? AND (SELECT app_id FROM runs WHERE id = run_id) = ?`, name, former, appID)
	})
}
