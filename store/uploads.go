package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// ReviewUploads takes the size of what a bucket holds of some runs, and notes it where it is more than was measured.
// It returns those of the ids that no run has, and those whose artifacts were removed.
func (s *Store) ReviewUploads(ctx context.Context, sizes map[string]int64) (unknown, pruned map[string]bool, err error) {
	err = s.withStatements(ctx, nil, func(db *statements) error {
		return db.exec(ctx, `
			UPDATE kept_runs SET artifact_bytes = found.value FROM json_each(?1) AS found
			WHERE run_id = found.key AND run_id IN (SELECT key FROM json_each(?1)) AND NOT pruned AND artifact_bytes < found.value`, inJSON{sizes})
	})
	if err != nil {
		return nil, nil, fmt.Errorf("note the sizes of runs: %w", err)
	}
	ids := slices.Collect(maps.Keys(sizes))
	unknownIDs, err := s.UnknownRuns(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	prunedIDs, err := listOf(ctx, s, "the pruned runs", itself[string],
		`SELECT run_id FROM kept_runs WHERE run_id IN (SELECT value FROM json_each(?)) AND pruned`, jsonList(ids))
	return idSet(unknownIDs), idSet(prunedIDs), err
}

func idSet(ids []string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}
