package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Files lists what an app's steps may upload.
func (w *Workspace) Files(ctx context.Context, appID string) ([]catalog.File, error) {
	if _, err := w.App(ctx, appID); err != nil {
		return nil, err
	}
	return w.store.Files(ctx, appID)
}

// FileContent reads one of them.
func (w *Workspace) FileContent(ctx context.Context, appID, path string) ([]byte, error) {
	return w.store.FileContent(ctx, appID, path)
}

// PutFile adds or replaces one.
func (w *Workspace) PutFile(ctx context.Context, appID, path string, content []byte) error {
	if err := checkFile(path, content); err != nil {
		return err
	}
	return w.Atomically(ctx, func(w *Workspace) error {
		files, err := w.Files(ctx, appID)
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(slices.Clone(files), func(f catalog.File) bool { return f.Path == path })
		taken, err := w.store.PathsInTheWay(ctx, appID, path)
		if err != nil {
			return err
		}
		total := int64(len(content))
		for _, file := range others {
			total += file.Size
		}
		switch isNew := len(others) == len(files); {
		case isNew && len(taken) > 0:
			return pathTaken(taken[0])
		case len(others) >= maxFiles:
			return tooMany(maxFiles, "files in one app")
		case total > maxFilesSize:
			return catalog.Refused(fmt.Sprintf("An app's files may have up to %d MB together. Delete one first.", maxFilesSize>>20))
		}
		return w.store.PutFile(ctx, appID, catalog.File{Path: path, UpdatedAt: w.now()}, content)
	})
}

func checkFile(path string, content []byte) error {
	if len(content) > MaxFileSize {
		return catalog.Invalid{"content": fmt.Sprintf("A file may have up to %d MB. Use a smaller one.", MaxFileSize>>20)}
	}
	for _, kind := range []catalog.Kind{catalog.Journey, catalog.Skill} {
		if rest, inside := strings.CutPrefix(strings.ToLower(path)+"/", folderOf(kind)); inside && (rest == "" || yamlFile.MatchString(path)) {
			return invalidPath("%s is a place for %ss. Choose a path such as files/example.yaml.", journey.Quote(path), kind)
		}
	}
	return checkPath(path)
}

// DeleteFile removes one.
func (w *Workspace) DeleteFile(ctx context.Context, appID, path string) error {
	return w.store.DeleteFile(ctx, appID, path)
}
