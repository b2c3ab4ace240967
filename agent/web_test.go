package agent_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"approxima/agent"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// bench takes one step after another on one page, whatever their verdicts.
type bench struct {
	t        *testing.T
	session  *agent.Session
	redactor *secret.Redactor
	mu       sync.Mutex
	received []string
}

func newBench(t *testing.T, html string, prepare func(*journey.Job)) *bench {
	t.Parallel()
	b := &bench{t: t, redactor: secret.NewRedactor()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/" {
			http.SetCookie(w, &http.Cookie{Name: "visit", Value: "hidden-from-scripts", HttpOnly: true})
			_, _ = io.WriteString(w, kit+html)
			return
		}
		b.mu.Lock()
		b.received = append(b.received, strings.TrimSpace(fmt.Sprint(r.Method, " ", r.URL.RequestURI(), " ", string(body))))
		b.mu.Unlock()
		answerAsAPI(w, r, string(body))
	}))
	t.Cleanup(server.Close)
	job := journey.Job{BaseURL: server.URL, Timeout: 10 * time.Second, Variables: map[string]string{"ODD": "a/b?c&\"d\n'", "EMPTY": ""}}
	if prepare != nil {
		prepare(&job)
	}
	page, err := pool.Open(t.Context(), job.Setup(), func(journey.Event) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(page.Close)
	b.session = agent.NewSession(job, page, agent.Options{Emit: func(journey.Event) {}, Redactor: b.redactor})
	if status, reason := b.session.Begin(t.Context()); status != journey.Passed {
		t.Fatal(reason)
	}
	return b
}

func answerAsAPI(w http.ResponseWriter, r *http.Request, body string) {
	switch r.URL.Path {
	case "/api/orders":
		w.Header().Add("Set-Cookie", `cart={"n":1}; Path=/`)
		w.Header().Add("Set-Cookie", "foreign=1; Domain=localhost; Path=/")
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"id": 9007199254740993, "state": "open", "token": "tok-3f9a1c77", "refresh_token": "tok-unsaved"}`)
	case "/out":
		http.SetCookie(w, &http.Cookie{Name: "cart", MaxAge: -1})
		http.Redirect(w, r, "/echo", http.StatusSeeOther)
	case "/away":
		http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+"/echo", http.StatusFound)
	case "/broken":
		panic(http.ErrAbortHandler)
	case "/large":
		_, _ = w.Write(make([]byte, 10<<20+1))
	case "/gone":
		http.NotFound(w, r)
	default:
		_ = json.NewEncoder(w).Encode(map[string]any{"headers": r.Header, "body": body, "query": r.URL.Query()})
	}
}

// try takes a sentence or a JSON object. Only a step that should pass is given time to.
func (b *bench) try(text string, status journey.Status, reason string) journey.StepResult {
	b.t.Helper()
	step, timeout := journey.Step{Text: text}, 200*time.Millisecond
	if strings.HasPrefix(text, "{") {
		kind, fields, faults := form.Read([]byte(text))
		if len(faults) > 0 {
			b.t.Fatalf("%s: %v", text, faults)
		}
		step = journey.Step{Text: fields.Title(), Form: &journey.Form{Kind: kind.Key, Fields: []byte(text)}}
	}
	if status == journey.Passed {
		timeout = 5 * time.Second
	}
	result := b.session.Try(b.t.Context(), []journey.Step{step}, timeout)
	if result.Status != status || !strings.Contains(result.Reason, reason) {
		b.t.Errorf("%s\ngot %s (%s)\nwant %s (%s)", text, result.Status, result.Reason, status, reason)
	}
	return result
}

func (b *bench) passes(steps ...string) {
	b.t.Helper()
	for _, text := range steps {
		b.try(text, journey.Passed, "")
	}
}

// got checks all that has reached the server since it was last asked.
func (b *bench) got(requests ...string) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if got := slices.DeleteFunc(b.received, func(line string) bool { return strings.Contains(line, "favicon") }); !slices.Equal(got, requests) {
		b.t.Errorf("the server got %q, want %q", got, requests)
	}
	b.received = nil
}

func TestRequestsShareCookiesAndStayOnAllowedHosts(t *testing.T) {
	b := newBench(t, `<h1>Shop</h1>`, func(job *journey.Job) {
		job.Connection = journey.Connection{Headers: map[string]string{"X-Stage": "blue"}, BasicAuth: journey.BasicAuth{Username: "a", Password: "b"}}
	})
	made := b.try(`{"request": "POST /api/orders", "json": {"item": "$ODD"}, "status": 201, "expect": {"$.state": "open", "$.refresh_token": {"exists": true}},
		"save": {"ORDER": "$.id", "KEY": "$.token"}}`, journey.Passed, "")
	if evidence := fmt.Sprint(made.Evidence); strings.Contains(evidence, "tok-") || !strings.Contains(evidence, "9007199254740993") || b.redactor.Redact("tok-3f9a1c77") != "$KEY" {
		t.Errorf("the evidence must show the answer without its tokens: %s", evidence)
	}
	b.passes(`{"request": "PUT /echo/$ODD?q=$ODD", "json": {"id": {"as_json": "$ORDER"}}, "expect": {"$.query.q[0]": "$ODD", "header Content-Type": {"contains": "text"},
		"$.headers.Cookie[0]": "cart={\"n\":1}; visit=hidden-from-scripts", "$.headers['X-Stage']": ["blue"], "$.headers.Authorization": ["Basic YTpi"]}}`,
		`{"cookie": "cart", "expect": {"equals": {"n": 1}}}`,
		`{"request": "POST /out", "form": {"a": "1 2"}, "expect": {"$.headers.Cookie": ["visit=hidden-from-scripts"]}}`,
		`{"request": "/away", "status": "3xx"}`, `{"request": "/gone", "status": [404, 410]}`)
	b.got(`POST /api/orders {"item":"a/b?c&\"d\n'"}`, `PUT /echo/a%2Fb%3Fc%26%22d%0A%27?q=a%2Fb%3Fc%26%22d%0A%27 {"id":9007199254740993}`, "POST /out a=1+2", "GET /echo", "GET /away", "GET /gone")

	b.try(`{"request": "/gone"}`, journey.Failed, "404 Not Found")
	b.try(`{"request": "/echo", "expect": {"$.nope": {"not": 1}}}`, journey.Failed, "nothing there")
	b.try(`{"request": "/echo", "save": {"X": "$.nope"}}`, journey.Failed, "nothing at $.nope")
	b.try(`{"request": "/away"}`, journey.Indeterminate, "may not go to localhost")
	b.try(`{"request": "/broken"}`, journey.Indeterminate, "EOF")
	b.try(`{"request": "/large"}`, journey.Indeterminate, "10 MiB")
	b.try(`{"request": "/echo", "headers": {"X-Note": "$ODD"}}`, journey.Indeterminate, "line break")
	b.try(`{"request": "DELETE /echo/$EMPTY"}`, journey.Indeterminate, "another path")
	b.got("GET /gone", "GET /echo", "GET /echo", "GET /away", "GET /broken", "GET /large")
}

func TestARedirectToAnotherHostTakesNoHeaders(t *testing.T) {
	b := newBench(t, `<h1>Shop</h1>`, func(job *journey.Job) { job.AllowedHosts = []string{"localhost"} })
	b.passes(`{"request": "POST /api/orders"}`,
		`{"request": "/away", "headers": {"X-Key": "k"}, "expect": {"$.headers['X-Key']": {"absent": true}, "$.headers.Cookie": {"absent": true}, "$.headers.Referer": {"absent": true}}}`)
}

func TestChecksOnWhatThePageDid(t *testing.T) {
	b := newBench(t, `<h1>Shop</h1>
		<button onclick="fetch('/api/orders?v=2', {method: 'POST', body: JSON.stringify({item: 'lamp'})})">Order</button>
		<button onclick="const f = new FormData(); f.set('n', 2); fetch('/api/carts/7/lines', {method: 'PUT', body: f})">Add</button>
		<button onclick="fetch('/echo', {method: 'POST', body: 'x'.repeat(300000)})">Much</button>
		<button onclick="new Worker(self.URL.createObjectURL(new Blob(['fetch(\x22' + location.origin + '/from-worker\x22)'])))">Work</button>
		<button onclick="if (confirm('Sure?')) fetch('/api/carts/7', {method: 'DELETE'})">Empty</button>
		<button onclick="this.textContent = 'Idle'">Nothing</button>
		<button onclick="console.error('Tracker', 'blocked')">Log</button><button onclick="setTimeout(() => null.x, 50)">Throw</button>
		<button onclick="for (let i = 0; i < 1001; i++) console.error('noise', i)">Flood</button>`, nil)
	b.passes(`Click "Order"`, `{"requested": "POST /api/orders?v=2", "status": 201, "expect": {"$.item": "lamp"}, "save": {"ITEM": "$.item"}}`,
		`{"requested": "/api/*", "expect": {"text": {"contains": "$ITEM"}}}`, `{"not_requested": "DELETE /api/**"}`)
	b.try(`{"requested": "POST /api/orders", "status": 200}`, journey.Failed, "(201)")
	b.try(`{"requested": "POST /api/orders", "expect": {"$.item": "desk"}}`, journey.Failed, `saw "lamp"`)
	b.try(`{"not_requested": "/api/orders/"}`, journey.Failed, "but saw POST")
	b.passes(`Click "Add", then click "Nothing"`, `{"requested": "PUT /api/carts/*/lines", "expect": {"$.n": 2}}`)
	b.try(`{"requested": "POST /api/orders"}`, journey.Failed, "but it made PUT")
	b.try(`{"requested": "PUT /api/*"}`, journey.Failed, "but it made PUT")
	b.passes(`Click "Empty"`, `Accept the dialog`, `{"requested": "DELETE /api/carts/*"}`)
	b.try(`{"not_requested": "DELETE /api/**"}`, journey.Failed, "but saw DELETE")
	b.passes(`{"script": "javascript", "code": "document.title = 'Idle'"}`)
	b.try(`{"requested": "DELETE /api/carts/*"}`, journey.Failed, "")
	b.passes(`Click "Much"`)
	b.try(`{"requested": "POST /echo", "expect": {"text": {"not_contains": "x"}}}`, journey.Indeterminate, "cannot be read")
	b.passes(`Click "Work"`, `{"requested": "GET /from-worker"}`, `{"console": "no errors"}`, `There are no console errors`, `Click "Log"`, `{"console": "no errors", "ignore": "tracker*blocked"}`)
	b.try(`There are no console errors`, journey.Failed, "Tracker blocked")
	b.passes(`Click "Throw"`, `Wait for the page to load`)
	b.try(`{"console": "no errors", "ignore": ["Tracker"]}`, journey.Failed, "TypeError")
	b.try(`{"console": "no errors", "ignore": ["$EMPTY"]}`, journey.Indeterminate, "every error")
	b.passes(`Click "Flood"`, `Wait for the page to load`)
	b.try(`{"console": "no errors", "ignore": ["Tracker", "TypeError", "noise"]}`, journey.Indeterminate, "more different errors")
}

func TestCookiesAndStorage(t *testing.T) {
	b := newBench(t, `<p id=kept></p><a id=away>Away</a><script>
		away.href = OTHER_SITE; kept.textContent = 'Kept: ' + [document.cookie, localStorage.theme, sessionStorage.step].join('|') + '.'</script>`, nil)
	b.passes(`{"cookie": "theme", "set": "dark"}`, `{"local_storage": "theme", "set": "red"}`, `{"session_storage": "step", "set": 2}`, `Reload the page`,
		`The page shows "Kept: theme=dark|red|2."`, `{"cookie": "visit", "save": "VISIT"}`, `{"local_storage": "theme", "expect": "red", "save": "THEME"}`,
		`{"session_storage": "step", "expect": {"at_least": 2}}`, `{"cookie": "theme", "set": "$THEME"}`, `{"cookie": "theme", "expect": "red"}`,
		`{"local_storage": "theme", "delete": true}`, `{"local_storage": "theme", "expect": {"absent": true}}`,
		`{"cookie": "theme", "delete": true}`, `{"cookie": "theme", "expect": {"absent": true}}`)
	if b.redactor.Redact("hidden-from-scripts") != "$VISIT" {
		t.Error("a saved HttpOnly cookie is no secret")
	}
	b.try(`{"cookie": "visit", "expect": {"absent": true}}`, journey.Failed, "a value that is hidden")
	b.try(`{"session_storage": "step", "expect": 3}`, journey.Failed, `saw "2"`)
	b.try(`{"cookie": "odd", "set": "$ODD"}`, journey.Indeterminate, "refuses the cookie")
	b.passes(`{"clear": "cookies"}`, `{"clear": "session_storage"}`)
	b.try(`{"cookie": "visit", "save": "X"}`, journey.Failed, "nothing there")
	b.try(`{"session_storage": "step", "expect": {"exists": true}}`, journey.Failed, "nothing there")
	b.passes(`Click "Away"`)
	b.try(`{"cookie": "visit", "set": "$VISIT"}`, journey.Indeterminate, "may not be used on localhost")
	b.try(`{"local_storage": "visit", "set": "$VISIT"}`, journey.Indeterminate, "may not be used on localhost")
}

func TestATokenThatAScriptSavesInALoopStaysSecret(t *testing.T) {
	a := newApp(t, `<a id=away>Away</a><label>Note <input></label><script>away.href = location.origin.replace('127.0.0.1', 'localhost')</script>`)
	a.job.Journey.Steps = listOf(
		holding(`{"repeat": 1}`, holding(`{"script": "javascript", "code": "return {token: 'k3y-' + 9471}", "save": {"API_TOKEN": "$.token"}}`)),
		`Click "Away"`, `Type $API_TOKEN into "Note"`)
	a.expect(a.run(nil), journey.Indeterminate, "a secret may not be typed on localhost")
}

func TestWholeTables(t *testing.T) {
	b := newBench(t, `<h2>Orders</h2><table onclick="if (event.target.matches('button, input')) did(event.target.closest('tr').id)">
		<thead><tr><th rowspan=2>Name ▲<th colspan=2>Now<th rowspan=2 hidden>Secret<th rowspan=2></tr><tr><th>Status<th>Price</thead>
		<tr id=a><td rowspan=2>Lamp<td>Open<td>$1,200.50<td hidden>x<td><button>Edit</button>
		<tr id=b><td>Paid<td>$3.00<td hidden>x<td><button>Edit</button><input type=checkbox>
		<tr hidden><td>Ghost<td>Open<td>$1<td>
		<tr><td colspan=4>Older
		<tr id=c><th scope=row>Lamp shade<td colspan=2>Lost<td>
		<tfoot><tr><td>Total<td><td>$9<td></table>
		<h2>Staff</h2><div role=grid aria-label=People><div role=row><b role=columnheader>First name</b> <b role=columnheader>Age</b></div></div>
		<button onclick="setTimeout(() => $('[role=grid]').innerHTML += '<div role=row><i role=gridcell>Ann</i> <i role=gridcell>31</i></div>', 100)">Load</button>`,
		func(job *journey.Job) {
			job.Root = t.TempDir()
			if err := os.WriteFile(filepath.Join(job.Root, "people.csv"), []byte("first_name,age\nAnn,31\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		})
	b.passes(`{"table": "the \"Orders\" table", "save": "ALL", "rows": [["Name", "Status", "Price"], ["Lamp", "Open", 1200.5], ["lamp", "Paid", "$3.00"], ["Lamp shade", "Lost", "Lost"]]}`,
		`{"table": "Orders", "rows": "$ALL"}`, `{"table": "the first table", "match": "contains", "rows": [{"Now Status": "Paid"}]}`,
		`{"table": "the \"People\" grid", "rows": []}`, `Click "Load"`, `{"table": "People", "csv": "people.csv"}`,
		`{"table": "Orders", "row": {"Name": "Lamp", "Status": "Paid"}, "click": "Edit"}`,
		`{"table": "Orders", "row": {"Price": 3}, "do": "Tick the checkbox"}`,
		`{"table": "Orders", "row": {"Status": "Open"}, "do": "The \"Edit\" button is visible"}`)
	b.got("POST /effect b", "POST /effect b")
	b.try(`{"table": "Orders", "rows": [{"Status": "Open"}, {"Status": "Due"}]}`, journey.Failed, `row 2 has "Paid" under Status, not "Due"`)
	b.try(`{"table": "Orders", "match": "contains", "rows": [{"Name": "Ghost"}]}`, journey.Failed, `no row with Name "Ghost"`)
	b.try(`{"table": "Orders", "row": {"Name": "Lamp"}, "click": "Edit"}`, journey.Indeterminate, "2 rows match")
	b.try(`{"table": "Orders", "row": {"Name": "Lamp shade"}, "click": "Edit"}`, journey.Failed, `did not find "Edit"`)
	b.try(`{"table": "Orders", "row": {"Status": "Open"}, "do": "Tick the checkbox"}`, journey.Failed, "did not find the checkbox")
	b.try(`{"table": "Orders", "row": {"Status": "Open"}, "do": "\"Paid\" is visible"}`, journey.Failed, "Paid")
	b.try(`{"table": "the table", "rows": []}`, journey.Indeterminate, "2 tables match")
	b.try(`{"table": "the \"Refunds\" table", "rows": []}`, journey.Failed, "did not find")
	b.got()
}
