package browser_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"testing"
	"time"

	"approxima/internal/journey"
)

func (v *visitor) cannot(step, reason string) {
	v.t.Helper()
	if got := v.try(step); !strings.Contains(got, reason) {
		v.t.Errorf("%s: got %q, want %q", step, got, reason)
	}
}

func quietServer(t *testing.T, secure bool, handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handle)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if secure {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server
}

func challenge(w http.ResponseWriter, body string) {
	w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
	w.WriteHeader(http.StatusUnauthorized)
	fmt.Fprint(w, body)
}

const guardedPage = `<!doctype html><link rel="icon" href="data:,">
<a href="/file-link" download>Link</a> <a href="/file-away" download>Away</a> <a href="/tab" target="_blank">Tab</a> <button onclick="window.open('/popup')">Pop</button>
<iframe src="/frame"></iframe><iframe src="OTHER/outer"></iframe><img src="OTHER/image">
<script type="module">
await fetch('/away');
await fetch('/post', { method: 'POST', body: 'sent' });
await fetch('API/api');
await new Promise(done => { new Worker('/worker.js').onmessage = done; });
await navigator.serviceWorker.register('/service.js');
await new Promise(done => navigator.serviceWorker.controller ? done() : navigator.serviceWorker.oncontrollerchange = done);
await fetch('/served');
document.body.append('Ready');
</script>`

func TestConnectionReachesOnlyTheApp(t *testing.T) {
	t.Parallel()
	var own, foreign journal
	var app, api, other string
	downloaded, arrive := context.WithTimeout(t.Context(), time.Minute)
	defer arrive()
	other = strings.Replace(quietServer(t, false, func(w http.ResponseWriter, r *http.Request) {
		foreign.add(r.URL.Path + r.Header.Get("X-Preview") + r.Header.Get("Authorization"))
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch r.URL.Path {
		case "/locked":
			challenge(w, "Who are you?")
		case "/file-away":
			arrive()
		case "/working":
			fmt.Fprint(w, `<!doctype html><body><script>new Worker(URL.createObjectURL(new Blob(["postMessage(1)"]))).onmessage = () => document.body.append("Worked")</script>`)
		case "/back":
			http.Redirect(w, r, app+"/returned", http.StatusFound)
		default:
			fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><img src="%s/nested">`, app)
		}
	}).URL, "127.0.0.1", "localhost", 1)
	api = quietServer(t, false, func(w http.ResponseWriter, r *http.Request) {
		own.add(r.Method + r.URL.Path + " " + r.Header.Get("X-Preview"))
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}).URL
	app = quietServer(t, false, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); (user != "ada" || password != "pä:ss") && r.URL.Path != "/nested" {
			own.add("refused " + password)
			challenge(w, map[string]string{"/": "Unauthorized"}[r.URL.Path])
			return
		}
		body, _ := io.ReadAll(r.Body)
		// The browser looks for a newer service worker by itself, out of reach.
		if line := r.URL.Path + string(body) + " " + r.Header.Get("X-Preview"); line != "/service.js " {
			own.add(line)
		}
		if strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript")
		}
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, strings.NewReplacer("OTHER", other, "API", api).Replace(guardedPage))
		case "/away", "/file-away":
			http.Redirect(w, r, other+r.URL.Path, http.StatusFound)
		case "/round":
			http.Redirect(w, r, other+"/back", http.StatusFound)
		case "/worker.js":
			fmt.Fprint(w, `fetch('/worked').then(() => postMessage(1))`)
		case "/service.js":
			fmt.Fprint(w, `onactivate = () => clients.claim(); onfetch = event => { if (event.request.url.endsWith('/served')) event.respondWith(fetch(event.request)); }`)
		default:
			fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">At `+r.URL.Path)
		}
	}).URL
	job := journey.Job{BaseURL: app, AllowedHosts: []string{strings.TrimPrefix(api, "http://")}, Connection: journey.Connection{
		BasicAuth: journey.BasicAuth{Username: "ada", Password: "pä:ss"}, Headers: map[string]string{"X-Preview": "key"},
	}}
	v := newVisitor(t, job.Setup())
	v.do(app, `I see "Ready"`, `Download "Link"`, `Click "Tab"`, `I see "At /tab"`, `Close the tab`, `Click "Pop"`, `I see "At /popup"`, `Close the tab`,
		`Click "Away"`)
	<-downloaded.Done()
	v.do(app+"/round", `I see "At /returned"`)
	v.cannot(other+"/locked", "add it to allowed_hosts")
	v.close()
	expect := func(seen *journal, want ...string) {
		t.Helper()
		if got := slices.Compact(slices.Sorted(slices.Values(seen.take()))); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	expect(&own, "/ key", "/away key", "/file-away key", "/file-link key", "/frame key", "/nested key", "/popup key", "/postsent key", "/returned key", "/round key",
		"/served key", "/service.js key", "/tab key", "/worked key", "/worker.js key", "GET/api key", "refused ")
	expect(&foreign, "/away", "/back", "/file-away", "/image", "/locked", "/outer")

	job.Connection.BasicAuth.Password = "wrong"
	v = newVisitor(t, job.Setup())
	v.cannot(app+"/empty", "turned down the environment's basic_auth")
	if tries := own.take(); !slices.Equal(tries, []string{"refused ", "refused wrong"}) {
		t.Errorf("the app saw %q", tries)
	}
	v.cannot(app, "turned down the environment's basic_auth")
	v.cannot(`I see "Unauthorized"`, "turned down")
	v = newVisitor(t, journey.Setup{})
	v.cannot(app, "give the environment a basic_auth")
	v.cannot(app+"/empty", "give the environment a basic_auth")
	// Workers run on a page with no connection too.
	v.do(other+"/working", `I see "Worked"`)
}

func join(client net.Conn, address string) {
	defer client.Close()
	if server, err := net.Dial("tcp", address); err == nil {
		defer server.Close()
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}
}

// socksProxy leads every connection to one address.
func socksProxy(t *testing.T, address string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				// The greeting and the request are each answered with consent.
				for _, answer := range [][]byte{{5, 0}, {5, 0, 0, 1, 0, 0, 0, 0, 0, 0}} {
					_, _ = client.Read(make([]byte, 512))
					_, _ = client.Write(answer)
				}
				join(client, address)
			}()
		}
	}()
	return "socks5://" + listener.Addr().String()
}

func TestProxiesAndCertificates(t *testing.T) {
	t.Parallel()
	greet := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href="/file" download>File</a> <a href="/tab" target="_blank">Tab</a> Hello %s %s.`, r.URL.Path, r.Header.Get("Via"))
	}
	plain, secure := quietServer(t, false, greet), quietServer(t, true, greet)
	relay := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host != plain.Listener.Addr().String() && r.Host != secure.Listener.Addr().String():
			w.WriteHeader(http.StatusForbidden)
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("bob:p@ss")):
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method == http.MethodConnect:
			if client, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
				join(client, r.Host)
			}
		default:
			(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.Header.Set("Via", "proxy") }}).ServeHTTP(w, r)
		}
	}
	proxy, secureProxy := quietServer(t, false, relay).Listener.Addr().String(), quietServer(t, true, relay).Listener.Addr().String()
	through := func(proxy string, selfSigned bool) *visitor {
		return newVisitor(t, journey.Setup{Connection: journey.Connection{Proxy: proxy, SelfSigned: selfSigned}})
	}
	through("http://bob:p%40ss@"+proxy, true).do(secure.URL, `Download "File"`, `Click "Tab"`, `I see "Hello /tab"`, plain.URL, `I see "Hello / proxy."`)
	through("https://bob:p%40ss@"+secureProxy, true).cannot(plain.URL, "self_signed does not cover a proxy")
	v := through("http://bob:wrong@"+proxy, false)
	v.cannot(plain.URL, "the proxy turned down")
	v.cannot(secure.URL, "proxy")
	through("http://"+proxy, false).cannot(plain.URL, "proxy asks for a user name and password")
	// Nothing but the proxy leads from the one server's address to the other.
	through(socksProxy(t, plain.Listener.Addr().String()), false).do("http://"+proxy, `I see "Hello / ."`)
	v = through("", false)
	v.cannot(secure.URL, "set self_signed")
	v.do(plain.URL, `I see "Hello / ."`)
}

func TestUnusableConnectionIsRefused(t *testing.T) {
	for want, connections := range map[string][]journey.Connection{
		"no http, https or socks5": {{Proxy: "file:///tmp/proxy.pac"}, {Proxy: "host:3128"}, {Proxy: "http://a;direct"}, {Proxy: "http://u:hush/@host"}},
		"as http://host:3128":      {{Proxy: "http://host:99999"}},
		"cannot give a socks5":     {{Proxy: "socks5://u:hush@host"}},
		"cannot be sent":           {{Headers: map[string]string{"X Y": "hush"}}, {Headers: map[string]string{"X": "hush\r\nY: 1"}}},
	} {
		for _, connection := range connections {
			_, err := pool.Open(t.Context(), journey.Setup{Connection: connection}, func(journey.Event) {})
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
				t.Errorf("%v: got %v, want %q", connection, err, want)
			}
		}
	}
}
