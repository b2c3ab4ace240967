package store

import "context"

// Model is the saved choice of a model, with its key sealed.
type Model struct {
	Name, URL, Price string
	Sealed           []byte
}

// Model reads the saved choice, which is empty at first.
func (s *Store) Model(ctx context.Context) (Model, error) {
	columns := func(m *Model) []any { return []any{&m.Name, &m.URL, &m.Price, &m.Sealed} }
	return oneOf(ctx, s, "the model's settings", columns, `SELECT name, url, price, sealed FROM model`)
}

// PutModel replaces it.
func (s *Store) PutModel(ctx context.Context, m Model) error {
	return s.alter(ctx, "the model's settings", `UPDATE model SET name = ?, url = ?, price = ?, sealed = nullif(?, x'')`, m.Name, m.URL, m.Price, m.Sealed)
}
