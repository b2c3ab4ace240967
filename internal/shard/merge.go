package shard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/report"
)

// Part is the JSON report of one shard.
type Part struct {
	File string
	report.Document
}

// Merge puts the results in the order of a run with no shards. Each shard that is
// missing adds a result with no verdict. Parts that do not belong together are refused.
func Merge(parts []Part) ([]journey.Result, error) {
	if err := check(parts); err != nil {
		return nil, err
	}
	type placed struct {
		place, shard int
		result       *journey.Result
	}
	var all []placed
	present := map[int]bool{}
	for _, part := range parts {
		present[part.Shard.Index] = true
		for i, place := range part.Shard.Places {
			all = append(all, placed{place, part.Shard.Index, &part.Journeys[i]})
		}
	}
	// Two share a place only where the machines were given the paths in different orders.
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.shard, b.shard)) })
	var results []journey.Result
	for _, each := range all {
		results = append(results, *each.result)
	}
	split := parts[0].Shard
	if len(parts) == split.Count && len(results) != split.Total {
		return nil, fmt.Errorf("the reports list %d runs, and their selection has %d. Run the shards again", len(results), split.Total)
	}
	for index := 1; index <= split.Count; index++ {
		if !present[index] {
			results = append(results, journey.Result{
				Name: fmt.Sprint("Shard ", report.Shard{Index: index, Count: split.Count}), Status: journey.Indeterminate,
				Reason: "Its report was not among those merged, so its journeys have no verdict. " + Shortfall(parts),
			})
		}
	}
	return results, nil
}

// Shortfall says what the totals leave out of parts that Merge accepts, and is empty if they are all there.
func Shortfall(parts []Part) string {
	split, runs := parts[0].Shard, 0
	if len(parts) == split.Count {
		return ""
	}
	for _, part := range parts {
		runs += len(part.Journeys)
	}
	return fmt.Sprintf("Merged %d of %d shards, with %d of %d runs; the totals count each missing shard as one.", len(parts), split.Count, runs, split.Total)
}

func check(parts []Part) error {
	if len(parts) == 0 {
		return errors.New("nothing to merge. Name the JSON report of each shard, as in: approxima merge 1.json 2.json")
	}
	var faults []error
	for _, part := range parts {
		faults = append(faults, part.check())
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	first := parts[0]
	shards, runs := map[int]string{}, map[string]string{}
	for _, part := range parts {
		switch shard := part.Shard; {
		case shard.Count != first.Shard.Count:
			faults = append(faults, fmt.Errorf("%s is shard %s and %s is shard %s, of another split. Merge the shards of one run", first.File, first.Shard, part.File, shard))
		case shard.Selection != first.Shard.Selection || shard.Total != first.Shard.Total:
			faults = append(faults, fmt.Errorf("%s and %s were split from different journeys or settings. Run every shard on the same files, with the same flags", first.File, part.File))
		case shards[shard.Index] != "":
			faults = append(faults, fmt.Errorf("%s and %s are both shard %s. Give each shard once", shards[shard.Index], part.File, shard))
		default:
			shards[shard.Index] = part.File
			for _, result := range part.Journeys {
				if other := runs[result.ID]; other != "" && result.ID != "" {
					faults = append(faults, fmt.Errorf("%s repeats a run of %s. Give the reports as the shards wrote them", part.File, other))
				}
				runs[result.ID] = part.File
			}
		}
	}
	return errors.Join(faults...)
}

func (p Part) check() error {
	switch {
	case p.Shard == nil || !exists(*p.Shard) || p.Shard.Selection == "" || p.Shard.Total < 1:
		return fmt.Errorf("%s is not the report of a shard. Make one with: approxima run --shard 1/2 --json FILE", p.File)
	case len(p.Journeys) != len(p.Shard.Places):
		return fmt.Errorf("%s lists %d of the %d runs of shard %s. Run that shard again", p.File, len(p.Journeys), len(p.Shard.Places), p.Shard)
	case p.Status != p.Verdict():
		return fmt.Errorf("%s has the status %s, which is not that of its journeys. Give the report as the shard wrote it", p.File, journey.Quote(string(p.Status)))
	}
	return nil
}
