package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
	"approxima/internal/report"
)

// finding is a journey that was found for a goal, with the job and the result of its validation.
type finding struct {
	document   catalog.Document
	job        journey.Job
	validation journey.Result
	// passwords names the variables that stand for those which the goal spelled out.
	passwords []string
}

// checkOutput refuses a file that could not be written once the model has been paid.
func (f *exploreFlags) checkOutput() error {
	if f.output == "" {
		return nil
	}
	if project.RoleOf(filepath.Base(f.output)) != project.JourneyFile {
		return fmt.Errorf("--output %s: this is not a name for a journey's file. Give one such as sign-up.yaml", f.output)
	}
	for _, file := range []string{f.output, project.LockPath(f.output)} {
		switch info, err := os.Stat(file); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fmt.Errorf("--output %s: the journey cannot be written there: %w", f.output, err)
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a file. Give --output another name", file)
		case !f.force:
			return fmt.Errorf("%s already exists. Give --output another name, or pass --force to replace it", file)
		}
	}
	f.replaced, _ = os.ReadFile(f.output) // A file that is not there holds nothing.
	err := os.MkdirAll(filepath.Dir(f.output), 0o755)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(filepath.Dir(f.output), ".explore-"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("--output %s: the journey cannot be written there: %w", f.output, err)
	}
	return nil
}

// text is the journey's file. That of a draft is disabled, and says why.
func (found finding) text() []byte {
	if found.validation.Status == journey.Passed {
		return project.RenderDocument(found.document)
	}
	found.document.Disabled = true
	heading := "# DRAFT: these steps reached the goal once, but did not pass when they were run again.\n" +
		"# " + report.OneLine(found.validation.ReasonAtStep()) + "\n# Mend them, and then remove the line \"disabled: true\".\n"
	return append([]byte(heading), project.RenderDocument(found.document)...)
}

// deliver writes or prints the journey, and tells notes what is left to do.
func (p *program) deliver(f exploreFlags, found finding, notes io.Writer) error {
	isDraft, file := found.validation.Status != journey.Passed, f.output
	say := func(format string, arguments ...any) {
		fmt.Fprintln(notes, p.line(fmt.Sprintf(format, arguments...)))
	}
	fmt.Fprintln(notes)
	if file == "" {
		if len(found.job.Recordings) > 0 {
			say("Some of these steps need a model or a recording. With -o FILE, their recordings are written beside it.")
		}
		_, err := p.stdout.Write(found.text())
		return err
	}
	present, missing := os.ReadFile(file)
	if isDraft && missing == nil {
		// What is there may be a journey that works.
		file = strings.TrimSuffix(file, filepath.Ext(file)) + ".draft.yaml"
	}
	err := errors.New("it has appeared or been edited meanwhile")
	if errors.Is(missing, fs.ErrNotExist) || f.force && (file != f.output || bytes.Equal(present, f.replaced)) {
		err = project.WriteJourney(file, found.text())
	}
	if err != nil {
		_, _ = p.stdout.Write(found.text()) // The fault that matters is the first.
		return fmt.Errorf("%s was not written, so the journey is printed above: %w", file, err)
	}
	if isDraft {
		say("%s: a disabled draft, since the steps did not pass their validation. %s", file, found.validation.ReasonAtStep())
	} else {
		say("%s: %s, validated", file, report.Counted(len(found.document.Steps), "step"))
	}
	found.job.Journey.File = file
	count, err := project.WriteLock(found.job.Journey, found.job.Recordings)
	if count > 0 {
		say("%s: %s; keep it with the journey", project.LockPath(file), report.Counted(count, "recording"))
	}
	for _, name := range found.passwords {
		say("The password that the goal spelled out is $%s there. Give it to a run with --secret %s", name, name)
	}
	if !isDraft && slices.ContainsFunc(reading.Steps(found.job.Journey, found.job.Recordings), func(step reading.Step) bool { return step.NeedsModel() != nil }) {
		say("It checks how a page looks, so every run needs a model to judge that.")
	}
	return err
}
