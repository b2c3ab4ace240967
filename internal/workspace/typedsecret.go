package workspace

import (
	"context"
	"fmt"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

// longestStem leaves room for a number in a variable's name.
const longestStem = maxNameLength - 10

// TypedSecret is what was given for a field that may store no secret itself.
type TypedSecret struct {
	// Field is the JSON path for its faults.
	Field string
	// Name is words for the variable, if one is needed: "customer password" makes CUSTOMER_PASSWORD.
	Name string
	// Text is the secret as it is, or one variable of the app.
	Text string
	// Mixed lets Text also have variables among other words, as a header or an address may.
	Mixed bool
	// Former is what the field has stored so far. A variable that was made for it is given the new value.
	Former string
}

// KeepSecret returns what a field is to store: text that names variables, or nothing. A secret that was typed
// as it is becomes a secret variable of the whole app, with every "$" of it kept. Text that names a variable
// which the app lacks could be either, and is a catalog.Invalid. Call it in the transaction that stores the field.
func (w *Workspace) KeepSecret(ctx context.Context, appID string, typed TypedSecret) (string, error) {
	if typed.Text == "" || typed.Text == typed.Former {
		return typed.Text, nil
	}
	variables, err := w.Variables(ctx, appID)
	if err != nil {
		return "", err
	}
	exists := func(name string) bool {
		_, ofServer := w.options.Defaults.Variables[name]
		return ofServer || slices.ContainsFunc(variables, func(v catalog.Variable) bool { return v.Name == name })
	}
	// The faults repeat no name, which may be a part of the secret.
	names := journey.VariablesIn(typed.Text)
	if _, named := journey.NamedVariable(typed.Text); !named && !typed.Mixed {
		names = nil
	}
	switch {
	case len(typed.Text) > maxValueSize:
		return "", catalog.Invalid{typed.Field: fmt.Sprintf("This may have up to %d KB. Shorten it.", maxValueSize>>10)}
	case slices.ContainsFunc(names, func(name string) bool { return !exists(name) }):
		return "", catalog.Invalid{typed.Field: "This reads as naming a variable, and the app has none of that name. If you meant one, add it under Variables first. " +
			"If this is the secret itself, save it there as a secret, and write that secret's $NAME here."}
	case len(names) > 0:
		return typed.Text, nil
	}
	stem := project.SecretName(typed.Name)
	if len(stem) > longestStem {
		stem = "SECRET"
	}
	name := stem
	for number := 2; exists(name) && typed.Former != "$"+name; number++ {
		name = fmt.Sprint(stem, "_", number)
	}
	return "$" + name, w.SetVariable(ctx, appID, catalog.Variable{Name: name, Value: typed.Text, Secret: true})
}
