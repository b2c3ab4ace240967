package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"regexp"
	"strings"
	"time"

	"approxima/internal/compare"
	"approxima/internal/form"
	"approxima/internal/inbox"
	"approxima/internal/journey"
)

const (
	// Mail that crosses the internet is slow, and its servers limit how often they are asked.
	imapTime  = time.Minute
	imapPause = time.Second
)

var _ = leaf((*step).email)

// openedInbox is a watch, or why there is none.
type openedInbox struct {
	watch *inbox.Watch
	err   error
}

// watchInbox opens the inbox of a step that is still to come. What goes wrong is that step's to report.
func (s *step) watchInbox(ctx context.Context, fields *form.Email) {
	address, err := s.inboxAddress(fields)
	if err != nil {
		return
	}
	opened, isOpen := s.inboxes[address]
	if !isOpen {
		opened.watch, opened.err = inbox.OpenThrough(ctx, s.options.Inbox, address, fields.Inbox != "")
		s.inboxes[address] = opened
	}
	if recipient, err := s.recipient(fields); err == nil && opened.watch != nil {
		opened.watch.Expect(recipient)
	}
}

func (s *step) inboxAddress(fields *form.Email) (string, error) {
	if fields.Inbox == "" {
		return s.job.Inbox, nil
	}
	address, err := s.secretAddress(fields.Address())
	if err == nil && !strings.HasPrefix(strings.TrimSpace(address), "imap") {
		err = fmt.Errorf("%s must hold an address like imaps://USER:PASSWORD@HOST", fields.Inbox)
	}
	return address, err
}

func (s *step) recipient(fields *form.Email) (string, error) {
	written, err := s.fill(fields.Email)
	if err != nil {
		return "", err
	}
	address, err := mail.ParseAddress(written)
	if err != nil {
		return "", fmt.Errorf("%s is not an email address", journey.Quote(written))
	}
	return address.Address, nil
}

func (s *step) email(ctx context.Context, fields *form.Email) (err error) {
	if fields.Email, err = s.recipient(fields); err != nil {
		return err
	}
	for _, text := range []*string{&fields.Subject, &fields.From, &fields.Contains, &fields.Link} {
		written := *text
		if err := s.fillAll(text); err != nil {
			return err
		} else if written != "" && strings.TrimSpace(*text) == "" {
			return fmt.Errorf("%s is empty, so every message would fit it", journey.Quote(written))
		}
	}
	address, err := s.inboxAddress(fields)
	if err != nil {
		return err
	}
	opened, isOpen := s.inboxes[address]
	if !isOpen {
		return fmt.Errorf("%s must have its value when the journey starts, so that new messages can be told from old", fields.Inbox)
	}
	if opened.err != nil {
		return inboxFault(fields, errors.New(withoutPassword(opened.err, address)))
	}
	message, err := s.awaitEmail(ctx, opened.watch, fields)
	if message == nil {
		return err
	}
	evidence := journey.Evidence{Where: describeEmail(*message), Seen: s.cut(message.Text, 2000)}
	if fields.None {
		evidence.Status = journey.Failed
		s.note(evidence)
		return failure("expected no email to %s, but %s came", fields.Email, evidence.Where)
	}
	s.note(evidence)
	opened.watch.Take(*message, fields.Email)
	return s.useEmail(ctx, *message, fields)
}

func inboxFault(fields *form.Email, err error) error {
	if fields.Inbox == "" {
		return err
	}
	return fmt.Errorf("the inbox in %s cannot be read: %w", fields.Inbox, err)
}

func describeEmail(m inbox.Message) string {
	return fmt.Sprintf(`"%s" from %s`, m.Subject, cmp.Or(m.From, "nobody"))
}

// awaitEmail returns the first new message that fits. With none, its error is the step's verdict.
func (s *step) awaitEmail(ctx context.Context, watch *inbox.Watch, fields *form.Email) (*inbox.Message, error) {
	if err := s.letPageFinish(ctx); err != nil {
		return nil, err
	}
	timeout, pause := s.job.Timeout, outsidePause
	if fields.Inbox != "" {
		timeout, pause = max(timeout, imapTime), imapPause
	}
	timeout = form.TimeOr(fields.Timeout, timeout)
	var others []string
	for deadline, isDue := time.Now().Add(timeout), true; isDue; isDue = rest(ctx, pause, deadline) {
		messages, err := watch.New(ctx, fields.Email)
		if err != nil {
			return nil, inboxFault(fields, err)
		}
		others = nil
		for _, message := range messages {
			if message.Fault != nil {
				return nil, fmt.Errorf("the email %s cannot be read: %w", describeEmail(message), message.Fault)
			}
			lack := lackOf(message, fields)
			if lack == "" {
				return &message, nil
			}
			others = append(others, describeEmail(message)+" "+lack)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	evidence := journey.Evidence{Seen: cmp.Or(s.cut(strings.Join(others, "; "), 1000), "no new message")}
	var err error
	if !fields.None {
		evidence.Status, err = journey.Failed, failure("expected an email to %s within %s, but saw: %s", fields.Email, timeout, evidence.Seen)
	}
	s.note(evidence)
	return nil, err
}

// lackOf says why a message is not the one that a step means, or is empty.
func lackOf(m inbox.Message, fields *form.Email) string {
	has := compare.Shows
	if fields.None {
		has = compare.Mentions
	}
	switch {
	case fields.Subject != "" && !has(m.Subject, fields.Subject):
		return "lacks the subject " + journey.Quote(fields.Subject)
	case fields.From != "" && !m.IsFrom(fields.From):
		return "is not from " + fields.From
	case fields.Contains != "" && !has(m.Text, fields.Contains):
		return "does not say " + journey.Quote(fields.Contains)
	default:
		return ""
	}
}

func (s *step) useEmail(ctx context.Context, m inbox.Message, fields *form.Email) (err error) {
	parts := map[string]string{"text": m.Text, "subject": m.Subject}
	if fields.Saves("code") {
		if parts["code"], err = codeIn(m, fields.Pattern); err != nil {
			return err
		}
	}
	if isUsed := fields.Open || fields.Saves("link"); isUsed || fields.Link != "" {
		links := m.LinksLike(fields.Link)
		if len(links) == 0 {
			return failure("the email has no link %s", strings.TrimPrefix(journey.Quote(fields.Link), `""`))
		}
		if len(links) > 1 && isUsed {
			return fmt.Errorf("%d links of the email fit: %s. Name one with link, by its text or a part of its address", len(links), s.cut(strings.Join(links, ", "), 500))
		}
		parts["link"] = links[0]
	}
	for name, part := range fields.Save {
		s.define(name, parts[part])
	}
	if !fields.Open {
		return nil
	}
	if !s.allows(parts["link"]) {
		return errors.New(hostRefusal("the email's link leads to", parts["link"]))
	}
	return faultOf(s.attempt(ctx, journey.Op{Kind: journey.Open, Values: []string{withoutVariables(parts["link"])}}))
}

// withoutVariables keeps an address that the app wrote from being filled in.
func withoutVariables(address string) string {
	address = strings.NewReplacer("{", "%7B", "}", "%7D").Replace(address)
	return journey.VariablePattern.ReplaceAllStringFunc(address, journey.Escape)
}

func codeIn(m inbox.Message, written string) (string, error) {
	var pattern *regexp.Regexp
	if written != "" {
		pattern = regexp.MustCompile(written) // The step's Faults has compiled it.
	}
	switch codes := m.Codes(pattern); {
	case len(codes) == 1:
		return codes[0], nil
	case len(codes) > 1:
		return "", fmt.Errorf("the email has several codes, such as %s. Pick one out with pattern", strings.Join(codes[:2], " and "))
	case pattern != nil:
		return "", failure("nothing in the email matches %s", journey.Quote(written))
	default:
		return "", failure("the email has no evident code. If it has one of another shape, find it with pattern")
	}
}
