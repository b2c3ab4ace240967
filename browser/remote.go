package browser

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"approxima/browser/internal/remote"
	"approxima/internal/journey"
)

const (
	// queueTime is how long a remote browser may take to come. It outlasts the five minutes for which a Grid keeps a request waiting.
	queueTime = 6 * time.Minute
	// partingTime bounds each courtesy that a closing page or pool pays a remote browser.
	partingTime = 10 * time.Second
)

var (
	errRemoteGone = errors.New("the connection to the remote browser dropped or fell silent")
	errNeverCame  = fmt.Errorf("it did not come within %s; the service may allow fewer browsers at once than --workers", queueTime)
)

// openRemote gives the page a connection, and with it a WebDriver session, of its own. So nothing is held between journeys.
func (p *Pool) openRemote(ctx context.Context, connection *connection, emit func(journey.Event)) (*Page, error) {
	link, release, err := p.dial(ctx, connection.Browser)
	if err != nil {
		return nil, err
	}
	browser := newInstance(newConn(link))
	browser.isRemote = true
	var page *Page
	if err = browser.greet(ctx); err == nil {
		page, err = openPage(ctx, browser, connection, emit)
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("the remote browser %s: %w", connection.Browser.Label(), err)
	}
	page.release = release
	return page, nil
}

// dial returns when ctx ends, but leaves a request for a WebDriver session going, and ends the session when it comes.
func (p *Pool) dial(ctx context.Context, browser journey.RemoteBrowser) (_ *remote.Link, release func(), _ error) {
	p.mu.Lock()
	if p.closed || ctx.Err() != nil {
		p.mu.Unlock()
		return nil, nil, errors.Join(errBrowserGone, ctx.Err())
	}
	held, letGo := context.WithCancel(p.holding)
	var link *remote.Link
	dialled, released := make(chan error, 1), make(chan struct{})
	p.links.Go(func() {
		defer close(released)
		wanted, stopWanting := context.WithTimeoutCause(held, queueTime, errNeverCame)
		defer stopWanting()
		patience, cancel := context.WithTimeoutCause(p.dialling, queueTime, errNeverCame)
		defer cancel()
		var err error
		link, err = remote.Dial(wanted, patience, browser, remote.Wishes{Arguments: remoteFlags(p.options.Headed), Headed: p.options.Headed})
		if dialled <- err; err != nil {
			return
		}
		<-held.Done()
		if err := link.Close(); err != nil {
			slog.Warn(err.Error())
		}
	})
	p.mu.Unlock()
	select {
	case err := <-dialled:
		if err != nil {
			letGo()
			return nil, nil, err
		}
		return link, func() { letGo(); <-released }, nil
	case <-ctx.Done():
		letGo()
		return nil, nil, context.Cause(ctx)
	}
}

// releaseLinks lets go of every remote browser, and waits a little for those that are yet to come.
func (p *Pool) releaseLinks() {
	p.stopHolding()
	patience := time.AfterFunc(partingTime, p.stopDialling)
	p.links.Wait()
	patience.Stop()
	p.stopDialling()
}

// remoteFlags leave to a WebDriver server how it talks to its browser, and whether that has a sandbox.
func remoteFlags(headed bool) []string {
	flags := slices.DeleteFunc(slices.Clone(launchFlags), func(flag string) bool { return flag == pipeFlag || flag == noWindowFlag })
	if headed {
		return flags
	}
	return append(flags, headlessFlags...)
}

// isCutOff asks a remote browser whether it is still there. Without that, silence would pass for a page on which nothing happens.
func (b *instance) isCutOff(ctx context.Context) bool {
	if !b.isRemote {
		return false
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errBrowserGone)
	defer cancel()
	_, err := send(b.root, cdpbrowser.GetVersion, cdp.Empty{}).wait(ctx)
	if !errors.Is(err, errBrowserGone) {
		return false
	}
	b.wasCutOff.Store(true)
	return true
}

// leaveRemote returns once the browser has been released, so that the next journey finds its place free.
func (p *Page) leaveRemote(disposal reply[cdp.Empty]) {
	ctx, cancel := context.WithTimeout(context.Background(), partingTime)
	defer cancel()
	_, _ = disposal.wait(ctx) // Hanging up discards the context too.
	p.wipeRemoteFiles(ctx)
	if p.release != nil {
		p.release()
	}
}

// leaveAlone lets go of a tab that is somebody else's. The protocol cannot attach to the tabs of one context only.
func (b *instance) leaveAlone(attached session) {
	send(b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: attached.id}).drop()
}

// remoteBarrier explains an address that works here, and not where the browser is.
func (c *connection) remoteBarrier(address, code string) string {
	parsed, err := url.Parse(address)
	if c.Browser.Address == "" || err != nil || !journey.Loopback(parsed.Hostname()) || !strings.HasPrefix(code, "net::ERR_CONNECTION_") {
		return ""
	}
	return fmt.Sprintf("could not reach %s (%s); to the remote browser %s, %s is its own machine, so give the app an address that it can reach",
		address, code, c.Browser.Label(), parsed.Hostname())
}
