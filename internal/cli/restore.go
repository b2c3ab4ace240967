package cli

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"approxima/internal/artifact"
	"approxima/internal/backup"
	"approxima/internal/report"
	"approxima/internal/server"
)

func (p *program) restoreCommand() *cobra.Command {
	var folder, s3 string
	var force bool
	command := &cobra.Command{
		Use:   "restore [flags] FILE",
		Short: "Bring a backup back into a data folder",
		Long: `Restore verifies a backup and makes it the contents of a data folder, which no server may be using.
Runs that had not ended when it was made end with no verdict, so that nothing is done twice.`,
		Example: `  approxima restore --data ./approxima-data nightly.zip`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) != 1 {
				return errors.New("name one backup to restore")
			}
			if err := applyEnvironment(command.Flags(), "force"); err != nil {
				return err
			}
			return p.restore(command.Context(), paths[0], dataPath(folder), s3, force)
		},
	}
	command.Flags().StringVar(&folder, "data", "", dataUsage)
	command.Flags().StringVar(&s3, "s3", "", s3Usage)
	command.Flags().BoolVar(&force, "force", false, "move the data that is there aside")
	return command
}

func (p *program) restore(ctx context.Context, name, folder, s3 string, force bool) (err error) {
	archive, err := backup.Open(name)
	if err != nil {
		return fmt.Errorf("%s cannot be restored: %w", name, err)
	}
	defer func() { _ = archive.Close() }()
	if _, err := p.searchBucket(ctx, s3); err != nil {
		return fmt.Errorf("%s was not restored: %w", name, err)
	}
	release, err := server.Hold(folder)
	if err != nil {
		return fmt.Errorf("%w. Stop it first, or name another folder with --data", err)
	}
	defer func() { _ = release() }()
	aside, err := archive.Restore(ctx, folder, force)
	if aside != "" {
		fmt.Fprintf(p.stdout, "What was there is now in %s.\n", report.OneLine(aside))
	}
	if errors.Is(err, backup.ErrOccupied) {
		return fmt.Errorf("%w: %s. Add --force to move that aside, or name another folder with --data", err, folder)
	} else if err != nil {
		return fmt.Errorf("%s was not restored: %w", name, err)
	}
	fmt.Fprintf(p.stdout, "Restored the backup of %s into %s.\n", archive.Manifest.CreatedAt.Local().Format("2006-01-02 15:04"), report.OneLine(folder))
	data, err := openData(ctx, folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, data.close()) }()
	if err := data.workspace().KeyFault(ctx); err != nil {
		p.say("warning", err)
	}
	return p.uploadRestored(ctx, data, s3)
}

func (p *program) uploadRestored(ctx context.Context, data dataFolder, s3 string) error {
	remote, err := p.joinBucket(ctx, data.path, s3)
	if remote == nil && err == nil {
		return nil
	}
	if err == nil {
		err = data.artifacts.Back(remote, artifact.Backing{})
	}
	if err == nil {
		err = backup.Upload(ctx, data.store, data.artifacts)
	}
	if err != nil {
		return fmt.Errorf("its pictures and logs stay on disk: %w", err)
	}
	p.awaitUploads(data.artifacts, math.MaxInt64)
	return nil
}
