package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
)

var _, _, _ = leaf((*step).requested), leaf((*step).notRequested), leaf((*step).console)

var errRequestsLost = errors.New("the last action made more requests than are kept, so some could not be looked at")

func (s *step) requested(ctx context.Context, fields *form.Requested) error {
	pattern, err := s.requestPatternOf(fields.Requested)
	if err != nil {
		return err
	}
	statuses := form.Statuses(fields.Status)
	var findings []datacheck.Finding
	err = s.await(ctx, false, func(probe journey.Probe, evidence *journey.Evidence) error {
		requests, isWhole := probe.Requests(s.actedAt)
		evidence.Expected, evidence.Seen = "a request "+pattern.words, listRequests(requests)
		var miss error
		for _, request := range slices.Backward(requests) {
			// Somebody else's service may have the same path.
			if !pattern.matches(request) || pattern.origin == nil && !s.allows(request.URL) {
				continue
			}
			found, err := s.checkRequest(request, fields, statuses)
			if err == nil || miss == nil {
				findings, miss, evidence.Seen = found, err, strings.TrimSpace(describeRequest(request)+"\n"+string(request.Body))
			}
			if err == nil {
				return nil
			}
		}
		if !isWhole {
			return errRequestsLost
		}
		return cmp.Or(miss, unmet(fmt.Sprintf("expected the last action to request %s, but it made %s", pattern.words, evidence.Seen)))
	})
	s.noteFindings(findings)
	return err
}

func (s *step) checkRequest(request journey.PageRequest, fields *form.Requested, statuses []string) ([]datacheck.Finding, error) {
	if statuses != nil && !isAmongStatuses(statuses, request.Status) {
		return nil, unmet(fmt.Sprintf("expected the status %s, but saw %s", strings.Join(statuses, " or "), describeRequest(request)))
	}
	readsBody := false
	for place := range fields.Expect {
		readsBody = readsBody || !strings.HasPrefix(place, "header ")
	}
	for _, place := range fields.Save {
		readsBody = readsBody || !strings.HasPrefix(place, "header ")
	}
	if readsBody && request.IsBodyLost {
		return nil, &journey.Unmet{Cause: journey.Unsure, Reason: "the body of " + describeRequest(request) + " cannot be read, since it holds a file or is larger than 256 KiB"}
	}
	subject := datacheck.Subject{Body: request.Body, Headers: request.Headers}
	if subject.Document = formFields(request); subject.Document != nil {
		subject.Loose = true
	}
	findings, err := s.checkData(subject, fields.Expect)
	if err != nil {
		return findings, err
	}
	return findings, s.saveData(subject, fields.Save)
}

// formFields is the body of a form as a JSON object, and nil for any other body.
func formFields(request journey.PageRequest) []byte {
	values := url.Values{}
	switch kind, parameters, _ := mime.ParseMediaType(request.Headers.Get("Content-Type")); {
	case kind == "multipart/form-data":
		parts := multipart.NewReader(bytes.NewReader(request.Body), parameters["boundary"])
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			text, _ := io.ReadAll(part) // It is read from memory.
			values.Add(part.FormName(), cmp.Or(part.FileName(), string(text)))
		}
	// Some libraries send JSON under a form's type.
	case kind == "application/x-www-form-urlencoded" && !json.Valid(request.Body):
		values, _ = url.ParseQuery(string(request.Body)) // The fields that can be read are enough.
	default:
		return nil
	}
	fields := map[string]any{}
	for name, all := range values {
		if fields[name] = all; len(all) == 1 {
			fields[name] = all[0]
		}
	}
	encoded, _ := json.Marshal(fields) // Texts always encode.
	return encoded
}

func (s *step) notRequested(ctx context.Context, fields *form.NotRequested) error {
	pattern, err := s.requestPatternOf(fields.NotRequested)
	if err != nil {
		return err
	}
	return s.await(ctx, true, func(probe journey.Probe, evidence *journey.Evidence) error {
		requests, isWhole := probe.Requests(s.actedAt)
		evidence.Expected, evidence.Seen = "no request "+pattern.words, listRequests(requests)
		if at := slices.IndexFunc(requests, pattern.matches); at >= 0 {
			return &journey.Unmet{Cause: journey.Mismatch, IsFinal: true, Reason: fmt.Sprintf("expected %s, but saw %s", evidence.Expected, describeRequest(requests[at]))}
		}
		if !isWhole {
			return errRequestsLost
		}
		return nil
	})
}

func describeRequest(request journey.PageRequest) string {
	if request.Status == 0 {
		return fmt.Sprintf("%s %s (no answer)", request.Method, request.URL)
	}
	return fmt.Sprintf("%s %s (%d)", request.Method, request.URL, request.Status)
}

// listRequests names a few, those that send something first.
func listRequests(requests []journey.PageRequest) string {
	const most = 5
	var sending, others []string
	for _, request := range requests {
		if request.Method == "GET" {
			others = append(others, describeRequest(request))
		} else {
			sending = append(sending, describeRequest(request))
		}
	}
	lines := slices.Concat(sending, others)
	if len(lines) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(lines[:most], ", "), len(lines)-most)
	}
	return cmp.Or(strings.Join(lines, ", "), "no request")
}

// requestPattern is a method and an address with wildcards. What it leaves out may be anything.
type requestPattern struct {
	words, method string
	origin, path  *regexp.Regexp
	query         map[string]*regexp.Regexp
}

// These stand for the wildcards while the variables, whose stars are none, are filled in.
const anyPart, anyParts = "\x00", "\x01"

var originPart = regexp.MustCompile(`(?i)^https?://[^/?]*`)

func (s *step) requestPatternOf(line string) (requestPattern, error) {
	method, address := form.RequestLine(line)
	lead, rest, err := s.leadOf(strings.NewReplacer("**", anyParts, "*", anyPart).Replace(address))
	if err == nil {
		rest, err = datacheck.Fill(rest, s.lookup, func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") })
	}
	pattern := requestPattern{words: s.filled(line), method: method, query: map[string]*regexp.Regexp{}}
	expression := func(escaped, part string) string {
		if text, err := url.PathUnescape(escaped); err == nil {
			escaped = text
		}
		return strings.NewReplacer(anyPart, part, anyParts, ".*").Replace(regexp.QuoteMeta(strings.ToValidUTF8(escaped, "�")))
	}
	address, _, _ = strings.Cut(lead+rest, "#")
	origin, under := originPart.FindString(address), ""
	if base, err := url.Parse(s.job.BaseURL); origin == "" && err == nil {
		under = "(?:" + expression(strings.TrimSuffix(base.EscapedPath(), "/"), "") + ")?"
	} else if origin != "" {
		pattern.origin = regexp.MustCompile("(?i)^" + expression(usualPort.ReplaceAllString(origin, "$1$2"), "[^/]*") + "$")
	}
	path, query, _ := strings.Cut(address[len(origin):], "?")
	pattern.path = regexp.MustCompile("^" + under + expression(strings.TrimSuffix(path, "/"), "[^/]+") + "/?$")
	for pair := range strings.FieldsFuncSeq(strings.ReplaceAll(query, "+", " "), func(r rune) bool { return r == '&' }) {
		name, value, hasValue := strings.Cut(pair, "=")
		if text, err := url.PathUnescape(name); err == nil {
			name = text
		}
		if !hasValue {
			value = anyParts
		}
		if name != anyPart && name != anyParts {
			pattern.query[name] = regexp.MustCompile("(?s)^" + expression(value, ".*") + "$")
		}
	}
	return pattern, err
}

var usualPort = regexp.MustCompile(`(?i)^(?:(http://.*):80|(https://.*):443)$`)

func (p requestPattern) matches(request journey.PageRequest) bool {
	// A browser sends a lone percent sign as it is, which url.Parse refuses.
	origin := originPart.FindString(request.URL)
	path, query, _ := strings.Cut(request.URL[len(origin):], "?")
	if text, err := url.PathUnescape(path); err == nil {
		path = text
	}
	values, _ := url.ParseQuery(query) // The parameters that can be read are enough.
	for name, value := range p.query {
		if !slices.ContainsFunc(values[name], value.MatchString) {
			return false
		}
	}
	return (p.method == "" || strings.EqualFold(p.method, request.Method)) && (p.origin == nil || p.origin.MatchString(origin)) && p.path.MatchString(path)
}

func (s *step) console(ctx context.Context, fields *form.Console) error {
	var ignored []*regexp.Regexp
	for _, pattern := range fields.Ignore {
		text, err := s.fill(strings.ReplaceAll(pattern, "*", anyPart))
		if err != nil {
			return err
		}
		if strings.Trim(text, anyPart+" ") == "" {
			return fmt.Errorf("%s is empty, so it would ignore every error", pattern)
		}
		ignored = append(ignored, regexp.MustCompile("(?is)"+strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(text, "�")), anyPart, ".*")))
	}
	return s.await(ctx, true, func(probe journey.Probe, evidence *journey.Evidence) error {
		all, isWhole := probe.Errors()
		counted := slices.DeleteFunc(slices.Clone(all), func(text string) bool {
			return slices.ContainsFunc(ignored, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
		})
		evidence.Expected, evidence.Seen = "no console errors", strings.Join(counted, "\n")
		if len(counted) > 0 {
			first, _, _ := strings.Cut(s.shown(counted[0]), "\n")
			return &journey.Unmet{Cause: journey.Mismatch, IsFinal: true, Reason: fmt.Sprintf("expected no console errors, but saw %d: %s", len(counted), first)}
		}
		if evidence.Seen = "none"; len(all) > 0 {
			evidence.Seen = fmt.Sprintf("only %d that are ignored", len(all))
		}
		if !isWhole {
			return journey.ErrErrorsLost
		}
		return nil
	})
}
