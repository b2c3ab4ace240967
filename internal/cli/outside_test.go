package cli

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/smtp"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// trial is a journey's steps, and how it must end.
type trial struct{ steps, status, reason string }

// runTrials runs the journeys in one browser against an app, and returns the report.
func runTrials(t *testing.T, app http.HandlerFunc, files map[string]string, trials []trial, flags ...string) string {
	t.Helper()
	server := httptest.NewServer(app)
	defer server.Close()
	folder, report := t.TempDir(), filepath.Join(t.TempDir(), "report.json")
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range files {
		write(name, content)
	}
	for i, trial := range trials {
		write(fmt.Sprintf("%02d.yaml", i), fmt.Sprintf("name: Trial %d\nsteps:%s\n", i, trial.steps))
	}
	var output bytes.Buffer
	Main(append([]string{"run", folder, "--url", server.URL, "--mode", "offline", "--workers", "1", "--data", t.TempDir(), "--json", report}, flags...), &output, &output)
	written, _ := os.ReadFile(report)
	var results struct {
		Journeys []struct{ Status, Reason string }
	}
	if err := json.Unmarshal(written, &results); err != nil || len(results.Journeys) != len(trials) {
		t.Fatalf("no full report (%v):\n%s", err, &output)
	}
	for i, got := range results.Journeys {
		if want := trials[i]; got.Status != cmp.Or(want.status, "passed") || !strings.Contains(got.Reason, want.reason) {
			t.Errorf("%s\ngot %s (%s)\nwant %s (%s)", want.steps, got.Status, got.Reason, want.status, want.reason)
		}
	}
	return string(written) + output.String()
}

func blankApp(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "<!doctype html><title>Shop</title><h1>Shop</h1><script>var cart = {items: 2}</script>")
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// accountsApp confirms an address by a link, and resets a password by a code.
func accountsApp(t *testing.T, inbox string) http.HandlerFunc {
	var issued sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		to := r.FormValue("email")
		send := func(subject, body string) {
			message := "From: Shop <hello@shop.test>\r\nSubject: " + subject + "\r\nContent-Type: text/html\r\n\r\n" + body
			if err := smtp.SendMail(inbox, smtp.PlainAuth("", "any", "thing", "127.0.0.1"), "hello@shop.test", []string{to}, []byte(message)); err != nil {
				t.Error(err)
			}
		}
		switch r.FormValue("do") {
		case "join":
			token := "$" + rand.Text()
			issued.Store(token, to)
			send("Confirm your address", `<a href="http://`+r.Host+`/?do=check&amp;code=`+token+`">Confirm</a> <a href="http://`+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+`/">Help</a>`)
		case "reset":
			issued.Store("048213", to)
			send("Reset your password", "<p>Your code is <b>048213</b>.</p><p>© 2031 Shop, 10115 Berlin</p>")
		case "check":
			owner, _ := issued.LoadAndDelete(r.FormValue("code"))
			fmt.Fprint(w, "<p>Welcome ", owner, "</p>")
		}
		fmt.Fprint(w, `<form method="post" action="/"><label>Email <input name="email"></label><label>Code <input name="code"></label>
			<button name="do" value="join">Sign up</button><button name="do" value="reset">Reset</button><button name="do" value="check">Verify</button></form>`)
	}
}

func TestStepsThatReachOutside(t *testing.T) {
	t.Parallel()
	inbox := freeAddress(t)
	const signUp = `
- Type $RANDOM_EMAIL into "Email"
- Click "Sign up"`
	report := runTrials(t, accountsApp(t, inbox), map[string]string{"approxima.yaml": "inbox: " + inbox}, []trial{
		{signUp + `
- {email: $RANDOM_EMAIL, subject: Confirm, from: shop.test, link: Confirm, open: true}
- I see "Welcome $RANDOM_EMAIL"
- Type $RANDOM_EMAIL into "Email"
- Click "Reset"
- {email: $RANDOM_EMAIL, save: {CODE: code}}
- {email: $RANDOM_EMAIL, none: true, timeout: 50ms}
- script: javascript
  code: |
    await new Promise(done => setTimeout(done));
    document.querySelector("[name=code]").value = vars.CODE;
    return {to: vars.RANDOM_EMAIL, names: Object.keys(vars)};
  expect: {$.to: $RANDOM_EMAIL, $.names: {not_contains: DATABASE}}
- Click "Verify"
- I see "Welcome $RANDOM_EMAIL"
- {email: $RANDOM_EMAIL, timeout: 50ms}
after:
- {sql: SELECT 1, database: $DATABASE}`, "failed", "Step 12: expected an email"},
		{signUp + "\n- {email: $RANDOM_EMAIL, link: Help, open: true}", "indeterminate", "leads to localhost"},
		{"\n- {script: javascript, code: \"throw new Error('no cart')\"}", "failed", "no cart"},
		{"\n- {script: javascript, code: 'for (;;);', timeout: 100ms}\nafter:\n- I see \"Sign up\"", "indeterminate", "time limit of 100ms"},
	}, "--var", "DATABASE=postgres://tester:s3cret-Word@"+freeAddress(t)+"/shop")
	if strings.Contains(report, "s3cret-Word") || !strings.Contains(report, "cannot be reached") {
		t.Errorf("the database's password is shown, or its fault is not:\n%s", report)
	}
}
