package project

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// WriteJourney replaces a journey's file, or makes it. A reader never sees half of one.
func WriteJourney(file string, text []byte) error { return updateFile(file, text) }

// updateFile leaves a file alone that is up to date, though Git may have checked it out with CRLF.
func updateFile(file string, text []byte) error {
	if old, err := os.ReadFile(file); err == nil && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), text) {
		return nil
	}
	return replaceFile(file, text)
}

// replaceFile keeps the file's mode and any link to it.
func replaceFile(file string, content []byte) error {
	file = withoutLinks(file)
	// A hidden name is never taken for a journey.
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(file), ".draft-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, absent := os.Stat(file); absent == nil {
		err = draft.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(content)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
