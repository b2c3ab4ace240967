package editor_test

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"approxima/ui/internal/uitest"
)

// typist types on as soon as Ctrl+S is pressed. A step cannot, since it waits for the page's requests.
const typist = `addEventListener("keydown", (e) => e.ctrlKey && e.key === "s" && setTimeout(() => document.execCommand("insertText", false, "!")));`

// behind gives an address of the server at which each request is first shown to intercept, and pages have the typist.
func behind(t *testing.T, server *uitest.Server, intercept func(request *http.Request, body string)) string {
	t.Helper()
	target, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := uitest.Proxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // A page that is left drops its requests.
	proxy.ModifyResponse = func(response *http.Response) error {
		if response.Request.URL.Path == "/static/editor.js" && response.StatusCode == http.StatusOK {
			response.Header.Del("Content-Length")
			response.Body = struct {
				io.Reader
				io.Closer
			}{io.MultiReader(strings.NewReader(typist), response.Body), response.Body}
		}
		return nil
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		intercept(request, string(body))
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func TestALostOrSlowSaveLosesNothing(t *testing.T) {
	server, app := start(t)
	entry := server.AddJourney(t, app, "Order", "Click First")
	typedMore := make(chan struct{})
	release := sync.OnceFunc(func() { close(typedMore) })
	defer release()
	address := behind(t, server, func(request *http.Request, body string) {
		switch saving := request.Method == http.MethodPut; {
		case saving && strings.Contains(body, "Click Lost"):
			panic(http.ErrAbortHandler)
		case saving:
			<-typedMore
		case strings.Contains(body, "Click Slow!"):
			release()
		}
	})
	server.Journey(t, address+"/journeys/"+entry.ID,
		`Type "Click Lost" into the "Step 1" field and press Ctrl+S`,
		`I should see "Not saved. The server does not answer."`,
		`The "Step 1" field should be "Click Lost!"`,
		`Type "Click Slow" into the "Step 1" field and press Ctrl+S`,
		`I should see "Unsaved changes"`,
		`The "Step 1" field should be "Click Slow!"`,
	)
	wantOnly(t, server, app, `{"name":"Order","steps":["Click Slow"]}`)
}

func TestLeavingClosesTheSession(t *testing.T) {
	server, app := start(t)
	var closed atomic.Bool
	address := behind(t, server, func(request *http.Request, _ string) {
		if request.Method == http.MethodDelete && strings.Contains(request.URL.Path, "/sessions/") {
			closed.Store(true)
		}
	})
	server.Journey(t, address+"/apps/"+app.ID+"/journeys/new",
		`Click "Open the start page"`,
		`The "Try it" button is enabled`,
		`Click the "Suites" link`,
		`The URL ends with "/suites"`,
	)
	uitest.Eventually(t, "the request to close the session", closed.Load)
}
