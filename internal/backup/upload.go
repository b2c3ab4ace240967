package backup

import (
	"context"
	"errors"
	"path"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

// Upload hands a restored folder's artifacts to its bucket. A log that its run does not name
// was never redacted for the last time, and stays on disk.
func Upload(ctx context.Context, runs *store.Store, artifacts *artifact.Folder) error {
	var run journey.Result
	return artifacts.EachOnDisk(func(key string) (err error) {
		if path.Ext(key) == ".jpg" {
			artifacts.Finish(key)
			return nil
		}
		if id := path.Dir(key); id != run.ID {
			if run, err = runs.Run(ctx, id); err != nil && !errors.Is(err, catalog.ErrNotFound) {
				return err
			}
		}
		if key == run.ConsoleLog || key == run.NetworkLog {
			artifacts.Finish(key)
		}
		return nil
	})
}
