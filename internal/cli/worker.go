package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/artifact/bucket"
	"approxima/internal/catalog"
	"approxima/internal/fleet"
	"approxima/internal/journey"
	"approxima/internal/report"
	"approxima/internal/runner"
	"approxima/internal/server"
)

const (
	maxLabels     = 32
	maxWorkerName = 100
)

type workerFlags struct {
	nats         natsFlags
	labels       []string
	name         string
	slots        int
	browser      browser.Options
	allowScripts bool
	data         string
	drain        time.Duration
	log          logFlags
}

func (p *program) workerCommand() *cobra.Command {
	var f workerFlags
	command := &cobra.Command{
		Use:   "worker --nats URL [flags]",
		Short: "Run the journeys that a server hands out through NATS",
		Long: `Worker lends this machine's browser to a server that was started with --nats.
It needs no database and no key: each run brings what it needs.

Each flag has a variable, such as APPROXIMA_NATS for --nats.`,
		Example: `  approxima worker --nats nats://nats.example.com:4222
  approxima worker --nats tls://nats.example.com:4222 --nats-creds worker.creds --label eu-west --workers 8`,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) > 0 {
				return errors.New("worker takes only flags. Name NATS with --nats URL")
			}
			if err := applyEnvironment(command.Flags()); err != nil {
				return err
			}
			log, err := p.logger(f.log)
			if err := errors.Join(p.completeWorker(&f), err); err != nil {
				return err
			}
			return p.work(command.Context(), &f, log)
		},
	}
	f.register(command.Flags())
	return command
}

func (f *workerFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	f.nats.register(flags, "the server's NATS")
	flags.StringArrayVar(&f.labels, "label", nil, "also take the runs of apps whose worker label is `NAME`; repeatable")
	flags.StringVar(&f.name, "name", "", "the `NAME` shown in the dashboard (default: this machine's)")
	flags.IntVar(&f.slots, "workers", min(runtime.GOMAXPROCS(0), 4), "run `N` journeys at once")
	flags.StringVar(&f.browser.Path, "browser", "", "`BROWSER` is the path of a Chrome, Chromium or Edge to start, or a remote browser's address (default: found on the machine)")
	flags.BoolVar(&f.allowScripts, "allow-scripts", false, "let journeys run scripts on this machine, if the server allows them too")
	flags.StringVar(&f.data, "data", "", "`DIR` in which pictures and logs wait to be sent (default: approxima in the user's data folder)")
	flags.DurationVar(&f.drain, "drain-timeout", journey.DefaultLimits.Time, "`TIME` that running journeys get to end after SIGTERM")
	f.log.register(flags)
}

// completeWorker reports all that is wrong with the flags.
func (p *program) completeWorker(f *workerFlags) error {
	var faults []error
	refuse := func(format string, values ...any) { faults = append(faults, fmt.Errorf(format, values...)) }
	if f.nats.URL == "" {
		refuse("a worker needs --nats, with the NATS of its server, such as --nats nats://localhost:4222")
	} else {
		faults = append(faults, f.nats.complete(p.redactor))
	}
	f.labels = slices.Compact(slices.Sorted(slices.Values(commaLists(f.labels))))
	for _, label := range f.labels {
		if !catalog.ValidWorkerLabel(label) {
			refuse("--label %q cannot be a label. %s", label, catalog.WorkerLabelRule)
		}
	}
	if len(f.labels) > maxLabels {
		refuse("a worker may have up to %d labels. Give fewer", maxLabels)
	}
	if f.name = strings.TrimSpace(f.name); f.name == server.OwnWorkerName {
		refuse("--name %s is that of the worker inside the server. Choose another", f.name)
	} else if utf8.RuneCountInString(f.name) > maxWorkerName || report.OneLine(f.name) != f.name {
		refuse("--name must be one line of up to %d characters", maxWorkerName)
	}
	if host, _ := os.Hostname(); f.name == "" && host != server.OwnWorkerName {
		f.name = host
	}
	f.name = cmp.Or(f.name, "worker")
	if f.slots < 1 || f.slots > maxWorkers {
		refuse("--workers %d is out of range. Give a number from 1 to %d", f.slots, maxWorkers)
	}
	return errors.Join(append(faults, p.findBrowser(f.browser))...)
}

func (p *program) work(ctx context.Context, f *workerFlags, log *slog.Logger) error {
	signals := catchStop()
	defer signal.Stop(signals)
	spool, err := claimSpool(dataPath(f.data))
	if err != nil {
		return unopenedData(err)
	}
	defer spool.release(log)
	warn := func(message string) { log.Warn(message) }
	hand, err := runner.NewHand(runner.HandOptions{
		Browser: f.browser, Spool: spool.path, AllowScripts: f.allowScripts, Warn: warn,
		OpenBucket: func(ctx context.Context, directory string, access artifact.BucketAccess) (*artifact.Folder, error) {
			return bucket.OpenFolder(ctx, directory, access, warn)
		},
	})
	if err != nil {
		return err
	}
	defer hand.Close()
	worker, err := fleet.NewWorker(ctx, f.nats.Connection, fleet.WorkerOptions{
		Name: f.name, Version: version(), Labels: f.labels, Slots: f.slots, Perform: hand.Perform, Log: log,
	})
	if err != nil {
		return err
	}
	defer worker.Close()
	// One whose browser is found but cannot start would spoil the whole queue, faster than the others work it off.
	if err := hand.Warm(ctx); err != nil {
		return err
	}

	serving, stop := context.WithCancel(ctx)
	defer stop()
	go spool.expireAt(serving, time.Tick(time.Hour))
	go func() {
		defer stop()
		awaitStop(serving, signals, f.drain, log, worker.Drain)
	}()
	fmt.Fprintf(p.stdout, "Approxima worker %s is ready, with %s\nPress Ctrl-C to stop.\n", f.name, f.describe())
	log.Info("worker started", "name", f.name, "nats", f.nats.String(), "version", version(), "slots", f.slots, "labels", strings.Join(f.labels, ","))
	defer log.Info("worker stopped")
	return worker.Serve(serving)
}

func (f *workerFlags) describe() string {
	slots := report.Counted(f.slots, "slot")
	if len(f.labels) == 0 {
		return slots + " and no label"
	}
	return fmt.Sprintf("%s and the %s %s", slots, english.PluralWord(len(f.labels), "label", ""), strings.Join(f.labels, ", "))
}
