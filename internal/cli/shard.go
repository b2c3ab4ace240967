package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/internal/shard"
)

type shardFlag struct {
	typed string
	// part is nil for a run that is not split.
	part *report.Shard
}

func (f *runFlags) completeShard(flags *pflag.FlagSet) error {
	if f.shard.typed == "" && !flags.Changed("shard") {
		return nil
	}
	name := "--shard"
	if !flags.Changed("shard") {
		name = variableOf("shard")
	}
	part, err := shard.Parse(f.shard.typed)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case f.series.failed:
		return fmt.Errorf("%s must choose alike on every machine, and --failed goes by this machine's history. Leave out one of them", name)
	case f.watch:
		return fmt.Errorf("%s splits one run, and --watch runs whatever is saved. Leave out one of them", name)
	case f.remote.wanted:
		return fmt.Errorf("%s splits journey files, and --server shares a suite among its own workers. Leave out one of them", name)
	}
	f.shard.part = &part
	return nil
}

// runShard runs this machine's part of the jobs.
func (p *program) runShard(ctx context.Context, f runFlags, all []journey.Job, paths []string) error {
	selection := shard.Selection{
		Jobs: all, Repeat: f.series.Repeat,
		Settings: []string{strings.ToLower(f.remote.suite), strings.ToLower(f.environment), fmt.Sprint(f.mode, f.strict, f.shop.Bugs, f.shop.Redesign)},
	}
	for _, job := range all {
		selection.Paths = append(selection.Paths, filepath.ToSlash(project.Identity(job.Journey.File)))
	}
	jobs, part := selection.Take(*f.shard.part)
	f.shard.part = &part
	fmt.Fprintf(p.stdout, "Shard %s: %d of %s\n", part, len(jobs), report.Counted(len(all), "journey"))
	if slices.ContainsFunc(jobs, func(job journey.Job) bool { return job.Journey.Skip() == "" }) {
		return p.runChosen(ctx, f, jobs, paths)
	}

	var results []journey.Result
	for _, job := range jobs {
		results = append(results, journey.Unstarted(job.Journey, journey.Skipped, job.Journey.Skip()))
	}
	// The reports for people say why they are empty. The JSON report, which merge reads, lists only journeys.
	if p.results = results; len(results) == 0 {
		p.results = []journey.Result{{Name: fmt.Sprint("Shard ", part), Status: journey.Skipped, LeftOut: true, Reason: "There are more shards than journeys."}}
	}
	wanted := f.reports(&p.results, nil, nil)
	wanted[slices.IndexFunc(wanted, func(o output) bool { return o.flag == "json" })].write = func(w io.Writer) error {
		return report.WriteShardJSON(w, results, &part)
	}
	outputs, err := openOutputs(wanted, slices.Concat(paths, f.envFiles))
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stdout, "This shard has nothing to run.")
	if err := writeOutputs(outputs); err != nil {
		p.say("error", err)
		p.exitCode = exitNoVerdict
	}
	return nil
}
