package runner

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
)

const clubPassword = "lamp-oil-77"

// club is an app for members only. Raising its season ends every login.
type club struct{ tries, season atomic.Int32 }

func (c *club) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	token := fmt.Sprint("k3Yq8ZpL0vXw5TnB7cRd2MhJ", c.season.Load())
	cookie, _ := request.Cookie("session")
	w.Header().Set("Content-Type", "text/html")
	switch {
	case request.Method == http.MethodPost:
		if c.tries.Add(1); request.FormValue("password") == clubPassword {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: token, Path: "/", HttpOnly: true})
			http.Redirect(w, request, "/", http.StatusSeeOther)
			return
		}
		fmt.Fprint(w, `<!doctype html><p role="alert">Wrong password</p>`)
		fallthrough
	case request.URL.Path == "/login":
		fmt.Fprint(w, `<form method="post"><label>User name <input name="username"></label>
			<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`)
	case cookie == nil || cookie.Value != token:
		http.Redirect(w, request, "/login", http.StatusSeeOther)
	default:
		fmt.Fprint(w, `<!doctype html><h1>Welcome</h1>`)
	}
}

func TestJourneysShareOneSignInOneRenewalAndOneRefusal(t *testing.T) {
	t.Parallel()
	r, site := openQueue(t, t.TempDir(), Options{Workers: 4}), &club{}
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	app, err := r.workspace.CreateApp(t.Context(), catalog.AppFields{Name: "Club", URL: server.URL})
	must(t, err)
	credential, err := r.workspace.CreateCredential(t.Context(), app.ID, catalog.CredentialFields{Name: "member", Username: "ada", Password: clubPassword})
	must(t, err)
	change := func(fields catalog.CredentialFields) {
		credential, err = r.workspace.SaveCredential(t.Context(), credential.ID, fields)
		must(t, err)
	}
	const welcomeStep = `The page shows "Welcome"`
	ids := r.addJourneysAs(app.ID, "member", []string{welcomeStep}, "A", "B", "C", "D")
	r.serve()
	run := func(ids []string, tries int32, statuses, reason string) (ended []catalog.Run) {
		t.Helper()
		_, runs := r.enqueue(catalog.Request{AppID: app.ID, JourneyIDs: ids})
		for _, queued := range runs {
			ended = append(ended, r.awaitEnd(queued.ID))
			r.want(ended[len(ended)-1], statuses, reason)
		}
		if got := site.tries.Load(); got != tries {
			t.Fatalf("the app has had %d passwords, want %d", got, tries)
		}
		return ended
	}
	run(ids, 1, "passed: passed", "")

	site.season.Add(1)
	sawLoginPage := 0
	for _, renewed := range run(ids, 2, "passed: passed", "") {
		log, err := r.runner.options.Artifacts.Read(renewed.NetworkLog)
		if must(t, err); strings.Contains(string(log), "/login") {
			sawLoginPage++
		}
	}
	if sawLoginPage != 1 {
		t.Errorf("%d network logs show the login page, want only that of the run that signed in", sawLoginPage)
	}

	// The editor renews too, takes a session, and gives it up to a run when it is not used.
	site.season.Add(1)
	credential.MaxSessions = 1
	change(credential.CredentialFields)
	sessions := NewSessions(r.runner, r.workspace, r.hub)
	sessions.courtesy, sessions.placePatience = 50*time.Millisecond, 0
	t.Cleanup(sessions.CloseAll)
	request := catalog.SessionRequest{Through: 1, Draft: catalog.Draft{
		AppID: app.ID, Kind: catalog.Journey, Document: catalog.Document{Credential: "member", Steps: sentenceSteps(welcomeStep)},
	}}
	opened, err := sessions.Open(t.Context(), request)
	must(t, err)
	viewer := r.hub.Watch(opened.ID, 0)
	if told, _ := r.watchUntil(viewer, func(update live.Update) bool { return update.Kind == live.Ready }); told[len(told)-1].Status != journey.Passed {
		t.Errorf("the editor was told %+v", told)
	}
	_, err = sessions.Open(t.Context(), request)
	r.wantRefused(err, `The credential "member" has 1 of 1 sessions in use`)
	run(ids[:1], 3, "passed: passed", "")
	if told, _ := r.watchUntil(viewer, isEnd); !strings.Contains(told[len(told)-1].Text, "a run was waiting for its credential") {
		t.Errorf("the editor was told %+v", told)
	}

	credential.MaxSessions, credential.Password = 0, "not-the-password"
	change(credential.CredentialFields)
	refused := run(ids, 4, "failed: skipped", "Login failed: ")
	if refused[0].Reason != refused[3].Reason {
		t.Errorf("the reasons differ: %q and %q", refused[0].Reason, refused[3].Reason)
	}
}
