package agent

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"approxima/internal/clock"
	"approxima/internal/journey"
)

// vetTyping is asked, besides the run's own rules, before a text goes into the page.
func (s *signing) vetTyping(text, address string) error {
	holds := func(value string) bool { return value != "" && strings.Contains(text, value) }
	if !s.allows(address) && slices.ContainsFunc([]string{s.credential.Username, s.credential.Password, s.code}, holds) {
		return errors.New(providerRefusal("the sign-in form is on", address))
	}
	if s.current.result.By == journey.ByModel && s.isSubmitted && holds(s.credential.Password) {
		return errors.New("the password has been sent, and is not sent twice")
	}
	return nil
}

func providerRefusal(what, address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		address = parsed.Hostname()
	}
	return fmt.Sprintf("%s %s, which is not the app's host. If that is its identity provider, add it to the credential's hosts", what, address)
}

// signingPage sees every op of a sign-in, whoever asks for it. It puts in the current code, and notes when the password goes.
type signingPage struct {
	Page
	signing *signing
}

func (p signingPage) Perform(ctx context.Context, choices []journey.Op, timeout time.Duration) journey.Outcome {
	s := p.signing
	holds := func(op journey.Op, value string) bool { return value != "" && strings.Contains(op.Value(), value) }
	if holds(choices[0], s.codeMark) {
		if err := s.takeCode(ctx); err != nil {
			return unsure(journey.Op{Kind: journey.Wait}, err)
		}
		for i, op := range choices {
			choices[i] = op.Rewritten(func(text string) string { return strings.ReplaceAll(text, s.codeMark, s.code) })
		}
	}
	var door journey.Door
	var shown journey.Outline
	isPassword := choices[0].Kind == journey.Fill && holds(choices[0], s.credential.Password) && !s.isSubmitted &&
		(s.credential.Password != s.credential.Username || !slices.Contains(journey.VariablesIn(s.current.typing.Value()), "USERNAME"))
	if isPassword {
		// A page that cannot be read takes no password either, and the op words that.
		shown, _ = p.Outline(ctx, s.job.Timeout)
		door, _ = p.Door(ctx, journey.DoorQuery{})
		if form := door.Form; form != nil && strings.HasPrefix(form.Action, "http") && s.allows(door.URL) && !s.allows(form.Action) {
			return unsure(journey.Op{Kind: journey.Fill}, errors.New(providerRefusal("the sign-in form is sent to", form.Action)))
		}
	}
	outcome := p.Page.Perform(ctx, choices, timeout)
	switch kind := choices[outcome.Choice].Kind; {
	case !outcome.Acted:
	case isPassword:
		s.typedAt, s.typedOn = &door, shown
	case s.typedAt != nil && slices.Contains([]journey.Kind{journey.Click, journey.DoubleClick, journey.Press, journey.Fill}, kind):
		// A page may send the form as its code is completed, but not for any other text.
		s.isSubmitted = s.isSubmitted || !choices[outcome.Choice].Optional && (kind != journey.Fill || holds(choices[outcome.Choice], s.code))
	}
	if outcome.Acted {
		s.isCodeSpent = s.isCodeSpent || holds(choices[outcome.Choice], s.code)
	}
	return outcome
}

// takeCode makes s.code one that the app has not seen, waiting for it if need be.
func (s *signing) takeCode(ctx context.Context) (err error) {
	if s.code != "" && !s.isCodeSpent && time.Since(s.codeTakenAt) < codeMargin/2 {
		return nil
	}
	at := reserveCode(s.authenticator, time.Now())
	if wait := time.Until(at); wait > 0 {
		s.say("Waiting for the next one-time code")
		if err := clock.Sleep(ctx, wait); err != nil {
			return err
		}
	}
	s.code, err = s.authenticator.CodeAt(at)
	s.codeTakenAt, s.isCodeSpent = at, false
	s.options.Redactor.Add("TOTP", s.code)
	s.protect()
	return err
}
