package ui

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"approxima/internal/access"
	"approxima/internal/catalog"
	"approxima/ui/internal/api"
	"approxima/ui/internal/view"
)

const (
	signInPath  = "/sign-in"
	proofHeader = "Approxima-Proof"
	// maxCookies bounds the cookies of our name that are tried. Another port of the host may have set some.
	maxCookies = 8
	maxSignIn  = 4 << 10

	needsToken = `This server requires a token. Send one as "Authorization: Bearer TOKEN", or sign in at /sign-in.`
	wrongToken = "This token is not valid. It may be mistyped, or have been revoked."
)

// openFiles are all that the sign-in page loads.
var openFiles = []string{"base.css", "components.css", "logo.svg", "dom.js", "sign-in.css", "sign-in.js", "sign-in-form.js"}

// proxyHeaders are what proxies add to a request.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// gate admits only those who hold a token, where one is required.
type gate struct {
	Options
	next http.Handler
}

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	file, isStatic := strings.CutPrefix(r.URL.Path, "/static/")
	switch {
	case r.Method == http.MethodPost && r.URL.Path == signInPath:
		g.signIn(w, r)
	case r.Method == http.MethodPost && r.URL.Path == "/sign-out":
		g.signOut(w, r)
	case r.URL.Path == signInPath:
		g.signInPage(w, r)
	case !g.requires(r), r.URL.Path == "/healthz", isStatic && slices.Contains(openFiles, file):
		g.next.ServeHTTP(w, r)
	default:
		g.admit(w, r)
	}
}

// requires also holds behind a proxy that the operator did not mention. What a request says can only
// close the gate, never open it. With no settings, nginx adds no header, but it speaks HTTP/1.0.
func (g gate) requires(r *http.Request) bool {
	return g.RequireToken || !r.ProtoAtLeast(1, 1) || slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" })
}

func (g gate) admit(w http.ResponseWriter, r *http.Request) {
	pass, token, err := g.identify(r)
	switch {
	case err == nil:
		ctx := access.WithHolder(r.Context(), token)
		// Only reads last long. A change that was admitted is carried through.
		if r.Method == http.MethodGet {
			streaming, stop := g.Backend.Tokens.While(ctx, pass)
			defer stop()
			ctx = streaming
		}
		g.next.ServeHTTP(w, r.WithContext(ctx))
	case pass.Secret == "" && errors.Is(err, catalog.ErrNotFound) && r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html"):
		http.Redirect(w, r, signInPath+"?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
	default:
		g.refuse(w, r, pass, err)
	}
}

// identify gives catalog.ErrNotFound unless the request has a good token or cookie.
func (g gate) identify(r *http.Request) (access.Pass, catalog.Token, error) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		pass := access.Pass{Secret: strings.TrimSpace(secret)}
		token, err := g.Backend.Tokens.Check(r.Context(), pass)
		return pass, token, err
	}
	reads, proven := r.Method == http.MethodGet || r.Method == http.MethodHead, access.CookieOf(r.Header.Get(proofHeader))
	for _, cookie := range cookiesOf(r) {
		if reads || subtle.ConstantTimeCompare([]byte(cookie.Value), []byte(proven)) == 1 {
			pass := access.Pass{Cookie: cookie.Value}
			if token, err := g.Backend.Tokens.Check(r.Context(), pass); !errors.Is(err, catalog.ErrNotFound) {
				return pass, token, err
			}
		}
	}
	return access.Pass{}, catalog.Token{}, catalog.ErrNotFound
}

// refuse counts failures only after the check, so that no number of them locks out a good token.
func (g gate) refuse(w http.ResponseWriter, r *http.Request, pass access.Pass, err error) {
	if !errors.Is(err, catalog.ErrNotFound) {
		if r.Context().Err() == nil {
			g.Backend.Log.Error("a token or a sign-in could not be handled", "error", err)
		}
		api.WriteError(w, http.StatusInternalServerError, api.Broken)
		return
	}
	status, message := http.StatusUnauthorized, needsToken
	if pass.Secret != "" {
		message = wrongToken
		failures := g.Backend.Tokens.Fail()
		if failures == access.MaxFailures+1 {
			g.Backend.Log.Warn("many wrong tokens were tried within a minute")
		}
		if failures > access.MaxFailures {
			status = http.StatusTooManyRequests
			w.Header().Set("Retry-After", "60")
		}
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="Approxima"`)
	api.WriteError(w, status, message)
}

func (g gate) signInPage(w http.ResponseWriter, r *http.Request) {
	next := ownPath(r.URL.Query().Get("next"))
	if !g.requires(r) {
		http.Redirect(w, r, next, http.StatusSeeOther)
		return
	}
	view.ServeSignIn(w, r, next)
}

// ownPath is next if it leads nowhere but to this server, and otherwise the first page.
// Browsers read a backslash as a slash, and url.Parse refuses the control characters that they skip.
func ownPath(next string) string {
	if _, err := url.Parse(next); err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}

func (g gate) signIn(w http.ResponseWriter, r *http.Request) {
	var given struct{ Token string }
	if json.NewDecoder(io.LimitReader(r.Body, maxSignIn)).Decode(&given) != nil || strings.TrimSpace(given.Token) == "" {
		api.WriteError(w, http.StatusUnprocessableEntity, "Paste a token, and nothing else.")
		return
	}
	pass := access.Pass{Secret: strings.TrimSpace(given.Token)}
	var cookie, proof string
	token, err := g.Backend.Tokens.Check(r.Context(), pass)
	if err == nil {
		cookie, proof, err = g.Backend.Tokens.SignIn(r.Context(), token)
	}
	if err != nil {
		g.refuse(w, r, pass, err)
		return
	}
	g.setCookie(w, r, cookie, int(access.CookieLife.Seconds()))
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"proof": proof}) // It fails only if the client has gone.
}

func (g gate) signOut(w http.ResponseWriter, r *http.Request) {
	for _, cookie := range cookiesOf(r) {
		pass := access.Pass{Cookie: cookie.Value}
		_, err := g.Backend.Tokens.Check(r.Context(), pass)
		if err == nil {
			err = g.Backend.Tokens.SignOut(r.Context(), cookie.Value)
		}
		if err != nil && !errors.Is(err, catalog.ErrNotFound) {
			g.refuse(w, r, pass, err)
			return
		}
	}
	g.setCookie(w, r, "", -1)
	w.WriteHeader(http.StatusNoContent)
}

// cookieName has the port in it, so that two servers on one host do not sign each other out.
func cookieName(r *http.Request) string {
	return strings.TrimSuffix("approxima-session-"+(&url.URL{Host: r.Host}).Port(), "-")
}

func cookiesOf(r *http.Request) []*http.Cookie {
	cookies := r.CookiesNamed(cookieName(r))
	return cookies[:min(len(cookies), maxCookies)]
}

// setCookie uses Lax, which lets a link in a notification open its page.
func (g gate) setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Over plain http, a browser would drop a Secure one.
		Name: cookieName(r), Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https://") || g.PublicURL == "https://"+r.Host,
	})
}
