package agent

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

var (
	speaksOfSignOut = regexp.MustCompile(`(^|[^\pL])(` + journey.SignOutWords + `|(log|sign)(s|ging|ing)? (me |myself |the user )?out)($|[^a-z])|` + journey.SignOutAddress)
	speaksOfSignIn  = regexp.MustCompile(`(^|[^\pL])(` + journey.SignInWords + `|(logged|signed) out)($|[^a-z])`)
	namesSignIn     = regexp.MustCompile(`^(` + journey.SignInWords + `)$|` + journey.SignInAddress)
)

// mindingSession turns the end of a step that met a login page into a lost session. A step that passed
// is looked at only if a login page could be why: it is the last, the model's, or about an absence.
func (s *step) mindingSession(ctx context.Context, err error) error {
	f, isFault := errors.AsType[*fault](err)
	_, isKnown := errors.AsType[lostSession](err)
	isAtRisk := s.index >= len(s.steps)-1 || s.result.By == journey.ByModel || slices.ContainsFunc(s.done, passesOnAnyPage)
	if s.account == nil || isKnown || ctx.Err() != nil || err != nil && !isFault || err == nil && !isAtRisk {
		return err
	}
	why, unread := s.loginMet(ctx)
	switch {
	case why == "" && err == nil && unread != nil:
		return noVerdict("could not tell whether the journey is still signed in: %v", unread)
	case why == "":
		return err
	case isFault:
		why += "; " + f.reason
	}
	s.result.Suggestion = ""
	return lostSession{&fault{journey.Failed, why}}
}

func passesOnAnyPage(op journey.Op) bool {
	return op.Kind == journey.ExpectNot || op.Kind == journey.Expect && (op.Check.Subject == journey.Looks ||
		op.Check.Subject == journey.Count && (op.Check.Value == "0" || op.Check.Compare == journey.Less || op.Check.Compare == journey.AtMost))
}

// meetsLogin reports whether the journey is on a login page that it did not ask for.
func (s *step) meetsLogin(ctx context.Context) bool {
	why, _ := s.loginMet(ctx) // A page that cannot be read fails the step anyway.
	return why != ""
}

// loginMet says how the page asks for a sign-in, unless the journey has brought that about on purpose.
func (s *step) loginMet(ctx context.Context) (string, error) {
	if s.account == nil || slices.ContainsFunc(s.reached, (*step).signsOut) || s.signsOut() {
		return "", nil
	}
	door, err := s.page.Door(ctx, journey.DoorQuery{})
	if err != nil {
		return "", err
	}
	why, isSure := s.asks(door, s.account.login)
	// Another site's sign-in is no concern of this login, unless the app has sent the journey there.
	if why == "" || !s.allows(door.URL) && (!isSure || s.opened(door.URL)) || s.expectsLogin(door) || !isSure && s.isStillSignedIn(ctx, door) {
		return "", nil
	}
	return why, nil
}

// isStillSignedIn settles a doubt by the start page, in a tab of its own. Some pages offer "Log in" to everyone.
func (s *step) isStillSignedIn(ctx context.Context, doubted journey.Door) bool {
	if s.account.harmless[doubted.Document+doubted.URL] {
		return true
	}
	open := journey.Op{Kind: journey.Open, How: journey.InNewTab, Values: []string{s.startAddress()}}
	if s.page.Perform(ctx, []journey.Op{open}, s.job.Timeout).Cause != "" {
		return false
	}
	door, err := s.page.Door(ctx, journey.DoorQuery{Timeout: s.job.Timeout})
	s.page.Perform(ctx, []journey.Op{{Kind: journey.Tab, How: journey.Close}}, s.job.Timeout)
	why, _ := s.asksAtStart(door, s.account.login)
	s.account.harmless[doubted.Document+doubted.URL] = err == nil && why == ""
	return err == nil && why == ""
}

// opened reports whether one of the journey's steps went to an address by name.
func (s *step) opened(address string) bool {
	return slices.ContainsFunc(s.reached, func(earlier *step) bool {
		return slices.ContainsFunc(earlier.done, func(op journey.Op) bool { return op.Kind == journey.Open && isSamePage(address, s.filled(op.Value())) })
	})
}

// namedBy is what an op clicks, chooses or opens, in lower case.
func (s *step) namedBy(op journey.Op) string {
	switch {
	case op.Kind == journey.Open, op.Kind == journey.Select:
		return strings.ToLower(s.filled(op.Value()))
	case op.Kind == journey.Click && op.Target != nil:
		return strings.ToLower(s.filled(op.Target.Name + op.Target.CSS))
	default:
		return ""
	}
}

// signsOut reports whether the step has signed out, by what it used or, where a model chose that, by its own words.
func (s *step) signsOut() bool {
	return slices.ContainsFunc(s.done, func(op journey.Op) bool { return speaksOfSignOut.MatchString(s.namedBy(op)) }) ||
		s.acted && s.result.By != journey.ByLiteral && !s.job.Journey.IsTask(s.index) && speaksOfSignOut.MatchString(strings.ToLower(s.Text))
}

// expectsLogin reports whether the journey went to the login page by name, or has checked for it since it last moved.
func (s *step) expectsLogin(door journey.Door) bool {
	for _, earlier := range slices.Backward(s.reached) {
		isAsked := earlier.result.By == journey.ByLiteral || speaksOfSignIn.MatchString(strings.ToLower(earlier.Text))
		for _, op := range slices.Backward(earlier.done) {
			switch name := s.namedBy(op); {
			case op.Kind == journey.Expect && isAsked && s.isAboutLogin(op, door):
				return true
			case name != "" && op.Kind != journey.Select, op.Kind == journey.Reload, op.Kind == journey.Back:
				return isAsked && namesSignIn.MatchString(name)
			}
		}
	}
	return false
}

// isAboutLogin reports whether a check names the sign-in, or most of a line of its form or of a message beside it.
func (s *step) isAboutLogin(op journey.Op, door journey.Door) bool {
	names := []string{s.filled(op.Check.Value)}
	if op.Target != nil {
		names = append(names, s.filled(op.Target.Name))
	}
	return !passesOnAnyPage(op) && slices.ContainsFunc(names, func(name string) bool {
		return speaksOfSignIn.MatchString(strings.ToLower(name)) || name != "" && door.Form != nil && slices.ContainsFunc(door.Form.Texts, func(line string) bool {
			return compare.Mentions(line, name) && 2*len(name) >= len(line)
		})
	})
}

// mayGoOn stops a model at a login page: one that the journey has met, or one that has refused the password.
func (c *conversation) mayGoOn(ctx context.Context) error {
	if c.account == nil && c.signing == nil {
		return nil
	}
	if _, err := c.read(ctx); err != nil {
		return err
	}
	if c.signing != nil {
		door, err := c.page.Door(ctx, journey.DoorQuery{})
		if err == nil && c.signing.wasRefused(door) && !c.isExpectation() {
			return &fault{journey.Failed, "the password was refused"}
		}
		return err
	}
	why, err := c.loginMet(ctx)
	if why != "" {
		return lostSession{&fault{journey.Failed, why}}
	}
	return err
}
