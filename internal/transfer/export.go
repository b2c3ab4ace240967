package transfer

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// Export gives an app's files by slash-separated path, with recordings and without the values of secrets.
func Export(ctx context.Context, w *workspace.Workspace, appID string) (files map[string][]byte, err error) {
	err = w.Atomically(ctx, func(w *workspace.Workspace) (err error) {
		files, err = export(ctx, w, appID)
		return err
	})
	return files, err
}

func export(ctx context.Context, w *workspace.Workspace, appID string) (map[string][]byte, error) {
	app, err := w.App(ctx, appID)
	if err != nil {
		return nil, err
	}
	held, err := readStored(ctx, w, app)
	if err != nil {
		return nil, err
	}
	past, err := readLedger(ctx, w, appID)
	if err != nil {
		return nil, err
	}
	items, err := held.items()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		project.SettingsName: project.RenderSettings(held.settings, past.Sources[project.SettingsName].Text),
		SumsName:             renderSums(items),
	}
	for k, each := range items {
		switch k.kind {
		case journeyKind, skillKind:
			files[k.name] = past.textOf(k.name, held.documents(k.kind)[k.name])
		case recordingsKind:
			files[project.LockPathAmong(k.name, func(other string) bool { return held.entryIDs[other] != "" })] = []byte(each.text)
		}
		// This moves no base. Only a folder that has the sums file can claim to stem from these versions.
		t := past.trail(k)
		t.know(each.version)
		t.Exported = each.version
	}
	if err := addUploads(files, held.uploads); err != nil {
		return nil, err
	}
	for file, text := range files {
		if file != SumsName {
			past.knowText(file, text)
		}
	}
	past.noteAbsences(items)
	return files, past.save(ctx, w, appID)
}

func addUploads(files, uploads map[string][]byte) error {
	// Most disks ignore case.
	taken := map[string]bool{}
	for file := range files {
		for ; file != "."; file = path.Dir(file) {
			taken[strings.ToLower(file)] = true
		}
	}
	for file, content := range uploads {
		if taken[strings.ToLower(file)] {
			return catalog.Refused(fmt.Sprintf("The file to upload %q has a path that the export needs. Delete it, and add it under another name.", file))
		}
		files[file] = content
	}
	return nil
}

// Zip writes files as an archive. The same files give the same bytes.
func Zip(files map[string][]byte, w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// This is the earliest day that the format has in every time zone.
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, time.January, 2, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return fmt.Errorf("zip %s: %w", name, err)
		}
	}
	return archive.Close()
}
