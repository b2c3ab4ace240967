package store

import "context"

// RunNames gives the journey's name for each of the runs that exists.
func (s *Store) RunNames(ctx context.Context, ids []string) (map[string]string, error) {
	pairs, err := listOf(ctx, s, "the runs' names", func(pair *[2]string) []any { return []any{&pair[0], &pair[1]} },
		`SELECT id, name FROM runs WHERE id IN (SELECT value FROM json_each(?))`, inJSON{ids})
	names := map[string]string{}
	for _, pair := range pairs {
		names[pair[0]] = pair[1]
	}
	return names, err
}
