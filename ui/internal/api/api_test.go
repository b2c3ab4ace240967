package api_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/tidwall/gjson"

	"approxima/internal/server"
	"approxima/ui/internal/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

// exchange is one request, and what must come of it.
type exchange struct {
	route, body string
	status      int
	// want has a pattern for the value at each gjson path of the answer.
	want map[string]string
	// keep is the name under which later exchanges use the answer's id.
	keep string
}

type want = map[string]string

// conversation makes exchanges in order, and holds each answer to the OpenAPI document.
type conversation struct {
	*uitest.Server
	document gjson.Result
	schemas  huma.Registry
	names    []string
}

func converse(t *testing.T) *conversation {
	c := &conversation{Server: uitest.Start(t), schemas: huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)}
	_, document := c.Send(t, "GET /openapi.json", nil)
	c.document, c.names = gjson.ParseBytes(document), []string{"<shop>", c.Shop}
	for name, schema := range c.document.Get("components.schemas").Map() {
		c.schemas.Map()[name] = parseSchema(t, schema)
	}
	return c
}

func parseSchema(t *testing.T, text gjson.Result) *huma.Schema {
	var schema huma.Schema
	if err := json.Unmarshal([]byte(text.Raw), &schema); err != nil {
		t.Fatalf("%v in the schema %q", err, text.Raw)
	}
	schema.PrecomputeMessages()
	return &schema
}

func (c *conversation) fill(text string) string { return strings.NewReplacer(c.names...).Replace(text) }

func (c *conversation) make(t *testing.T, exchanges ...exchange) {
	t.Helper()
	for _, e := range exchanges {
		status, answer := c.Send(t, c.fill(e.route), c.fill(e.body))
		if status != e.status {
			t.Fatalf("%s %.200s: %d %s, want %d", e.route, e.body, status, answer, e.status)
		}
		for path, pattern := range e.want {
			if got := gjson.GetBytes(answer, path).String(); !regexp.MustCompile("(?s)^(" + c.fill(pattern) + ")$").MatchString(got) {
				t.Errorf("%s: %s is %q, want %s, in %s", e.route, path, got, pattern, answer)
			}
		}
		if status >= 400 && gjson.GetBytes(answer, "error").Str == "" || strings.Contains(string(answer), secretValue) {
			t.Errorf("%s: %d %s", e.route, status, answer)
		}
		if e.keep != "" {
			c.names = append(c.names, e.keep, gjson.GetBytes(answer, "id").Str)
		}
		c.validate(t, e.route, status, answer)
	}
}

// secretValue is in no answer.
const secretValue = "hunter-4f9a1c"

func (c *conversation) validate(t *testing.T, route string, status int, answer []byte) {
	t.Helper()
	method, path, _ := strings.Cut(strings.Split(route, "?")[0], " ")
	for pattern, item := range c.document.Get("paths").Map() {
		operation := item.Get(strings.ToLower(method))
		if !operation.Exists() || !regexp.MustCompile("^"+regexp.MustCompile(`\{\w+\}`).ReplaceAllString(pattern, "[^/]+")+"$").MatchString("/api/v1"+path) {
			continue
		}
		response := operation.Get("responses.default")
		if status < 400 {
			response = operation.Get("responses").Map()[strconv.Itoa(status)]
		}
		if !response.Exists() {
			t.Errorf("%s: %d is not documented", route, status)
		}
		if schema := response.Get("content.application/json.schema"); schema.Exists() {
			var faults huma.ValidateResult
			huma.Validate(c.schemas, parseSchema(t, schema), huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, gjson.ParseBytes(answer).Value(), &faults)
			if len(faults.Errors) > 0 {
				t.Errorf("%s: %v in %s", route, faults.Errors, answer)
			}
		}
	}
}

var addShop = exchange{route: "POST /apps", body: `{"name": "Shop", "url": "<shop>"}`, status: 201, keep: "<app>"}

func TestTheManualAndTheDocumentListTheSameRoutes(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	written, served := map[string]bool{}, map[string]bool{}
	for _, match := range regexp.MustCompile("(?m)^\\| `([A-Z, ]+) (/[^`?]*)").FindAllStringSubmatch(string(manual), -1) {
		for method := range strings.SplitSeq(match[1], ", ") {
			written[method+" "+match[2]] = true
			if !strings.HasSuffix(match[2], "/runs") && !strings.HasSuffix(match[2], "/finding") {
				written[method+" "+strings.Replace(match[2], "/journeys", "/skills", 1)] = true
			}
		}
	}
	for path, item := range converse(t).document.Get("paths").Map() {
		for method := range item.Map() {
			served[strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api/v1")] = true
		}
	}
	if !served["GET /healthz"] || !served["GET /runs/{id}/live"] || !maps.Equal(written, served) {
		t.Errorf("the manual has\n%q\nand the document\n%q", slices.Sorted(maps.Keys(written)), slices.Sorted(maps.Keys(served)))
	}
}

func TestEveryRouteRefusesAnUnknownID(t *testing.T) {
	c := converse(t)
	ids := strings.NewReplacer("/api/v1", "", "{id}", "none", "{number}", "1", "{run}", "none", "{name}", "0001.jpg")
	for path, item := range c.document.Get("paths").Map() {
		for method, operation := range item.Map() {
			if !strings.Contains(path, "{") {
				continue
			}
			route := strings.ToUpper(method) + " " + ids.Replace(path)
			if required := operation.Get(`parameters.#(in=="query")#|#(required==true).name`); required.Exists() {
				route += "?" + required.Str + "=a"
			}
			// An empty body may be faulted before the id is looked up.
			if status, answer := c.Send(t, route, nil); status != 404 && (status != 422 || !operation.Get("requestBody").Exists()) {
				t.Errorf("%s: %d %s", route, status, answer)
			}
		}
	}
}

func TestMalformedRequests(t *testing.T) {
	const journeys = "POST /apps/<app>/journeys"
	converse(t).make(t, addShop,
		exchange{route: "GET /nothing", status: 404, want: want{"error": ".*openapi.json.*"}},
		exchange{route: "DELETE /apps", status: 405, want: want{"error": ".*GET or POST."}},
		exchange{route: "POST /apps", status: 422, want: want{"fields.name": ".+"}},
		exchange{route: "POST /apps", body: `{"name": "` + secretValue, status: 422, want: want{"fields.body": ".*not valid JSON.*"}},
		exchange{route: "POST /apps", body: `{} {}`, status: 422},
		exchange{route: "POST /apps", body: `[]`, status: 422, want: want{"fields.body": ".*expected object."}},
		exchange{route: "POST /apps", body: strings.Repeat("[", 100_000), status: 422},
		exchange{route: "POST /apps", body: `{"name": 1, "ulr": "x"}`, status: 422, want: want{"fields.name": ".*expected string.", "fields.ulr": ".*unknown.*"}},
		exchange{route: "POST /apps", body: `{"name": "Files", "url": "file:///tmp"}`, status: 422, want: want{"fields.url": ".*http.*"}},
		exchange{route: "POST /apps", body: `{"name": "` + strings.Repeat("a", 1<<20) + `"}`, status: 413, want: want{"error": ".*1.0 MiB.*"}},
		exchange{route: "PUT /apps/<app>/file?path=big.bin", body: strings.Repeat("a", 20<<20+1), status: 413},
		exchange{route: "PUT /apps/<app>/file", status: 422, want: want{"fields.path": ".+"}},
		exchange{route: journeys, body: `{"steps": ["Reload", 7, {"skil": "a"}, null]}`, status: 422, want: want{
			`fields.steps\.1`: "A step is.*", `fields.steps\.2`: "A step is.*", `fields.steps\.3`: "A step is.*",
		}},
		exchange{route: journeys, body: `{"time_limit": true}`, status: 422, want: want{"fields.time_limit": "A limit is.*"}},
		exchange{route: "PUT /apps/<app>/variables", body: `{"value": "` + secretValue + `"}`, status: 422, want: want{"fields.name": "This is required."}},
		exchange{route: "PUT /apps/<app>/variables", body: `{"name": "A", "value": ["` + secretValue + `"]}`, status: 422},
		exchange{route: "PUT /apps/<app>/variables", body: `{"name": "A", "updated_at": "` + secretValue + `"}`, status: 422},
		exchange{route: "PUT /settings/model", body: `{"keys": "` + secretValue + `"}`, status: 422},
		exchange{route: "GET /apps?page=first", status: 422, want: want{"fields.page": ".+"}},
		exchange{route: "GET /runs?status=green", status: 422, want: want{"fields.status": ".*passed.*"}},
		exchange{route: "POST /import?dryrun=true", status: 422, want: want{"fields.dryrun": ".*unknown.*"}},
		exchange{route: "POST /import", body: "name: Shop", status: 422, want: want{"fields.body": ".*not a zip.*"}},
		exchange{route: "GET /artifacts/%2e%2e/approxima.db", status: 404},
		exchange{route: "GET /artifacts/%2e%2e/a.jpg", status: 404},
		exchange{route: "GET /artifacts/a/" + strings.Repeat("a", 300) + ".jpg", status: 404},
		exchange{route: "GET /apps", status: 200, want: want{"total": "1"}},
	)
}

func TestABodyIsJSONWhateverItIsCalled(t *testing.T) {
	s := uitest.Start(t)
	response, err := http.Post(s.URL+"/api/v1/apps", "application/x-www-form-urlencoded", strings.NewReader(`{"name": "Shop", "url": "`+s.Shop+`"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated || response.Header.Get("Content-Type") != "application/json" {
		t.Errorf("got %s with %v", response.Status, response.Header)
	}
}

func TestAnInternalFaultIsLoggedAndNotLeaked(t *testing.T) {
	logged := &bytes.Buffer{}
	s := uitest.Start(t, func(_ testing.TB, o *server.Options) { o.Log = slog.New(slog.NewTextHandler(logged, nil)) })
	if err := s.Artifacts.Close(); err != nil {
		t.Fatal(err)
	}
	status, answer := s.Send(t, "GET /artifacts/run/0001.jpg", nil)
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if status != 500 || strings.Contains(string(answer), "closed") || !strings.Contains(logged.String(), "closed") {
		t.Errorf("answered %d %s, and logged %s", status, answer, logged)
	}
}
