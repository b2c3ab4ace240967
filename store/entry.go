package store

import (
	"context"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const (
	selectEntries   = `SELECT id, app_id, kind, path, revision, updated_at, document FROM entries`
	selectRevisions = `SELECT number, saved_at, note, refused, document FROM revisions WHERE entry_id = ?`
)

func entryColumns(e *catalog.Entry) []any {
	return []any{&e.ID, &e.AppID, &e.Kind, &e.Path, &e.Revision, inMillis{&e.UpdatedAt}, inJSON{&e.Document}}
}

func revisionColumns(r *catalog.Revision) []any {
	return []any{&r.Number, inMillis{&r.SavedAt}, &r.Note, &r.Refused, inJSON{&r.Document}}
}

// Entries lists an app's journeys or skills, the oldest first.
func (s *Store) Entries(ctx context.Context, appID string, kind catalog.Kind) ([]catalog.Entry, error) {
	return listOf(ctx, s, "the entries", entryColumns, selectEntries+` WHERE app_id = ? AND kind = ? ORDER BY rowid`, appID, kind)
}

// CountEntries counts an app's journeys or skills.
func (s *Store) CountEntries(ctx context.Context, appID string, kind catalog.Kind) (int, error) {
	return oneOf(ctx, s, "the entries", itself[int], `SELECT count(*) FROM entries WHERE app_id = ? AND kind = ?`, appID, kind)
}

// Entry reads a journey or skill.
func (s *Store) Entry(ctx context.Context, id string) (catalog.Entry, error) {
	return oneOf(ctx, s, "the journey or skill", entryColumns, selectEntries+` WHERE id = ?`, id)
}

// PutEntry adds an entry, or changes its document and revision.
func (s *Store) PutEntry(ctx context.Context, e catalog.Entry) error {
	return s.alter(ctx, "the journey or skill", `
		INSERT INTO entries (id, app_id, kind, path, path_key, revision, updated_at, document) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT (id) DO UPDATE SET revision = ?6, updated_at = ?7, document = ?8`,
		e.ID, e.AppID, e.Kind, e.Path, strings.ToLower(e.Path), e.Revision, e.UpdatedAt.UnixMilli(), inJSON{e.Document})
}

// DeleteEntry removes an entry with its revisions and recordings.
func (s *Store) DeleteEntry(ctx context.Context, id string) error {
	return s.Atomically(ctx, func(s *Store) error {
		if err := s.alter(ctx, "the journey or skill", `DELETE FROM entries WHERE id = ?`, id); err != nil {
			return err
		}
		return s.SaveRecordings(ctx, id, journey.Recorded{}, nil)
	})
}

// AddRevision adds to an entry's history.
func (s *Store) AddRevision(ctx context.Context, entryID string, r catalog.Revision) error {
	return s.alter(ctx, "the history", `INSERT INTO revisions (entry_id, number, saved_at, note, refused, document) VALUES (?, ?, ?, ?, ?, ?)`,
		entryID, r.Number, r.SavedAt.UnixMilli(), r.Note, r.Refused, inJSON{r.Document})
}

// Revision reads one revision of an entry.
func (s *Store) Revision(ctx context.Context, entryID string, number int) (catalog.Revision, error) {
	return oneOf(ctx, s, "the revision", revisionColumns, selectRevisions+` AND number = ?`, entryID, number)
}

// LastRevision reads an entry's newest revision, which may be a refused one.
func (s *Store) LastRevision(ctx context.Context, entryID string) (catalog.Revision, error) {
	return oneOf(ctx, s, "the journey or skill", revisionColumns, selectRevisions+` ORDER BY number DESC LIMIT 1`, entryID)
}

// Revisions lists an entry's revisions, the newest first.
func (s *Store) Revisions(ctx context.Context, entryID string, paging catalog.Paging) (catalog.Paged[catalog.Revision], error) {
	page := catalog.Paged[catalog.Revision]{Page: paging.Number(), PerPage: paging.Limit()}
	err := s.Snapshot(ctx, func(s *Store) error {
		last, err := s.LastRevision(ctx, entryID)
		if err != nil {
			return err
		}
		// Revisions are numbered from 1, and none is ever removed.
		page.Total = last.Number
		page.Items, err = listOf(ctx, s, "the history", revisionColumns,
			selectRevisions+` AND number <= ? ORDER BY number DESC LIMIT ?`, entryID, last.Number-paging.Offset(), paging.Limit())
		return err
	})
	return page, err
}

// MoveEntry gives a journey or skill another path, and makes no revision.
func (s *Store) MoveEntry(ctx context.Context, id, path string) error {
	return s.alter(ctx, "the journey or skill", `UPDATE entries SET path = ?, path_key = ? WHERE id = ?`, path, strings.ToLower(path), id)
}
