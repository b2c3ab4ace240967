package browser

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
)

func (p probe) Cookies(address string) ([]*http.Cookie, error) {
	ctx, cancel := context.WithTimeoutCause(p.ctx, p.answerTime(), errFrozen)
	defer cancel()
	return p.page.cookiesFor(ctx, address)
}

func (p probe) SetCookie(address string, cookie *http.Cookie) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return err
	}
	cookie.Secure = parsed.Scheme == "https"
	if err = p.page.setCookie(p.ctx, parsed, cookie); isRefusal(err) {
		return fmt.Errorf("the browser refuses the cookie %q; keep it under 4 KB, with no semicolon or line break", cookie.Name)
	}
	return err
}

func (p probe) DeleteCookies(pick func(*http.Cookie) bool) error {
	jar, err := send(p.page.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: p.page.contextID}).wait(p.ctx)
	if err != nil {
		return err
	}
	for _, c := range jar.Cookies {
		if !pick(plainCookie(c)) {
			continue
		}
		if _, err := ask(p.attempt, p.root.world, network.DeleteCookies, network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: c.Path, PartitionKey: c.PartitionKey}); err != nil {
			return err
		}
	}
	return nil
}

func plainCookie(c *network.Cookie) *http.Cookie {
	return &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, HttpOnly: c.HTTPOnly, Secure: c.Secure}
}

func (p *Page) cookiesFor(ctx context.Context, address string) ([]*http.Cookie, error) {
	t, err := p.currentTab()
	if err != nil {
		return nil, err
	}
	jar, err := send(t.session, network.GetCookies, network.GetCookiesParams{URLs: []string{address}}).wait(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the browser's cookies: %w", err)
	}
	var cookies []*http.Cookie
	for _, c := range jar.Cookies {
		cookies = append(cookies, plainCookie(c))
	}
	// The browser lists them in no steady order, and does not say which is older.
	slices.SortFunc(cookies, func(a, b *http.Cookie) int { return cmp.Or(len(b.Path)-len(a.Path), cmp.Compare(a.Name, b.Name)) })
	return cookies, nil
}

var sameSites = map[http.SameSite]network.CookieSameSite{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}

// setCookie stores a cookie as if an address had set it. The browser would take any domain from us, so one that is not the address's is dropped here.
func (p *Page) setCookie(ctx context.Context, from *url.URL, c *http.Cookie) error {
	host := strings.ToLower(from.Hostname())
	param := &network.CookieParam{Name: c.Name, Value: c.Value, Domain: host, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HttpOnly, SameSite: sameSites[c.SameSite]}
	switch domain, isNumeric := strings.ToLower(strings.TrimPrefix(c.Domain, ".")), net.ParseIP(host) != nil; {
	case domain == "" || domain == host && isNumeric:
		if strings.Contains(host, ":") {
			param.Domain = "[" + host + "]"
		}
	case !isNumeric && strings.HasSuffix("."+host, "."+domain):
		param.Domain = "." + domain
	default:
		return nil
	}
	if !strings.HasPrefix(c.Path, "/") {
		path := "/" + strings.TrimPrefix(from.EscapedPath(), "/")
		param.Path = path[:max(1, strings.LastIndex(path, "/"))]
	}
	// An expiry of zero would mean none.
	if c.MaxAge != 0 {
		param.Expires = cdp.TimeSinceEpoch(time.Now().Unix() + int64(c.MaxAge))
	} else if !c.Expires.IsZero() {
		param.Expires = cdp.TimeSinceEpoch(max(1, c.Expires.Unix()))
	}
	_, err := send(p.browser.root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{param}, BrowserContextID: p.contextID}).wait(ctx)
	return err
}

// takeCookies stores those of an answer, and like a browser passes over the faulty ones.
func (p *Page) takeCookies(ctx context.Context, from *url.URL, lines []string) error {
	for _, line := range lines {
		// Browsers take names and values that net/http refuses, such as JSON.
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, isPair := strings.Cut(pair, "=")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil || !isPair {
			continue
		}
		cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
		if err := p.setCookie(ctx, from, cookie); err != nil && !isRefusal(err) {
			return err
		}
	}
	return nil
}
