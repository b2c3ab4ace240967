package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/project"
)

// namesFile reports whether the command line is "approxima FILE". A command wins over a file of its name.
func namesFile(root *cobra.Command, args []string) bool {
	if len(args) != 1 || strings.HasPrefix(args[0], "-") || args[0] == "help" {
		return false
	}
	if _, _, unknown := root.Find(args); unknown == nil {
		return false
	}
	info, err := os.Stat(args[0])
	return err == nil && !info.IsDir() || strings.ContainsAny(args[0], `./\`)
}

// runFile is "approxima FILE", for a test manager, which reads the exit code and then the report.
func (p *program) runFile(ctx context.Context, file string) error {
	info, missing := os.Stat(file)
	if missing == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder. Name one journey's file, or use: approxima run %s", file, file)
	}
	if missing != nil && journey.IsBrowserAddress(file) {
		return project.AddressAsPath
	}
	// The manager has chosen the journey, and waits for the end.
	f := runFlags{isSingle: true, unread: []string{"suite", "tag", "failed", "shard", "watch", "server", "app", "demo", "demo-bugs", "demo-redesign"}}
	var flags pflag.FlagSet
	f.register(&flags)
	f.registerSeries(&flags)
	paths, fault := f.complete(ctx, &flags, []string{file})
	f.html = reportBeside(file)
	if err := os.Remove(f.html); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the earlier report cannot be removed: %w", err)
	}
	if fault == nil {
		fault = p.run(ctx, f, paths)
	}
	if fault != nil {
		if missing != nil {
			// A mistyped path leaves no file behind.
			f.html = ""
		}
		results := p.notStarted(filepath.Base(file), fault)
		outputs, err := openOutputs(f.reports(&results, nil, os.ReadFile), append([]string{file}, f.envFiles...))
		fault = errors.Join(fault, err, writeOutputs(outputs))
	}
	if _, err := os.Stat(f.html); err == nil {
		fmt.Fprintln(p.stdout, "Report:", p.line(f.html))
	}
	return fault
}

// notStarted stands for the results of a run that a fault kept from starting.
func (p *program) notStarted(name string, fault error) []journey.Result {
	return []journey.Result{{Name: name, Status: journey.Indeterminate, Reason: "It could not start: " + p.redactor.Redact(fault.Error()), Steps: []journey.StepResult{}}}
}

// extensionPattern does not take the end of "Release 2.1" for an extension.
var extensionPattern = regexp.MustCompile(`\.[A-Za-z][A-Za-z0-9]*$`)

// reportBeside is NAME.html, unless that is a page of the user's own.
func reportBeside(file string) string {
	name := extensionPattern.ReplaceAllString(file, "")
	page, err := os.Open(name + ".html")
	if err != nil {
		return name + ".html"
	}
	defer page.Close()
	head, _ := io.ReadAll(io.LimitReader(page, 4<<10)) // What cannot be read is not taken for a page.
	isOwn := bytes.Contains(head, []byte("<")) && !bytes.Contains(head, []byte("· Approxima</title>"))
	if isOwn || strings.EqualFold(file, name+".html") {
		return name + ".report.html"
	}
	return name + ".html"
}

// noteCopies says which journeys of --project the files stand for, since reports name those.
func (p *program) noteCopies(f variableFlags, paths []string, locks bool) error {
	for _, path := range paths {
		switch original, identical := project.Original(f.project, path); {
		case original == "" || identical:
		case locks:
			return fmt.Errorf("--lock would replace the recordings of %s, from which %s differs. Leave it out, or run the original", original, path)
		default:
			p.warn(fmt.Sprintf("%s differs from %s. The copy's steps and lines are used, under the original's name", path, original))
		}
	}
	return nil
}
