package cli

import (
	"bytes"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/server"
	"approxima/internal/workspace"
	"approxima/store"
)

func TestDoctorExaminesAFolderThatIsInUse(t *testing.T) {
	const modelKey = "made-up-model-key"
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, variable := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY", "APPROXIMA_MODEL", "APPROXIMA_MODEL_URL", "APPROXIMA_MODE", "APPROXIMA_SECRET_KEY"} {
		t.Setenv(variable, "")
	}
	folder := t.TempDir()
	finds := func(wantedCode int, wanted ...string) {
		t.Helper()
		var printed bytes.Buffer
		// A remote browser is not tried, which keeps this quick.
		code := Main([]string{"doctor", "--data", folder, "--browser", "ws://127.0.0.1:1"}, &printed, &printed)
		for _, text := range wanted {
			if code != wantedCode || !strings.Contains(printed.String(), text) || strings.Contains(printed.String(), modelKey) {
				t.Errorf("want exit code %d and %q, have %d:\n%s", wantedCode, text, code, &printed)
			}
		}
	}
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error": {"message": "not with %s"}}`, r.Header.Get("Authorization"))
	}))
	defer provider.Close()
	data, err := openData(t.Context(), folder)
	must(err)
	_, err = data.workspace().SaveModel(t.Context(), catalog.ModelSettings{Model: "local/small", URL: provider.URL, Key: modelKey})
	must(err)
	must(data.close())
	release, err := server.Hold(folder)
	must(err)
	finds(exitFailed, "A server is using it", "The key in secret.key fits", "The provider refused the key")
	must(release())

	must(os.Remove(filepath.Join(folder, workspace.KeyFile)))
	finds(exitFailed, "The key to the stored secrets is missing")

	database, err := sql.Open("sqlite", filepath.Join(folder, store.DatabaseName))
	must(err)
	defer database.Close()
	_, err = database.Exec(`DELETE FROM goose_db_version WHERE version_id > 3`)
	must(err)
	finds(exitPassed, "has schema 3. Its next use migrates it")
	if found, _, err := store.Schema(t.Context(), folder); found != 3 {
		t.Errorf("the schema became %d, %v", found, err)
	}
	_, err = database.Exec(`UPDATE goose_db_version SET version_id = 9999 WHERE version_id = 3`)
	must(err)
	finds(exitFailed, "its schema is 9999")
}
