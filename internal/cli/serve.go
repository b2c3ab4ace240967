package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/internal/server"
	"approxima/internal/workspace"
)

type serveFlags struct {
	engineFlags
	smtpURL, mailFrom string
	addr              string
	hosts             []string
	publicURL         string
	demo              bool
	dailyCost         string
	drain             time.Duration
	log               logFlags
	fleet             fleetFlags
	requireToken      bool
	retention         catalog.RetentionChange
}

func (p *program) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve [flags]",
		Short: "Serve the dashboard and its API, and run what they queue",
		Long: `Serve is the dashboard, the API, the queue and the schedules in one process.

Each flag has a variable, such as APPROXIMA_ADDR for --addr. The flags that it
shares with run apply to every run, unless the run or its journey sets its own.`,
		Example: `  approxima serve --demo
  approxima serve --addr 127.0.0.1:9000 --data ./approxima-data --model anthropic`,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 0 {
				return errors.New("serve takes no PATH. Bring journey files in with approxima import")
			}
			options, err := p.serverOptions(&f, command.Flags())
			if err != nil {
				return err
			}
			if options.Bucket, err = p.joinBucket(command.Context(), f.data, f.s3); err != nil {
				return err
			}
			return p.serve(command.Context(), options, f.drain)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.addr, "addr", "127.0.0.1:8787", "`HOST:PORT` to listen on; port 0 takes a free one")
	flags.StringArrayVar(&f.hosts, "host", nil, "another `NAME` that the server answers to; repeatable")
	flags.StringVar(&f.publicURL, "public-url", "", "`URL` at which people reach the server, as through a reverse proxy; links lead there")
	flags.BoolVar(&f.requireToken, "require-token", false, "ask for a token even on loopback")
	flags.StringVar(&f.smtpURL, "smtp-url", "", "the mail server for notifications, as a `URL` such as smtp://USER:PASSWORD@HOST:587")
	flags.StringVar(&f.mailFrom, "mail-from", "", "the `ADDRESS` that their email comes from")
	flags.BoolVar(&f.demo, "demo", false, "start with the built-in shop and its journeys")
	registerRetention(flags, &f.retention)
	f.registerValues(flags)
	f.register(flags)
	flags.StringVar(&f.dailyCost, "daily-cost-limit", "", "`USD` that all of the server may spend on models in a day (default: as in its settings)")
	flags.DurationVar(&f.drain, "drain-timeout", journey.DefaultLimits.Time, "`TIME` that running journeys get to end after SIGTERM")
	f.fleet.register(flags)
	f.log.register(flags)
	return command
}

func (p *program) serverOptions(f *serveFlags, flags *pflag.FlagSet) (server.Options, error) {
	if err := applyEnvironment(flags); err != nil {
		return server.Options{}, err
	}
	f.hasFleet = f.fleet.URL != ""
	faults := []error{f.complete()}
	// Without --model the dashboard's settings may choose one, so having none yet is no fault.
	if f.typed.model != "" || f.typed.url != "" || flags.Changed("model") || flags.Changed("model-url") {
		faults = append(faults, f.connect(flags, journey.ModeAuto))
	}
	if _, _, err := net.SplitHostPort(f.addr); err != nil {
		faults = append(faults, fmt.Errorf("--addr %q is not HOST:PORT. Write it like 127.0.0.1:8787", f.addr))
	}
	hosts := commaLists(f.hosts)
	for _, host := range hosts {
		if net.ParseIP(host) == nil && (!project.ValidHost(host) || strings.ContainsAny(host, ":*")) {
			faults = append(faults, fmt.Errorf("--host %q is not a name. Write it like qa.example.com, with no scheme or port", host))
		}
	}
	public, err := publicURL(f.publicURL)
	faults = append(faults, err)
	var dailyCost float64
	if f.dailyCost != "" {
		faults = append(faults, parseFlag("daily-cost-limit", f.dailyCost, project.ParseCostLimit, &dailyCost))
	}
	log, err := p.logger(f.log)
	faults = append(faults, err)
	fleet, err := f.fleet.fleet(flags, p.redactor, log)
	faults = append(faults, err)
	if f.hasFleet && f.workers > 0 && !journey.IsBrowserAddress(f.browser.Path) {
		if err := p.findBrowser(f.browser); err != nil {
			faults = append(faults, fmt.Errorf("%w. Or leave all runs to other machines with --workers 0", err))
		}
	}
	token, err := p.serverToken()
	faults = append(faults, err)
	mail, unusableMail := workspace.MailFlags(f.smtpURL, f.mailFrom)
	faults = append(faults, unusableMail)
	given, err := f.options(p.redactor)
	given.AllowedHosts = commaLists(f.allowedHosts)
	defaults, unusable := project.Defaults(given)
	f.configure(&defaults)
	p.warnOfOrdinarySecrets([]journey.Job{defaults})
	p.warnOfUnknownPrice(f.model)
	return server.Options{
		Addr: f.addr, Folder: dataPath(f.data), Hosts: hosts, PublicURL: public, Demo: f.demo, Workers: f.workers, Browser: f.browser,
		RequireToken: f.requireToken, Token: token, Retention: f.retention,
		BatchCostLimit: f.runCostLimit, Model: f.config, Mail: mail, Defaults: defaults, Getenv: os.Getenv, Version: version(),
		DailyCostLimit: dailyCost, Log: log, Fleet: fleet,
	}, errors.Join(append(faults, err, unusable)...)
}

func (p *program) serve(ctx context.Context, options server.Options, drain time.Duration) error {
	signals := catchStop()
	defer signal.Stop(signals)
	// A run that was left in the queue may start at once.
	stopCatching, err := catchMail(options.Defaults.Inbox)
	if err != nil {
		return err
	}
	defer stopCatching()
	s, err := server.Start(ctx, options)
	switch {
	case errors.Is(err, server.ErrAddress):
		return fmt.Errorf("%w. If Approxima is serving there already, use that one. Otherwise choose another --addr", err)
	case errors.Is(err, server.ErrFolderInUse):
		return fmt.Errorf("%w. Stop it, or name another folder with --data", err)
	case errors.Is(err, server.ErrFolder):
		return unusableData(err)
	case err != nil:
		return err
	}
	p.explainAccess(ctx, s, options)
	if err := s.Workspace.KeyFault(ctx); err != nil {
		p.say("warning", err)
	}
	fmt.Fprintf(p.stdout, "Approxima is ready at %s\nIts data is in %s\nPress Ctrl-C to stop.\n", s.URL, report.OneLine(options.Folder))
	options.Log.Info("server started", "url", s.URL, "version", options.Version, "workers", options.Workers)
	defer options.Log.Info("server stopped")
	awaitStop(ctx, signals, drain, options.Log, s.Drain)
	if err := s.Close(); err != nil {
		p.say("warning", err)
	}
	return nil
}
