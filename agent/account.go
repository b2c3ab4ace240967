package agent

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/authenticator"
	"approxima/internal/journey"
)

// account is what a run that is signed in knows of its login.
type account struct {
	login journey.Login
	// harmless are the pages that offered a sign-in while the login was good.
	harmless map[string]bool
}

type namedSecret struct{ name, value string }

// accountSecrets are those of the credential and of its login.
func (r *run) accountSecrets() []namedSecret {
	var held []namedSecret
	if credential := r.job.Credential; credential != nil {
		held = append(held, namedSecret{"PASSWORD", credential.Password}, namedSecret{"TOTP_SECRET", credential.TOTP})
		if a, err := authenticator.Read(credential.TOTP); err == nil {
			held = append(held, namedSecret{"TOTP_SECRET", a.Secret})
		}
	}
	if r.job.Login != nil {
		for _, token := range r.job.Login.Secrets {
			held = append(held, namedSecret{"LOGIN", token})
		}
	}
	return held
}

// enter brings the run to its start page, signed in.
func (r *run) enter(ctx context.Context) (journey.Status, string) {
	s := r.newSigning()
	defer s.handBack()
	if r.job.Login != nil {
		return s.resume(ctx)
	}
	login, err := s.signIn(ctx)
	if err != nil {
		status, reason := conclude(ctx, err, "the sign-in")
		if f, isFault := errors.AsType[*fault](err); isFault && ctx.Err() == nil {
			reason = f.reason
		}
		// The user name stays masked in the page, for the screenshot.
		failure := journey.SignInFailed{Reason: loginFailed + ": " + s.redact(reason), Status: status, Submitted: s.isSubmitted}
		r.options.Emit(failure)
		if ctx.Err() != nil {
			return status, reason
		}
		return status, failure.Reason
	}
	r.job.Login, r.account = &login, &account{login, map[string]bool{}}
	r.guardSecrets()
	s.say("Signed in")
	r.options.Emit(journey.SignedIn{Login: login})
	return journey.Passed, ""
}

// resume starts from the job's saved login.
func (s *signing) resume(ctx context.Context) (journey.Status, string) {
	login := *s.job.Login
	s.say("Using the saved login")
	if err := s.page.RestoreLogin(ctx, login); err != nil {
		return conclude(ctx, fmt.Errorf("restoring the saved login: %w", err), "the start")
	}
	door, err := s.open(ctx, s.job.Journey.Start)
	if err != nil {
		return conclude(ctx, err, "the start")
	}
	why, isSure := s.asksAtStart(door, login)
	if !isSure && s.credential.Check != "" {
		if why, err = s.doubtCheck(ctx); err != nil {
			return conclude(ctx, err, "the start")
		}
	}
	if why != "" {
		s.outer.options.Emit(journey.LoginExpired{})
		return journey.Indeterminate, fmt.Sprintf("The saved login of %s has expired: %s", journey.Quote(s.credential.Name), s.redact(why))
	}
	s.outer.account = &account{login, map[string]bool{}}
	s.outer.protect()
	return journey.Passed, ""
}

// doubtCheck says how the credential's check does not hold, or returns "".
func (s *signing) doubtCheck(ctx context.Context) (string, error) {
	err := s.doStep(ctx, len(s.steps)-1)
	f, isFault := errors.AsType[*fault](err)
	switch {
	case !isFault || ctx.Err() != nil:
		return "", err
	case f.status == journey.Failed:
		return "the credential's check does not hold: " + f.reason, nil
	default:
		return "", &fault{f.status, "the credential's check: " + f.reason}
	}
}

var signInAddress = regexp.MustCompile(journey.SignInAddress)

// asks says how a page asks for a sign-in, or returns "". Where it is not sure, the credential's check knows better.
func (r *run) asks(door journey.Door, login journey.Login) (why string, isSure bool) {
	form := door.Form
	isOffered := slices.ContainsFunc(door.Entries, func(entry journey.DoorEntry) bool {
		return entry.Plain && !door.ShowsExit && (entry.Target != nil || !door.HasExit)
	})
	switch {
	case door.Status == http.StatusUnauthorized:
		return "the app answers HTTP 401", true
	case r.isAtProvider(door.URL) && (form != nil || door.HasPassword):
		return "the identity provider asks for a sign-in", true
	case form != nil && form.Sure && (form.Password != nil || form.Username != nil),
		r.isLoginPage(door.URL) && signInAddress.MatchString(strings.ToLower(door.URL)) && !door.HasExit && (form != nil || door.HasPassword || len(door.Entries) > 0):
		return "the page shows a sign-in form", true
	case door.Status == http.StatusForbidden && login.Forbids && !door.HasExit:
		return "the app answers HTTP 403", false
	case login.OffersSignIn:
		return "", false
	case form != nil && form.Password != nil && form.Username != nil && !door.HasExit:
		return "the page shows a sign-in form", false
	case isOffered:
		return "the page offers " + journey.Quote(door.Entries[0].Name), false
	default:
		return "", false
	}
}

// asksAtStart is asks for the page that opening the start has led to.
func (r *run) asksAtStart(door journey.Door, login journey.Login) (why string, isSure bool) {
	why, isSure = r.asks(door, login)
	start := r.startAddress()
	switch {
	case isSure || isSamePage(door.URL, start):
		return why, isSure
	case r.isAtProvider(door.URL):
		return "the start page leads to the identity provider", true
	case signInAddress.MatchString(strings.ToLower(door.URL)), r.isLoginPage(door.URL) && door.HasPassword:
		return "the start page leads to the login page", true
	case door.Form != nil && door.Form.Sure && door.Form.Code != nil:
		return "the start page asks for a one-time code", false
	default:
		return why, false
	}
}

func (r *run) startAddress() string {
	start, _ := journey.AddressOf(r.job.BaseURL, r.current.filled(r.job.Journey.Start)) // With no start, no page is opened.
	return start
}

func (r *run) isAtProvider(address string) bool {
	at, err := url.Parse(address)
	home, homeErr := url.Parse(r.startAddress())
	return err == nil && homeErr == nil && at.Host != home.Host && journey.OnHosts(address, r.job.Credential.Hosts)
}

func (r *run) isLoginPage(address string) bool {
	login, err := journey.AddressOf(r.job.BaseURL, r.job.Credential.Login)
	return signInAddress.MatchString(strings.ToLower(address)) || r.job.Credential.Login != "" && err == nil && isSamePage(address, login)
}

// isSamePage reports whether an address is that of a page, perhaps with more parameters.
func isSamePage(address, page string) bool {
	at, err := url.Parse(address)
	wanted, wantedErr := url.Parse(page)
	if err != nil || wantedErr != nil {
		return false
	}
	for name := range wanted.Query() {
		if at.Query().Get(name) != wanted.Query().Get(name) {
			return false
		}
	}
	route := func(u *url.URL) string {
		fragment, _, _ := strings.Cut(u.Fragment, "?")
		return u.Host + strings.TrimSuffix(u.Path, "/") + "#" + strings.Trim(fragment, "/")
	}
	return route(at) == route(wanted)
}
