// Package remote reaches a browser that something else starts: by its websocket,
// by its debugging port, or through a WebDriver server such as Selenium Grid.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

// Wishes are for a WebDriver server, which starts a browser for each Link.
type Wishes struct {
	Arguments []string
	// Headed refuses a browser that is running already.
	Headed bool
}

// Link is a chromedp.Transport that holds a remote browser until it is closed. No error of its has a token in it.
type Link struct {
	*socket
	label    string
	address  *url.URL
	redactor *secret.Redactor
	// session is the address of the WebDriver session, if there is one.
	session *url.URL
	close   func() error
}

// Dial connects to a browser, and gives up when ctx ends. A request for a WebDriver session
// goes on until patience ends, since only its answer says which session to end.
func Dial(ctx, patience context.Context, browser journey.RemoteBrowser, wishes Wishes) (*Link, error) {
	address, err := browser.URL()
	if err != nil {
		return nil, err
	}
	l := &Link{label: browser.Label(), address: address, redactor: secret.NewRedactor()}
	for _, value := range browser.Secrets() {
		l.redactor.Add("BROWSER_TOKEN", value)
	}
	l.close = sync.OnceValue(l.release)
	if err := l.connect(ctx, patience, wishes); err != nil {
		return nil, errors.Join(l.fault("could not be used", err), l.Close())
	}
	return l, nil
}

var errNoWindow = errors.New("it is running already, so --headed cannot give it a window; leave that out")

func (l *Link) connect(ctx, patience context.Context, wishes Wishes) error {
	if strings.HasPrefix(l.address.Scheme, "ws") {
		if wishes.Headed {
			return errNoWindow
		}
		return l.dial(ctx, l.address)
	}
	endpoint, err := l.discover(ctx, l.address)
	switch {
	case errors.Is(err, errNoDebuggingPort):
		return l.connectByWebDriver(patience, wishes)
	case err != nil:
		return err
	case wishes.Headed:
		return errNoWindow
	}
	return l.dial(ctx, endpoint)
}

var errNoDebuggingPort = errors.New("the address is not that of a browser's debugging port")

// discover asks a debugging port for its websocket. The host in the answer is the browser's own idea of it, and is not used.
func (l *Link) discover(ctx context.Context, port *url.URL) (*url.URL, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	var version struct{ WebSocketDebuggerURL string }
	base := *port
	base.Path, base.RawPath = strings.TrimSuffix(base.Path, "/json/version"), ""
	err := l.call(ctx, http.MethodGet, base.JoinPath("json", "version"), nil, &version)
	refused, isRefusal := errors.AsType[*refusal](err)
	if err != nil && !isRefusal {
		return nil, err
	}
	if isRefusal && strings.Contains(refused.words, "Host header") {
		return nil, errors.New("a browser's debugging port answers only to an IP address or localhost; give it by its IP address")
	}
	told, unreadable := url.Parse(version.WebSocketDebuggerURL)
	if unreadable != nil || told.Host == "" {
		return nil, errNoDebuggingPort
	}
	return &url.URL{Scheme: socketScheme(port), Host: port.Host, Path: told.Path, RawQuery: cmp.Or(told.RawQuery, port.RawQuery)}, nil
}

func socketScheme(address *url.URL) string { return strings.Replace(address.Scheme, "http", "ws", 1) }

// fromHere mends an address that a server gave as its own machine sees it.
func (l *Link) fromHere(told *url.URL) *url.URL {
	mended := *told
	if host := told.Hostname(); journey.Loopback(host) || net.ParseIP(host).IsUnspecified() {
		mended.Host = strings.TrimSuffix(net.JoinHostPort(l.address.Hostname(), told.Port()), ":")
	}
	return &mended
}

const longestExplanation = 400

// fault wraps nothing, so that what it has redacted cannot be unwrapped. It is cut only once it is redacted, or half a token could stay.
func (l *Link) fault(what string, err error) error {
	words := []rune(strings.Join(strings.Fields(l.redactor.Redact(withoutAddress(err).Error())), " "))
	if len(words) > longestExplanation {
		words = append(words[:longestExplanation], '…')
	}
	return fmt.Errorf("the remote browser %s %s: %s", l.label, what, string(words))
}

// Close hangs up, and returns once a WebDriver session has been ended. The browser itself is never told to close.
func (l *Link) Close() error { return l.close() }

func (l *Link) release() error {
	if l.socket != nil {
		l.hangUp()
	}
	if err := l.endSession(); err != nil {
		return l.fault("was not released, and stays taken until its server gives up on it", err)
	}
	return nil
}
