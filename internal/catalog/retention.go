package catalog

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Megabyte is the unit of the limits of size.
const Megabyte = 1_000_000

const (
	mostDays      = 36_500
	mostMegabytes = 1_000_000_000
)

// Retention says how much history is kept. In each limit, 0 means none.
type Retention struct {
	RunDays      int `json:"run_days"`
	RunMB        int `json:"run_mb"`
	ArtifactDays int `json:"artifact_days"`
	ArtifactMB   int `json:"artifact_mb"`
}

// DefaultRetention keeps verdicts for a year, and their pictures for a month.
var DefaultRetention = Retention{RunDays: 365, RunMB: 5_000, ArtifactDays: 30, ArtifactMB: 20_000}

// RetentionChange sets some limits, and leaves the others.
type RetentionChange struct {
	RunDays      *int `json:"run_days,omitempty"`
	RunMB        *int `json:"run_mb,omitempty"`
	ArtifactDays *int `json:"artifact_days,omitempty"`
	ArtifactMB   *int `json:"artifact_mb,omitempty"`
}

// With returns the changed limits, or an Invalid.
func (r Retention) With(change RetentionChange) (Retention, error) {
	faults := Invalid{}
	set := func(field string, limit, given *int, most int) {
		switch {
		case given == nil:
		case *given < 0 || *given > most:
			faults[field] = fmt.Sprintf("Give a whole number up to %s, or 0 for no limit.", humanize.Comma(int64(most)))
		default:
			*limit = *given
		}
	}
	set("run_days", &r.RunDays, change.RunDays, mostDays)
	set("run_mb", &r.RunMB, change.RunMB, mostMegabytes)
	set("artifact_days", &r.ArtifactDays, change.ArtifactDays, mostDays)
	set("artifact_mb", &r.ArtifactMB, change.ArtifactMB, mostMegabytes)
	if len(faults) > 0 {
		return r, faults
	}
	return r, nil
}

// Room is what some runs take.
type Room struct {
	Runs          int   `json:"runs"`
	RunBytes      int64 `json:"run_bytes" doc:"An estimate of their share of the database"`
	ArtifactBytes int64 `json:"artifact_bytes"`
}

// RetentionState is the limits, and what was used at the last sweep.
type RetentionState struct {
	Retention
	Used          Room  `json:"used"`
	DatabaseBytes int64 `json:"database_bytes"`
}
