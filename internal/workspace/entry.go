package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

const untitled = "Untitled journey"

// CreateEntry stores a journey or skill, which may be empty. Left empty, path is made from its name.
func (w *Workspace) CreateEntry(ctx context.Context, appID string, kind catalog.Kind, path string, document catalog.Document, note string) (catalog.Entry, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Entry, error) {
		entry := catalog.Entry{ID: catalog.NewID(), AppID: appID, Kind: kind, Path: path, Document: document}
		if err := w.checkRoom(ctx, appID, kind); err != nil {
			return entry, err
		}
		if err := w.place(ctx, &entry); err != nil {
			return entry, err
		}
		var err error
		if entry.Document, err = checkDocument(entry.Document); err != nil {
			return entry, err
		}
		if err := w.checkSkills(ctx, entry); err != nil {
			return entry, placedAsIn(document, err)
		}
		if err := w.checkCredentialOf(ctx, entry); err != nil {
			return entry, err
		}
		return w.putRevision(ctx, entry, 1, note)
	})
}

func (w *Workspace) checkRoom(ctx context.Context, appID string, kind catalog.Kind) error {
	if kind != catalog.Journey && kind != catalog.Skill {
		return catalog.Invalid{"kind": `The kind is "journey" or "skill".`}
	}
	if _, err := w.App(ctx, appID); err != nil {
		return err
	}
	count, err := w.store.CountEntries(ctx, appID, kind)
	if count >= maxEntries {
		return tooMany(maxEntries, string(kind)+"s in one app")
	}
	return err
}

// place gives a new entry its path, and its name if it has none.
func (w *Workspace) place(ctx context.Context, entry *catalog.Entry) (err error) {
	nameless := strings.TrimSpace(entry.Name) == ""
	if entry.Path != "" {
		if nameless {
			entry.Name = stemOf(entry.Path)
		}
		return w.checkEntryPath(ctx, entry.AppID, entry.Kind, entry.Path)
	}
	if nameless = nameless && entry.Kind == catalog.Journey; nameless {
		entry.Name = untitled
	}
	var number int
	entry.Path, number, err = w.freePath(ctx, entry.AppID, folderOf(entry.Kind), entry.Name)
	if nameless && number > 1 {
		entry.Name = fmt.Sprint(untitled, " ", number)
	}
	return err
}

func checkDocument(document catalog.Document) (catalog.Document, error) {
	f := faults{}
	name := f.name(document.Name)
	document, invalid := project.CheckDocument(document)
	document.Name = name
	maps.Copy(f, invalid)
	return document, f.err()
}

func encoded(document catalog.Document) []byte {
	text, _ := json.Marshal(document) // It holds only text and flags.
	return text
}

func same(a, b catalog.Document) bool { return bytes.Equal(encoded(a), encoded(b)) }

// putRevision makes the entry's document its current one.
func (w *Workspace) putRevision(ctx context.Context, entry catalog.Entry, number int, note string) (catalog.Entry, error) {
	entry.Revision, entry.UpdatedAt = number, w.now()
	if err := w.store.PutEntry(ctx, entry); err != nil {
		return entry, err
	}
	return entry, w.store.AddRevision(ctx, entry.ID, catalog.Revision{Number: number, Document: entry.Document, SavedAt: entry.UpdatedAt, Note: note})
}

func (w *Workspace) putNextRevision(ctx context.Context, entry catalog.Entry, note string) (catalog.Entry, error) {
	last, err := w.store.LastRevision(ctx, entry.ID)
	if err != nil {
		return entry, err
	}
	if err := w.followSuggestions(ctx, entry); err != nil {
		return entry, err
	}
	return w.putRevision(ctx, entry, last.Number+1, note)
}

// SaveEntry makes a revision, unless nothing changed. base is the revision that was edited: if it is
// not the current one, the error is a *catalog.Conflict. A skill's new name is written into its users.
func (w *Workspace) SaveEntry(ctx context.Context, id string, base int, document catalog.Document, note string) (catalog.Entry, error) {
	// A conflict does not end the transaction as an error, which would undo the keeping of the refused text.
	var conflict *catalog.Conflict
	entry, err := changing(ctx, w, func(w *Workspace) (catalog.Entry, error) {
		current, err := w.store.Entry(ctx, id)
		if err != nil {
			return current, err
		}
		tidied, err := checkDocument(document)
		if err != nil || same(tidied, current.Document) {
			return current, err
		}
		if base != current.Revision {
			conflict = &catalog.Conflict{Current: current}
			conflict.Kept, err = w.keepRefused(ctx, id, tidied)
			return current, err
		}
		next, err := w.revise(ctx, current, tidied, note)
		return next, placedAsIn(document, err)
	})
	if err == nil && conflict != nil {
		return catalog.Entry{}, conflict
	}
	return entry, err
}

func (w *Workspace) keepRefused(ctx context.Context, id string, document catalog.Document) (int, error) {
	last, err := w.store.LastRevision(ctx, id)
	if err != nil || last.Refused && same(last.Document, document) {
		return last.Number, err
	}
	refused := catalog.Revision{Number: last.Number + 1, Document: document, SavedAt: w.now(), Refused: true}
	return refused.Number, w.store.AddRevision(ctx, id, refused)
}

func (w *Workspace) revise(ctx context.Context, current catalog.Entry, document catalog.Document, note string) (catalog.Entry, error) {
	next := current
	next.Document = document
	if next.Kind == catalog.Skill && next.Name != current.Name {
		if err := w.renameSkill(ctx, current, next.Name); err != nil {
			return next, err
		}
	}
	if err := w.checkSkills(ctx, next); err != nil {
		return next, err
	}
	if err := w.checkCredentialOf(ctx, next); err != nil {
		return next, err
	}
	return w.putNextRevision(ctx, next, note)
}

// Revisions lists an entry's saves, the newest first.
func (w *Workspace) Revisions(ctx context.Context, id string, paging catalog.Paging) (catalog.Paged[catalog.Revision], error) {
	return w.store.Revisions(ctx, id, paging)
}

// Restore saves an earlier revision as the newest.
func (w *Workspace) Restore(ctx context.Context, id string, number int) (catalog.Entry, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Entry, error) {
		current, err := w.store.Entry(ctx, id)
		if err != nil {
			return current, err
		}
		revision, err := w.store.Revision(ctx, id, number)
		if err != nil {
			return current, err
		}
		return w.SaveEntry(ctx, id, current.Revision, revision.Document, fmt.Sprint("Restored revision ", number))
	})
}

// DuplicateEntry stores a copy, with the recordings. It lies in the same folder, where its uploads are.
func (w *Workspace) DuplicateEntry(ctx context.Context, id string) (catalog.Entry, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Entry, error) {
		original, err := w.store.Entry(ctx, id)
		if err != nil {
			return original, err
		}
		siblings, err := w.store.Entries(ctx, original.AppID, original.Kind)
		if err != nil {
			return original, err
		}
		document := original.Document
		document.Name = nameOfCopy(original.Name, siblings)
		file, _, err := w.freePath(ctx, original.AppID, folderAbove(original.Path), document.Name)
		if err != nil {
			return original, err
		}
		duplicate, err := w.CreateEntry(ctx, original.AppID, original.Kind, file, document, "Copied from "+journey.Quote(original.Name))
		if err != nil {
			return original, err
		}
		recordings, err := w.store.Recordings(ctx, id)
		if err != nil {
			return original, err
		}
		return duplicate, w.putRecordings(ctx, duplicate.ID, recordings)
	})
}

func nameOfCopy(name string, siblings []catalog.Entry) string {
	taken := map[string]bool{}
	for _, sibling := range siblings {
		taken[strings.ToLower(sibling.Name)] = true
	}
	for number, suffix := 2, " (copy)"; ; number, suffix = number+1, fmt.Sprintf(" (copy %d)", number) {
		if candidate := fmt.Sprintf("%.*s%s", maxNameLength-len(suffix), name, suffix); !taken[strings.ToLower(candidate)] {
			return candidate
		}
	}
}

// putRecordings replaces all of a journey's.
func (w *Workspace) putRecordings(ctx context.Context, id string, recordings map[string]journey.Recording) error {
	return w.store.SaveRecordings(ctx, id, journey.Recorded{Made: slices.Collect(maps.Values(recordings))}, slices.Collect(maps.Keys(recordings)))
}
