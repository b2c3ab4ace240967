package api

import (
	"context"
	"slices"
	"strings"
	"time"

	"approxima/internal/catalog"
)

// suiteEdit takes all that a read returns, of which the suite's fields count.
type suiteEdit struct{ catalog.Suite }

type comingTimes struct {
	Next []time.Time `json:"next"`
}

func (r routes) suites() {
	answer(r, "GET /suites", "List the suites of all apps", func(ctx context.Context, in *struct {
		Name string `query:"name" doc:"The whole name, in any case"`
		Pages
	}) (catalog.Paged[catalog.Suite], error) {
		suites, err := r.Workspace.Suites(ctx, "")
		suites = slices.DeleteFunc(suites, func(suite catalog.Suite) bool { return in.Name != "" && !strings.EqualFold(suite.Name, in.Name) })
		return catalog.PageOf(suites, in.paging()), err
	})
	answer(r, "GET /apps/{id}/suites", "List suites", func(ctx context.Context, in *listing) (catalog.Paged[catalog.Suite], error) {
		suites, err := r.Workspace.Suites(ctx, in.ID)
		return catalog.PageOf(suites, in.paging()), err
	})
	create(r, "POST /apps/{id}/suites", "Create a suite", func(ctx context.Context, in *given[catalog.SuiteFields]) (catalog.Suite, error) {
		return r.Workspace.CreateSuite(ctx, in.ID, in.Body)
	})
	answer(r, "GET /suites/{id}", "Read a suite", func(ctx context.Context, in *Identified) (catalog.Suite, error) {
		return r.Workspace.Suite(ctx, in.ID)
	})
	answer(r, "PUT /suites/{id}", "Save a suite", func(ctx context.Context, in *given[suiteEdit]) (catalog.Suite, error) {
		return r.Workspace.SaveSuite(ctx, in.ID, in.Body.SuiteFields)
	})
	do(r, "DELETE /suites/{id}", "Delete a suite", func(ctx context.Context, in *Identified) error {
		return r.Workspace.DeleteSuite(ctx, in.ID)
	})
	answer(r, "GET /schedule", "List the coming times of a schedule", func(_ context.Context, in *struct {
		Schedule string `query:"schedule" doc:"A cron expression of five fields, or such as @daily"`
		Timezone string `query:"timezone" doc:"An IANA name; UTC unless given"`
	}) (comingTimes, error) {
		next, err := r.Workspace.NextTimes(in.Schedule, in.Timezone)
		return comingTimes{next}, err
	})
}
