package api

import (
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"approxima/internal/backup"
	"approxima/internal/catalog"
)

type backupRequest struct {
	NoArtifacts bool `query:"no_artifacts" doc:"Leave out pictures and logs"`
}

func (r routes) upkeep() {
	answer(r, "GET /settings/cost", "Read the daily cost cap", func(ctx context.Context, _ *struct{}) (catalog.CostState, error) {
		return r.Workspace.CostState(ctx)
	})
	answer(r, "PUT /settings/cost", "Save the daily cost cap", func(ctx context.Context, in *body[catalog.CostCap]) (catalog.CostState, error) {
		return r.Workspace.SaveCostCap(ctx, in.Body)
	})
	answer(r, "POST /key/rotate", "Seal all secrets with a new key", func(ctx context.Context, _ *struct{}) (catalog.Rotation, error) {
		if r.Workspace.KeyIsInEnvironment() {
			return catalog.Rotation{}, catalog.Refused("This server's key comes from its environment. Stop it, and run approxima key rotate.")
		}
		return r.Workspace.RotateKey(ctx)
	})

	operation := r.operation("GET /backup", "Download a backup, without the key")
	operation.Responses = map[string]*huma.Response{"200": {Content: map[string]*huma.MediaType{zipType: {}}}}
	delegate(r, operation, r.backup)

	operation = r.operation("GET ", "Read the metrics, in Prometheus's format")
	operation.Path, operation.Responses = "/metrics", map[string]*huma.Response{"200": {Content: map[string]*huma.MediaType{"text/plain": {}}}}
	delegate(r, operation, func(context.Context, *struct{}) (http.Handler, error) { return r.Metrics, nil })
}

func (r routes) backup(ctx context.Context, in *backupRequest) (http.HandlerFunc, error) {
	source := backup.Source{Store: r.Store, Artifacts: r.Artifacts, Version: r.Version}
	if in.NoArtifacts {
		source.Artifacts = nil
	}
	snapshot, err := backup.Take(ctx, source, "")
	return func(w http.ResponseWriter, _ *http.Request) {
		defer func() { _ = snapshot.Close() }()
		w.Header().Set("Content-Type", zipType)
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": time.Now().Format("approxima-2006-01-02.zip")}))
		if err := snapshot.Write(ctx, w); err != nil {
			if ctx.Err() == nil {
				r.Log.Error("a backup failed", "error", err)
			}
			// The status has been sent, so only a broken connection can say that the file is not whole.
			panic(http.ErrAbortHandler)
		}
	}, bucketFault(err)
}
