package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"approxima/internal/cases"
	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/intake"
	_ "approxima/internal/intake/workbook" // XLSX
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/internal/transfer"
)

// caseHome is where test cases can go, other than a folder.
type caseHome interface {
	Apps(ctx context.Context) ([]catalog.App, error)
	CreateApp(ctx context.Context, fields catalog.AppFields) (catalog.App, error)
	ImportCases(ctx context.Context, appID string, source intake.Source, options intake.Options) (intake.CaseReport, error)
}

func holdsCases(path string) bool {
	info, err := os.Stat(path)
	return intake.Reads(path) && (err != nil || !info.IsDir())
}

// caseFile is a file that has been found readable.
type caseFile struct {
	intake.Source
	path string
	read intake.File
}

// importCases reads every file before it imports the first.
func (p *program) importCases(command *cobra.Command, f importFlags, paths []string) error {
	var files []caseFile
	for _, path := range paths {
		isSame := func(other string) bool { return project.Identity(other) == project.Identity(path) }
		name := filepath.Base(path)
		if slices.ContainsFunc(paths, func(other string) bool { return filepath.Base(other) == name && !isSame(other) }) {
			// A journey remembers only the name of its file.
			name = strings.ReplaceAll(strings.TrimLeft(filepath.ToSlash(filepath.Clean(path)), "./"), "/", "-")
		}
		file := caseFile{path: path, Source: intake.Source{Name: name, Sheet: f.sheet, Map: f.mapping}}
		var err error
		if file.Data, err = readCaseFile(path); err == nil {
			file.read, err = intake.Read(file.Source)
		}
		if err != nil {
			return placedIn(path, err)
		}
		files = append(files, file)
	}
	if f.to == "" {
		intoApp := func(home caseHome) error { return p.importIntoApp(command.Context(), home, f, files) }
		return p.atHome(command, &f.homeFlags,
			func(data dataFolder) error { return intoApp(data.workspace()) }, func(api *client.Client) error { return intoApp(api) })
	}
	for _, flag := range []string{"data", "server", "app", "url"} {
		if command.Flags().Changed(flag) {
			return fmt.Errorf("--to writes files, and --%s is for an app. Give one of them", flag)
		}
	}
	for _, file := range files {
		outcome, err := writeCases(f.to, &file.read, f.options(file, files))
		if err != nil {
			return placedIn(file.path, err)
		}
		p.printCases(file.path, f.to, outcome)
	}
	return nil
}

func (f importFlags) options(file caseFile, all []caseFile) intake.Options {
	options := intake.Options{DryRun: f.dryRun, Force: f.force}
	for _, other := range all {
		if other.Name != file.Name {
			options.Beside = append(options.Beside, other.Name)
		}
	}
	return options
}

func readCaseFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, cases.Remark{Text: "there is no such file or folder. Check the path"}
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > intake.MaxFileSize {
		return nil, intake.ErrTooLarge
	}
	return io.ReadAll(io.LimitReader(file, intake.MaxFileSize+1))
}

func placedIn(path string, err error) error {
	if fault, isRemark := errors.AsType[cases.Remark](err); isRemark {
		return errors.New(fault.In(path))
	}
	return err
}

func (p *program) importIntoApp(ctx context.Context, home caseHome, f importFlags, files []caseFile) error {
	apps, err := home.Apps(ctx)
	if err != nil {
		return err
	}
	app, err := catalog.FindApp(apps, f.app)
	isNew := errors.Is(err, catalog.ErrNotFound) && f.url != ""
	switch {
	case isNew:
		name := filepath.Base(files[0].Name)
		app, err = catalog.App{Name: cmp.Or(f.app, strings.TrimSuffix(name, filepath.Ext(name)))}, nil
		if !f.dryRun {
			app, err = home.CreateApp(ctx, catalog.AppFields{Name: app.Name, URL: f.url})
		}
	case errors.Is(err, catalog.ErrNotFound) && len(apps) == 0:
		err = errors.New("there is no app to import into. Give --url with its address to make one, or --to DIR to write journey files")
	case errors.Is(err, catalog.ErrNotFound):
		err = fmt.Errorf("%w. To make it, give --url with its address", err)
	}
	if err != nil {
		return faultsByFile("", err)
	}
	for _, file := range files {
		var outcome intake.CaseReport
		if isNew && f.dryRun {
			var incoming []intake.Incoming
			incoming, err = file.read.Journeys(nil)
			outcome = file.read.Report(intake.Plan(incoming, nil, intake.Options{}), false)
		} else {
			outcome, err = home.ImportCases(ctx, app.ID, file.Source, f.options(file, files))
		}
		if err != nil {
			return faultsByFile(file.path, placedIn(file.path, err))
		}
		p.printCases(file.path, app.Name, outcome)
	}
	return nil
}

func (p *program) printCases(path, home string, outcome intake.CaseReport) {
	steps, checks := 0, 0
	for _, c := range outcome.Cases {
		if steps, checks = steps+c.Steps, checks+c.Checks; c.Action != intake.Unchanged {
			line := fmt.Sprintf("%-8s %s (%s, %s)", c.Action, strings.TrimSpace(c.CaseID+" "+c.Name), report.Counted(c.Steps-c.Checks, "action"), report.Counted(c.Checks, "check"))
			fmt.Fprintln(p.stdout, report.OneLine(line))
		}
	}
	for _, warning := range outcome.Warnings {
		p.warn(warning.In(path))
	}
	var counts []string
	for _, action := range []string{intake.New, intake.Changed, intake.Unchanged, intake.Kept, intake.Conflict} {
		if count := outcome.Counts[action]; count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", strings.Replace(action, intake.Conflict, "in conflict", 1)))
		}
	}
	fmt.Fprintln(p.stdout, report.OneLine(fmt.Sprintf("%s (%s) has %s with %s and %s. In %s: %s.", path, outcome.Format,
		report.Counted(len(outcome.Cases), "case"), report.Counted(steps-checks, "action"), report.Counted(checks, "check"), home, strings.Join(counts, ", "))))
	if outcome.Counts[intake.Conflict] > 0 {
		p.exitCode = exitFailed
		fmt.Fprintln(p.stdout, "A journey in conflict has text of its own, and is left alone. Give --force to replace it with its case.")
	}
	if !outcome.Applied {
		fmt.Fprintln(p.stdout, "This dry run changed nothing.")
	}
}

// warnOfCaseFiles names the journeys of a folder that the import of its project leaves out.
func (p *program) warnOfCaseFiles(folder string) {
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		for _, warning := range transfer.LeftOut(os.DirFS(folder)) {
			p.warn(warning)
		}
	}
}
