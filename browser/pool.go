// Package browser drives Chromium: it finds targets as a person names them,
// acts on them with real input, and reads what a person could see.
package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"approxima/internal/journey"
)

const startTimeout = 30 * time.Second

var errSlowStart = fmt.Errorf("the browser did not answer within %s", startTimeout)

// Options say which browser a pool starts.
type Options struct {
	// Path is the program, or the address of a remote browser. Empty means one found on this machine.
	Path   string
	Headed bool
}

// Remote is the remote browser of a job that chose one, or that left it to these options. It is zero for a local one.
func (o Options) Remote(chosen journey.RemoteBrowser) journey.RemoteBrowser {
	if chosen.Address == "" && journey.IsBrowserAddress(o.Path) {
		return journey.RemoteBrowser{Address: o.Path}
	}
	return chosen
}

// Pool keeps one browser warm and replaces it when it crashes.
type Pool struct {
	options Options
	swept   sync.WaitGroup
	// links counts the remote browsers that are held or being asked for, which holding and dialling outlast.
	links                     sync.WaitGroup
	holding, dialling         context.Context
	stopHolding, stopDialling context.CancelFunc

	mu      sync.Mutex
	current *instance
	closed  bool
}

// NewPool starts no browser until one is needed.
func NewPool(options Options) *Pool {
	pool := &Pool{options: options}
	pool.holding, pool.stopHolding = context.WithCancel(context.Background())
	pool.dialling, pool.stopDialling = context.WithCancel(context.Background())
	pool.swept.Go(sweepFolders)
	return pool
}

// Warm starts the browser ahead of the first journey. A remote one is not taken before it is needed.
func (p *Pool) Warm(ctx context.Context) error {
	if remote := p.options.Remote(journey.RemoteBrowser{}); remote.Address != "" {
		_, err := remote.URL()
		return err
	}
	_, err := p.running(ctx)
	return err
}

// Open returns a blank page that shares no cookies or storage with any other.
// emit gets its pictures and log lines, from any goroutine, until Close returns.
func (p *Pool) Open(ctx context.Context, setup journey.Setup, emit func(journey.Event)) (*Page, error) {
	setup.Browser = p.options.Remote(setup.Browser)
	connection, err := newConnection(setup)
	if err != nil {
		return nil, err
	}
	if setup.Browser.Address != "" {
		return p.openRemote(ctx, connection, emit)
	}
	for retried := false; ; retried = true {
		browser, err := p.running(ctx)
		if err != nil {
			return nil, err
		}
		page, err := openPage(ctx, browser, connection, emit)
		if retried || !errors.Is(err, errBrowserGone) && !errors.Is(err, errSlowStart) {
			return page, err
		}
		p.discard(browser)
	}
}

// Close ends the browser and removes its files, and releases remote ones.
func (p *Pool) Close() {
	p.mu.Lock()
	browser := p.current
	p.closed = true
	p.mu.Unlock()
	p.discard(browser)
	p.releaseLinks()
	p.swept.Wait()
}

func (p *Pool) discard(browser *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if browser != nil && p.current == browser {
		browser.stop()
		p.current = nil
	}
}

func (p *Pool) running(ctx context.Context) (*instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errBrowserGone
	}
	if p.current != nil && !p.current.conn.isLost() {
		return p.current, nil
	}
	if p.current != nil {
		p.current.stop()
	}
	var err error
	p.current, err = startInstance(ctx, p.options)
	return p.current, err
}

// instance is one browser, and routes its events to the pages in it.
type instance struct {
	// process is nil for a remote browser.
	*process
	conn      *conn
	root      session
	userAgent string
	isRemote  bool
	wasCutOff atomic.Bool

	mu    sync.Mutex
	pages map[cdp.BrowserContextID]*Page
}

func newInstance(c *conn) *instance {
	b := &instance{conn: c, root: session{conn: c}, pages: map[cdp.BrowserContextID]*Page{}}
	b.root.listen(b.handle)
	return b
}

func startInstance(ctx context.Context, options Options) (*instance, error) {
	started, err := launch(options)
	if err != nil {
		return nil, err
	}
	b := newInstance(started.conn)
	b.process = started
	if err := b.greet(ctx); err != nil {
		words := started.lastWords()
		started.stop()
		return nil, fmt.Errorf("%s did not start as a browser (%w); name a working Chrome, Chromium or Edge with --browser. %s", started.command.Path, err, words)
	}
	return b, nil
}

func (b *instance) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errSlowStart)
	defer cancel()
	attaching := send(b.root, target.SetAutoAttach, autoAttach("page"))
	version, err := send(b.root, cdpbrowser.GetVersion, cdp.Empty{}).wait(ctx)
	if err == nil {
		_, err = attaching.wait(ctx)
	}
	b.userAgent = version.UserAgent
	return err
}

// autoAttach holds new targets of some types until their scripts are in place.
func autoAttach(kinds ...string) target.SetAutoAttachParams {
	filter := make(target.Filter, len(kinds))
	for i, kind := range kinds {
		filter[i].Type = kind
	}
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}

func (b *instance) handle(message *cdproto.Message) {
	b.mu.Lock()
	pages := slices.Collect(maps.Values(b.pages))
	b.mu.Unlock()
	on(message, target.AttachedToTarget, func(event target.EventAttachedToTarget) {
		attached := session{b.conn, event.SessionID}
		owner := slices.IndexFunc(pages, func(page *Page) bool { return page.contextID == event.TargetInfo.BrowserContextID })
		if owner < 0 {
			go func() {
				send(attached, runtime.RunIfWaitingForDebugger, cdp.Empty{}).drop()
				if b.isRemote {
					b.leaveAlone(attached)
				}
			}()
			return
		}
		pages[owner].update(func() { pages[owner].addTab(attached, event.TargetInfo) })
	})
	for _, page := range pages {
		page.update(func() {
			on(message, target.DetachedFromTarget, page.sessionEnded)
			on(message, cdpbrowser.DownloadWillBegin, page.downloadBegan)
			on(message, cdpbrowser.DownloadProgress, page.downloadProgressed)
		})
	}
}
