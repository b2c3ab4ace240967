package workspace

import (
	"context"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// narrow keeps those of the chosen journeys that the request's options leave, and notes in selection where they will run.
func (w *Workspace) narrow(ctx context.Context, s scope, request catalog.Request, chosen []catalog.Entry, selection *catalog.Selection) ([]catalog.Entry, error) {
	f := faults{}
	tags := f.tags(request.OnlyTags)
	f.tries(request.RunOptions)
	own := f.environment(s.app, s.environment).URL
	if err := f.err(); err != nil {
		return nil, err
	}
	if strings.TrimRight(s.shared.BaseURL, "/") != strings.TrimRight(own, "/") {
		selection.PreviewURL = s.shared.BaseURL
	}
	whole := len(chosen)
	chosen = slices.DeleteFunc(chosen, func(entry catalog.Entry) bool {
		return request.Among != nil && !request.Among[entry.ID] ||
			len(tags) > 0 && !slices.ContainsFunc(entry.Tags, func(tag string) bool { return containsFold(tags, tag) })
	})
	if len(chosen) == 0 && len(tags) > 0 {
		return nil, catalog.Refused("None of these journeys has the tag " + strings.Join(tags, " or ") + ", so there is nothing to run.")
	}
	if request.Failed {
		var err error
		if chosen, err = w.unsettled(ctx, chosen, s.environment, selection.PreviewURL); err != nil {
			return nil, err
		}
	}
	selection.Partial = request.SuiteID != "" && len(chosen) < whole
	return chosen, nil
}

func (f faults) tries(options catalog.RunOptions) {
	if options.Repeat < 0 || options.Repeat > journey.MaxRepeat {
		f.add("repeat", "Give a number from 1 to %d.", journey.MaxRepeat)
	}
	if options.Retries < 0 || options.Retries > journey.MaxRetries {
		f.add("retries", "Give a number from 0 to %d.", journey.MaxRetries)
	} else if options.Retries > 0 && options.Repeat > 1 {
		f.add("retries", "Retries would hide the failures that repeats are there to count. Ask for one or the other.")
	}
}

func (w *Workspace) unsettled(ctx context.Context, entries []catalog.Entry, environment, previewURL string) ([]catalog.Entry, error) {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	unsettled, err := w.store.Unsettled(ctx, ids, environment, previewURL)
	if err != nil {
		return nil, err
	}
	where := "in " + journey.Quote(environment)
	if previewURL != "" {
		where = "at this address"
	}
	if len(unsettled) == 0 {
		return nil, catalog.Refused("None of these journeys has run " + where + " yet, so there is nothing to run again. Run them all first.")
	}
	if entries = slices.DeleteFunc(entries, func(entry catalog.Entry) bool { return !unsettled[entry.ID] }); len(entries) == 0 {
		return nil, catalog.Refused("None of these journeys failed in its last run " + where + ", so there is nothing to run again.")
	}
	return entries, nil
}
