package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed page/*.js
var scripts embed.FS

// sighting is all that the server learnt in one run. No part of it is Approxima's word.
type sighting struct {
	// requests are the navigations and writes, and the input that reached an element that no step means.
	requests []string
	// redirects has the address to which each redirected request was sent on.
	redirects map[string]string
	// tookEffect says that the mutation changed a step's element, or one of the journey's requests.
	tookEffect bool
	// fitting are the changes of the page that could be made, as an unchanged run finds them.
	fitting []mutation
}

// stage stands in front of one run's app. It notes what arrives, and makes the mutation.
type stage struct {
	course   *course
	mutation mutation
	site     http.Handler

	mu   sync.Mutex
	seen sighting
	// sentOn is where the last answer redirected to. Following it is the browser's doing.
	sentOn string
}

func (s *stage) sighting() sighting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen
}

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // One that is cut short differs from the unchanged run's.
	r.Body = io.NopCloser(bytes.NewReader(body))
	if news, isProbe := strings.CutPrefix(r.URL.Path, "/probe/"); isProbe {
		s.hear(news, body)
		return
	}
	request := describe(r, body)
	if change := s.note(r, request); change != nil && change(exchange{w, r, s, request}) {
		return
	}
	answer := httptest.NewRecorder()
	s.site.ServeHTTP(answer, r)
	maps.Copy(w.Header(), answer.Header())
	content := answer.Body.Bytes()
	if location := answer.Header().Get("Location"); location != "" {
		s.noteRedirect(request, location)
	} else if strings.HasPrefix(answer.Header().Get("Content-Type"), "text/html") {
		w.Header().Del("Content-Security-Policy")
		at := charset.FindIndex(content)
		content = slices.Concat(content[:at[1]], s.probe(), content[at[1]:])
	}
	w.WriteHeader(answer.Code)
	_, _ = w.Write(content)
}

var charset = regexp.MustCompile(`<meta charset="utf-8">|$`)

// describe puts fields in order, since a form may be rearranged and still say the same.
func describe(r *http.Request, body []byte) string {
	content := string(body)
	if fields, err := url.ParseQuery(content); err == nil && strings.Contains(r.Header.Get("Content-Type"), "urlencoded") {
		content = fields.Encode()
	}
	return strings.Join(strings.Fields(fmt.Sprint(r.Method, " ", r.URL.Path, " ", r.URL.Query().Encode(), " ", content)), " ")
}

// note keeps a request that is the journey's doing, and returns the change that is due on it, if any.
func (s *stage) note(r *http.Request, request string) func(exchange) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method == http.MethodGet && r.URL.RequestURI() == s.sentOn {
		s.sentOn = ""
		return nil
	}
	if r.Method != http.MethodPost && r.Header.Get("Sec-Fetch-Mode") != "navigate" {
		return nil
	}
	s.seen.requests = append(s.seen.requests, request)
	change := s.mutation.ofRequest()
	if change == nil || s.seen.tookEffect {
		return nil
	}
	upTo := s.course.unchanged.requests[:s.mutation.Place]
	if due := upTo[len(upTo)-1]; request != due || count(s.seen.requests, due) != count(upTo, due) {
		return nil
	}
	s.seen.tookEffect = true
	return change.apply
}

func (s *stage) noteRedirect(request, location string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen.redirects == nil {
		s.seen.redirects = map[string]string{}
	}
	s.sentOn, s.seen.redirects[request] = location, location
}

// hear takes a report of page/probe.js.
func (s *stage) hear(news string, body []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch news {
	case "effect":
		s.seen.tookEffect = true
	case "stray":
		s.seen.requests = append(s.seen.requests, string(body))
	case "fitting":
		var fitting []mutation
		_ = json.Unmarshal(body, &fitting) // Too few mutations are an error of their own.
		s.seen.fitting = append(s.seen.fitting, fitting...)
	}
}

// probe is the script that goes into every page.
func (s *stage) probe() []byte {
	trial, _ := json.Marshal(object{"steps": s.course.steps(), "mutation": s.mutation}) // They are plain data.
	script := fmt.Appendf(nil, "<script>{const TRIAL = %s;\n", trial)
	for _, name := range []string{"parts", "harmless", "breakages", "probe"} {
		source, _ := scripts.ReadFile("page/" + name + ".js") // They are embedded.
		script = append(script, source...)
	}
	return append(script, "}</script>"...)
}

func count(list []string, wanted string) int {
	total := 0
	for _, item := range list {
		if item == wanted {
			total++
		}
	}
	return total
}
