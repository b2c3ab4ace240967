package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"approxima/internal/journey"
)

// Trial is what became of one launch.
type Trial struct {
	// Version is empty if the browser never answered.
	Version      string
	Launch, Load time.Duration
	// Fault is nil if the browser loaded a page and ran its script.
	Fault error
	// Ending is how a browser ended by itself, such as "exit status 127".
	Ending string
	// Output is the end of what it printed.
	Output []string
}

// IsSlow reports whether a run would have given up on the launch.
func (t Trial) IsSlow() bool { return t.Launch > startTimeout }

// Try starts a browser as a run does, and has it load a page from this process. It waits as long as ctx lasts.
func Try(ctx context.Context, options Options) (trial Trial) {
	began := time.Now()
	started, err := launch(options)
	if err != nil {
		return Trial{Fault: err}
	}
	defer started.stop()
	b := newInstance(started.conn)
	b.process = started
	version, err := send(b.root, cdpbrowser.GetVersion, cdp.Empty{}).wait(ctx)
	if err == nil {
		trial.Version, trial.Launch = version.Product, time.Since(began)
		err = b.loadOwnPage(ctx)
		trial.Load = time.Since(began) - trial.Launch
	}
	if trial.Fault = err; err != nil {
		trial.Ending, trial.Output = started.ending(), started.lastLines(200)
	}
	return trial
}

// ending waits a moment, because the pipes close just before the process ends.
func (p *process) ending() string {
	select {
	case <-p.exited:
		return p.command.ProcessState.String()
	case <-time.After(300 * time.Millisecond):
		return ""
	}
}

func (b *instance) loadOwnPage(ctx context.Context) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serving a page: %w", err)
	}
	scriptRan, noteScript := context.WithCancel(context.Background())
	defer noteScript()
	routes := http.NewServeMux()
	routes.HandleFunc("/ran", func(http.ResponseWriter, *http.Request) { noteScript() })
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Approxima</title><p>Ready</p><script>fetch("/ran")</script>`)
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: startTimeout}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	connection, err := newConnection(journey.Setup{})
	if err == nil {
		err = b.greet(ctx)
	}
	if err != nil {
		return err
	}
	page, err := openPage(ctx, b, connection, func(journey.Event) {})
	if err != nil {
		return err
	}
	defer page.Close()
	open := journey.Op{Kind: journey.Open, Values: []string{"http://" + listener.Addr().String()}}
	if outcome := page.Perform(ctx, []journey.Op{open}, startTimeout); outcome.Cause != "" {
		return errors.New(outcome.Reason)
	}
	select {
	case <-scriptRan.Done():
		return nil
	case <-ctx.Done():
		return errors.New("the page's script did not run")
	}
}
