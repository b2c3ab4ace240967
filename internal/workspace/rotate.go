package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"approxima/internal/catalog"
	"approxima/internal/secret"
)

// NewKeyVariable holds the key that replaces one from the environment.
const NewKeyVariable = "APPROXIMA_NEW_SECRET_KEY"

// KeyIsInEnvironment reports whether the key comes from a variable, which a running server cannot read anew.
func (w *Workspace) KeyIsInEnvironment() bool { return w.options.Getenv(keyVariable) != "" }

// RotateKey seals every stored secret with a new key. One that was interrupted loses nothing, and the next completes it.
func (w *Workspace) RotateKey(ctx context.Context) (catalog.Rotation, error) {
	if err := w.KeyFault(ctx); err != nil {
		return catalog.Rotation{}, err
	}
	if w.KeyIsInEnvironment() {
		return w.rotateVariable(ctx)
	}
	if w.keyIsMissing() {
		return catalog.Rotation{}, catalog.Refused("There is no key to rotate, since no secret has been stored yet.")
	}
	release, err := w.HoldKey()
	if err != nil {
		return catalog.Rotation{}, err
	}
	defer release()

	// While the next key's file is there, every process seals with it and opens with either.
	if err := secret.CreateKey(w.nextKeyPath()); err != nil {
		return catalog.Rotation{}, fmt.Errorf("make the new key: %w", err)
	}
	key, err := w.key()
	if err != nil {
		return catalog.Rotation{}, err
	}
	rotation, err := w.reseal(ctx, key)
	if err == nil {
		// It may be the only key to earlier backups.
		rotation.Retired = "retired-" + w.options.Now().Format("20060102-150405.000") + ".key"
		err = os.Link(w.keyPath(), filepath.Join(w.options.Folder, rotation.Retired))
	}
	if err == nil {
		err = os.Rename(w.nextKeyPath(), w.keyPath())
	}
	if err != nil {
		return rotation, fmt.Errorf("the rotation is unfinished, and every secret still opens. Rotate again to finish it: %w", err)
	}
	return rotation, nil
}

// HoldKey keeps the key's file from being rotated until release is called.
func (w *Workspace) HoldKey() (release func(), err error) {
	lock := flock.New(filepath.Join(w.options.Folder, "rotate.lock"))
	if locked, err := lock.TryLock(); err != nil || !locked {
		return nil, cmp.Or[error](err, catalog.Refused("The key is being rotated or backed up. Try again in a moment."))
	}
	return func() { _ = lock.Close() }, nil
}

func (w *Workspace) rotateVariable(ctx context.Context) (catalog.Rotation, error) {
	old, err := w.key()
	if err != nil {
		return catalog.Rotation{}, err
	}
	next, err := secret.ParseKey(w.options.Getenv(NewKeyVariable))
	if err != nil {
		return catalog.Rotation{}, catalog.Refused("The key is in " + keyVariable + ". To replace it, stop the server and run approxima key rotate with the new one in " +
			NewKeyVariable + ", which now " + err.Error() + ".")
	}
	return w.reseal(ctx, next.Succeeding(old))
}

func (w *Workspace) reseal(ctx context.Context, key secret.Key) (rotation catalog.Rotation, err error) {
	err = w.store.Reseal(ctx, func(sealed []byte) []byte {
		resealed, err := key.Reseal(sealed)
		if err != nil {
			rotation.Unreadable++
			return sealed
		}
		rotation.Resealed++
		return resealed
	})
	if err != nil {
		return catalog.Rotation{}, err
	}
	return rotation, w.store.Flush(ctx)
}

func (w *Workspace) nextKeyPath() string { return w.keyPath() + ".next" }

// keyOnDisk reads the next key first, since a rotation ends by giving that file the other's name.
func (w *Workspace) keyOnDisk() (secret.Key, error) {
	next, noNext := secret.ReadKey(w.nextKeyPath())
	key, err := secret.ReadKey(w.keyPath())
	if noNext == nil && err == nil {
		return next.Succeeding(key), nil
	}
	return key, err
}
