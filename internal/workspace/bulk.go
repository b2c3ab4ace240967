package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// DeleteEntry keeps a journey's runs. A skill that is in use is refused.
func (w *Workspace) DeleteEntry(ctx context.Context, id string) error {
	return w.Atomically(ctx, func(w *Workspace) error {
		entry, err := w.store.Entry(ctx, id)
		if err != nil {
			return err
		}
		return w.deleteEntries(ctx, entry.AppID, []catalog.Entry{entry})
	})
}

// ChangeEntries makes one change to several of an app's entries.
func (w *Workspace) ChangeEntries(ctx context.Context, appID string, bulk catalog.Bulk) error {
	edit, err := editOf(bulk)
	if err != nil {
		return err
	}
	return w.Atomically(ctx, func(w *Workspace) error {
		entries, err := w.entriesByID(ctx, appID, bulk.IDs)
		if err != nil {
			return err
		}
		if bulk.Kind != "" && slices.ContainsFunc(entries, func(e catalog.Entry) bool { return e.Kind != bulk.Kind }) {
			return fmt.Errorf("the %s was %w", bulk.Kind, catalog.ErrNotFound)
		}
		if edit == nil {
			return w.deleteEntries(ctx, appID, entries)
		}
		for _, entry := range entries {
			edit(&entry.Document)
			_, err := w.SaveEntry(ctx, entry.ID, entry.Revision, entry.Document, "")
			if invalid, ok := errors.AsType[catalog.Invalid](err); ok && invalid["tags"] != "" {
				return catalog.Invalid{"tag": invalid["tags"]}
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

// editOf gives nil for a deletion.
func editOf(bulk catalog.Bulk) (edit func(*catalog.Document), err error) {
	f, tag := faults{}, strings.TrimSpace(bulk.Tag)
	if len(bulk.IDs) == 0 || len(bulk.IDs) > maxEntries {
		f.add("ids", "Select from 1 to %d journeys.", maxEntries)
	}
	switch bulk.Action {
	case "tag", "untag":
		if tag == "" {
			f.add("tag", "Name the tag.")
		}
		edit = func(d *catalog.Document) {
			if bulk.Action == "untag" {
				d.Tags = slices.DeleteFunc(d.Tags, func(each string) bool { return strings.EqualFold(each, tag) })
			} else if !containsFold(d.Tags, tag) {
				d.Tags = append(d.Tags, tag)
			}
		}
	case "enable", "disable":
		edit = func(d *catalog.Document) { d.Disabled = bulk.Action == "disable" }
	case "quarantine", "unquarantine":
		edit = func(d *catalog.Document) { d.Quarantined = bulk.Action == "quarantine" }
	case "delete":
	default:
		f.add("action", "The action is tag, untag, enable, disable, quarantine, unquarantine or delete.")
	}
	return edit, f.err()
}

func (w *Workspace) entriesByID(ctx context.Context, appID string, ids []string) ([]catalog.Entry, error) {
	var entries []catalog.Entry
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		entry, err := w.store.Entry(ctx, id)
		if err != nil {
			return nil, err
		}
		if entry.AppID != appID {
			return nil, fmt.Errorf("the journey or skill was %w in this app", catalog.ErrNotFound)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (w *Workspace) deleteEntries(ctx context.Context, appID string, entries []catalog.Entry) error {
	going := map[string]bool{}
	for _, entry := range entries {
		going[entry.ID] = true
	}
	if slices.ContainsFunc(entries, func(e catalog.Entry) bool { return e.Kind == catalog.Skill }) {
		users, err := w.skillUsers(ctx, appID)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if staying := slices.DeleteFunc(users[entry.ID], func(r catalog.Reference) bool { return going[r.ID] }); len(staying) > 0 {
				return inUse("skill", entry.Name, staying)
			}
		}
	}
	if err := w.leaveSuites(ctx, appID, going); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := w.store.DeleteEntry(ctx, entry.ID); err != nil {
			return err
		}
	}
	return nil
}

func inUse(noun, name string, users []catalog.Reference) error {
	var names []string
	for _, user := range users {
		if user.Kind == catalog.Journey || user.Kind == catalog.Skill {
			names = append(names, journey.Quote(user.Name))
		} else {
			names = append(names, "the "+string(user.Kind)+" "+journey.Quote(user.Name))
		}
	}
	return catalog.Refused("The " + noun + " " + journey.Quote(name) + " is used by " + some(names) + ". Remove it there first.")
}

func (w *Workspace) leaveSuites(ctx context.Context, appID string, going map[string]bool) error {
	suites, err := w.store.Suites(ctx, appID)
	if err != nil {
		return err
	}
	for _, suite := range suites {
		before := len(suite.Journeys)
		suite.Journeys = slices.DeleteFunc(suite.Journeys, func(e catalog.SuiteEntry) bool { return going[e.JourneyID] })
		if len(suite.Journeys) == before {
			continue
		}
		if len(suite.Journeys) == 0 && len(suite.Tags) == 0 {
			return catalog.Refused("The suite " + journey.Quote(suite.Name) +
				" would be left with no journeys of its own, and so would run them all. Change or delete the suite first.")
		}
		if err := w.store.PutSuite(ctx, suite); err != nil {
			return err
		}
	}
	return nil
}
