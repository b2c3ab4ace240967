package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"approxima/internal/secret"
	"approxima/internal/server"
	"approxima/internal/workspace"
	"approxima/store"
)

const (
	leastDataSpace, ampleDataSpace = 50e6, 1e9
	// largestVerified keeps the check to seconds.
	largestVerified = 256e6

	otherFolder = "Name a folder that can be written to with --data"
	restore     = "Bring a backup back with approxima restore --force, or name another folder with --data"
)

// Data checks a data folder, and neither creates nor migrates it. If its
// database is of this version and sound, then is called while that is open.
func Data(ctx context.Context, folder string, then func(*workspace.Workspace)) Findings {
	findings, exists := checkFolder(folder)
	if findings.HasFault() {
		return findings
	}
	var found, known int64
	var err error
	if exists {
		found, known, err = store.Schema(ctx, folder)
	}
	switch {
	case err != nil:
		return append(findings, fault("The database cannot be read: "+err.Error(), restore))
	case found > known:
		return append(findings, fault(fmt.Sprintf("A newer Approxima wrote the database: its schema is %d, and this one knows %d", found, known), "Upgrade Approxima, or name another folder with --data"))
	case found == 0:
		return append(append(findings, fine("It has no database yet")), checkKeyVariable()...)
	}
	findings = append(findings, checkHolder(folder))
	if found < known {
		return append(findings, warning(fmt.Sprintf("The database has schema %d. Its next use migrates it to %d, which older versions refuse. Its key is checked after that", found, known),
			"To be able to go back, make a backup with the older version first"))
	}
	database, err := store.Open(ctx, folder)
	if err != nil {
		return append(findings, fault("The database cannot be used: "+err.Error(), otherFolder))
	}
	defer database.Close()
	if findings = append(findings, checkDatabase(ctx, database, found)); findings.HasFault() {
		return findings
	}
	w := workspace.New(workspace.Options{Store: database, Folder: folder, Getenv: os.Getenv})
	then(w)
	return append(findings, checkKey(ctx, w, folder))
}

func checkFolder(folder string) (findings Findings, exists bool) {
	nearest := folder
	for isMissing(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if err := tryWriting(nearest); store.IsFull(err) {
		return Findings{fault("The disk of "+folder+" is full", "Make room, or name another folder with --data")}, false
	} else if err != nil {
		return Findings{fault(folder+" cannot be written to: "+err.Error(), otherFolder)}, false
	}
	findings = Findings{fine("%s can be written to", folder)}
	if exists = nearest == folder; !exists {
		findings = Findings{fine("%s will be made by the first run", folder)}
	}
	// A run as root leaves this folder to root.
	if artifacts := filepath.Join(folder, "artifacts"); !isMissing(artifacts) {
		if err := tryWriting(artifacts); err != nil {
			findings = append(findings, fault("Pictures and logs cannot be saved: "+err.Error(), "Make "+artifacts+" a folder of this user's"))
		}
	}
	if free, err := freeSpace(nearest); err == nil {
		findings = append(findings, judgeSpace(free, nearest))
	}
	return findings, exists
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func judgeSpace(free uint64, folder string) Finding {
	const mend = "Make room, as with approxima prune, or name a folder on another disk with --data"
	switch {
	case free < leastDataSpace:
		return fault("Only "+freeIn(free, folder), mend)
	case free < ampleDataSpace:
		return warning("Only "+freeIn(free, folder), mend)
	}
	return fine("%s is free", humanize.Bytes(free))
}

func checkHolder(folder string) Finding {
	release, err := server.Hold(folder)
	if errors.Is(err, server.ErrFolderInUse) {
		return fine("A server is using it. Other commands can share it, and a second server needs another --data")
	} else if err != nil {
		return fault("A server could not lock it: "+err.Error(), "Name a folder of this user's on a local disk with --data")
	}
	_ = release()
	return fine("No server is using it")
}

func checkDatabase(ctx context.Context, database *store.Store, schema int64) Finding {
	size, err := database.Size(ctx)
	state := "was not read through"
	if err == nil && size <= largestVerified {
		state, err = "is sound", database.Verify(ctx)
	}
	if err != nil {
		return fault(err.Error(), restore)
	}
	return fine("The database has the current schema, %d, takes %s and %s", schema, humanize.Bytes(uint64(size)), state)
}

const keyVariable = "APPROXIMA_SECRET_KEY"

func checkKey(ctx context.Context, w *workspace.Workspace, folder string) Finding {
	switch err := w.KeyFault(ctx); {
	case err != nil:
		return fault(err.Error(), "")
	case w.KeyIsInEnvironment():
		return fine("The key in %s fits", keyVariable)
	case isMissing(filepath.Join(folder, workspace.KeyFile)):
		return fine("It holds no secrets, and so no key yet")
	}
	return fine("The key in %s fits", workspace.KeyFile)
}

func checkKeyVariable() Findings {
	if text := os.Getenv(keyVariable); text != "" {
		if _, err := secret.ParseKey(text); err != nil {
			return Findings{fault(keyVariable+" "+err.Error(), "Set it to one, or unset it to have a key kept in the folder")}
		}
	}
	return nil
}
