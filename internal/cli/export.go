package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/internal/transfer"
)

func (p *program) exportCommand() *cobra.Command {
	var f transferFlags
	command := &cobra.Command{
		Use:   "export [flags] DIR",
		Short: "Write an app of the dashboard as a project's files",
		Long: `Export writes an app into DIR as files that approxima run takes, with its recordings
and without the values of its secrets. It removes the files of what was deleted in
the dashboard. If it would overwrite a file with changes that were never imported,
it writes nothing.

Exit codes:
  0  the folder is up to date
  1  a file has changes that would be lost; nothing was written
  2  the server did not answer
  3  bad flags, or the folder cannot be written`,
		Example: `  approxima export tests
  approxima export --app Shop --server http://127.0.0.1:8787 tests`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) != 1 || paths[0] == "" {
				return errors.New("name one folder to export into")
			}
			return p.withApps(command, &f, func(apps appHome) error { return p.export(command.Context(), apps, f, paths[0]) })
		},
	}
	f.register(command.Flags(), "`NAME` of the app (default: the one that DIR holds, or the only one)", "overwrite files with changes that were never imported")
	return command
}

func (p *program) export(ctx context.Context, apps appHome, f transferFlags, folder string) error {
	app, err := appToExport(ctx, apps, f.app, folder)
	if err != nil {
		return err
	}
	replaceable, doubt := replaceableIn(ctx, apps, app, folder)
	if errors.Is(doubt, client.ErrUnreachable) {
		return doubt
	}
	files, err := exportedFiles(ctx, apps, app)
	if err != nil {
		return err
	}
	plan, err := planExport(folder, files, replaceable)
	if err != nil {
		return unwritableFolder(folder, err)
	}
	if len(plan.unsaved) > 0 && !f.force {
		p.refuseExport(folder, plan.unsaved, doubt)
		return nil
	}
	if err := plan.carryOut(folder, files); err != nil {
		return unwritableFolder(folder, err)
	}
	for _, file := range plan.written {
		fmt.Fprintln(p.stdout, "write ", report.OneLine(filepath.Join(folder, file)))
	}
	for _, file := range plan.removed {
		fmt.Fprintln(p.stdout, "remove", report.OneLine(filepath.Join(folder, file)))
	}
	if changed := len(plan.written) + len(plan.removed); changed > 0 {
		fmt.Fprintf(p.stdout, "\nExported %s: %s changed.\n", report.OneLine(app.Name), report.Counted(changed, "file"))
	} else {
		fmt.Fprintf(p.stdout, "%s is up to date with %s.\n", report.OneLine(folder), report.OneLine(app.Name))
	}
	return nil
}

func unwritableFolder(folder string, err error) error {
	return fmt.Errorf("the export cannot be written into %s: %w. Mend that, or name another folder", folder, err)
}

func (p *program) refuseExport(folder string, unsaved []string, doubt error) {
	fault := "has changes that the app lacks"
	if doubt != nil {
		p.say("warning", doubt)
		fault = "differs from the app, and may have changes that the app lacks"
	}
	for _, file := range unsaved {
		p.say("error", fmt.Errorf("%s %s", filepath.Join(folder, file), fault))
	}
	fmt.Fprintln(p.stderr, "Nothing was written. Import them first, or give --force to overwrite them.")
	p.exitCode = exitFailed
}

func appToExport(ctx context.Context, apps appHome, name, folder string) (catalog.App, error) {
	all, err := apps.Apps(ctx)
	switch {
	case err != nil:
		return catalog.App{}, err
	case len(all) == 0:
		return catalog.App{}, errors.New("there is no app to export. Check --data or --server")
	case name == "" && len(all) == 1:
		return all[0], nil
	case name == "":
		// A project file that is missing or faulty names no app.
		settings, _ := project.SettingsIn(folder)
		name = settings.Name
	}
	return catalog.FindApp(all, name)
}

// replaceableIn asks which of the folder's files hold nothing that the app lacks. With an error, none is known to.
func replaceableIn(ctx context.Context, apps appHome, app catalog.App, folder string) ([]string, error) {
	archive, err := packFolder(folder)
	if err != nil {
		return nil, err
	}
	report, err := apps.Import(ctx, archive, transfer.Options{AppID: app.ID, DryRun: true})
	return report.Replaceable, faultsByFile(folder, err)
}

func exportedFiles(ctx context.Context, apps appHome, app catalog.App) (map[string][]byte, error) {
	archive, err := apps.Export(ctx, app.ID)
	if err != nil {
		return nil, err
	}
	zipped, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, fmt.Errorf("the export is not a zip: %w. Check --server", err)
	}
	files := map[string][]byte{}
	for _, file := range zipped.File {
		if files[file.Name], err = fs.ReadFile(zipped, file.Name); err != nil {
			return nil, fmt.Errorf("the export cannot be read: %w", err)
		}
	}
	return files, nil
}
