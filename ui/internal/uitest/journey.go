package uitest

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync"
	"testing"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// stepPatience lets a step wait for a whole run on a busy machine.
const stepPatience = 30 * time.Second

// driver is the one browser that drives the dashboards of a package's tests.
var driver = sync.OnceValue(func() *browser.Pool { return browser.NewPool(browser.Options{Path: os.Getenv("APPROXIMA_BROWSER")}) })

// Main is the whole of a package's TestMain: it runs the tests, and closes their browser.
func Main(m *testing.M) {
	defer driver().Close()
	m.Run()
}

// Journey opens the path start in a fresh browser context and does the steps, with no model. $SHOP is s.Shop.
// The test fails unless they pass with no error on the console and no breach of the content security policy.
func (s *Server) Journey(t testing.TB, start string, steps ...string) {
	t.Helper()
	s.JourneyOn(t, journey.Device{}, start, steps...)
}

// JourneyOn is Journey on another device, such as a phone.
func (s *Server) JourneyOn(t testing.TB, device journey.Device, start string, steps ...string) {
	t.Helper()
	job := journey.Job{
		Journey: journey.Journey{Name: t.Name(), Start: start, Device: device}, BaseURL: s.front,
		Variables: map[string]string{"SHOP": s.Shop}, Timeout: stepPatience, Mode: journey.ModeOffline, NoSuggestions: true,
	}
	for _, text := range steps {
		job.Journey.Steps = append(job.Journey.Steps, journey.Step{Text: text})
	}
	console := &faults{}
	defer console.report(t)
	emit := func(event journey.Event) {
		if line, isLine := event.(journey.ConsoleLine); isLine && line.Level == "error" {
			fmt.Fprint(console, "on the console: ", line.Text)
		}
	}
	page, err := driver().Open(t.Context(), journey.Setup{Device: device}, emit)
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	if result := agent.Run(t.Context(), job, page, agent.Options{Emit: emit, Redactor: secret.NewRedactor()}); result.Status != journey.Passed {
		t.Fatalf("%s: %s", result.Status, result.Reason)
	}
}

// watchPolicy fronts the server with a proxy that has browsers report breaches of the content security policy.
func watchPolicy(t testing.TB, address string, breaches *faults) string {
	const reportPath = "/policy-breach"
	target, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	proxy := Proxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0) // A page that is left drops its requests.
	proxy.ModifyResponse = func(response *http.Response) error {
		response.Header.Set("Content-Security-Policy", response.Header.Get("Content-Security-Policy")+"; report-uri "+reportPath)
		return nil
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != reportPath {
			proxy.ServeHTTP(w, r)
			return
		}
		breach, _ := io.ReadAll(r.Body)
		fmt.Fprintf(breaches, "the content security policy was breached: %s", breach)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

// Proxy passes requests on with no sign of itself, which would have the server ask for a token.
func Proxy(target *url.URL) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
	}}
}
