package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const testKey = "test-key-5f2c9a"

type object = map[string]any

// wire is a provider's side of the exchange.
type wire struct {
	model, keyVariable string
	path               string
	keyHeader, key     string
	// check returns the first of the provider's rules that a request breaks.
	check func(request gjson.Result, issued []exchange) error
	// render writes the nth reply, with 1,000 input tokens, 600 of them cached, and 50 of output.
	render func(n int, said say) object
	// breaches spoil the second request of toolLoop.
	breaches []breach
}

var wires = map[string]wire{"openai": openAIWire, "anthropic": anthropicWire, "gemini": geminiWire, "local": localWire}

// breach sets a path to raw JSON, or deletes it, and so breaks the named rule.
type breach struct{ rule, path, raw string }

// say is a reply in no provider's format.
type say struct {
	text  string
	calls []Call
	// ending is "" for a finished reply, or Truncated or Refused.
	ending Kind
}

// raw is a response, byte for byte.
type raw struct {
	status     int
	body       string
	retryAfter string
}

type exchange struct{ request, reply gjson.Result }

// server enforces a wire's rules and answers from a script of say, raw and http.HandlerFunc values.
type server struct {
	*httptest.Server
	wire wire

	mutex    sync.Mutex
	script   []any
	requests []gjson.Result
	headers  []http.Header
	issued   []exchange
	pauses   []time.Duration
}

func serve(t *testing.T, w wire, script ...any) *server {
	t.Helper()
	s := &server{wire: w, script: script}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	switch next := s.answer(r, gjson.ParseBytes(body)).(type) {
	case http.HandlerFunc:
		next(w, r)
	case raw:
		w.Header().Set("Content-Type", "application/json")
		if next.retryAfter != "" {
			w.Header().Set("Retry-After", next.retryAfter)
		}
		w.WriteHeader(next.status)
		fmt.Fprint(w, next.body)
	}
}

func (s *server) answer(r *http.Request, request gjson.Result) any {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests, s.headers = append(s.requests, request), append(s.headers, r.Header)
	if r.Method != http.MethodPost || r.URL.Path != s.wire.path {
		return failed(404, "no such route")
	}
	if s.wire.keyHeader != "" && r.Header.Get(s.wire.keyHeader) != s.wire.key {
		return failed(401, "wrong key")
	}
	if err := s.wire.check(request, s.issued); err != nil {
		return failed(400, err.Error())
	}
	if len(s.script) == 0 {
		return failed(410, "the script has ended")
	}
	next := s.script[0]
	s.script = s.script[1:]
	said, ok := next.(say)
	if !ok {
		return next
	}
	reply := encode(s.wire.render(len(s.issued)+1, said))
	s.issued = append(s.issued, exchange{request, gjson.Parse(reply)})
	return raw{status: 200, body: reply}
}

// received returns the requests so far.
func (s *server) received() []gjson.Result {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

func (s *server) config() Config {
	return Config{
		Model:   s.wire.model,
		BaseURL: s.URL,
		Getenv:  environment(s.wire.keyVariable, testKey),
		Sleep: func(_ context.Context, pause time.Duration) error {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.pauses = append(s.pauses, pause)
			return nil
		},
	}
}

func (s *server) start(t *testing.T) Conversation {
	t.Helper()
	return mustNew(t, s.config()).Start(testSystem, testTools)
}

func mustNew(t *testing.T, config Config) *model {
	t.Helper()
	m, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*model)
}

func environment(pairs ...string) func(string) string {
	values := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	return func(name string) string { return values[name] }
}

func eachWire(t *testing.T, test func(*testing.T, wire)) {
	t.Helper()
	for name, w := range wires {
		t.Run(name, func(t *testing.T) { test(t, w) })
	}
}

func failed(status int, message string) raw {
	return raw{status: status, body: encode(object{"error": object{"message": message}})}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func same(a, b gjson.Result) bool { return reflect.DeepEqual(a.Value(), b.Value()) }

func texts(list gjson.Result) []string {
	var all []string
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// rules keeps the first rule that does not hold.
type rules struct{ broken error }

func (r *rules) need(holds bool, rule string) {
	if !holds && r.broken == nil {
		r.broken = errors.New(rule)
	}
}

func (r *rules) forbid(request gjson.Result, paths ...string) {
	for _, path := range paths {
		r.need(!request.Get(path).Exists(), "forbidden parameter "+path)
	}
}

func words(text string) Input { return Input{Parts: []Part{{Text: text}}} }

func mustSend(t *testing.T, c Conversation, input Input) Reply {
	t.Helper()
	reply, err := c.Send(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func mustFail(t *testing.T, c Conversation, input Input, want Kind) (Reply, Error) {
	t.Helper()
	reply, err := c.Send(t.Context(), input)
	var failure *Error
	if !errors.As(err, &failure) || failure.Kind != want {
		t.Fatalf("got %v, want an error of kind %q", err, want)
	}
	if reply.Text != "" || reply.Calls != nil {
		t.Fatalf("a failed Send returned %+v", reply)
	}
	return reply, *failure
}

func wantRequests(t *testing.T, s *server, want int) []gjson.Result {
	t.Helper()
	requests := s.received()
	if len(requests) != want {
		t.Fatalf("the server got %d requests, want %d", len(requests), want)
	}
	return requests
}

// wantFields compares the text, or the raw JSON, at each path.
func wantFields(t *testing.T, request gjson.Result, fields map[string]string) {
	t.Helper()
	for path, want := range fields {
		if got := request.Get(path).String(); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
}
