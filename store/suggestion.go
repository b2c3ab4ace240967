package store

import (
	"context"
	"strings"

	"approxima/internal/catalog"
)

const selectSuggestions = `
	SELECT suggestions.id, app_id, entry_id, kind, document ->> 'name', revision, position, advice
	FROM entries JOIN suggestions ON entry_id = entries.id`

func suggestionColumns(s *catalog.OpenSuggestion) []any {
	return []any{&s.ID, &s.AppID, &s.Entry.ID, &s.Entry.Kind, &s.Entry.Name, &s.Revision, &s.Row, inJSON{&s.Advice}}
}

// Suggestion reads an open suggestion.
func (s *Store) Suggestion(ctx context.Context, id string) (catalog.OpenSuggestion, error) {
	return oneOf(ctx, s, "the suggestion", suggestionColumns, selectSuggestions+` WHERE suggestions.id = ?`, id)
}

// SuggestionsOn lists the open suggestions of one journey or skill, by row.
func (s *Store) SuggestionsOn(ctx context.Context, entryID string) ([]catalog.OpenSuggestion, error) {
	return listOf(ctx, s, "the suggestions", suggestionColumns, selectSuggestions+` WHERE entry_id = ? ORDER BY position`, entryID)
}

// Suggestions lists an app's open suggestions, the oldest first.
func (s *Store) Suggestions(ctx context.Context, appID string) ([]catalog.OpenSuggestion, error) {
	return listOf(ctx, s, "the suggestions", suggestionColumns, selectSuggestions+` WHERE app_id = ? ORDER BY suggestions.id`, appID)
}

// CountSuggestions counts an app's open suggestions, by the id of their entry.
func (s *Store) CountSuggestions(ctx context.Context, appID string) (map[string]int, error) {
	type tally struct {
		entryID string
		count   int
	}
	tallies, err := listOf(ctx, s, "the suggestions", func(t *tally) []any { return []any{&t.entryID, &t.count} },
		`SELECT entry_id, count(*) FROM entries JOIN suggestions ON entry_id = entries.id WHERE app_id = ? GROUP BY entry_id`, appID)
	counts := map[string]int{}
	for _, each := range tallies {
		counts[each.entryID] = each.count
	}
	return counts, err
}

// PutSuggestions replaces all the open suggestions of an entry. No two may have the same row.
func (s *Store) PutSuggestions(ctx context.Context, entryID string, suggestions []catalog.OpenSuggestion) error {
	return s.withStatements(ctx, nil, func(db *statements) error {
		if err := db.exec(ctx, `DELETE FROM suggestions WHERE entry_id = ?`, entryID); err != nil {
			return err
		}
		for _, each := range suggestions {
			err := db.exec(ctx, `INSERT INTO suggestions (id, entry_id, position, advice) VALUES (?, ?, ?, ?)`, each.ID, entryID, each.Row, inJSON{each.Advice})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// DismissSuggestion removes an open suggestion, and remembers its change as unwanted in that entry.
func (s *Store) DismissSuggestion(ctx context.Context, suggestion catalog.OpenSuggestion) error {
	return s.Atomically(ctx, func(s *Store) error {
		if err := s.alter(ctx, "the suggestion", `DELETE FROM suggestions WHERE id = ?`, suggestion.ID); err != nil {
			return err
		}
		return s.alter(ctx, "the suggestion", `REPLACE INTO dismissals (entry_id, change) VALUES (?, ?)`, suggestion.Entry.ID, suggestion.Suggestion.ID())
	})
}

// WasDismissed reports whether a change was ever dismissed in an entry.
func (s *Store) WasDismissed(ctx context.Context, entryID, change string) (bool, error) {
	return oneOf(ctx, s, "the dismissals", itself[bool], `SELECT count(*) FROM dismissals WHERE entry_id = ? AND change = ?`, entryID, change)
}

// DismissedAt lists the changes that were dismissed in an app's entries of those paths.
func (s *Store) DismissedAt(ctx context.Context, appID string, paths []string) ([]string, error) {
	return listOf(ctx, s, "the dismissals", itself[string], `
		SELECT change FROM entries JOIN dismissals ON entry_id = id
		WHERE app_id = ? AND path_key IN (SELECT value FROM json_each(?))`, appID, strings.ToLower(jsonList(paths)))
}
