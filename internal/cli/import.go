package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/intake"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/internal/transfer"
)

type importFlags struct {
	transferFlags
	url, to, sheet string
	mapping        []string
	dryRun         bool
}

func (p *program) importCommand() *cobra.Command {
	var f importFlags
	command := &cobra.Command{
		Use:   "import [flags] PATH",
		Short: "Bring in a project's files, or test cases from another tool",
		Long: `Import makes an app of the project at PATH, a folder or a zip, or updates the app
that has its name. What changed only in the dashboard is kept. If something changed
on both sides, nothing is imported. The values of secrets are never in the files:
give them with approxima secret set, or in the dashboard.

Given .csv, .xlsx, .xml, .feature, .md or .txt files, it makes a journey of each test
case, in an app or with --to in a folder. It knows the exports of Qase, Xray, Zephyr and
TestRail, and takes other spreadsheets by their headers or --map. Importing again updates
the journeys, and leaves alone those in conflict.

Exit codes:
  0  the app is up to date, or with --dry-run it can be made so
  1  there is a conflict; a project, or that case, was not imported
  2  the server did not answer
  3  bad flags or files; nothing changed`,
		Example: `  approxima import --url http://localhost:3000 .
  approxima import --dry-run tests
  approxima import --server http://127.0.0.1:8787 tests
  approxima import --app Shop qase-export.csv
  approxima import --to journeys --map title=Name --map step=Action cases.xlsx`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return !holdsCases(path) }) {
				return p.importCases(command, f, paths)
			}
			if f.to != "" || f.sheet != "" || len(f.mapping) > 0 {
				return errors.New("--to, --sheet and --map are for files of test cases. Name .csv, .xlsx, .xml, .feature, .md or .txt files")
			}
			if len(paths) != 1 {
				return errors.New("name one project to import: the folder with its journeys, or a zip of it")
			}
			return p.withApps(command, &f.transferFlags, func(apps appHome) error {
				return p.importProject(command.Context(), apps, f, paths[0])
			})
		},
	}
	f.register(command.Flags(), "`NAME` of the app to make or update (default: the project's)", "let the files win a conflict; a journey's former text stays in its history")
	command.Flags().StringVar(&f.url, "url", "", "the app's address, `BASE`, for its first environment")
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "show what would change, and change nothing")
	command.Flags().StringVar(&f.to, "to", "", "write test cases as journey files into `DIR`, in place of an app")
	command.Flags().StringArrayVar(&f.mapping, "map", nil, "`ROLE=COLUMN` of a spreadsheet; repeatable. The roles are "+strings.Join(intake.Roles, ", "))
	command.Flags().StringVar(&f.sheet, "sheet", "", "`NAME` of a workbook's sheet (default: the one that holds cases)")
	return command
}

func (p *program) importProject(ctx context.Context, apps appHome, f importFlags, path string) error {
	root, archive, err := packProject(path)
	if err != nil {
		return err
	}
	p.warnOfCaseFiles(root)
	if project.Identity(root) != project.Identity(path) {
		fmt.Fprintf(p.stdout, "Importing the whole project, in %s\n\n", report.OneLine(root))
	}
	outcome, err := apps.Import(ctx, archive, transfer.Options{
		AppID: f.app, Name: cmp.Or(f.app, strings.TrimSuffix(filepath.Base(project.Identity(root)), ".zip")),
		URL: f.url, DryRun: f.dryRun, Force: f.force,
		LocalOwner: func(file string) string { return project.Identity(filepath.Join(root, file)) },
	})
	if err != nil {
		return faultsByFile(root, err)
	}
	printImport(p.stdout, outcome)
	for _, warning := range outcome.Warnings {
		p.warn(warning)
	}
	if outcome.Conflicts() > 0 {
		p.exitCode = exitFailed
	}
	return nil
}

// packProject zips the project that path is, or lies in.
func packProject(path string) (root string, archive []byte, err error) {
	info, err := os.Stat(path)
	switch root = project.Root(path); {
	case err != nil && journey.IsBrowserAddress(path):
		return "", nil, project.AddressAsPath
	case errors.Is(err, fs.ErrNotExist):
		return "", nil, fmt.Errorf("%s: there is no such file or folder. Check the path", path)
	case err != nil:
		return "", nil, err
	case info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(path), ".zip"):
		archive, err = os.ReadFile(path)
		return path, archive, err
	case root == "" && !info.IsDir():
		return "", nil, fmt.Errorf("%s belongs to no project. Import the folder that holds the journeys", path)
	}
	root = cmp.Or(root, path)
	archive, err = packFolder(root)
	return root, archive, err
}

func packFolder(folder string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files, err := transfer.Gather(root.FS())
	if err != nil {
		return nil, faultsByFile(folder, err)
	}
	var archive bytes.Buffer
	err = transfer.Zip(files, &archive)
	return archive.Bytes(), err
}

// faultsByFile words an import's refusal as run words a faulty file.
func faultsByFile(root string, err error) error {
	invalid, _ := errors.AsType[catalog.Invalid](err)
	if refusal, remote := errors.AsType[*client.Error](err); remote {
		invalid = refusal.Fields
	}
	if len(invalid) == 0 {
		return err
	}
	places := map[string]string{"url": "--url", "name": "--app", "files": root, "file": root}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(invalid)) {
		place := cmp.Or(places[key], filepath.Join(root, key))
		for line := range strings.SplitSeq(invalid[key], "\n") {
			if numbered, found := strings.CutPrefix(line, "line "); found {
				faults = append(faults, errors.New(place+":"+numbered))
			} else {
				faults = append(faults, errors.New(place+": "+line))
			}
		}
	}
	return errors.Join(faults...)
}

func printImport(w io.Writer, outcome transfer.Report) {
	changed := 0
	for _, change := range outcome.Changes {
		line := fmt.Sprintf("%-8s %-11s %s", change.Action, change.Kind, change.Name)
		if change.Path != "" {
			line += " (" + change.Path + ")"
		}
		if change.Reason != "" {
			line += ": " + change.Reason
		}
		fmt.Fprintln(w, report.OneLine(line))
		for compared := range strings.Lines(change.Diff) {
			fmt.Fprintln(w, "   ", report.OneLine(strings.TrimSuffix(compared, "\n")))
		}
		if change.Action != "keep" {
			changed++
		}
	}
	if len(outcome.Changes) > 0 {
		fmt.Fprintln(w)
	}
	switch name := report.OneLine(outcome.App.Name); {
	case outcome.Conflicts() > 0:
		fmt.Fprintf(w, "%s, so nothing was imported. Give --force to let the files win, or take the dashboard's side with `approxima export --force`.\n",
			report.Counted(outcome.Conflicts(), "conflict"))
	case changed == 0:
		fmt.Fprintf(w, "%s is up to date.\n", name)
	case outcome.Applied:
		fmt.Fprintf(w, "Imported %s: %s.\n", name, report.Counted(changed, "change"))
	default:
		fmt.Fprintf(w, "An import would make %s to %s. This dry run made none.\n", report.Counted(changed, "change"), name)
	}
	printUnset(w, outcome.UnsetSecrets)
}
