package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"approxima/browser"
	"approxima/internal/doctor"
	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

const launchPatience = 30 * time.Second

type doctorFlags struct {
	browser    browser.Options
	patience   time.Duration
	data, mode string
	model      llm.Config
}

func (p *program) doctorCommand() *cobra.Command {
	f := doctorFlags{model: llm.Config{Getenv: os.Getenv}}
	command := &cobra.Command{
		Use:   "doctor [flags]",
		Short: "Check the browser, the data folder and the model",
		Long: `Doctor starts the browser that a run would use and has it load a page, looks at
the data folder without changing its data, and asks the model for one word. It says
how to mend what it finds, and why a browser hangs or dies. It prints no secret.

It reads the same variables as run, such as APPROXIMA_BROWSER.

Exit codes:
  0  no fault, though there may be warnings; having no model is no fault
  1  at least one fault
  2  it was interrupted
  3  bad flags`,
		Example: `  approxima doctor
  approxima doctor --browser /opt/google/chrome/chrome --launch-timeout 2m
  approxima doctor --data ./approxima-data --model local/qwen --model-url http://127.0.0.1:8080/v1`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := applyEnvironment(command.Flags()); err != nil {
				return err
			}
			if err := errors.Join(checkMode(f.mode), checkBrowser(f.browser), checkTime("launch-timeout", f.patience), refuseEmpty(command.Flags(), "model", "model-url")); err != nil {
				return err
			}
			p.examine(command.Context(), f)
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	registerBrowser(flags, &f.browser)
	flags.DurationVar(&f.patience, "launch-timeout", launchPatience, "`TIME` that the browser gets to start and load a page")
	flags.StringVar(&f.data, "data", "", dataUsage)
	flags.StringVar(&f.mode, "mode", string(journey.ModeAuto), "`MODE` is auto, offline (call no model) or model (having none is a fault)")
	registerModel(flags, &f.model.Model, &f.model.BaseURL)
	return command
}

func (p *program) examine(ctx context.Context, f doctorFlags) {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	p.hideEnvironment()
	fmt.Fprintln(p.stdout, versionLine())
	var all, savedModel doctor.Findings
	part := func(title string, check func() doctor.Findings) {
		if ctx.Err() != nil {
			return
		}
		fmt.Fprintf(p.stdout, "\n%s\n", title)
		// An interrupted check finds faults that are not there.
		if findings := check(); ctx.Err() == nil {
			p.printFindings(p.stdout, findings)
			all = append(all, findings...)
		}
	}
	mode := journey.Mode(f.mode)
	part("Browser", func() doctor.Findings {
		if isRemote(f.browser) {
			return doctor.Findings{{Level: doctor.Warning, Text: "Runs use a remote browser. It was not tried, as that may cost money", Mend: "To try it, run one journey"}}
		}
		return doctor.Browser(ctx, f.browser, f.patience)
	})
	part("Data folder", func() doctor.Findings {
		return doctor.Data(ctx, dataPath(f.data), func(w *workspace.Workspace) {
			if mode != journey.ModeOffline && f.model.Model == "" {
				savedModel = doctor.SavedModel(ctx, w)
			}
		})
	})
	part("Model", func() doctor.Findings { return append(doctor.Model(ctx, f.model, mode), savedModel...) })
	switch {
	case ctx.Err() != nil:
		p.warn("the checks were interrupted")
		p.exitCode = exitNoVerdict
	case all.HasFault():
		fmt.Fprintln(p.stdout, "\nMend what is marked as a fault, and run this again.")
		p.exitCode = exitFailed
	default:
		fmt.Fprintln(p.stdout, "\nNo fault was found.")
	}
}

// isRemote reports whether --browser is an address, or a name in the working folder's project.
func isRemote(options browser.Options) bool {
	// Only the browser matters here, whatever else is wrong with the project.
	job, _ := project.LoadText("doctor.yaml", []byte("steps: [Reload]"), project.Options{Browser: options.Path, StandIns: true})
	return options.Remote(job.Browser).Address != ""
}

var secretVariable = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|CREDENTIAL`)

// hideEnvironment is for output that people paste into a request for help. Short values are switches, not secrets.
func (p *program) hideEnvironment() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); secretVariable.MatchString(name) && len(value) >= 8 {
			p.redactor.Add(name, value)
		}
	}
}

func (p *program) printFindings(w io.Writer, findings doctor.Findings) {
	line := func(label doctor.Level, text string) { fmt.Fprintf(w, "  %-8s %s\n", label, p.line(text)) }
	for _, finding := range findings {
		line(finding.Level, finding.Text)
		for _, detail := range finding.Details {
			line("", detail)
		}
		if finding.Mend != "" {
			line("", "Mend: "+finding.Mend)
		}
	}
}
