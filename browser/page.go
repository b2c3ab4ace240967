package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"approxima/internal/journey"
)

// Page is one journey's browser: a context of its own with the tabs in it. One
// goroutine at a time may use it.
type Page struct {
	browser    *instance
	contextID  cdp.BrowserContextID
	device     journey.Device
	connection *connection
	outbox     *outbox
	camera     *camera
	log        *networkLog
	emit       func(journey.Event)
	// emitNow goes past the outbox, for events that must keep their place among the agent's.
	emitNow       func(journey.Event)
	keepsPictures atomic.Bool
	illustrates   atomic.Bool
	// film is nil unless the page is being filmed.
	film atomic.Pointer[film]
	// located has the regions that a step has found, whose descriptions therefore fit the app.
	located      map[string]bool
	refs         []refRange
	keepsSignals bool
	// release gives a remote browser back. ferried are the files sent to it, and fetched is the download last read from it.
	release func()
	ferried []remoteFile
	fetched struct {
		guid    string
		content []byte
	}

	mu sync.Mutex
	// changed is closed and replaced whenever anything below has changed.
	changed chan struct{}
	closed  bool
	// tabs are the open ones, oldest first. visits are the same, the current one last.
	tabs, visits []*tab
	// sessions are all that were ever attached, so that Close can let go of them.
	sessions  []session
	frameIDs  map[cdp.FrameID]bool
	viewport  viewport
	guard     journey.Guard
	dialog    *dialog
	downloads []*download
	// actions counts those begun, the opening of the start page included.
	actions int
	// sent counts the requests and messages that may have changed the app.
	sent    int
	since   sinceAction
	journal journal
	// origins are those whose storage a login keeps.
	origins      []string
	awaitedStage *backstage
}

// sinceAction is what has happened since the last action began.
type sinceAction struct {
	at time.Time
	// sightings are the texts that appeared, by the document that showed them.
	sightings map[*world][]string
	// alerts are the messages of alerts that were accepted to let a step go on.
	alerts                   []string
	requested, requestFailed bool
	// tabAwaitedAt is when the page asked for a tab that has not come yet.
	tabAwaitedAt time.Time
	chooser      *fileChooser
	drag         *dragData
}

func openPage(ctx context.Context, browser *instance, connection *connection, emit func(journey.Event)) (*Page, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errSlowStart)
	defer cancel()
	created, err := send(browser.root, target.CreateBrowserContext, connection.contextParams()).wait(ctx)
	if err != nil {
		return nil, fmt.Errorf("opening a browser context: %w", err)
	}
	outbox, emitNow := newOutbox(emit), emit
	emit = outbox.post
	p := &Page{
		outbox: outbox, emitNow: emitNow,
		browser: browser, contextID: created.BrowserContextID, device: connection.Device, connection: connection, emit: emit,
		camera: &camera{emit: emit}, log: newNetworkLog(emit), changed: make(chan struct{}),
		located: map[string]bool{}, frameIDs: map[cdp.FrameID]bool{}, viewport: desktop, since: sinceAction{sightings: map[*world][]string{}},
	}
	if p.device.Mobile {
		p.viewport = mobile
	}
	browser.mu.Lock()
	browser.pages[p.contextID] = p
	browser.mu.Unlock()
	if err := p.openFirstTab(ctx); err != nil {
		p.Close()
		return nil, fmt.Errorf("opening a tab: %w", err)
	}
	return p, nil
}

func (p *Page) openFirstTab(ctx context.Context) error {
	downloads := send(p.browser.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", BrowserContextID: p.contextID, DownloadPath: p.downloadFolder(), EventsEnabled: new(true),
	})
	if _, err := p.openTab(ctx); err != nil {
		return err
	}
	_, err := downloads.wait(ctx)
	return err
}

func (p *Page) openTab(ctx context.Context) (*tab, error) {
	created, err := send(p.browser.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: p.contextID}).wait(ctx)
	if err != nil {
		return nil, err
	}
	var opened *tab
	err = p.await(ctx, func() bool {
		if index := slices.IndexFunc(p.tabs, func(t *tab) bool { return t.id == created.TargetID }); index >= 0 {
			opened = p.tabs[index]
		}
		return opened != nil && opened.prepared
	})
	if err != nil {
		return nil, err
	}
	return opened, opened.prepareErr
}

func (p *Page) downloadFolder() string {
	if p.browser.isRemote {
		return p.browser.remoteFolder(string(p.contextID))
	}
	return filepath.Join(p.browser.folder.path, "downloads", string(p.contextID))
}

// update changes the page's state and wakes whoever waits on it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return
	}
	front := p.front()
	change()
	if f := p.film.Load(); f != nil && p.front() != front {
		f.nudge()
	}
	close(p.changed)
	p.changed = make(chan struct{})
}

// peek reads the page's state.
func peek[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// await returns once the page's state meets a condition.
func (p *Page) await(ctx context.Context, met func() bool) error {
	for {
		p.mu.Lock()
		done, changed := met(), p.changed
		p.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-p.browser.conn.lost:
			return errBrowserGone
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

var errNoTab = errors.New("the page closed its last tab")

func (p *Page) currentTab() (*tab, error) {
	if t := peek(p, p.front); t != nil {
		return t, nil
	}
	return nil, errNoTab
}

func (p *Page) front() *tab {
	if len(p.visits) == 0 {
		return nil
	}
	return p.visits[len(p.visits)-1]
}

// Close emits the last pictures and log lines, and discards the context with all its tabs.
func (p *Page) Close() {
	p.takeLastPictures()
	if f := p.film.Load(); f != nil {
		f.end()
	}
	p.update(func() {
		p.closed = true
		p.log.flush()
		for _, attached := range p.sessions {
			attached.listen(nil)
		}
	})
	p.outbox.close()
	p.browser.mu.Lock()
	delete(p.browser.pages, p.contextID)
	p.browser.mu.Unlock()
	disposal := send(p.browser.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: p.contextID})
	if p.browser.isRemote {
		p.leaveRemote(disposal)
		return
	}
	// Nobody needs to wait for this, and what it leaves goes with the browser's folder.
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
		defer cancel()
		_, _ = disposal.wait(ctx)
		_ = os.RemoveAll(p.downloadFolder())
	}()
}
