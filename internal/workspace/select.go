package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/reading"
)

// Select resolves a request and checks its options. It stores nothing.
// The app may be left out when the request names a suite or a journey.
func (w *Workspace) Select(ctx context.Context, request catalog.Request) (catalog.Selection, error) {
	return viewing(ctx, w, func(w *Workspace) (selection catalog.Selection, err error) {
		suite, err := w.resolve(ctx, &request)
		if err != nil {
			return selection, err
		}
		selection.Name = suite.Name
		s, err := w.scope(ctx, request.AppID, request.RunOptions)
		if err != nil {
			return selection, err
		}
		entries, l, err := w.everyEntry(ctx, request.AppID)
		if err != nil {
			return selection, err
		}
		chosen, err := choose(slices.DeleteFunc(entries, func(e catalog.Entry) bool { return e.Kind != catalog.Journey }), request)
		if err != nil {
			return selection, err
		}
		if chosen, err = w.narrow(ctx, s, request, chosen, &selection); err != nil {
			return selection, err
		}
		selection.AppID, selection.Environment, selection.Journeys = request.AppID, s.environment, []catalog.Selected{}
		overrides := credentialOverrides(suite)
		for _, entry := range chosen {
			entry.Credential = cmp.Or(overrides[entry.ID], entry.Credential)
			selected, err := s.selected(l.toRun(), entry, request.Unchecked)
			if err != nil {
				return selection, err
			}
			selection.Journeys = append(selection.Journeys, selected)
		}
		if len(chosen) == 1 {
			selection.Name = cmp.Or(selection.Name, chosen[0].Name)
		}
		selection.Name = cmp.Or(selection.Name, fmt.Sprint(len(chosen), " journeys"))
		return selection, nil
	})
}

// resolve fills in the request's app and what its suite says. It returns the suite, if there is one.
func (w *Workspace) resolve(ctx context.Context, request *catalog.Request) (none catalog.SuiteFields, err error) {
	if request.SuiteID == "" {
		if request.AppID != "" || len(request.JourneyIDs) == 0 {
			return none, nil
		}
		entry, err := w.store.Entry(ctx, request.JourneyIDs[0])
		request.AppID = entry.AppID
		return none, err
	}
	suite, err := w.store.Suite(ctx, request.SuiteID)
	if err != nil {
		return none, err
	}
	if request.AppID = cmp.Or(request.AppID, suite.AppID); request.AppID != suite.AppID {
		return none, fmt.Errorf("the suite was %w in this app", catalog.ErrNotFound)
	}
	request.JourneyIDs, request.Tags = journeyIDs(suite.SuiteFields), suite.Tags
	request.Environment = cmp.Or(request.Environment, suite.Environment)
	return suite.SuiteFields, nil
}

// choose has the journeys that are named, in their order, and then those that are tagged.
func choose(all []catalog.Entry, request catalog.Request) ([]catalog.Entry, error) {
	if len(request.JourneyIDs) == 0 && len(request.Tags) == 0 {
		return all, nil
	}
	f := faults{}
	ids, tags := slices.Clone(request.JourneyIDs), f.tags(request.Tags)
	for _, entry := range all {
		if slices.ContainsFunc(entry.Tags, func(tag string) bool { return containsFold(tags, tag) }) {
			ids = append(ids, entry.ID)
		}
	}
	chosen := f.journeys("journey_ids", all, ids)
	return chosen, f.err()
}

// selected has an error only for what is wrong with the whole request.
func (s scope) selected(l library, entry catalog.Entry, unchecked bool) (catalog.Selected, error) {
	expanded, unexpandable := l.expand(entry)
	selected := catalog.Selected{JourneyID: entry.ID, Name: entry.Name, Revision: entry.Revision, Expanded: expanded}
	if credential, found := s.credentials.named(entry.Credential); found {
		selected.Expanded.Credential = credential.Name
	}
	switch {
	case entry.Disabled:
		selected.Skip = "It is disabled."
	case unexpandable != nil:
		selected.Fault = firstFault(unexpandable)
	case len(expanded.Sentences()) == 0:
		selected.Skip = "It is empty: it has no steps."
	case !unchecked:
		job, err := s.job(expanded)
		if err != nil {
			return selected, err
		}
		if job, err = s.connect(job); err != nil {
			selected.Fault = err.Error()
		} else if problems := s.problems(job); len(problems) > 0 {
			selected.Fault = problems[0].text
		} else if reading.CheckScripts(job) != nil {
			selected.Fault = "A step runs on the server's machine or opens its files, which needs a server that was started with --allow-scripts."
		}
	}
	return selected, nil
}
