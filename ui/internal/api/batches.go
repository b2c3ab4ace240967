package api

import (
	"bytes"
	"context"

	"github.com/gosimple/slug"

	"approxima/internal/catalog"
	"approxima/internal/deployment"
	"approxima/internal/report"
)

type repetition struct {
	OnlyUnpassed bool `json:"only_unpassed,omitempty"`
}

func (r routes) batches() {
	answer(r, "POST /apps/{id}/selection", "See what would run", func(ctx context.Context, in *given[catalog.Request]) (catalog.Selection, error) {
		in.Body.AppID = in.ID
		return r.Workspace.Select(ctx, in.Body)
	})
	create(r, "POST /apps/{id}/runs", "Run a selection", func(ctx context.Context, in *given[catalog.Request]) (catalog.Batch, error) {
		in.Body.AppID = in.ID
		return r.enqueue(ctx, in.Body)
	})
	create(r, "POST /suites/{id}/runs", "Run a suite", func(ctx context.Context, in *given[catalog.RunOptions]) (catalog.Batch, error) {
		suite, err := r.Workspace.Suite(ctx, in.ID)
		if err != nil {
			return catalog.Batch{}, err
		}
		return r.enqueue(ctx, catalog.Request{AppID: suite.AppID, SuiteID: suite.ID, RunOptions: in.Body})
	})
	answer(r, "POST /suites/{id}/readiness", "Ask whether a suite's app answers", func(ctx context.Context, in *given[catalog.Probe]) (deployment.Readiness, error) {
		return r.Workspace.Probe(ctx, in.ID, in.Body)
	})
	answer(r, "GET /batches", "List batches", func(ctx context.Context, in *struct {
		App   string `query:"app"`
		Suite string `query:"suite"`
		Pages
	}) (catalog.Paged[catalog.Batch], error) {
		return r.Store.Batches(ctx, catalog.BatchFilter{AppID: in.App, SuiteID: in.Suite, Paging: in.paging()})
	})
	answer(r, "GET /batches/{id}", "Read a batch", func(ctx context.Context, in *Identified) (catalog.Batch, error) {
		return r.Store.Batch(ctx, in.ID)
	})
	answer(r, "POST /batches/{id}/cancel", "Cancel a batch", func(ctx context.Context, in *Identified) (catalog.Batch, error) {
		if err := r.Queue.CancelBatch(ctx, in.ID); err != nil {
			return catalog.Batch{}, err
		}
		return r.Store.Batch(ctx, in.ID)
	})
	create(r, "POST /batches/{id}/again", "Run a batch again", func(ctx context.Context, in *given[repetition]) (catalog.Batch, error) {
		return r.Queue.AgainBatch(ctx, in.ID, in.Body.OnlyUnpassed)
	})
	download(r, "GET /batches/{id}/report", "Download a report", []string{jsonType, junitType, htmlType}, r.report)
}

const (
	junitType = "application/xml"
	htmlType  = "text/html; charset=utf-8"
)

type reportRequest struct {
	Identified
	Format string `query:"format" enum:"json,junit,html" default:"json"`
}

func (r routes) report(ctx context.Context, in *reportRequest) (content, error) {
	batch, err := r.Store.Batch(ctx, in.ID)
	if err != nil {
		return content{}, err
	}
	if batch.Status.Open() {
		return content{}, catalog.Refused("These runs have not all ended. Wait for them, or cancel them.")
	}
	runs, err := catalog.All(func(paging catalog.Paging) (catalog.Paged[catalog.Run], error) {
		return r.Store.Runs(ctx, catalog.RunFilter{BatchID: batch.ID, Paging: paging}, true)
	})
	if err != nil {
		return content{}, err
	}
	results := catalog.Results(runs)
	var written bytes.Buffer
	mediaType, extension := jsonType, ".json"
	switch in.Format {
	case "junit":
		mediaType, extension, err = junitType, ".xml", report.WriteJUnit(&written, results, nil)
	case "html":
		mediaType, extension, err = htmlType, ".html", report.WriteHTML(&written, results, r.Artifacts.Read)
	default:
		err = report.WriteJSON(&written, results)
	}
	return content{mediaType: mediaType, saveAs: slug.Make(batch.Name+" report") + extension, data: written.Bytes()}, err
}
