package artifact

import (
	"errors"
	"io/fs"
	"strings"
)

// Each gives visit the key of every artifact. Any of them may be removed meanwhile.
func (f *Folder) Each(visit func(key string) error) error {
	return fs.WalkDir(f.root.FS(), ".", func(key string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || !entry.Type().IsRegular() || strings.HasPrefix(key, "."):
			return err
		default:
			return visit(key)
		}
	})
}
