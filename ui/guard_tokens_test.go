package ui

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"approxima/internal/access"
	"approxima/internal/catalog"
	"approxima/internal/live"
	"approxima/store"
)

type gated struct {
	*testing.T
	*Backend
	http.Handler
	token catalog.NewToken
	now   time.Time
}

func newGated(t *testing.T, options Options) *gated {
	t.Parallel()
	data, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = data.Close() })
	g := &gated{T: t, now: time.Now()}
	g.Backend = &Backend{
		Store: data, Tokens: access.New(data, func() time.Time { return g.now }), Hub: &live.Hub{},
		Streaming: t.Context(), Log: slog.New(slog.DiscardHandler),
	}
	options.Backend = g.Backend
	g.Handler = Handler(options)
	if g.token, err = g.Tokens.CreateToken(t.Context(), "Ours"); err != nil {
		t.Fatal(err)
	}
	return g
}

func bearer(secret string) map[string]string {
	return map[string]string{"Authorization": "Bearer " + secret}
}

func (g *gated) want(status int, route string, headers map[string]string) *httptest.ResponseRecorder {
	g.Helper()
	answer := ask(g, route, headers)
	if answer.Code != status {
		g.Errorf("%s with %v: %d, want %d", route, headers, answer.Code, status)
	}
	return answer
}

func (g *gated) signIn(origin string) (cookie *http.Cookie, proof string) {
	request := httptest.NewRequest(http.MethodPost, origin+"/sign-in", strings.NewReader(`{"token": "`+g.token.Secret+`"}`))
	request.Header.Set("Origin", origin)
	answer := httptest.NewRecorder()
	g.ServeHTTP(answer, request)
	var body struct{ Proof string }
	cookie, err := http.ParseSetCookie(answer.Header().Get("Set-Cookie"))
	if err != nil || json.Unmarshal(answer.Body.Bytes(), &body) != nil {
		g.Fatalf("signing in: %d %s", answer.Code, answer.Body)
	}
	return cookie, body.Proof
}

func TestOnlySigningInIsOpen(t *testing.T) {
	g := newGated(t, Options{RequireToken: true})
	for _, path := range []string{
		"/", "/settings", "/nothing", "/metrics", "/static/page.js", "/static/base.css/../page.js", "/healthz/../api/v1/apps", "/sign-in/../settings",
		"/api/v1/openapi.json", "/api/v1/backup", "/api/v1/artifacts/1/a.jpg", "/api/v1/runs/1/events", "/api/v1/runs/1/live",
		"/api/v1/tokens?token=" + g.token.Secret,
	} {
		g.want(401, "GET "+path, nil)
	}
	for _, file := range openFiles {
		g.want(200, "GET /static/"+file, nil)
	}
	g.want(200, "GET /healthz", nil)
	if to := g.want(303, "GET /runs?page=2", map[string]string{"Accept": "text/html"}).Header().Get("Location"); to != "/sign-in?next=%2Fruns%3Fpage%3D2" {
		t.Errorf("sent to %s", to)
	}
	for next, want := range map[string]string{"/runs?page=2": "/runs?page=2", "//other.test": "/", `/\other.test`: "/", "/\t/other.test": "/", "https://other.test": "/", "": "/"} {
		if page := g.want(200, "GET /sign-in?next="+url.QueryEscape(next), nil).Body.String(); !strings.Contains(page, `data-next="`+want+`"`) {
			t.Errorf("%q does not lead to %q", next, want)
		}
	}

	for range access.MaxFailures {
		g.want(401, "GET /api/v1/tokens", bearer("wrong"))
	}
	g.want(429, "GET /api/v1/tokens", bearer("wrong"))
	first := g.now
	for range 2 {
		var listed catalog.Paged[catalog.Token]
		answer := g.want(200, "GET /api/v1/tokens", bearer(g.token.Secret)).Body.Bytes()
		if json.Unmarshal(answer, &listed) != nil || listed.Items[0].LastUsedAt.UnixMilli() != first.UnixMilli() || strings.Contains(string(answer), g.token.Secret) {
			t.Errorf("listed %s", answer)
		}
		g.now = g.now.Add(30 * time.Second)
	}
	g.want(401, "GET /api/v1/tokens", bearer("wrong"))

	g.want(204, "DELETE /api/v1/tokens/"+g.token.ID, bearer(g.token.Secret))
	for _, supplied := range []string{"", g.token.Secret} {
		if secret, err := g.Tokens.Prepare(t.Context(), supplied); secret != "" || err != nil {
			t.Errorf("a restart made %q, %v", secret, err)
		}
	}
	g.want(401, "GET /api/v1/tokens", bearer(g.token.Secret))
	g.want(401, "GET /api/v1/tokens", nil)
}

func TestACookieAloneOnlyReads(t *testing.T) {
	g := newGated(t, Options{RequireToken: true})
	cookie, proof := g.signIn("http://127.0.0.1:8787")
	other, otherProof := g.signIn("https://127.0.0.1:8787")
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || !other.Secure || !strings.HasSuffix(cookie.Name, "8787") {
		t.Errorf("set %v and %v", cookie, other)
	}
	with := func(cookie *http.Cookie, proof string) map[string]string {
		return map[string]string{"Cookie": cookie.Name + "=planted; " + cookie.Name + "=" + cookie.Value, proofHeader: proof}
	}
	g.want(200, "GET /api/v1/tokens", with(cookie, ""))
	g.want(401, "GET /api/v1/tokens", bearer(cookie.Value))
	for _, wrong := range []string{"", cookie.Value, otherProof} {
		g.want(401, "DELETE /api/v1/tokens/none", with(cookie, wrong))
	}
	g.want(404, "DELETE /api/v1/tokens/none", with(cookie, proof))
	g.want(204, "POST /sign-out", with(cookie, ""))
	g.want(401, "GET /api/v1/tokens", with(cookie, proof))
	g.want(200, "GET /api/v1/tokens", with(other, ""))
	g.now = g.now.Add(access.CookieLife)
	g.want(401, "GET /api/v1/tokens", with(other, ""))
	cookie, proof = g.signIn("http://127.0.0.1:8787")
	g.want(204, "DELETE /api/v1/tokens/"+g.token.ID, with(cookie, proof))
	g.want(401, "GET /api/v1/tokens", with(cookie, proof))
}

func TestAProxyThatWasNotMentionedNeedsAToken(t *testing.T) {
	g := newGated(t, Options{})
	g.want(200, "GET /api/v1/tokens", nil)
	g.want(401, "GET /api/v1/tokens", map[string]string{"X-Forwarded-For": "127.0.0.1"})
	request, answer := httptest.NewRequest(http.MethodGet, "http://127.0.0.1/api/v1/tokens", nil), httptest.NewRecorder()
	request.ProtoMinor = 0
	if g.ServeHTTP(answer, request); answer.Code != 401 {
		t.Errorf("over HTTP/1.0: %d", answer.Code)
	}
}

func TestAWebsocketPassesAProxyUntilItsTokenIsRevoked(t *testing.T) {
	front := httptest.NewUnstartedServer(nil)
	public := "https://" + front.Listener.Addr().String()
	g := newGated(t, Options{RequireToken: true, PublicURL: public})
	back := httptest.NewServer(g)
	defer back.Close()
	target, _ := url.Parse(back.URL)
	front.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	front.StartTLS()
	defer front.Close()
	g.Hub.Open("s")

	dialer := websocket.Dialer{TLSClientConfig: front.Client().Transport.(*http.Transport).TLSClientConfig}
	dial := func(origin, secret string, want int) *websocket.Conn {
		socket, response, err := dialer.Dial("wss"+public[5:]+"/api/v1/sessions/s/live", http.Header{"Origin": {origin}, "Authorization": {"Bearer " + secret}})
		if response == nil || response.StatusCode != want {
			t.Fatalf("from %s: %v, %v", origin, response, err)
		}
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
		return socket
	}
	dial("https://127.0.0.1:3000", g.token.Secret, 403)
	dial(public, "wrong", 401)
	// The second stands for another process, which cannot tell this one.
	for _, revoker := range []*access.Tokens{g.Tokens, access.New(g.Store, nil)} {
		token, err := revoker.CreateToken(t.Context(), "Watcher")
		if err != nil {
			t.Fatal(err)
		}
		socket := dial(public, token.Secret, 101)
		_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
		if err := revoker.RevokeToken(t.Context(), token.ID); err != nil {
			t.Fatal(err)
		}
		if _, _, err := socket.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
			t.Errorf("after revoking: %v", err)
		}
		_ = socket.Close()
	}
}
