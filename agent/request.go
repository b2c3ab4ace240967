package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
)

var _ = leaf((*step).request)

func (s *step) request(ctx context.Context, fields *form.Request) error {
	request, err := s.requestOf(fields)
	if err != nil {
		return err
	}
	statuses := form.Statuses(fields.Status)
	if statuses == nil {
		statuses = []string{"2xx"}
	}
	request.Follows = func(status int) bool { return !isAmongStatuses(statuses, status) }
	// What the last action sent must have arrived, and its cookies have come back.
	if settled := s.perform(ctx, []journey.Op{{Kind: journey.Wait}}, s.job.Timeout); settled.Cause != "" && settled.Cause != journey.Missing {
		return faultOf(settled)
	}
	if err := s.act(ctx); err != nil {
		return err
	}
	answer, err := s.page.Send(ctx, request)
	line := s.shown(request.Method + " " + request.URL)
	sent := journey.Evidence{Caption: line, Seen: s.shown(string(request.Body))}
	if err != nil {
		sent.Status = journey.Indeterminate
		s.note(sent)
		return fmt.Errorf("%s: %s", line, s.shown(err.Error()))
	}
	// Saving comes first, so that what it makes secret is kept out of the evidence.
	subject := datacheck.Subject{Body: answer.Body, Headers: answer.Headers}
	saveErr := s.saveData(subject, fields.Save)
	s.note(sent)
	status := strings.TrimSpace(fmt.Sprint(answer.Status, " ", http.StatusText(answer.Status)))
	answered := journey.Evidence{
		Op: journey.Expect, Caption: "The answer", Where: s.shown(answer.URL),
		Expected: "the status " + strings.Join(statuses, " or "), Seen: s.shown(strings.TrimSpace(status + "\n" + string(answer.Body))),
	}
	if !isAmongStatuses(statuses, answer.Status) {
		answered.Status = journey.Failed
		s.note(answered)
		return failure("expected %s, but %s was answered with %s", answered.Expected, line, status)
	}
	s.note(answered)
	findings, err := s.checkData(subject, fields.Expect)
	s.noteFindings(findings)
	if mismatch, isMismatch := errors.AsType[*datacheck.Mismatch](cmp.Or(err, saveErr)); isMismatch {
		return failure("%s", s.shown(mismatch.Reason))
	}
	return cmp.Or(err, saveErr)
}

func isAmongStatuses(statuses []string, status int) bool {
	return slices.Contains(statuses, strconv.Itoa(status)) || slices.Contains(statuses, fmt.Sprint(status/100, "xx"))
}

func (s *step) requestOf(fields *form.Request) (request journey.Request, err error) {
	method, address := form.RequestLine(fields.Request)
	request = journey.Request{Method: cmp.Or(method, http.MethodGet), Headers: http.Header{}, Timeout: s.job.Timeout, Vet: func(address string) error {
		if !s.allows(address) {
			return errors.New(hostRefusal("a request may not go to", address))
		}
		return nil
	}}
	if request.URL, err = s.fillAddress(address); err != nil {
		return request, err
	}
	var kind string
	if request.Body, kind, err = s.bodyOf(fields); err != nil {
		return request, err
	}
	if kind != "" {
		request.Headers.Set("Content-Type", kind)
	}
	for name, value := range fields.Headers {
		if value, err = s.fill(value); err != nil {
			return request, err
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return request, fmt.Errorf("the header %s cannot be sent, since its value holds a line break or a control character", name)
		}
		request.Headers.Set(name, value)
	}
	return request, nil
}

func (s *step) bodyOf(fields *form.Request) (body []byte, kind string, err error) {
	switch {
	case fields.JSON != nil:
		body, err = datacheck.FillJSON(fields.JSON, s.lookup)
		return body, "application/json", err
	case fields.Form != nil:
		values := url.Values{}
		for name, value := range fields.Form {
			if err := s.fillAll(&name, &value); err != nil {
				return nil, "", err
			}
			values.Set(name, value)
		}
		return []byte(values.Encode()), "application/x-www-form-urlencoded", nil
	case fields.Body != "":
		text, err := s.fill(fields.Body)
		return []byte(text), "text/plain; charset=utf-8", err
	}
	return nil, "", nil
}

// leadOf takes off the variable that an address begins with, whose value is an address itself and so is not escaped.
func (s *step) leadOf(address string) (lead, rest string, err error) {
	at := journey.VariablePattern.FindStringIndex(address)
	if at == nil || at[0] > 0 {
		return "", address, nil
	}
	lead, err = s.fill(address[:at[1]])
	if lower := strings.ToLower(lead); err == nil && !strings.HasPrefix(lead, "/") && !strings.HasPrefix(lower, "http://") && !strings.HasPrefix(lower, "https://") {
		err = fmt.Errorf("%s begins the address, so it must hold a path or an http or https address", address[:at[1]])
	}
	return lead, address[at[1]:], err
}

// fillAddress makes an address absolute, with each variable as one part of its path or query.
func (s *step) fillAddress(address string) (string, error) {
	lead, rest, err := s.leadOf(address)
	if err != nil {
		return "", err
	}
	path, _, _ := strings.Cut(rest, "?")
	for _, name := range journey.VariablesIn(path) {
		if value, known := s.lookup(name); known && !strings.Contains(lead, "?") && slices.Contains([]string{"", ".", ".."}, value) {
			return "", fmt.Errorf("the variable %s is %q, which would make this another path", name, value)
		}
	}
	rest, err = datacheck.Fill(rest, s.lookup, func(value string) string {
		return strings.NewReplacer("+", "%20", "%3A", ":").Replace(url.QueryEscape(value))
	})
	if err != nil {
		return "", err
	}
	return journey.AddressOf(s.home(), strings.ReplaceAll(lead+rest, " ", "%20"))
}

// home is the base URL or, for a journey with none, the origin of its start.
func (s *step) home() string {
	if start, err := url.Parse(s.filled(s.job.Journey.Start)); s.job.BaseURL == "" && err == nil && start.Host != "" {
		return start.Scheme + "://" + start.Host
	}
	return s.job.BaseURL
}
