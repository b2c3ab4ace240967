package ui

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func ask(handler http.Handler, route string, headers map[string]string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequest(method, "http://127.0.0.1:8787"+path, nil)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	if host, set := headers["Host"]; set {
		request.Host = host
	}
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, request)
	return answer
}

func errorOf(answer *httptest.ResponseRecorder) string {
	var body struct{ Error string }
	_ = json.Unmarshal(answer.Body.Bytes(), &body)
	return body.Error
}

func TestOnlyOwnHostsAreAnswered(t *testing.T) {
	for _, test := range []struct {
		host  string
		hosts []string
		want  int
	}{
		{"127.0.0.1:8787", nil, 200},
		{"[::1]:8787", nil, 200},
		{"LOCALHOST", nil, 200},
		{"other.test", nil, 403},
		{"localhost.other.test:8787", nil, 403},
		{"127.0.0.1.other.test", nil, 403},
		{"", nil, 403},
		{"192.0.2.7:8787", []string{"127.0.0.1"}, 403},
		{"192.0.2.7:8787", []string{"192.0.2.7"}, 200},
		{"192.0.2.7:8787", []string{"::"}, 200},
		{"other.test", []string{"0.0.0.0"}, 403},
		{"QA.test:443", []string{"qa.test"}, 200},
		{"sub.qa.test", []string{"qa.test"}, 403},
	} {
		handler := Handler(Options{Backend: &Backend{}, Hosts: test.hosts})
		for _, route := range []string{"GET /healthz", "GET /static/base.css"} {
			answer := ask(handler, route, map[string]string{"Host": test.host})
			if answer.Code != test.want || test.want == 403 && !strings.Contains(errorOf(answer), "--host") {
				t.Errorf("%s as %q with %v: %d %s", route, test.host, test.hosts, answer.Code, errorOf(answer))
			}
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	type headers = map[string]string
	handler := guard(Options{}, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, test := range []struct {
		route   string
		headers headers
		want    int
	}{
		{"POST /api/v1/apps", nil, 200},
		{"POST /api/v1/apps", headers{"Sec-Fetch-Site": "same-origin", "Origin": "http://127.0.0.1:8787"}, 200},
		{"POST /api/v1/apps", headers{"Origin": "http://127.0.0.1:8787"}, 200},
		{"POST /api/v1/apps", headers{"Sec-Fetch-Site": "cross-site"}, 403},
		{"POST /api/v1/apps", headers{"Origin": "null"}, 403},
		{"DELETE /api/v1/apps/1", headers{"Origin": "http://127.0.0.1:3000"}, 403},
		{"GET /api/v1/apps", headers{"Sec-Fetch-Site": "none"}, 200},
		{"GET /api/v1/apps", headers{"Sec-Fetch-Site": "same-site"}, 403},
		{"GET /api/v1/apps", headers{"Sec-Fetch-Site": "cross-site"}, 403},
		{"GET /%61pi/v1/apps", headers{"Sec-Fetch-Site": "cross-site"}, 403},
		{"GET /api/v1/runs/1/live", headers{"Origin": "http://other.test", "Upgrade": "websocket"}, 403},
		{"GET /runs/1", headers{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 200},
	} {
		answer := ask(handler, test.route, test.headers)
		if answer.Code != test.want || (test.want == 403) != strings.Contains(errorOf(answer), "another site") {
			t.Errorf("%s with %v: %d %s", test.route, test.headers, answer.Code, answer.Body)
		}
	}
}

func TestEveryAnswerHasTheSafetyHeaders(t *testing.T) {
	handler := Handler(Options{Backend: &Backend{}})
	for route, want := range map[string]int{
		"GET /api/v1/openapi.json": 200, "GET /api/v1/nothing": 404, "GET /nothing": 404,
		"GET /static/page.js": 200, "GET /static/": 404, "GET /static/static.go": 404,
	} {
		answer := ask(handler, route, nil)
		header := answer.Header()
		if answer.Code != want || !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';") ||
			header.Get("X-Content-Type-Options") != "nosniff" || header.Get("Referrer-Policy") != "no-referrer" {
			t.Errorf("%s: %d %v", route, answer.Code, header)
		}
	}
}

func TestStaticFilesAreRevalidated(t *testing.T) {
	handler := Handler(Options{Backend: &Backend{}})
	first := ask(handler, "GET /static/page.js", nil).Header()
	if !strings.HasPrefix(first.Get("Content-Type"), "text/javascript") || first.Get("Cache-Control") != "no-cache" {
		t.Errorf("got %v", first)
	}
	held := map[string]string{"If-None-Match": first.Get("ETag")}
	if same, other := ask(handler, "GET /static/page.js", held), ask(handler, "GET /static/dom.js", held); same.Code != 304 || other.Code != 200 {
		t.Errorf("got %d for the same file and %d for another", same.Code, other.Code)
	}
}

func TestAPanicIsLoggedAndNotLeaked(t *testing.T) {
	var logged strings.Builder
	options := Options{Backend: &Backend{Log: slog.New(slog.NewTextHandler(&logged, nil))}}
	answer := ask(guard(options, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("inner detail") })), "GET /api/v1/apps", nil)
	if answer.Code != 500 || errorOf(answer) == "" || strings.Contains(answer.Body.String(), "inner") || !strings.Contains(logged.String(), "inner detail") {
		t.Errorf("answered %d %s, and logged %s", answer.Code, answer.Body, &logged)
	}
}
