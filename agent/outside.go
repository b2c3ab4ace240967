package agent

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"approxima/internal/clock"
	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// outsidePause lies between two looks at a database or the built-in inbox.
const outsidePause = 150 * time.Millisecond

// reachOutside comes before the first step: it makes secrets of the addresses of databases and inboxes,
// and starts to watch the inboxes. It returns what ends that.
func (r *run) reachOutside(ctx context.Context) func() {
	r.inboxes = map[string]openedInbox{}
	for each := range r.job.Journey.AllSteps() {
		if each.Form == nil {
			continue
		}
		s := &step{run: r, Step: *each}
		switch _, fields, _ := form.Read(each.Form.Fields); fields := fields.(type) {
		case *form.SQL:
			_, _ = s.secretAddress(fields.Address()) // The step will say that it has no value.
		case *form.Email:
			s.watchInbox(ctx, fields)
		}
	}
	return func() {
		for _, opened := range r.inboxes {
			if opened.watch != nil {
				opened.watch.Close()
			}
		}
	}
}

// secretAddress is the value of a variable that holds an address with a password. It is a secret from now on, declared or not.
func (s *step) secretAddress(name string) (string, error) {
	address, err := s.fill("${" + name + "}")
	if err != nil || name == "" {
		return "", err
	}
	if !slices.Contains(s.job.Secrets, name) {
		s.job.Secrets = append(slices.Clone(s.job.Secrets), name)
	}
	s.options.Redactor.Add(name, address)
	if parsed, err := url.Parse(strings.TrimSpace(address)); err == nil {
		password, _ := parsed.User.Password()
		// Masking a password such as "test" would blank that word on every page. withoutPassword keeps it out of errors.
		for _, password := range []string{password, parsed.Query().Get("password"), parsed.Query().Get("sslpassword")} {
			if !secret.Ordinary(password) {
				s.options.Redactor.Add(name+"_PASSWORD", password)
			}
		}
	}
	s.protect()
	return address, nil
}

// withoutPassword is the error of a connection, on one line.
func withoutPassword(err error, address string) string {
	redactor := secret.NewRedactor()
	if parsed, unreadable := url.Parse(strings.TrimSpace(address)); unreadable == nil {
		password, _ := parsed.User.Password()
		redactor.Add("PASSWORD", password)
	}
	return strings.Join(strings.Fields(redactor.Redact(err.Error())), " ")
}

// letPageFinish waits for what the last action has sent, so that what lies outside the page has felt it.
func (s *step) letPageFinish(ctx context.Context) error {
	if outcome := s.perform(ctx, []journey.Op{{Kind: journey.Wait}}, s.job.Timeout); outcome.Cause == journey.Broken {
		return faultOf(outcome)
	}
	return nil
}

// rest waits for the next look, and reports whether there is time for one.
func rest(ctx context.Context, pause time.Duration, deadline time.Time) bool {
	left := time.Until(deadline)
	return clock.Sleep(ctx, min(pause, left)) == nil && left > 0 && ctx.Err() == nil
}

// inspection is what a step's expect and save made of some data.
type inspection struct {
	findings []datacheck.Finding
	err      error
}

// inspect saves at once, so that a secret among the values is known before any evidence shows it.
func (s *step) inspect(subject datacheck.Subject, expect map[string]form.Value, save map[string]string) (i inspection) {
	if i.findings, i.err = s.checkData(subject, expect); i.err == nil {
		i.err = s.saveData(subject, save)
	}
	return i
}

func (i inspection) isMismatch() bool {
	_, is := errors.AsType[*datacheck.Mismatch](i.err)
	return is
}

// accept leaves an inspection's evidence.
func (s *step) accept(i inspection) error {
	for _, finding := range i.findings {
		finding.Seen = s.shown(finding.Seen)
		evidence := journey.Evidence{Caption: "Expect " + finding.Expected, Expected: finding.Expected, Seen: finding.Seen}
		if !finding.Holds {
			evidence.Status, i.err = journey.Failed, finding.Err()
		}
		s.note(evidence)
	}
	if i.isMismatch() {
		return failure("%s", i.err)
	}
	return i.err
}
