package workspace

import (
	"context"
	"crypto/subtle"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// Variables lists an app's variables and secrets, without the secrets' values.
func (w *Workspace) Variables(ctx context.Context, appID string) ([]catalog.Variable, error) {
	if _, err := w.App(ctx, appID); err != nil {
		return nil, err
	}
	stored, err := w.store.Variables(ctx, appID)
	variables := make([]catalog.Variable, len(stored))
	for i, variable := range stored {
		variables[i] = variable.Variable
	}
	return variables, err
}

// SetVariable adds or replaces one. A secret with Unset is declared, keeping any value that it has.
// So does one without a value, which must have had one.
func (w *Workspace) SetVariable(ctx context.Context, appID string, variable catalog.Variable) error {
	variable.Name, variable.UpdatedAt = strings.TrimSpace(variable.Name), w.now()
	return w.Atomically(ctx, func(w *Workspace) error {
		app, err := w.App(ctx, appID)
		if err != nil {
			return err
		}
		all, err := w.store.Variables(ctx, appID)
		if err != nil {
			return err
		}
		var former store.Variable
		if i := slices.IndexFunc(all, func(v store.Variable) bool { return v.Name == variable.Name && v.Environment == variable.Environment }); i >= 0 {
			former = all[i]
		} else if len(all) >= maxVariables {
			return tooMany(maxVariables, "variables in one app")
		}
		if err := checkVariable(app, variable, former); err != nil {
			return err
		}
		next := store.Variable{Variable: variable, AppID: appID}
		if next.Secret && next.Value == "" {
			if former.Secret {
				return nil
			}
			next.Value = former.Value
		}
		if next.Secret && next.Value != "" {
			if next.Sealed, err = w.Seal(ctx, variableLabel(next), next.Value); err != nil {
				return err
			}
			next.Value = ""
		}
		return w.store.PutVariable(ctx, next)
	})
}

func checkVariable(app catalog.App, variable catalog.Variable, former store.Variable) error {
	f := faults{}
	f.environment(app, variable.Environment)
	f.variable("name", "value", variable.Name, variable.Value)
	switch {
	case variable.Value != "":
	case former.Secret && !variable.Secret:
		f.add("value", "A secret's value cannot be read. Give a new value to make it a plain variable.")
	case variable.Secret && !variable.Unset && former.Value == "" && len(former.Sealed) == 0:
		f.add("value", "Give the secret a value.")
	}
	return f.err()
}

// variable repeats neither the name nor the value, since a secret may have been pasted into either.
func (f faults) variable(nameField, valueField, name, value string) {
	if !journey.ValidVariableName(name) {
		f.add(nameField, "%s.", journey.VariableNameRule)
	}
	if len(value) > maxValueSize {
		f.add(valueField, "A value may have up to %d KB. Shorten it.", maxValueSize>>10)
	}
}

// DeleteVariable removes one.
func (w *Workspace) DeleteVariable(ctx context.Context, appID, environment, name string) error {
	return w.store.DeleteVariable(ctx, appID, environment, name)
}

func (w *Workspace) variablesOf(ctx context.Context, appID, environment string) ([]store.Variable, error) {
	all, err := w.store.Variables(ctx, appID)
	return slices.DeleteFunc(all, func(v store.Variable) bool { return v.Environment != environment }), err
}

func (w *Workspace) moveVariables(ctx context.Context, appID, from, to string) error {
	variables, err := w.variablesOf(ctx, appID, from)
	if err != nil {
		return err
	}
	for _, variable := range variables {
		moved := variable
		moved.Environment = to
		if len(variable.Sealed) > 0 {
			value, err := w.Unseal(variableLabel(variable), variable.Sealed)
			if err != nil {
				return err
			}
			if moved.Sealed, err = w.Seal(ctx, variableLabel(moved), value); err != nil {
				return err
			}
		}
		if err := w.store.PutVariable(ctx, moved); err != nil {
			return err
		}
		if err := w.store.DeleteVariable(ctx, appID, from, variable.Name); err != nil {
			return err
		}
	}
	return nil
}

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
