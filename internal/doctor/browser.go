package doctor

import (
	"context"
	"fmt"
	"os"
	"time"

	"approxima/browser"
)

const (
	shownLines = 8
	// A profile takes a few megabytes, and each page's shared memory lies beside it.
	leastTemporarySpace = 256 << 20
)

// Browser checks the local browser that options choose.
func Browser(ctx context.Context, options browser.Options, patience time.Duration) Findings {
	program, err := browser.Choose(options)
	if err != nil {
		return Findings{fault(err.Error(), "")}
	}
	findings := Findings{fine("Runs use %s: %s", program.Path, program.Why)}
	if program.Confinement != "" {
		findings = append(findings, warning("It is a "+program.Confinement+", which has a temporary folder of its own and sees few of your files. Steps that download or upload may fail", useAnother))
	}
	if os.Geteuid() == 0 {
		findings = append(findings, warning("As root, the browser runs without its sandbox", "To test pages that you do not trust, run as another user"))
	}
	if err := tryWriting(os.TempDir()); err != nil {
		return append(findings, fault("The temporary folder cannot be written to: "+err.Error(), otherTemporary))
	}
	if free, err := freeSpace(os.TempDir()); err == nil && free < leastTemporarySpace {
		findings = append(findings, warning(freeIn(free, os.TempDir())+", where the browser keeps its profile and shared memory", otherTemporary))
	}
	return append(findings, Launch(ctx, program, options.Headed, patience)...)
}

// Launch starts a browser and has it load a page. If that fails, it looks for the cause.
func Launch(ctx context.Context, program browser.Program, headed bool, patience time.Duration) (findings Findings) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	trial := browser.Try(limited, browser.Options{Path: program.Path, Headed: headed})
	if trial.Version != "" {
		findings = append(findings, fine("%s started in %s", trial.Version, trial.Launch.Round(time.Millisecond)))
	}
	if trial.IsSlow() {
		findings = append(findings, fault("A run does not wait that long", "Give the machine less other work, or have its virus scanner leave the browser's folder out"))
	}
	if trial.Fault == nil {
		return append(findings, fine("It loaded a page and ran its script in %s", trial.Load.Round(time.Millisecond)))
	}
	failure := explain(ctx, program, trial)
	switch {
	case trial.Version != "":
		failure.Text = "It could not load a page: " + trial.Fault.Error()
	case trial.Ending != "":
		failure.Text = "The browser ended as it started, with " + trial.Ending
	case limited.Err() != nil:
		failure.Text = fmt.Sprintf("The browser hangs: it gave no answer in %s, and was stopped", patience)
	default:
		failure.Text = "The browser did not start: " + trial.Fault.Error()
	}
	if len(trial.Output) > 0 {
		failure.Details = append(failure.Details, "Its last output:")
	}
	for _, line := range trial.Output[max(0, len(trial.Output)-shownLines):] {
		failure.Details = append(failure.Details, "| "+line)
	}
	return append(findings, failure)
}
