package workspace

import (
	"context"
	"crypto/subtle"
)

// SecretIs reports whether a secret of the whole app has this value. One that the key cannot open has none.
func (w *Workspace) SecretIs(ctx context.Context, appID, name, value string) (bool, error) {
	variables, err := w.variablesOf(ctx, appID, "")
	for _, variable := range variables {
		if variable.Name == name && len(variable.Sealed) > 0 {
			stored, fault := w.Unseal(variableLabel(variable), variable.Sealed)
			return fault == nil && subtle.ConstantTimeCompare([]byte(stored), []byte(value)) == 1, nil
		}
	}
	return false, err
}
