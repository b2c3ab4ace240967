package api

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

type pastedText struct {
	Text string `json:"text"`
}

type splitText struct {
	Steps []catalog.Step `json:"steps"`
}

type triedStep struct {
	Step catalog.Step `json:"step"`
}

type pickedPoint struct {
	X float64 `json:"x" minimum:"0" maximum:"1" doc:"A fraction of the viewport's width"`
	Y float64 `json:"y" minimum:"0" maximum:"1" doc:"A fraction of the viewport's height"`
}

func (r routes) editing() {
	answer(r, "POST /apps/{id}/readings", "Read a draft", func(ctx context.Context, in *given[catalog.Draft]) (catalog.Readings, error) {
		in.Body.AppID = in.ID
		readings, err := r.Workspace.Read(ctx, in.Body)
		readings.DescribeForms(in.Body.Document)
		return readings, err
	})
	answer(r, "POST /apps/{id}/steps", "Split text into steps", func(ctx context.Context, in *given[pastedText]) (splitText, error) {
		if _, err := r.Workspace.App(ctx, in.ID); err != nil {
			return splitText{}, err
		}
		return splitText{project.SplitSteps(in.Body.Text)}, nil
	})
	create(r, "POST /apps/{id}/sessions", "Open a session", func(ctx context.Context, in *given[catalog.SessionRequest]) (catalog.Session, error) {
		in.Body.AppID = in.ID
		return r.Sessions.Open(ctx, in.Body)
	})
	answer(r, "POST /sessions/{id}/steps", "Try a step", func(ctx context.Context, in *given[triedStep]) (journey.StepResult, error) {
		return r.Sessions.Try(ctx, in.ID, in.Body.Step)
	})
	answer(r, "POST /sessions/{id}/pick", "Word the element at a point", func(ctx context.Context, in *given[pickedPoint]) (catalog.Picked, error) {
		return r.Sessions.Pick(ctx, in.ID, in.Body.X, in.Body.Y)
	})
	do(r, "DELETE /sessions/{id}", "Close a session", func(_ context.Context, in *Identified) error {
		return r.Sessions.Close(in.ID)
	})
}
