package api

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"syscall"

	"approxima/internal/catalog"
)

// Filed is the input of a route for one of the files that an app's steps may upload.
type Filed struct {
	Identified
	Path string `query:"path" required:"true" doc:"Slash-separated, from the project's root"`
}

const (
	pictureType = "image/jpeg"
	logType     = "application/jsonl"
)

func (r routes) files() {
	answer(r, "GET /apps/{id}/files", "List files", func(ctx context.Context, in *listing) (catalog.Paged[catalog.File], error) {
		files, err := r.Workspace.Files(ctx, in.ID)
		return catalog.PageOf(files, in.paging()), err
	})
	register(r, r.upload("PUT /apps/{id}/file", "Store a file", maxFile), func(ctx context.Context, in *struct {
		Filed
		RawBody []byte
	}) (*struct{}, error) {
		return nil, r.Workspace.PutFile(ctx, in.ID, in.Path, in.RawBody)
	})
	download(r, "GET /apps/{id}/file", "Download a file", []string{bytesType}, func(ctx context.Context, in *Filed) (content, error) {
		data, err := r.Workspace.FileContent(ctx, in.ID, in.Path)
		return content{mediaType: bytesType, saveAs: path.Base(in.Path), data: data}, err
	})
	do(r, "DELETE /apps/{id}/file", "Delete a file", func(ctx context.Context, in *Filed) error {
		return r.Workspace.DeleteFile(ctx, in.ID, in.Path)
	})
	download(r, "GET /artifacts/{run}/{name}", "Read a picture or log of a run", []string{pictureType, logType}, r.artifact)
}

type artifactKey struct {
	Run  string `path:"run"`
	Name string `path:"name" doc:"Such as 0001.jpg or console.jsonl"`
}

func (r routes) artifact(ctx context.Context, key *artifactKey) (content, error) {
	mediaType := map[string]string{".jpg": pictureType, ".jsonl": logType}[path.Ext(key.Name)]
	if mediaType == "" || path.Base(key.Name) != key.Name {
		return content{}, catalog.ErrNotFound
	}
	// Until its run has ended, a picture may be half written and a log may be redacted again.
	run, err := r.Store.StoredRun(ctx, key.Run)
	if err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return content{}, err
	}
	ended := err == nil && !run.Status.Open()
	if !ended && mediaType == logType {
		return content{}, catalog.ErrNotFound
	}
	data, err := r.readArtifact(ctx, run, key.Run+"/"+key.Name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) || errors.Is(err, syscall.ENAMETOOLONG) {
		err = catalog.ErrNotFound
	}
	return content{mediaType: mediaType, immutable: ended, data: data}, err
}
