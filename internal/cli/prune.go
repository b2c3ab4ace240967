package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/catalog"
	"approxima/internal/report"
	"approxima/internal/retention"
	"approxima/internal/server"
)

// limitFlag is a limit of retention that stays nil unless it is given.
type limitFlag struct {
	limit  **int
	change *catalog.RetentionChange
}

func (f limitFlag) String() string { return "" }
func (f limitFlag) Type() string   { return "int" }

func (f limitFlag) Set(typed string) error {
	number, err := strconv.Atoi(typed)
	if err != nil {
		number = -1
	}
	*f.limit = &number
	if _, err := (catalog.Retention{}).With(*f.change); err != nil {
		*f.limit = nil
		return errors.New("give a whole number with no unit, up to 36500 days or a billion megabytes, or 0 for no limit")
	}
	return nil
}

func registerRetention(flags *pflag.FlagSet, change *catalog.RetentionChange) {
	flags.Var(limitFlag{&change.RunDays, change}, "keep-run-days", "`DAYS` to keep runs; 0 for ever (default: as saved, at first 365)")
	flags.Var(limitFlag{&change.RunMB, change}, "keep-run-mb", "`MEGABYTES` that runs may take; 0 for any (default: as saved, at first 5000)")
	flags.Var(limitFlag{&change.ArtifactDays, change}, "keep-artifact-days", "`DAYS` to keep pictures and logs; 0 for ever (default: as saved, at first 30)")
	flags.Var(limitFlag{&change.ArtifactMB, change}, "keep-artifact-mb", "`MEGABYTES` that pictures and logs may take; 0 for any (default: as saved, at first 20000)")
}

func (p *program) pruneCommand() *cobra.Command {
	var folder, s3 string
	var dryRun bool
	var change catalog.RetentionChange
	command := &cobra.Command{
		Use:   "prune [flags]",
		Short: "Remove old runs, pictures and logs from a data folder",
		Long: `Prune does for a data folder with no server what a server does by itself.
It goes by the folder's saved limits. Its flags replace them for this once.`,
		Example: `  approxima prune --dry-run
  approxima prune --keep-artifact-days 7`,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 0 {
				return errors.New("prune takes no PATH. Name the data folder with --data")
			}
			if err := applyEnvironment(command.Flags()); err != nil {
				return err
			}
			return p.prune(command.Context(), dataPath(folder), s3, change, dryRun)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&folder, "data", "", dataUsage)
	flags.StringVar(&s3, "s3", "", s3Usage)
	flags.BoolVar(&dryRun, "dry-run", false, "say what would be removed, and remove nothing")
	registerRetention(flags, &change)
	return command
}

func (p *program) prune(ctx context.Context, folder, s3 string, change catalog.RetentionChange, dryRun bool) error {
	if lacksDatabase(folder) {
		return fmt.Errorf("%s has no database of Approxima's. Name the data folder with --data", folder)
	}
	if !dryRun {
		release, err := server.Hold(folder)
		if errors.Is(err, server.ErrFolderInUse) {
			return fmt.Errorf("a server is using %s, and prunes it by itself. Change its limits under Settings, or stop it first", folder)
		} else if err != nil {
			return unusableData(err)
		}
		defer func() { _ = release() }()
	}
	data, err := p.openDataWithBucket(ctx, folder, s3)
	if err != nil {
		return err
	}
	defer p.closeData(data)
	state, err := data.store.Retention(ctx)
	if err != nil {
		return err
	}
	sweep := retention.Sweep{Store: data.store, Artifacts: data.artifacts, Now: time.Now(), DryRun: dryRun}
	if sweep.Limits, err = state.With(change); err != nil {
		return err
	}
	err = sweep.RunWhole(ctx)
	removed, verb := sweep.Removed, "Removed"
	if dryRun {
		verb = "Would remove"
	}
	fmt.Fprintf(p.stdout, "%s %s, the pictures and logs of %d more, and %s: about %s.\n", verb, report.Counted(removed.Runs, "run"), removed.Pruned,
		report.Counted(removed.Orphans, "orphaned folder"), humanize.Bytes(uint64(max(removed.RunBytes+removed.ArtifactBytes, 0))))
	if err != nil || dryRun || removed.Runs == 0 {
		return err
	}
	// Compacting shuts out writers for longer than a running command waits for its turn.
	if now := time.Now(); !inUse(data, now) {
		if err := data.store.Compact(ctx); err != nil {
			p.say("warning", fmt.Errorf("%w. New runs will use the free room in it", err))
		}
	}
	return nil
}

func inUse(data dataFolder, now time.Time) bool {
	unclaimed, err := data.artifacts.Unclaimed(now)
	return err != nil || unclaimed.Before(now)
}
