package deployment

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"approxima/internal/journey"
)

func TestWhatCountsAsReady(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Bypass")+r.Header.Get("Authorization") != "" {
			t.Errorf("another origin was sent %v", r.Header)
		}
	}))
	defer elsewhere.Close()
	app := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.Path[1:])
		if _, password, _ := r.BasicAuth(); password != "word" || r.Header.Get("X-Bypass") != "yes" {
			status = http.StatusNotFound
		}
		w.Header().Set("Location", r.FormValue("to"))
		w.WriteHeader(status)
	}))
	defer app.Close()
	connection := journey.Connection{SelfSigned: true, BasicAuth: journey.BasicAuth{Username: "ci", Password: "word"}, Headers: map[string]string{"X-Bypass": "yes"}}
	for path, want := range map[string]bool{
		"200": true, "401": true, "302?to=/200": true, "302?to=" + elsewhere.URL: true,
		"404": false, "502": false, "503": false, "302?to=/503": false,
	} {
		if got := Probe(t.Context(), Under(app.URL, path), app.URL, connection); got.Ready != want {
			t.Errorf("%s: got %+v", path, got)
		}
	}
	connection.SelfSigned = false
	if got := Probe(t.Context(), app.URL+"/200", app.URL, connection); got.Ready {
		t.Errorf("a certificate that nobody vouches for gave %+v", got)
	}
}

func TestAPathLeadsWhereItDoesInAStep(t *testing.T) {
	const base = "http://app.test/shop"
	for path, want := range map[string]string{"": "", "/healthz": "/healthz", "/shop/healthz": "/healthz", "http://other.test": "/http://other.test"} {
		if got := Under(base, path); got != base+want {
			t.Errorf("%q leads to %s", path, got)
		}
	}
}
