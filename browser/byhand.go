package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
)

// ErrWindowClosed means that a person closed the page's last window.
var ErrWindowClosed = errors.New("the window was closed")

// HandOver opens an http or https address for a person, in a page that fits its window. It returns when ctx ends, or with ErrWindowClosed.
// opened is called once the address has answered.
func (p *Page) HandOver(ctx context.Context, address string, opened func()) error {
	if lower := strings.ToLower(address); !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://") {
		return fmt.Errorf("%q is no http or https address", address)
	}
	t, err := p.currentTab()
	if err != nil {
		return ErrWindowClosed
	}
	p.update(func() { p.viewport = viewport{} })
	send(t.session, emulation.ClearDeviceMetricsOverride, cdp.Empty{}).drop()
	open, closed := context.WithCancelCause(ctx)
	defer closed(nil)
	go func() {
		_ = p.await(open, func() bool { return len(p.tabs) == 0 }) // A browser that has ended has no window either.
		closed(ErrWindowClosed)
	}()
	arrived, err := send(t.session, page.Navigate, page.NavigateParams{URL: address}).wait(open)
	// The browser asks a person for a password by itself.
	if code := arrived.ErrorText; err == nil && code != "" && code != "net::ERR_INVALID_AUTH_CREDENTIALS" && code != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		if barrier := p.connection.barrierBehind(address, code); barrier != "" {
			return errors.New(barrier)
		}
		return fmt.Errorf("could not reach %s (%s); check that the app is running and that --url names it", address, code)
	}
	if err == nil {
		opened()
	}
	<-open.Done()
	return context.Cause(open)
}
