package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"approxima/internal/artifact/bucket"
	"approxima/internal/backup"
	"approxima/internal/client"
	"approxima/internal/report"
	"approxima/internal/workspace"
)

type backupFlags struct {
	homeFlags
	noArtifacts, withKey bool
	s3                   string
}

func (p *program) backupCommand() *cobra.Command {
	f := backupFlags{homeFlags: homeFlags{mustExist: true}}
	command := &cobra.Command{
		Use:   "backup [flags] FILE",
		Short: "Write the database, pictures and logs into one zip",
		Long: `Backup writes a data folder as it is at one moment into FILE, also while it is being served.
Secrets stay sealed, and the key that opens them is left out unless you ask for it.`,
		Example: `  approxima backup nightly.zip
  approxima backup --server https://qa.example.com --no-artifacts small.zip`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) != 1 || paths[0] == "" {
				return errors.New("name one file to write the backup to")
			}
			ctx, stop := untilInterrupted(command.Context())
			defer stop()
			return p.atHome(command, &f.homeFlags,
				func(data dataFolder) error { return p.backUpFolder(ctx, data, f, paths[0]) },
				func(api *client.Client) error { return p.backUpServer(ctx, api, f, paths[0]) })
		},
	}
	f.register(command.Flags())
	command.Flags().StringVar(&f.s3, "s3", "", s3Usage)
	command.Flags().BoolVar(&f.noArtifacts, "no-artifacts", false, "leave out pictures and logs")
	command.Flags().BoolVar(&f.withKey, "with-key", false, "put the key in, so that whoever has the file can read the secrets")
	return command
}

func (p *program) backUpFolder(ctx context.Context, data dataFolder, f backupFlags, name string) error {
	source := backup.Source{Store: data.store, Artifacts: data.artifacts, Version: version()}
	if f.noArtifacts {
		source.Artifacts = nil
	} else if used := bucket.Used(artifactsPath(data.path)); used != "" && f.s3 == "" {
		return fmt.Errorf("this data folder keeps pictures and logs in a bucket. Add --s3 %s, or leave them out with --no-artifacts", used)
	} else if err := p.back(ctx, data, f.s3); err != nil {
		return err
	}
	if f.withKey {
		if data.workspace().KeyIsInEnvironment() {
			return errors.New("--with-key takes the key's file, and this key is in APPROXIMA_SECRET_KEY. Keep a copy of that yourself")
		}
		release, err := data.workspace().HoldKey()
		if err != nil {
			return err
		}
		defer release()
		keys, _ := fs.Glob(os.DirFS(data.path), workspace.KeyFile+"*") // Only a bad pattern is an error.
		for _, key := range keys {
			source.Keys = append(source.Keys, filepath.Join(data.path, key))
		}
	}
	return p.saveBackup(name, len(source.Keys) > 0, func(w io.Writer) error {
		// The data's own disk may be the one that is full.
		snapshot, err := backup.Take(ctx, source, filepath.Dir(name))
		if err != nil {
			return err
		}
		return errors.Join(snapshot.Write(ctx, w), snapshot.Close())
	})
}

func (p *program) backUpServer(ctx context.Context, api *client.Client, f backupFlags, name string) error {
	if f.withKey {
		return errors.New("a server never gives out its key. Run this on its machine, with --data")
	}
	return p.saveBackup(name, false, func(w io.Writer) error {
		stream, err := api.Backup(ctx, f.noArtifacts)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, stream)
		return errors.Join(err, stream.Close())
	})
}

// saveBackup gives the file its name only once it is whole, and replaces nothing but an earlier backup.
func (p *program) saveBackup(name string, hasKey bool, write func(io.Writer) error) error {
	if info, err := os.Stat(name); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) && checkBackup(name) != nil {
		return fmt.Errorf("%s is there already, and is no backup. Name another file", name)
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".approxima-backup-")
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	err = write(draft)
	size, _ := draft.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = checkBackup(draft.Name())
	}
	if err == nil {
		err = os.Rename(draft.Name(), name)
	}
	if err != nil {
		return fmt.Errorf("no backup was written to %s: %w", name, err)
	}
	fmt.Fprintf(p.stdout, "Wrote %s (%s).\n", report.OneLine(name), humanize.Bytes(uint64(size)))
	if hasKey {
		fmt.Fprintln(p.stdout, "It holds the key: whoever has it can read the secrets.")
	} else {
		fmt.Fprintln(p.stdout, "It does not hold the key. To restore the secrets you need secret.key or APPROXIMA_SECRET_KEY too.")
	}
	return nil
}

func checkBackup(name string) error {
	archive, err := backup.Open(name)
	if err != nil {
		return err
	}
	return archive.Close()
}
