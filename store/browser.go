package store

import (
	"context"

	"approxima/internal/catalog"
)

// Browser is a remote browser with its sealed address.
type Browser struct {
	catalog.Browser
	Sealed []byte
}

// Browsers lists them by name.
func (s *Store) Browsers(ctx context.Context) ([]Browser, error) {
	return listOf(ctx, s, "the browsers", func(b *Browser) []any { return []any{&b.Name, &b.Origin, &b.Sealed} },
		`SELECT name, origin, sealed_address FROM browsers ORDER BY name`)
}

// SaveBrowser replaces one whose name is the same in any case.
func (s *Store) SaveBrowser(ctx context.Context, b Browser) error {
	return s.alter(ctx, "the browser", `INSERT OR REPLACE INTO browsers (name, origin, sealed_address) VALUES (?, ?, ?)`, b.Name, b.Origin, b.Sealed)
}

// DeleteBrowser leaves the runs that used it as they are.
func (s *Store) DeleteBrowser(ctx context.Context, name string) error {
	return s.alter(ctx, "the browser", `DELETE FROM browsers WHERE name = ?`, name)
}
