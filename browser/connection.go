package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"
	"golang.org/x/net/http/httpguts"

	"approxima/internal/journey"
)

// connection applies an environment's settings to the requests of one page.
type connection struct {
	journey.Setup
	proxy *url.URL
	// answered has the challenges that were given a password, so that none is given it twice.
	answered sync.Map
}

// proxyHost leaves out the signs with which a browser's proxy setting lists rules.
var proxyHost = regexp.MustCompile(`^([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?$`)

// newConnection refuses what the browser would pass over in silence. It quotes no value.
func newConnection(setup journey.Setup) (*connection, error) {
	for name, value := range setup.Connection.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("one of the environment's headers cannot be sent; write each as one word and a value of one line")
		}
	}
	if setup.Connection.Proxy == "" {
		return &connection{Setup: setup}, nil
	}
	proxy, err := url.Parse(setup.Connection.Proxy)
	if err == nil {
		_, err = strconv.ParseUint(cmp.Or(proxy.Port(), "0"), 10, 16)
	}
	if err != nil || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) || !proxyHost.MatchString(proxy.Host) || len(proxy.Path) > 1 {
		return nil, errors.New("the environment's proxy is no http, https or socks5 address; write it as http://host:3128")
	}
	if proxy.Scheme == "socks5" && proxy.User != nil {
		return nil, errors.New("the browser cannot give a socks5 proxy a user name and password; use an http or https proxy")
	}
	return &connection{Setup: setup, proxy: proxy}, nil
}

func (c *connection) contextParams() target.CreateBrowserContextParams {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if c.proxy != nil {
		// Left to itself, the browser goes around a proxy for loopback addresses.
		params.ProxyServer, params.ProxyBypassList = c.proxy.Scheme+"://"+c.proxy.Host, "<-loopback>"
	}
	return params
}

func (c *connection) hasBasicAuth() bool { return c.Connection.BasicAuth != journey.BasicAuth{} }
func (c *connection) hasProxyUser() bool { return c.proxy != nil && c.proxy.User != nil }

// intercepts reports whether each request must stop by. Without that a page pays nothing.
func (c *connection) intercepts() bool {
	return len(c.Connection.Headers) > 0 || c.hasBasicAuth() || c.hasProxyUser()
}

func (c *connection) prepare(b *batch) {
	if c.intercepts() {
		add(b, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	}
	if c.Connection.SelfSigned {
		// A frame's session has no such command, and follows its tab's.
		send(b.session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}).drop()
	}
}

// adoptWorker lets a worker run. A service worker makes requests in its pages' stead, past their sessions.
func (p *Page) adoptWorker(attached session) {
	p.sessions = append(p.sessions, attached)
	attached.listen(func(message *cdproto.Message) {
		p.connection.handle(attached, message)
		p.update(func() { p.journal.note(attached, message, p.since.at) })
	})
	go func() {
		send(attached, runtime.Enable, cdp.Empty{}).drop()
		send(attached, network.Enable, networkParams()).drop()
		send(attached, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)}).drop()
		send(attached, runtime.RunIfWaitingForDebugger, cdp.Empty{}).drop()
	}()
}

// handle lets a request go on. Each hop of a redirect stops anew, without the headers that the last was given.
func (c *connection) handle(from session, message *cdproto.Message) {
	on(message, fetch.RequestPaused, func(event fetch.EventRequestPaused) {
		params := fetch.ContinueRequestParams{RequestID: event.RequestID, Headers: c.headersFor(event.Request)}
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
			defer cancel()
			// A request with a header that the browser refuses would wait for ever.
			if _, err := send(from, fetch.ContinueRequest, params).wait(ctx); isRefusal(err) {
				send(from, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: "BlockedByClient"}).drop()
			}
		}()
	})
	on(message, fetch.AuthRequired, func(event fetch.EventAuthRequired) {
		params := fetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: c.answer(from, event)}
		go func() { send(from, fetch.ContinueWithAuth, params).drop() }()
	})
}

// headersFor returns nil to leave a request as it is.
func (c *connection) headersFor(request *network.Request) []*fetch.HeaderEntry {
	if len(c.Connection.Headers) == 0 || !c.IsApp(request.URL) {
		return nil
	}
	merged := map[string]*fetch.HeaderEntry{}
	for name, value := range request.Headers {
		merged[strings.ToLower(name)] = &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)}
	}
	for name, value := range c.Connection.Headers {
		merged[strings.ToLower(name)] = &fetch.HeaderEntry{Name: name, Value: value}
	}
	return slices.Collect(maps.Values(merged))
}

func (c *connection) answer(from session, event fetch.EventAuthRequired) *fetch.AuthChallengeResponse {
	account, isKnown := c.Connection.BasicAuth, c.hasBasicAuth() && c.IsApp(event.AuthChallenge.Origin)
	if event.AuthChallenge.Source == "Proxy" {
		if isKnown = c.hasProxyUser(); isKnown {
			account.Username = c.proxy.User.Username()
			account.Password, _ = c.proxy.User.Password()
		}
	}
	if isKnown {
		if _, isRepeated := c.answered.LoadOrStore(fmt.Sprintln(from.id, event.RequestID, event.AuthChallenge.Source, event.AuthChallenge.Origin), true); !isRepeated {
			return &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: account.Username, Password: account.Password}
		}
	}
	return &fetch.AuthChallengeResponse{Response: "CancelAuth"}
}

var passwordChallenge = regexp.MustCompile(`(?im)(^|,)\s*(basic|digest)\b`)

// barrierIn says which setting would get past a response, if it is a challenge.
func (c *connection) barrierIn(response *network.Response) string {
	if response.Status == http.StatusProxyAuthRequired {
		return c.proxyChallenge()
	}
	for name, value := range response.Headers {
		if response.Status == http.StatusUnauthorized && strings.EqualFold(name, "WWW-Authenticate") && passwordChallenge.MatchString(fmt.Sprint(value)) {
			return c.challenge(response.URL)
		}
	}
	return ""
}

// barrierBehind says which setting would get past one of the browser's errors, if any would.
func (c *connection) barrierBehind(address, code string) string {
	switch {
	case code == "net::ERR_INVALID_AUTH_CREDENTIALS" && c.proxy != nil && !c.intercepts():
		return fmt.Sprintf("%s or the proxy asks for a user name and password; give the environment a basic_auth, or put them in its proxy address", address)
	case code == "net::ERR_INVALID_AUTH_CREDENTIALS":
		return c.challenge(address)
	case strings.HasPrefix(code, "net::ERR_CERT_"):
		return fmt.Sprintf("the certificate of %s is not trusted (%s); to accept it, set self_signed for the environment", address, code)
	case code == "net::ERR_BLOCKED_BY_CLIENT" && len(c.Connection.Headers) > 0:
		return "the browser refuses to send one of the environment's headers; remove those that it sets itself"
	case c.proxy == nil:
		return c.remoteBarrier(address, code)
	case code == "net::ERR_PROXY_CERTIFICATE_INVALID":
		return fmt.Sprintf("the certificate of the proxy %s is not trusted, and self_signed does not cover a proxy; have this machine trust it, or use an http proxy", c.proxy.Host)
	case strings.Contains(code, "PROXY") || strings.Contains(code, "TUNNEL") || strings.Contains(code, "SOCKS"):
		return fmt.Sprintf("could not reach %s through the proxy %s (%s); check the environment's proxy", address, c.proxy.Host, code)
	}
	return ""
}

func (c *connection) challenge(address string) string {
	switch {
	case !c.hasBasicAuth():
		return address + " asks for HTTP basic authentication; give the environment a basic_auth with a username and password"
	case !c.IsApp(address):
		return address + " asks for HTTP basic authentication, and basic_auth goes only to the app's hosts; if it is one, add it to allowed_hosts"
	}
	return address + " turned down the environment's basic_auth; check its username and password"
}

func (c *connection) proxyChallenge() string {
	if c.hasProxyUser() {
		return "the proxy turned down the user name and password in the environment's proxy address"
	}
	return "the proxy asks for a user name and password; put them in the environment's proxy address, as in http://user:$PASSWORD@host:3128"
}

// noteBarrier follows the request for a tab's next document.
func (t *tab) noteBarrier(message *cdproto.Message) {
	c := t.page.connection
	on(message, network.ResponseReceived, func(event network.EventResponseReceived) {
		if event.Type == "Document" && event.FrameID == t.mainID() {
			t.nextBarrier = c.barrierIn(event.Response)
		}
	})
	on(message, network.LoadingFailed, func(event network.EventLoadingFailed) {
		if r := t.page.log.open[event.RequestID]; r != nil && event.Type == "Document" && r.frame == t.mainID() && t.nextBarrier == "" {
			t.nextBarrier = c.barrierBehind(r.line.URL, event.ErrorText)
		}
	})
}
