package browser

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"

	"approxima/internal/journey"
)

const (
	largestAnswer = 10 << 20
	mostRedirects = 10
)

// Send makes a request beside the page, with its cookies and its connection, and gives it the cookies of the answer.
func (p *Page) Send(ctx context.Context, request journey.Request) (journey.Answer, error) {
	limit := max(request.Timeout, leastLoadTime)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no whole answer came within %s; raise --timeout if the app is that slow", limit))
	defer cancel()
	first, err := http.NewRequestWithContext(ctx, request.Method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return journey.Answer{}, p.sendFault(ctx, err)
	}
	client := http.Client{
		Transport: &hops{page: p, request: request, first: first.URL, transport: p.connection.transport()},
		CheckRedirect: func(next *http.Request, before []*http.Request) error {
			if !request.Follows(next.Response.StatusCode) {
				return http.ErrUseLastResponse
			}
			if len(before) > mostRedirects {
				return fmt.Errorf("it was redirected more than %d times", mostRedirects)
			}
			return nil
		},
	}
	response, err := client.Do(first)
	if err != nil {
		return journey.Answer{}, p.sendFault(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusProxyAuthRequired && p.connection.proxy != nil {
		return journey.Answer{}, errors.New(p.connection.proxyChallenge())
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer+1))
	if err != nil {
		return journey.Answer{}, p.sendFault(ctx, err)
	}
	if len(body) > largestAnswer {
		return journey.Answer{}, fmt.Errorf("the answer is larger than the %d MiB that are read; ask for less", largestAnswer>>20)
	}
	return journey.Answer{URL: response.Request.URL.String(), Status: response.StatusCode, Headers: response.Header, Body: body}, nil
}

func (p *Page) sendFault(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if wrapped, isWrapped := errors.AsType[*url.Error](err); isWrapped {
		err = wrapped.Err
	}
	if _, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err); isUntrusted {
		return fmt.Errorf("the certificate is not trusted; to accept it, set self_signed for the environment (%w)", err)
	}
	return err
}

// transport keeps no connection, since net/http sends a request again when one that it has used before breaks.
func (c *connection) transport() *http.Transport {
	transport := &http.Transport{
		DisableKeepAlives: true, Proxy: http.ProxyFromEnvironment,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: c.Connection.SelfSigned}, //nolint:gosec // The environment asks for it.
		DialContext: func(ctx context.Context, kind, address string) (net.Conn, error) {
			// The browser needs no name server for these.
			if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".localhost") {
				address = net.JoinHostPort("localhost", port)
			}
			return new(net.Dialer).DialContext(ctx, kind, address)
		},
	}
	if c.proxy != nil {
		transport.Proxy = http.ProxyURL(c.proxy)
	}
	return transport
}

// hops vets each hop of a request anew, and gives it only the headers that its own host may see.
type hops struct {
	page      *Page
	request   journey.Request
	first     *url.URL
	transport *http.Transport
}

func (h *hops) RoundTrip(hop *http.Request) (*http.Response, error) {
	ctx, address := hop.Context(), hop.URL.String()
	if hop.URL.Scheme != "http" && hop.URL.Scheme != "https" {
		return nil, fmt.Errorf("it leads to %s, which is no http or https address", journey.Quote(address))
	}
	if err := h.request.Vet(address); err != nil {
		return nil, err
	}
	cookies, err := h.page.cookiesFor(ctx, address)
	if err != nil {
		return nil, err
	}
	hop = hop.Clone(ctx)
	h.dress(hop, cookies)
	response, err := h.transport.RoundTrip(hop)
	if err != nil {
		return nil, err
	}
	if err := h.page.takeCookies(ctx, hop.URL, response.Header.Values("Set-Cookie")); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, nil
}

func (h *hops) dress(hop *http.Request, cookies []*http.Cookie) {
	hop.Header.Del("Referer")
	hop.Header.Set("User-Agent", h.page.userAgent())
	hop.Header.Set("Accept", "*/*")
	if locale := h.page.device.Locale; locale != "" {
		hop.Header.Set("Accept-Language", locale)
	}
	var pairs []string
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		hop.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
	if c := h.page.connection; c.IsApp(hop.URL.String()) {
		if c.hasBasicAuth() {
			hop.SetBasicAuth(c.Connection.BasicAuth.Username, c.Connection.BasicAuth.Password)
		}
		for name, value := range c.Connection.Headers {
			hop.Header.Set(name, value)
		}
	}
	kind := h.request.Headers.Get("Content-Type")
	if strings.EqualFold(hop.URL.Host, h.first.Host) && (hop.URL.Scheme == h.first.Scheme || hop.URL.Scheme == "https") {
		maps.Copy(hop.Header, h.request.Headers)
	}
	if hop.Method != h.request.Method {
		hop.Header.Del("Content-Type")
	} else if kind != "" {
		hop.Header.Set("Content-Type", kind)
	}
}
