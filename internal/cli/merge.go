package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"approxima/internal/report"
	"approxima/internal/shard"
)

func (p *program) mergeCommand() *cobra.Command {
	var f runFlags
	var folders []string
	command := &cobra.Command{
		Use:   "merge [flags] REPORT.json...",
		Short: "Join the reports of a run's shards",
		Long: `Merge joins the JSON reports of run --shard, in the order of a run with no shards.

Exit codes:
  0  every shard is there, and every journey passed, apart from any in quarantine
  1  at least one journey failed
  2  none failed, but one has no verdict, or a shard is missing
  3  a file is not a shard's whole report, or the reports do not belong together`,
		Example: `  approxima run --shard 1/2 --data out/1 --json out/1/report.json journeys
  approxima run --shard 2/2 --data out/2 --json out/2/report.json journeys
  approxima merge out/*/report.json --junit junit.xml --html report.html`,
		RunE: func(command *cobra.Command, paths []string) error {
			err := applyEnvironment(command.Flags())
			if err == nil {
				err = p.merge(command.Context(), f, paths, folders)
			}
			if onGitHub() {
				p.tellGitHub(f, err)
			}
			return err
		},
	}
	flags := command.Flags()
	f.registerReports(flags)
	flags.StringArrayVar(&folders, "data", nil, "a shard's data `DIR`, for pictures and logs; repeatable (each report's folder and the default one are searched too)")
	flags.StringVar(&f.s3, "s3", "", "the `URL` that the shards had as --s3, for pictures and logs")
	return command
}

func (p *program) merge(ctx context.Context, f runFlags, paths, folders []string) error {
	var parts []shard.Part
	var faults []error
	for _, path := range paths {
		document, err := readReport(path, report.ReadDocument)
		parts, faults = append(parts, shard.Part{File: path, Document: document}), append(faults, err)
		folders = append(folders, filepath.Dir(path))
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	results, err := shard.Merge(parts)
	if err != nil {
		return err
	}
	found := newShardArtifacts(append(folders, dataPath("")))
	if found.bucket, err = p.searchBucket(ctx, f.s3); err != nil {
		p.say("warning", err)
	}
	outputs, err := openOutputs(f.reports(&results, found.locate, found.read), paths)
	if err != nil {
		return err
	}
	unwritten := writeOutputs(outputs)
	report.WriteTotals(p.stdout, results, found.locate)
	if shortfall := shard.Shortfall(parts); shortfall != "" {
		p.print("%s", shortfall)
	}
	if found.missed {
		p.warn("some pictures and logs were not found. Put each shard's artifacts folder beside its report, name its data folder with --data, or give the shards' --s3")
	}
	p.conclude(results, unwritten)
	return nil
}
