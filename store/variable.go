package store

import (
	"context"

	"approxima/internal/catalog"
)

// Variable is a variable as it is stored: a secret has no Value, and is Sealed unless it is Unset.
type Variable struct {
	catalog.Variable
	AppID  string
	Sealed []byte
}

const selectVariables = `SELECT app_id, environment, name, secret, secret AND sealed IS NULL, value, sealed, updated_at FROM variables`

func variableColumns(v *Variable) []any {
	return []any{&v.AppID, &v.Environment, &v.Name, &v.Secret, &v.Unset, &v.Value, &v.Sealed, inMillis{&v.UpdatedAt}}
}

// Variables lists an app's by name. Of one name, that of the whole app comes first.
func (s *Store) Variables(ctx context.Context, appID string) ([]Variable, error) {
	return listOf(ctx, s, "the variables", variableColumns,
		selectVariables+` WHERE app_id = ? ORDER BY name COLLATE NOCASE, name, environment`, appID)
}

// AnySealed reads one secret that has a value, of whichever app.
func (s *Store) AnySealed(ctx context.Context) (Variable, error) {
	return oneOf(ctx, s, "a secret", variableColumns, selectVariables+` WHERE sealed IS NOT NULL LIMIT 1`)
}

// PutVariable adds or replaces one.
func (s *Store) PutVariable(ctx context.Context, v Variable) error {
	return s.alter(ctx, "the variable", `
		REPLACE INTO variables (app_id, environment, name, secret, value, sealed, updated_at) VALUES (?, ?, ?, ?, ?, nullif(?, x''), ?)`,
		v.AppID, v.Environment, v.Name, v.Secret, v.Value, v.Sealed, v.UpdatedAt.UnixMilli())
}

// DeleteVariable removes one.
func (s *Store) DeleteVariable(ctx context.Context, appID, environment, name string) error {
	return s.alter(ctx, "the variable", `DELETE FROM variables WHERE app_id = ? AND environment = ? AND name = ?`, appID, environment, name)
}
