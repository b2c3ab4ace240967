package cli

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// untilInterrupted ends at the first Ctrl-C or SIGTERM. A second one ends the process at once.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, restoreSignals := signal.NotifyContext(ctx, stopSignals...)
	context.AfterFunc(ctx, restoreSignals)
	return ctx, restoreSignals
}

// catchStop keeps Ctrl-C and SIGTERM for awaitStop, also while the command is still starting.
func catchStop() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals...)
	return signals
}

// awaitStop returns at Ctrl-C or ctx's end, and after SIGTERM once drain has. One more signal then ends the process at once.
func awaitStop(ctx context.Context, signals chan os.Signal, patience time.Duration, log *slog.Logger, drain func(context.Context)) {
	defer signal.Stop(signals)
	select {
	case <-ctx.Done():
	case received := <-signals:
		if received != syscall.SIGTERM {
			return
		}
		log.Info("draining: the runs that are going may end, and no others start", "timeout", patience.String())
		draining, stop := signal.NotifyContext(ctx, stopSignals...)
		defer stop()
		draining, cancel := context.WithTimeout(draining, patience)
		defer cancel()
		drain(draining)
	}
}
