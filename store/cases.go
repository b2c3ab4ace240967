package store

import (
	"context"
	"fmt"
	"strings"

	"approxima/internal/catalog"
)

// ImportedCase says where a journey was imported from.
type ImportedCase struct{ EntryID, File, Key, Sum string }

// ImportedCases lists those of an app.
func (s *Store) ImportedCases(ctx context.Context, appID string) ([]ImportedCase, error) {
	columns := func(c *ImportedCase) []any { return []any{&c.EntryID, &c.File, &c.Key, &c.Sum} }
	return listOf(ctx, s, "the imported cases", columns,
		`SELECT entry_id, file, title_key, sum FROM imported_cases JOIN entries ON id = entry_id WHERE app_id = ?`, appID)
}

// AddCases adds new entries, each with its first revision, and then notes origins, which may be those of earlier entries too.
func (s *Store) AddCases(ctx context.Context, entries []catalog.Entry, note string, origins []ImportedCase) error {
	err := s.withStatements(ctx, nil, func(db *statements) error {
		for _, e := range entries {
			document, err := inJSON{e.Document}.Value()
			if err != nil {
				return err
			}
			if err := db.exec(ctx, `INSERT INTO entries (id, app_id, kind, path, path_key, revision, updated_at, document) VALUES (?, ?, ?, ?, ?, 1, ?, ?)`,
				e.ID, e.AppID, e.Kind, e.Path, strings.ToLower(e.Path), e.UpdatedAt.UnixMilli(), document); err != nil {
				return err
			}
			if err := db.exec(ctx, `INSERT INTO revisions (entry_id, number, saved_at, note, refused, document) VALUES (?, 1, ?, ?, FALSE, ?)`,
				e.ID, e.UpdatedAt.UnixMilli(), note, document); err != nil {
				return err
			}
		}
		for _, c := range origins {
			if err := db.exec(ctx, `REPLACE INTO imported_cases (entry_id, file, title_key, sum) VALUES (?, ?, ?, ?)`, c.EntryID, c.File, c.Key, c.Sum); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("store the imported cases: %w", err)
	}
	return nil
}
