package api

import (
	"context"

	"approxima/internal/intake"
)

type casesRequest struct {
	Identified
	File    string   `query:"file" required:"true" doc:"The file's name, whose extension gives its format"`
	Sheet   string   `query:"sheet" doc:"The sheet of a workbook"`
	Map     []string `query:"map,explode" doc:"ROLE=COLUMN, such as title=Name; repeatable"`
	Beside  []string `query:"beside,explode" doc:"Another file that is imported with this one, whose journeys are left alone; repeatable"`
	DryRun  bool     `query:"dry_run" doc:"Report what would change, and change nothing"`
	Force   bool     `query:"force" doc:"Let a case replace a journey that was edited since"`
	RawBody []byte   `contentType:"application/octet-stream"`
}

func (r routes) cases() {
	reply(r, r.upload("POST /apps/{id}/cases", "Import test cases", intake.MaxFileSize), func(ctx context.Context, in *casesRequest) (intake.CaseReport, error) {
		source := intake.Source{Name: in.File, Data: in.RawBody, Sheet: in.Sheet, Map: in.Map}
		return r.Workspace.ImportCases(ctx, in.ID, source, intake.Options{DryRun: in.DryRun, Force: in.Force, Beside: in.Beside})
	})
}
