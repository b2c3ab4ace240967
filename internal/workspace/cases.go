package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"approxima/internal/cases"
	"approxima/internal/catalog"
	"approxima/internal/intake"
	"approxima/internal/project"
	"approxima/store"
)

// ImportCases makes journeys of the test cases in a file, or brings up to date those that it made before.
// The preview of a spreadsheet that cannot be read is no error, so that it can offer the columns.
func (w *Workspace) ImportCases(ctx context.Context, appID string, source intake.Source, options intake.Options) (intake.CaseReport, error) {
	file, err := intake.Read(source)
	if fault, failed := errors.AsType[cases.Remark](err); failed && options.DryRun && len(file.Columns)+len(file.Sheets) > 0 {
		return intake.CaseReport{Layout: file.Layout, Problem: &fault}, nil
	} else if err != nil {
		return intake.CaseReport{}, faultyCases(err)
	}
	if _, err := w.App(ctx, appID); err != nil {
		return intake.CaseReport{}, err
	}
	variables, err := w.store.Variables(ctx, appID)
	if err != nil {
		return intake.CaseReport{}, err
	}
	var names []string
	for _, variable := range variables {
		names = append(names, variable.Name)
	}
	incoming, err := file.Journeys(names)
	if err != nil {
		return intake.CaseReport{}, faultyCases(err)
	}
	work := func(w *Workspace) (intake.CaseReport, error) {
		moves, err := w.importJourneys(ctx, appID, incoming, "Imported from "+file.Name, options)
		return file.Report(moves, !options.DryRun), err
	}
	if options.DryRun {
		return viewing(ctx, w, work)
	}
	return changing(ctx, w, work)
}

func faultyCases(err error) error {
	if fault, _ := errors.AsType[cases.Remark](err); fault.Line > 0 {
		return catalog.Invalid{"file": fmt.Sprintf("line %d: %s", fault.Line, fault.Text)}
	}
	return catalog.Invalid{"file": err.Error()}
}

func (w *Workspace) importJourneys(ctx context.Context, appID string, incoming []intake.Incoming, note string, options intake.Options) ([]intake.Move, error) {
	entries, existing, err := w.journeysWithOrigins(ctx, appID)
	if err != nil {
		return nil, err
	}
	taken, err := w.journeyStems(ctx, appID, entries)
	if err != nil {
		return nil, err
	}
	moves := intake.Plan(incoming, existing, options)
	var added []catalog.Entry
	var origins []store.ImportedCase
	for _, move := range moves {
		var entry catalog.Entry
		switch {
		case move.Action == intake.New:
			path := folderOf(catalog.Journey) + project.FreeStem(move.Name, taken) + ".yaml"
			entry = catalog.Entry{ID: catalog.NewID(), AppID: appID, Kind: catalog.Journey, Path: path, Document: move.Document, UpdatedAt: w.now()}
			added = append(added, entry)
		case options.DryRun || move.Action == intake.Conflict || existing[move.Onto].Origin == move.Origin && !move.Writes():
			continue
		case move.Action == intake.Changed:
			entry = entries[move.Onto]
			entry.Document = move.Document
			if _, err := w.putNextRevision(ctx, entry, note); err != nil {
				return nil, err
			}
		default:
			entry = entries[move.Onto]
		}
		origins = append(origins, store.ImportedCase{EntryID: entry.ID, File: move.File, Key: move.Key, Sum: move.Sum})
	}
	if len(entries)+len(added) > maxEntries {
		return nil, catalog.Refused(fmt.Sprintf("An app has room for %d journeys, and this would make %d. Import into another app.", maxEntries, len(entries)+len(added)))
	}
	if options.DryRun {
		return moves, nil
	}
	return moves, w.store.AddCases(ctx, added, note, origins)
}

func (w *Workspace) journeysWithOrigins(ctx context.Context, appID string) ([]catalog.Entry, []intake.Existing, error) {
	entries, err := w.store.Entries(ctx, appID, catalog.Journey)
	if err != nil {
		return nil, nil, err
	}
	imported, err := w.store.ImportedCases(ctx, appID)
	origins := map[string]intake.Origin{}
	for _, c := range imported {
		origins[c.EntryID] = intake.Origin{File: c.File, Key: c.Key, Sum: c.Sum}
	}
	existing := make([]intake.Existing, len(entries))
	for at, entry := range entries {
		existing[at] = intake.Existing{Document: entry.Document, Origin: origins[entry.ID]}
	}
	return entries, existing, err
}

// journeyStems are the names that are taken in the folder of journeys, read once in place of a query for each new one.
func (w *Workspace) journeyStems(ctx context.Context, appID string, entries []catalog.Entry) (map[string]int, error) {
	taken := map[string]int{}
	take := func(path string) {
		name, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(path), folderOf(catalog.Journey)), "/")
		taken[stemOf(name)] = 1
	}
	for _, entry := range entries {
		take(entry.Path)
	}
	files, err := w.store.Files(ctx, appID)
	for _, file := range files {
		take(file.Path)
	}
	return taken, err
}
