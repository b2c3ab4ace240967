package store

import (
	"context"
	"path"
	"strings"

	"approxima/internal/catalog"
)

// Files lists what an app's steps may upload, by path.
func (s *Store) Files(ctx context.Context, appID string) ([]catalog.File, error) {
	columns := func(f *catalog.File) []any { return []any{&f.Path, &f.Size, inMillis{&f.UpdatedAt}} }
	return listOf(ctx, s, "the files", columns, `SELECT path, length(content), updated_at FROM files WHERE app_id = ? ORDER BY path_key`, appID)
}

// FileContent reads one of them.
func (s *Store) FileContent(ctx context.Context, appID, file string) ([]byte, error) {
	return oneOf(ctx, s, "the file", itself[[]byte],
		`SELECT content FROM files WHERE app_id = ? AND path_key = ? AND path = ?`, appID, strings.ToLower(file), file)
}

// PutFile adds or replaces one.
func (s *Store) PutFile(ctx context.Context, appID string, file catalog.File, content []byte) error {
	return s.alter(ctx, "the file", `REPLACE INTO files (app_id, path, path_key, updated_at, content) VALUES (?, ?, ?, ?, coalesce(?, x''))`,
		appID, file.Path, strings.ToLower(file.Path), file.UpdatedAt.UnixMilli(), content)
}

// DeleteFile removes one.
func (s *Store) DeleteFile(ctx context.Context, appID, file string) error {
	return s.alter(ctx, "the file", `DELETE FROM files WHERE app_id = ? AND path = ?`, appID, file)
}

// PathsInTheWay lists those of an app's entries and files that no folder could hold beside file:
// one of the same name in any case, one that it would lie under, and those that would lie under it.
func (s *Store) PathsInTheWay(ctx context.Context, appID, file string) ([]string, error) {
	key := strings.ToLower(file)
	var above []string
	for part := key; part != "." && part != "/"; part = path.Dir(part) {
		above = append(above, part)
	}
	// "0" is the character after "/".
	return listOf(ctx, s, "the paths", itself[string], `
		WITH taken AS NOT MATERIALIZED (
			SELECT path, path_key FROM entries WHERE app_id = ?1 UNION ALL SELECT path, path_key FROM files WHERE app_id = ?1)
		SELECT path FROM taken WHERE path_key IN (SELECT value FROM json_each(?2))
		UNION ALL SELECT path FROM taken WHERE path_key > ?3 AND path_key < ?4`, appID, inJSON{above}, key+"/", key+"0")
}
