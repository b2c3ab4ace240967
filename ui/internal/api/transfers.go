package api

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"

	"github.com/dustin/go-humanize"
	"github.com/gosimple/slug"

	"approxima/internal/catalog"
	"approxima/internal/transfer"
)

// What an archive may hold once unpacked.
const (
	maxUnpacked = 256 << 20
	maxEntries  = 50_000
)

type importRequest struct {
	App     string `query:"app" doc:"The id of the app to update; unless given, the one with the project's name, or a new one"`
	Name    string `query:"name" doc:"Stands in for the name of a project without one"`
	URL     string `query:"url" doc:"Stands in for the address of a project without environments"`
	DryRun  bool   `query:"dry_run" doc:"Report what would change, and change nothing"`
	Force   bool   `query:"force" doc:"Let the files win a conflict"`
	RawBody []byte `contentType:"application/zip"`
}

func (r routes) transfers() {
	reply(r, r.upload("POST /import", "Import a project", maxImport), func(ctx context.Context, in *importRequest) (transfer.Report, error) {
		files, err := unzip(in.RawBody)
		if err != nil {
			return transfer.Report{}, err
		}
		return transfer.Import(ctx, r.Workspace, files, transfer.Options{AppID: in.App, Name: in.Name, URL: in.URL, DryRun: in.DryRun, Force: in.Force})
	})
	download(r, "GET /apps/{id}/export", "Export an app", []string{zipType}, func(ctx context.Context, in *Identified) (content, error) {
		app, err := r.Workspace.App(ctx, in.ID)
		if err != nil {
			return content{}, err
		}
		files, err := transfer.Export(ctx, r.Workspace, app.ID)
		if err != nil {
			return content{}, err
		}
		var archive bytes.Buffer
		err = transfer.Zip(files, &archive)
		return content{mediaType: zipType, saveAs: slug.Make(app.Name+" journeys") + ".zip", data: archive.Bytes()}, err
	})
}

// unzip trusts the sizes that an archive states, since reading past one is an error.
func unzip(data []byte) (fs.FS, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, catalog.Invalid{"body": "This is not a zip archive. Send one of the project's folder."}
	}
	var size uint64
	for _, file := range archive.File {
		size += min(file.UncompressedSize64, maxUnpacked+1)
	}
	if size > maxUnpacked || len(archive.File) > maxEntries {
		return nil, catalog.Invalid{"body": fmt.Sprintf("The archive unpacks to more than %s or %s files. Send only the project's folder.",
			humanize.IBytes(maxUnpacked), humanize.Comma(maxEntries))}
	}
	return archive, nil
}
