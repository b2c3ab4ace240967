// Package shard splits a run among machines, and joins their reports.
package shard

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"approxima/internal/journey"
	"approxima/internal/report"
)

// MaxCount is the most shards of one run.
const MaxCount = 1000

// Parse reads such as "2/8".
func Parse(text string) (report.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(strings.TrimSpace(before))
	count, badCount := strconv.Atoi(strings.TrimSpace(after))
	shard := report.Shard{Index: index, Count: count}
	if badIndex != nil || badCount != nil || !exists(shard) {
		return report.Shard{}, fmt.Errorf("%s is not a shard. Give one such as 2/8, the second of eight. They count from 1, and there may be %d", journey.Quote(text), MaxCount)
	}
	return shard, nil
}

func exists(s report.Shard) bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= MaxCount }

// Selection is all that a run was asked for, in its order.
type Selection struct {
	Jobs []journey.Job
	// Paths has the absolute, slash-separated path of each job's file.
	Paths  []string
	Repeat int
	// Settings are those beyond the journeys that all shards must share.
	Settings []string
}

// Take returns the jobs of a shard in their order, and what its report must say for a merge.
// A journey's repeats stay together.
func (s Selection) Take(shard report.Shard) ([]journey.Job, report.Shard) {
	keys := s.keys()
	dealt := make([]int, len(s.Jobs))
	for i := range dealt {
		dealt[i] = i
	}
	// Those that will not run are dealt last, so that the real work is even too.
	slices.SortFunc(dealt, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.Jobs[a].Journey.Skip(), s.Jobs[b].Journey.Skip()), cmp.Compare(keys[a], keys[b]))
	})
	sum := sha256.New()
	describe(sum, s.Repeat, s.Settings)
	taken := make([]bool, len(s.Jobs))
	for turn, i := range dealt {
		taken[i] = turn%shard.Count == shard.Index-1
		j := s.Jobs[i].Journey
		describe(sum, keys[i], j.Name, j.Start, j.Credential, j.Device, j.Disabled, j.Quarantined)
		describeSteps(sum, j.Reported())
	}
	shard.Selection, shard.Places, shard.Total = hex.EncodeToString(sum.Sum(nil)[:16]), []int{}, 0

	var jobs []journey.Job
	for round := range s.Repeat {
		for i, job := range s.Jobs {
			if round > 0 && job.Journey.Skip() != "" {
				continue
			}
			if shard.Total++; taken[i] {
				shard.Places = append(shard.Places, shard.Total)
			}
			if taken[i] && round == 0 {
				jobs = append(jobs, job)
			}
		}
	}
	return jobs, shard
}

// keys name the jobs from the folder that holds them all, so wherever it lies.
func (s Selection) keys() []string {
	folder := s.Paths[0]
	for _, path := range s.Paths {
		for folder != "" && (!strings.HasSuffix(folder, "/") || !strings.HasPrefix(path, folder)) {
			folder = folder[:len(folder)-1]
		}
	}
	keys := make([]string, len(s.Jobs))
	for i, job := range s.Jobs {
		// macOS may spell an accent in a file's name as a letter of its own.
		keys[i] = norm.NFC.String(s.Paths[i][len(folder):] + "\x00" + job.Journey.Case)
	}
	return keys
}

func describe(w io.Writer, values ...any) {
	for _, value := range values {
		fmt.Fprintf(w, "%q\n", norm.NFC.String(fmt.Sprint(value)))
	}
}

func describeSteps(w io.Writer, steps []journey.Step) {
	describe(w, len(steps))
	for _, step := range steps {
		// A form's text only sums it up, and a skill's sentences name its arguments without their values.
		if describe(w, step.Text, step.Uses); step.Form != nil {
			describe(w, string(step.Form.Fields))
			describeSteps(w, step.Form.Steps)
			describeSteps(w, step.Form.Else)
		}
	}
}
