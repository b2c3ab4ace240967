package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"

	"approxima/internal/transfer"
)

// exportPlan is what an export does to a folder, by slash-separated path.
type exportPlan struct {
	written, removed []string
	// unsaved are those of written whose present content the app lacks.
	unsaved []string
}

// planExport removes only what the app once had. Any other file in the folder is none of its business.
func planExport(folder string, files map[string][]byte, replaceable []string) (exportPlan, error) {
	var plan exportPlan
	spare := map[string]bool{transfer.SumsName: true}
	for _, file := range replaceable {
		if _, stays := files[file]; !stays {
			plan.removed = append(plan.removed, file)
		}
		spare[file] = true
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		present, err := fs.ReadFile(os.DirFS(folder), file)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return plan, err
		case transfer.SameText(file, present, files[file]):
			continue
		case !spare[file]:
			plan.unsaved = append(plan.unsaved, file)
		}
		plan.written = append(plan.written, file)
	}
	// The sums go last: ahead of the files, they would make an old file look like an edit of the new one.
	if i := slices.Index(plan.written, transfer.SumsName); i >= 0 {
		plan.written = append(slices.Delete(plan.written, i, i+1), transfer.SumsName)
	}
	return plan, nil
}

// carryOut replaces nothing until all is on the disk, and then only renames.
func (plan exportPlan) carryOut(folder string, files map[string][]byte) (err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	// A hidden folder is never searched for journeys.
	drafts := ".export-" + rand.Text()
	if err := root.Mkdir(drafts, 0o700); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.RemoveAll(drafts)) }()
	draft := func(index int) string { return path.Join(drafts, strconv.Itoa(index)) }
	for index, file := range plan.written {
		if err := errors.Join(root.MkdirAll(path.Dir(file), 0o755), writeDurably(root, draft(index), files[file])); err != nil {
			return err
		}
	}
	// Removals come first, since on most disks a name that changes only in case is the same file.
	for _, file := range plan.removed {
		if err := root.Remove(file); err != nil {
			return err
		}
	}
	for index, file := range plan.written {
		if err := root.Rename(draft(index), file); err != nil {
			return err
		}
	}
	return nil
}

func writeDurably(root *os.Root, name string, content []byte) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
