package runner

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
	"approxima/internal/workspace"
)

const sealLabel = "the variables of a request"

// sealSecrets takes the values that a request gives to secrets out of the batch's options, which anyone may read.
func sealSecrets(ctx context.Context, w *workspace.Workspace, batch *catalog.Batch) error {
	if len(batch.Options.Variables) == 0 {
		return nil
	}
	job, err := w.Job(ctx, batch.AppID, journey.Journey{}, batch.Options)
	if err != nil {
		return err
	}
	plain, hidden := maps.Clone(batch.Options.Variables), map[string]string{}
	for name, value := range batch.Options.Variables {
		if slices.Contains(job.Secrets, name) || secret.NamesPassword(name) {
			hidden[name] = value
			delete(plain, name)
		}
	}
	if len(hidden) == 0 {
		return nil
	}
	encoded, err := json.Marshal(hidden)
	if err != nil {
		return err
	}
	batch.Options.Variables = plain
	batch.Sealed, err = w.Seal(ctx, sealLabel, string(encoded))
	return err
}

// unsealed returns a batch's options as they were requested.
func (q *Queue) unsealed(options catalog.RunOptions, sealed []byte) (catalog.RunOptions, error) {
	if len(sealed) == 0 {
		return options, nil
	}
	encoded, err := q.workspace.Unseal(sealLabel, sealed)
	if err != nil {
		return options, err
	}
	options.Variables = maps.Clone(options.Variables)
	err = json.Unmarshal([]byte(encoded), &options.Variables)
	return options, err
}

func (q *Queue) unsealedBatch(ctx context.Context, id string) (catalog.Batch, error) {
	batch, err := q.store.Batch(ctx, id)
	if err == nil {
		batch.Options, err = q.unsealed(batch.Options, batch.Sealed)
	}
	return batch, err
}
