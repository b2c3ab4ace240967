package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"approxima/internal/catalog"
	"approxima/internal/secret"
	"approxima/store"
)

const (
	keyVariable = "APPROXIMA_SECRET_KEY"
	// KeyFile holds the key in a data folder. While it is being rotated, another file whose name begins alike holds the next.
	KeyFile   = "secret.key"
	startAnew = " If it is gone for good, delete the secrets of every app and the model's saved key, then enter them again."
)

// A label ties a sealed value to its place, so that it does not open when it is moved to another.
func variableLabel(v store.Variable) string {
	return fmt.Sprintf("variable %q %q %q", v.AppID, v.Environment, v.Name)
}

func modelLabel(m store.Model) string { return fmt.Sprintf("model %q %q", providerOf(m.Name), m.URL) }

// Seal encrypts a value for Unseal with the same label. It makes the key if nothing is sealed yet, and refuses
// one that does not open the stored secrets. To store the value, call it inside the same Atomically.
func (w *Workspace) Seal(ctx context.Context, label, value string) ([]byte, error) {
	inUse, err := w.checkKey(ctx)
	if err != nil {
		return nil, err
	}
	if !inUse && w.keyIsMissing() {
		if err := secret.CreateKey(w.keyPath()); err != nil {
			return nil, fmt.Errorf("make the key for secrets: %w", err)
		}
	}
	key, err := w.key()
	if err != nil {
		return nil, err
	}
	return key.Seal(label, value), nil
}

// Unseal decrypts what Seal gave. A fault of the key is a catalog.Refused.
func (w *Workspace) Unseal(label string, sealed []byte) (string, error) {
	key, err := w.key()
	if err != nil {
		return "", err
	}
	return w.open(key, label, sealed)
}

func (w *Workspace) open(key secret.Key, label string, sealed []byte) (string, error) {
	value, err := key.Open(label, sealed)
	if err == nil {
		return value, nil
	}
	source := w.keyPath()
	if w.options.Getenv(keyVariable) != "" {
		source = keyVariable
	}
	return "", catalog.Refused("The key in " + source + " does not open the stored secrets. Put back the key that they were saved with." + startAnew)
}

// KeyFault says why the stored secrets cannot be read, and how to mend that. It is nil if they can.
func (w *Workspace) KeyFault(ctx context.Context) error {
	if inUse, err := w.checkKey(ctx); inUse || err != nil || w.keyIsMissing() {
		return err
	}
	_, err := w.key()
	return err
}

// checkKey reports whether anything is sealed, and tries the key on it. One value stands for all,
// since none is sealed with a key that fails this check.
func (w *Workspace) checkKey(ctx context.Context) (inUse bool, err error) {
	variable, err := w.store.AnySealed(ctx)
	if err == nil {
		_, err = w.Unseal(variableLabel(variable), variable.Sealed)
		return true, err
	}
	if !errors.Is(err, catalog.ErrNotFound) {
		return false, err
	}
	model, err := w.store.Model(ctx)
	if err != nil {
		return false, err
	}
	if len(model.Sealed) == 0 {
		if inUse, err := w.checkKeyOnMail(ctx); inUse || err != nil {
			return inUse, err
		}
		if inUse, err := w.checkKeyOnBrowsers(ctx); inUse || err != nil {
			return inUse, err
		}
		return w.checkKeyOnLogins(ctx)
	}
	_, err = w.Unseal(modelLabel(model), model.Sealed)
	return true, err
}

func (w *Workspace) keyPath() string { return filepath.Join(w.options.Folder, KeyFile) }

func (w *Workspace) keyIsMissing() bool {
	_, err := secret.ReadKey(w.keyPath())
	return w.options.Getenv(keyVariable) == "" && errors.Is(err, fs.ErrNotExist)
}

// key is read anew each time, so that a file that is put back needs no restart.
func (w *Workspace) key() (secret.Key, error) {
	const unusable = "Secrets cannot be read or saved: "
	if text := w.options.Getenv(keyVariable); text != "" {
		key, err := secret.ParseKey(text)
		if err != nil {
			return key, catalog.Refused(unusable + keyVariable + " " + err.Error() + ".")
		}
		return key, nil
	}
	key, err := w.keyOnDisk()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return key, catalog.Refused("The key to the stored secrets is missing. Put back " + w.keyPath() + ", or set " + keyVariable + "." + startAnew)
	case err != nil:
		return key, catalog.Refused(unusable + err.Error() + ".")
	}
	return key, nil
}
