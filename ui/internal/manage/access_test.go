package manage_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/server"
	"approxima/store"
	"approxima/ui/internal/uitest"
)

func TestSigningInAndManagingTokens(t *testing.T) {
	t.Parallel()
	s := uitest.Start(t, func(_ testing.TB, o *server.Options) { o.RequireToken = true })
	s.Journey(t, "/settings",
		`Type "`+s.FirstToken+`" into "Token"`,
		`Click the "Sign in" button`,
		`Type "Nightly" into "Token name"`,
		`Click "Create token"`,
		`The page shows "It is not shown again"`,
		`Click "Revoke Nightly"`,
		`Click "Revoke" in the dialog`,
		`The page shows "The token is revoked"`,
		`Click "Sign out"`,
		`The page shows "Sign in to Approxima"`,
	)
	if tokens, err := s.Tokens.Tokens(t.Context()); err != nil || len(tokens) != 1 || tokens[0].LastUsedAt.IsZero() {
		t.Errorf("the tokens are %v (%v)", tokens, err)
	}
}

func TestNewLimitsApplyAtOnceAndPagesSaySo(t *testing.T) {
	t.Parallel()
	began := time.Now()
	s := uitest.Start(t, uitest.WithClock(func() time.Time { return began.AddDate(0, 0, 8) }))
	result := journey.Result{
		ID: "old", Name: "Old", Status: journey.Passed, StartedAt: began,
		Steps: []journey.StepResult{{Text: "Reload", Status: journey.Passed, Evidence: []journey.Evidence{{Picture: "old/1.jpg"}}}},
	}
	if err := s.Artifacts.Put("old/1.jpg", []byte("picture")); err != nil {
		t.Fatal(err)
	}
	if err := s.Store.AddBatch(t.Context(), catalog.Batch{ID: "b", AppID: s.AddApp(t, "Shop").ID}, []store.NewRun{{Run: catalog.Run{Result: result}}}); err != nil {
		t.Fatal(err)
	}
	if status, answer := s.Send(t, "PUT /settings/retention", `{"run_days": -1}`); status != 422 || !strings.Contains(string(answer), "run_days") {
		t.Errorf("%d %s", status, answer)
	}
	if state := uitest.Call[catalog.RetentionState](t, s, "PUT /settings/retention", `{"artifact_days": 7}`); state.ArtifactDays != 7 || state.RunDays != 365 {
		t.Errorf("saved %+v", state)
	}
	uitest.Eventually(t, "the sweep", func() bool { return uitest.Call[catalog.Run](t, s, "GET /runs/old", nil).Pruned })
	for _, path := range []string{"/runs/old", "/runs/old/logs", "/api/v1/batches/b/report?format=html"} {
		response, err := http.Get(s.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if text := string(page); !strings.Contains(text, "removed to save room") || strings.Contains(text, "1.jpg") || strings.Contains(text, "could not be read") {
			t.Errorf("%s has a broken picture, or does not say why it has none", path)
		}
	}
}
