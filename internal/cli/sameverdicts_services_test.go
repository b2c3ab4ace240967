//go:build services && unix

package cli

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approxima/internal/porttest"

	"github.com/gorilla/websocket"
	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"
)

// overhear returns what gives all that has passed through NATS, whose store forgets a message once it is acknowledged.
func (f *farm) overhear() func() []byte {
	connection, err := nats.Connect(f.natsURL())
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(connection.Close)
	var mutex sync.Mutex
	var heard []byte
	if _, err := connection.Subscribe(">", func(message *nats.Msg) {
		mutex.Lock()
		defer mutex.Unlock()
		heard = append(fmt.Append(heard, message.Subject, message.Header), message.Data...)
	}); err != nil || connection.Flush() != nil {
		f.Fatal("NATS cannot be listened to: ", err)
	}
	return func() []byte {
		mutex.Lock()
		defer mutex.Unlock()
		return heard
	}
}

// contents joins the files under a folder.
func (f *farm) contents(folder string) (all []byte) {
	_ = filepath.WalkDir(filepath.Join(f.folder, folder), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		all = append(all, content...)
		return nil
	})
	return all
}

// reveals finds text also within base64, which is how JSON carries bytes.
func reveals(content []byte, text string) bool {
	for skipped := range 3 {
		whole := text[skipped:]
		if bytes.Contains(content, []byte(base64.StdEncoding.EncodeToString([]byte(whole[:len(whole)/3*3])))) {
			return true
		}
	}
	return bytes.Contains(content, []byte(text))
}

// agreeableModel takes "Buy" for "Purchase" and finds "Front desk" for any other step. It counts its calls.
func (f *farm) agreeableModel() (flags []string, calls *atomic.Int32) {
	calls = new(atomic.Int32)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		name, arguments := "done", `{"why": "The heading names the desk", "checks": [{"subject": "text", "value": "Front desk"}]}`
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`"name":"verdict"`)) {
			name, arguments = "verdict", `{"answer": "yes", "why": "It says so"}`
		} else if bytes.Contains(body, []byte(`"name":"review"`)) {
			name, arguments = "review", `{"decisions": [{"number": 1, "keep": true, "reason": "It is exact."}]}`
		} else if bytes.Contains(body, []byte("Purchase")) {
			name, arguments = "click", `{"name": "Buy"}`
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant",
			"tool_calls": [{"id": "1", "type": "function", "function": {"name": %q, "arguments": %q}}]}}]}`, name, arguments)
	}))
	f.Cleanup(model.Close)
	return []string{"--model", "local/agreeable", "--model-url", model.URL + "/v1"}, calls
}

func TestServiceASuiteHasTheSameVerdictsOnWorkers(t *testing.T) {
	f := newFarm(t)
	heard := f.overhear()
	card := make([]byte, 3<<20) // Three times NATS's limit on a message.
	_, _ = rand.Read(card)
	const member = "credential: member\nstart: /members\nsteps: [Click \"Enter\", Click \"Leave\"]\n"
	if err := os.Mkdir(filepath.Join(f.folder, "suite"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"approxima.yaml": "name: Club\nenvironments: {test: {url: '" + f.app + "'}}\nsuites: {All: {}}\n" +
			"credentials: {member: {login: /members, username: robin, password: " + clubPassword + ", max_sessions: 1}}\n",
		"a-member.yaml": member, "b-member.yaml": member, "c-member.yaml": member,
		"d-failing.yaml":     "steps: [Reload the page, {request: GET /, status: 418}, Reload the page]\n",
		"e-unreachable.yaml": "start: http://127.0.0.1:" + porttest.Spare() + "/\nsteps: [Reload the page]\n",
		"f-upload.yaml": fmt.Sprintf("start: /attach\nsteps: [Upload \"card.bin\" to the Card field, Click \"Send\"]\nexpect: The page shows \"Received %x\"\n",
			sha256.Sum256(card)),
		"card.bin":       string(card),
		"g-learned.yaml": "steps: [Somebody could be welcomed here I suppose]\n",
		"h-healed.yaml":  "start: /open/healed\nsteps: [Click \"Purchase\", Click \"Confirm\"]\n",
	} {
		f.write("suite/"+name, content)
	}
	model, calls := f.agreeableModel()
	f.start(append([]string{"run", "--json", "local.json", "--data", "local", "suite"}, model...)...).exits(exitFailed, "")
	f.wantJSON(f.read("local.json"), "journeys.#.status", `["passed","passed","passed","failed","indeterminate","passed","passed","passed"]`)

	f.startServer(append(model, "--timeout", "10s")...)
	f.start("import", "--server", f.server.url, "suite").exits(exitPassed, "")
	f.startWorker("one")
	f.startWorker("two")
	f.start("run", "--server", f.server.url, "--suite", "All", "--json", "first.json").exits(exitFailed, "")
	const verdicts = "[journeys.#.name,journeys.#.status,journeys.3.reason,journeys.#.model_calls,journeys.#.steps.#.status," +
		"journeys.#.steps.#.by,journeys.#.steps.#.healed,journeys.#.suggestions.#.steps]"
	f.wantJSON(f.read("first.json"), verdicts, gjson.Get(f.read("local.json"), verdicts).Raw)
	f.wantJSON(f.read("first.json"), "journeys.6.steps.0.by", "model")
	f.wantJSON(f.read("first.json"), "journeys.7.suggestions.0.steps.0", `Click "Buy"`)
	f.hasPictures(gjson.Get(f.read("first.json"), "journeys.5"))

	asked := calls.Load()
	f.start("run", "--server", f.server.url, "--suite", "All", "--json", "second.json").exits(exitFailed, "")
	f.wantJSON(f.read("second.json"), "journeys.#.status", gjson.Get(f.read("local.json"), "journeys.#.status").Raw)
	f.wantJSON(f.read("second.json"), "journeys.6.steps.0.by", "replay")
	f.received("healed", 3, 3, 3)
	if more := calls.Load() - asked; more > 0 {
		t.Errorf("the rerun called the model %d times", more)
	}
	if logins := f.till.count("signed in"); logins != 2 || f.till.crowd != 1 {
		t.Errorf("%d sign-ins, want a local one and one on a worker; %d sessions at once, want 1", logins, f.till.crowd)
	}
	f.eventually("both workers to have worked", func() bool { return f.worker("one").Get("ended").Int()*f.worker("two").Get("ended").Int() > 0 })

	if !reveals(heard(), "d-failing") || len(f.contents("jetstream")) == 0 {
		t.Error("nothing was overheard or stored, so the search for secrets shows nothing")
	}
	logs, _ := filepath.Glob(filepath.Join(f.folder, "log*"))
	places := map[string][]byte{"NATS's messages": heard(), "NATS's store": f.contents("jetstream"), "the workers' folders": append(f.contents("one"), f.contents("two")...)}
	for _, log := range logs {
		places[log] = f.contents(filepath.Base(log))
	}
	for place, content := range places {
		for _, secret := range []string{clubPassword, clubSession, natsPassword} {
			if reveals(content, secret) {
				t.Errorf("%s is in %s", secret, place)
			}
		}
	}
}

func TestServiceARunFindsItsLabelAndCanBeWatchedAndCancelled(t *testing.T) {
	f := newFarm(t)
	f.startServer()
	f.startWorker("plain")
	plainApp, labelledApp := f.appPath, f.server.addDesk("Far")
	f.server.call("PATCH "+labelledApp, `{"worker_label": "far"}`)
	f.appPath = labelledApp
	release := f.till.hold("/buy/far")
	far := f.order("far")
	f.appPath = plainApp
	f.ends(f.order("near"), "passed")
	f.wantJSON(f.server.call("GET "+far, "").Raw, "status", "queued")
	f.received("far", 0, 0, 0)

	socket, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(f.server.url, "http")+"/api/v1"+far+"/live", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	defer socket.Close()
	f.startWorker("distant", "--label", "far")
	_ = socket.SetReadDeadline(time.Now().Add(patience))
	for sawFrame, sawStep := false, false; !sawFrame || !sawStep; {
		kind, message, err := socket.ReadMessage()
		if err != nil {
			t.Fatalf("%v, with a frame: %t, and a step: %t", err, sawFrame, sawStep)
		}
		sawFrame = sawFrame || kind == websocket.BinaryMessage && http.DetectContentType(message[8:]) == "image/jpeg"
		sawStep = sawStep || kind == websocket.TextMessage && gjson.GetBytes(message, "type").Str == "step_started"
	}
	f.eventually("the purchase", func() bool { return f.till.count("/buy/far") > 0 && f.worker("distant").Get("runs.#").Int() == 1 })

	f.server.call("POST "+far+"/cancel", "")
	f.ends(far, "cancelled")
	f.eventually("a free worker", func() bool { return f.worker("distant").Get("runs.#").Int() == 0 })
	release()
	f.ends(f.order("after"), "passed")
	f.received("far", 1, 1, 0)
}
