package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"approxima/browser"
	"approxima/internal/doctor"
	"approxima/internal/headless"
)

const (
	browserVersionVariable, browserMirrorVariable = "APPROXIMA_BROWSER_VERSION", "APPROXIMA_BROWSER_MIRROR"
	// A virus scanner reads all of a new program before its first start.
	firstLaunchPatience = 2 * time.Minute
)

func (p *program) browserCommand() *cobra.Command {
	install := p.fetchCommand(false, "stable", &cobra.Command{
		Use:   "install [flags]",
		Short: "Fetch a headless shell from Chrome for Testing",
		Long: `Install fetches a headless shell from Chrome for Testing into your cache folder,
where runs find it before any other browser. It takes the place of an earlier one
only once it has started and loaded a page.`,
		Example: `  approxima browser install
  approxima browser install --version 153.0.8010.47
  approxima browser install --mirror https://mirror.example.com/chrome-for-testing`,
	})
	reset := p.fetchCommand(true, "the installed one, or else stable", &cobra.Command{
		Use:   "reset [flags]",
		Short: "Fetch the headless shell anew, in place of a damaged one",
		Long: `Reset is install, but fetches a version even if it is there already. The old copy
stays until the new one has started and loaded a page.`,
		Example: `  approxima browser reset
  approxima browser reset --version stable`,
	})
	return group("browser", "Fetch a browser for runs to use", install, reset)
}

func (p *program) fetchCommand(anew bool, usualVersion string, command *cobra.Command) *cobra.Command {
	var wanted, mirror string
	flags := command.Flags()
	flags.StringVar(&wanted, "version", "", "a full `VERSION`, a milestone such as 153, or a channel such as beta (default: "+usualVersion+")")
	flags.StringVar(&mirror, "mirror", "", "`URL` of a copy of Chrome for Testing's files (default: Google's servers)")
	command.Long += "\n\nThe flags' variables are " + browserVersionVariable + " and " + browserMirrorVariable + `.
It goes through the proxy in HTTPS_PROXY or HTTP_PROXY.

It exits with 0 when done, 2 if nothing was installed, and 3 for bad flags.`
	command.Args = cobra.NoArgs
	command.RunE = func(*cobra.Command, []string) error {
		order := headless.Order{Source: headless.Google, Version: cmp.Or(wanted, os.Getenv(browserVersionVariable)), Anew: anew}
		faults := []error{refuseEmpty(flags, "version", "mirror")}
		if order.Version != "" {
			faults = append(faults, headless.CheckVersion(order.Version))
		}
		if address := cmp.Or(mirror, os.Getenv(browserMirrorVariable)); address != "" {
			faults = append(faults, parseFlag("mirror", address, headless.Mirror, &order.Source))
		}
		if err := errors.Join(faults...); err != nil {
			return err
		}
		p.fetchBrowser(command.Context(), order)
		return nil
	}
	return command
}

func (p *program) fetchBrowser(ctx context.Context, order headless.Order) {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	p.hideEnvironment()
	progress := downloadProgress{p: p, isLive: isTerminal(p.stderr)}
	var tried doctor.Findings
	order.Say, order.Progress = progress.say, progress.show
	order.Try = func(ctx context.Context, program string) error {
		if findings := doctor.Launch(ctx, browser.Program{Path: program}, false, firstLaunchPatience); findings.HasFault() {
			tried = findings
			return errUnusableDownload
		}
		return nil
	}
	folder := headless.UserFolder()
	installed, err := folder.Install(ctx, order)
	progress.clear()
	if err == nil {
		fmt.Fprintf(p.stdout, "The headless shell %s is at %s\n", installed.Version, p.line(installed.Program))
		if os.Getenv(variableOf("browser")) != "" {
			p.warn(variableOf("browser") + " is set, and runs use that browser in its place")
		}
		return
	}
	if ctx.Err() != nil {
		err = errors.New("the install was interrupted")
	} else if errors.Is(err, errUnusableDownload) {
		p.printFindings(p.stderr, tried)
	}
	p.say("error", err)
	if kept, is := folder.Current(); is {
		fmt.Fprintf(p.stderr, "Version %s stays in use.\n", kept.Version)
	}
	p.exitCode = exitNoVerdict
}

var errUnusableDownload = errors.New("the download does not work on this machine, so it was not installed")
