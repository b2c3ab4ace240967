package watch_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/uuid"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gate is an app whose page /held answers only once /open has been asked for, so that a test decides when a run ends.
func gate(t *testing.T) string {
	opened := make(chan struct{})
	open := sync.OnceFunc(func() { close(opened) })
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/open":
			open()
		case "/held":
			select {
			case <-opened:
			case <-r.Context().Done():
			}
		}
		_, _ = w.Write([]byte(`<!doctype html><title>Gate</title><h1>Welcome</h1>`))
	}))
	t.Cleanup(app.Close)
	t.Cleanup(open)
	return app.URL
}

// finished stores a run of a journey as if it had been made, and returns its id.
func finished(t *testing.T, server *uitest.Server, entry catalog.Entry, result journey.Result) string {
	result.ID, result.Name, result.StartedAt = uuid.NewString(), entry.Name, time.Now()
	batch := catalog.Batch{
		ID: uuid.NewString(), AppID: entry.AppID, Name: entry.Name, Trigger: catalog.OnRequest,
		Options: catalog.RunOptions{Environment: "default"}, CreatedAt: time.Now(),
	}
	run := catalog.Run{Result: result, JourneyID: entry.ID, Revision: entry.Revision}
	must(t, server.Store.AddBatch(t.Context(), batch, []store.NewRun{{Run: run}}))
	return result.ID
}

func picture(t *testing.T, server *uitest.Server, name string) string {
	var encoded bytes.Buffer
	must(t, jpeg.Encode(&encoded, image.NewGray(image.Rect(0, 0, 320, 180)), nil))
	must(t, server.Artifacts.Put("run/"+name, encoded.Bytes()))
	return "run/" + name
}

func logOf[Line any](t *testing.T, server *uitest.Server, name string, lines ...Line) string {
	var encoded bytes.Buffer
	for _, line := range lines {
		must(t, json.NewEncoder(&encoded).Encode(line))
	}
	must(t, server.Artifacts.Put("run/"+name, encoded.Bytes()))
	return "run/" + name
}

func fetch(t testing.TB, server *uitest.Server, path string) *goquery.Document {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil)
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", path, response.Status)
	}
	page, err := goquery.NewDocumentFromReader(response.Body)
	must(t, err)
	return page
}

func wantText(t *testing.T, part *goquery.Selection, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(part.Text(), text) {
			t.Errorf("%q is not in %q", text, part.Text())
		}
	}
}
