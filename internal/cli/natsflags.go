package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"approxima/internal/crew"
	"approxima/internal/fleet"
	"approxima/internal/secret"
	"approxima/internal/server"
)

const maxWorkerTimeout = time.Hour

// natsFlags are the flags that serve and worker share.
type natsFlags struct{ fleet.Connection }

func (f *natsFlags) register(flags *pflag.FlagSet, purpose string) {
	flags.StringVar(&f.URL, "nats", "", purpose+", as a `URL` such as nats://USER:PASSWORD@HOST:4222 or tls://HOST:4222; several with commas")
	flags.StringVar(&f.CredsFile, "nats-creds", "", "a NATS credentials `FILE`")
	flags.StringVar(&f.CAFile, "nats-ca", "", "a PEM `FILE` of the authority that signed NATS's certificate")
	flags.StringVar(&f.CertFile, "nats-cert", "", "a PEM `FILE` of the certificate to show to NATS")
	flags.StringVar(&f.KeyFile, "nats-key", "", "a PEM `FILE` of that certificate's key")
	flags.StringVar(&f.Prefix, "nats-prefix", fleet.DefaultPrefix, "the `NAME` that begins subjects and streams, so that installations can share a NATS")
}

// complete makes the passwords and tokens in the URL secret, and reports what is wrong without asking NATS.
func (f *natsFlags) complete(redactor *secret.Redactor) error {
	for address := range strings.SplitSeq(f.URL, ",") {
		if _, rest, found := strings.Cut(address, "://"); found {
			address = rest
		}
		at := strings.LastIndex(address, "@")
		if at < 0 {
			continue
		}
		hidden := strings.TrimSpace(address[:at])
		if _, password, found := strings.Cut(hidden, ":"); found {
			hidden = password
		}
		redactor.Add("NATS_PASSWORD", hidden)
		if plain, err := url.PathUnescape(hidden); err == nil {
			redactor.Add("NATS_PASSWORD", plain)
		}
	}
	return f.Check()
}

// fleetFlags are those of serve that hand its runs to workers.
type fleetFlags struct {
	natsFlags
	workerTimeout time.Duration
}

func (f *fleetFlags) register(flags *pflag.FlagSet) {
	f.natsFlags.register(flags, "hand runs to workers through this NATS")
	flags.DurationVar(&f.workerTimeout, "worker-timeout", fleet.DefaultWorkerTimeout, "`TIME` after which a silent worker counts as lost")
}

// fleet gives nil without --nats.
func (f *fleetFlags) fleet(flags *pflag.FlagSet, redactor *secret.Redactor, log *slog.Logger) (server.Fleet, error) {
	var faults []error
	if f.URL == "" {
		flags.Visit(func(flag *pflag.Flag) {
			if strings.HasPrefix(flag.Name, "nats-") || flag.Name == "worker-timeout" {
				faults = append(faults, fmt.Errorf("--%s does nothing without --nats. Add that, or leave it out", flag.Name))
			}
		})
		return nil, errors.Join(faults...)
	}
	if f.workerTimeout < fleet.MinWorkerTimeout || f.workerTimeout > maxWorkerTimeout {
		faults = append(faults, fmt.Errorf("--worker-timeout %s is out of range. Give a time from %s to 1h, such as 15s", f.workerTimeout, fleet.MinWorkerTimeout))
	}
	return natsFleet{f.Connection, f.workerTimeout, log}, errors.Join(append(faults, f.complete(redactor))...)
}

// natsFleet is a server.Fleet.
type natsFleet struct {
	connection    fleet.Connection
	workerTimeout time.Duration
	log           *slog.Logger
}

func (n natsFleet) Lead(ctx context.Context) (server.Dispatcher, error) {
	return fleet.NewDispatcher(ctx, n.connection, fleet.DispatcherOptions{Version: version(), WorkerTimeout: n.workerTimeout, Log: n.log})
}

func (n natsFleet) Join(ctx context.Context, name string, slots int, perform crew.Perform) (server.Worker, error) {
	return fleet.NewWorker(ctx, n.connection, fleet.WorkerOptions{Name: name, Version: version(), Slots: slots, Perform: perform, Log: n.log})
}
