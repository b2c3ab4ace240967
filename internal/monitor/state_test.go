package monitor

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
	"approxima/store"
)

func TestPreviewsDoNotHideASuitesLastRun(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	s, err := store.Open(ctx, folder)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	w := workspace.New(workspace.Options{Store: s, Folder: folder})
	app, appErr := w.CreateApp(ctx, catalog.AppFields{Name: "Shop", URL: "https://shop.test"})
	suite, suiteErr := w.CreateSuite(ctx, app.ID, catalog.SuiteFields{Name: "Nightly"})
	add := func(status journey.Status, url string) error {
		return s.AddBatch(ctx, catalog.Batch{ID: catalog.NewID(), AppID: app.ID, SuiteID: suite.ID, Status: status, Options: catalog.RunOptions{URL: url}}, nil)
	}
	err = errors.Join(appErr, suiteErr, add(journey.Failed, ""))
	for range recentBatches {
		err = errors.Join(err, add(journey.Passed, "https://preview.test"))
	}
	if err != nil {
		t.Fatal(err)
	}
	answer := httptest.NewRecorder()
	New(w, slog.Default(), "test").Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	if want := `approxima_suite_last_run_passed{app="Shop",suite="Nightly"} 0`; !strings.Contains(answer.Body.String(), want) {
		t.Errorf("the metrics lack %s:\n%s", want, answer.Body)
	}
}
