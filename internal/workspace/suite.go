package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Suites lists an app's suites by name or, given no app, those of all apps.
func (w *Workspace) Suites(ctx context.Context, appID string) ([]catalog.Suite, error) {
	if appID != "" {
		if _, err := w.App(ctx, appID); err != nil {
			return nil, err
		}
	}
	suites, err := w.store.Suites(ctx, appID)
	for i, suite := range suites {
		suites[i] = withNext(suite, w.now())
	}
	return byName(suites, func(s catalog.Suite) string { return s.Name }), err
}

// Suite reads one suite.
func (w *Workspace) Suite(ctx context.Context, id string) (catalog.Suite, error) {
	suite, err := w.store.Suite(ctx, id)
	return withNext(suite, w.now()), err
}

// CreateSuite stores a suite.
func (w *Workspace) CreateSuite(ctx context.Context, appID string, fields catalog.SuiteFields) (catalog.Suite, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Suite, error) {
		return w.setSuite(ctx, catalog.Suite{ID: catalog.NewID(), AppID: appID, ScheduledSince: w.now()}, fields)
	})
}

// SaveSuite replaces a suite's fields.
func (w *Workspace) SaveSuite(ctx context.Context, id string, fields catalog.SuiteFields) (catalog.Suite, error) {
	return changing(ctx, w, func(w *Workspace) (catalog.Suite, error) {
		suite, err := w.store.Suite(ctx, id)
		if err != nil {
			return suite, err
		}
		return w.setSuite(ctx, suite, fields)
	})
}

func (w *Workspace) setSuite(ctx context.Context, suite catalog.Suite, fields catalog.SuiteFields) (catalog.Suite, error) {
	app, err := w.App(ctx, suite.AppID)
	if err != nil {
		return suite, err
	}
	others, err := w.store.Suites(ctx, app.ID)
	if err != nil {
		return suite, err
	}
	if others = slices.DeleteFunc(others, func(s catalog.Suite) bool { return s.ID == suite.ID }); len(others) >= maxSuites {
		return suite, tooMany(maxSuites, "suites in one app")
	}
	journeys, err := w.store.Entries(ctx, app.ID, catalog.Journey)
	if err != nil {
		return suite, err
	}
	credentials, err := w.store.Credentials(ctx, app.ID)
	if err != nil {
		return suite, err
	}
	f := faults{}
	fields.Name, fields.Tags = f.name(fields.Name), f.tags(fields.Tags)
	if slices.ContainsFunc(others, func(s catalog.Suite) bool { return strings.EqualFold(s.Name, fields.Name) }) {
		f.add("name", "Another suite is called %s. Choose a different name.", journey.Quote(fields.Name))
	}
	f.environment(app, fields.Environment)
	fields.Notify = f.notifications(fields.Notify)
	named, overrides := f.journeys("journeys", journeys, journeyIDs(fields)), credentialOverrides(fields)
	fields.Journeys = nil
	for _, entry := range named {
		fields.Journeys = append(fields.Journeys, catalog.SuiteEntry{JourneyID: entry.ID, Credential: f.credential("journeys", credentials, overrides[entry.ID])})
	}
	fields.Schedule, fields.Timezone = strings.Join(strings.Fields(fields.Schedule), " "), strings.TrimSpace(fields.Timezone)
	if f.zone(fields.Timezone); fields.Schedule != "" {
		_, err := parseSchedule(fields.Schedule, fields.Timezone, w.now())
		invalid, _ := errors.AsType[catalog.Invalid](err)
		maps.Copy(f, invalid)
	}
	if err := f.err(); err != nil {
		return suite, err
	}
	if err := w.keepWebhookSecrets(ctx, suite, fields, others); err != nil {
		return suite, err
	}
	if fields.Schedule != suite.Schedule || fields.Timezone != suite.Timezone || fields.Paused != suite.Paused {
		suite.ScheduledSince = w.now()
	}
	suite.SuiteFields = fields
	return withNext(suite, w.now()), w.store.PutSuite(ctx, suite)
}

func journeyIDs(suite catalog.SuiteFields) []string {
	var ids []string
	for _, entry := range suite.Journeys {
		ids = append(ids, entry.JourneyID)
	}
	return ids
}

// credentialOverrides has, by journey, the credential of its first entry.
func credentialOverrides(suite catalog.SuiteFields) map[string]string {
	overrides := map[string]string{}
	for _, entry := range slices.Backward(suite.Journeys) {
		overrides[entry.JourneyID] = entry.Credential
	}
	return overrides
}

// journeys finds each id among all, and gives it once.
func (f faults) journeys(field string, all []catalog.Entry, ids []string) []catalog.Entry {
	byID, seen := map[string]catalog.Entry{}, map[string]bool{}
	for _, entry := range all {
		byID[entry.ID] = entry
	}
	var found []catalog.Entry
	for _, id := range ids {
		if entry, known := byID[id]; !known {
			f.add(field, "The app has no journey with the id %s. It may have been deleted: choose the journeys again.", journey.Quote(id))
			break
		} else if !seen[id] {
			seen[id], found = true, append(found, entry)
		}
	}
	return found
}

// tags refuses a blank one, since a selection that lost its only tag would mean all journeys.
func (f faults) tags(typed []string) []string {
	if len(typed) > maxTags {
		f.add("tags", "Choose up to %d tags.", maxTags)
		return nil
	}
	var tags []string
	for _, tag := range typed {
		if tag = strings.TrimSpace(tag); tag == "" || len([]rune(tag)) > maxNameLength {
			f.add("tags", "A tag has from 1 to %d characters.", maxNameLength)
		} else if !containsFold(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// DeleteSuite keeps the suite's journeys and runs.
func (w *Workspace) DeleteSuite(ctx context.Context, id string) error {
	return w.store.DeleteSuite(ctx, id)
}
