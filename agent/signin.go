package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"approxima/internal/authenticator"
	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// signing is the run that signs in for another, on its page and within its limits.
// Only it has the credential's variables and hosts, and only its captions are seen.
type signing struct {
	*run
	outer      *run
	credential journey.Credential
	// private knows the user name, which is kept from models, pictures and reasons only while signing in.
	private       *secret.Redactor
	authenticator authenticator.Key
	// codeMark is the value of $TOTP. The current code takes its place at the moment of typing.
	codeMark, code string
	codeTakenAt    time.Time
	isCodeSpent    bool
	// typedAt and typedOn are the page as the password was about to be typed, or nil.
	typedAt *journey.Door
	typedOn journey.Outline
	// isSubmitted says that the password may have been sent.
	isSubmitted bool
}

func (r *run) newSigning() *signing {
	inner, credential := *r, *r.job.Credential
	s := &signing{run: &inner, outer: r, credential: credential, private: secret.NewRedactor(), codeMark: rand.Text()}
	s.signing, s.page = s, signingPage{r.page, s}
	s.job.Journey = credential.SignInSteps(r.job.Journey.Device)
	s.job.Journey.Start = r.job.Journey.Start
	s.steps, s.keys = s.job.Journey.Sentences(), s.job.Journey.Keys()
	s.job.AllowedHosts, s.job.NoSuggestions = slices.Concat(r.job.AllowedHosts, credential.Hosts), true
	if s.job.Mode == journey.ModeModel {
		// That mode is for trying a model on the journey's own steps.
		s.job.Mode = journey.ModeAuto
	}
	s.variables, s.job.Variables, s.passwords = maps.Clone(r.variables), map[string]string{}, maps.Clone(r.passwords)
	maps.Copy(s.job.Variables, r.job.Variables)
	s.current = &step{run: s.run, result: &journey.StepResult{By: journey.ByLiteral}}
	s.options.Emit = func(event journey.Event) {
		if captioned, isCaption := event.(journey.Captioned); isCaption {
			s.say(captioned.Caption)
		}
	}
	if r.job.Login == nil {
		s.private.Add("USERNAME", credential.Username)
	}
	s.guardSecrets()
	given := map[string]string{"USERNAME": credential.Username, "PASSWORD": credential.Password}
	if credential.TOTP != "" {
		given["TOTP"] = s.codeMark
	}
	for name, value := range given {
		if value != "" {
			s.variables[name], s.job.Variables[name], s.job.Secrets = value, value, append(slices.Clip(s.job.Secrets), name)
		}
	}
	return s
}

// handBack gives the journey's run what was spent and recorded.
func (s *signing) handBack() {
	s.outer.result.ModelCalls, s.outer.result.Usage = s.result.ModelCalls, s.result.Usage
	if s.outer.account != nil {
		s.outer.recorded = s.recorded
	}
}

func (s *signing) say(caption string) {
	s.outer.options.Emit(journey.Captioned{Caption: s.credential.Name + ": " + s.redact(caption)})
}

// redact makes a text fit for a model or a reason.
func (r *run) redact(text string) string {
	if text = r.options.Redactor.Redact(text); r.signing != nil {
		return r.signing.private.Redact(text)
	}
	return text
}

func (s *signing) look(ctx context.Context) (journey.Door, error) {
	return s.page.Door(ctx, journey.DoorQuery{Timeout: s.job.Timeout})
}

func (s *signing) open(ctx context.Context, address string) (journey.Door, error) {
	if err := faultOf(s.current.perform(ctx, []journey.Op{{Kind: journey.Open, Values: []string{address}}}, s.job.Timeout)); err != nil {
		return journey.Door{}, err
	}
	return s.look(ctx)
}

// doStep does one of the credential's sentences as any step is done.
func (s *signing) doStep(ctx context.Context, index int) error {
	between := s.current
	defer func() { s.current = between }()
	s.current = &step{run: s.run, Step: s.steps[index], index: index, result: &journey.StepResult{}}
	return s.current.doByFirstMeans(ctx)
}

func (s *signing) signIn(ctx context.Context) (login journey.Login, err error) {
	if s.credential.ByHand() {
		return login, noVerdict("%s has no saved login, and no user name or password; run `approxima credential capture %s`", journey.Quote(s.credential.Name), journey.ShellWord(s.credential.Name))
	}
	if s.credential.TOTP != "" {
		if s.authenticator, err = authenticator.Read(s.credential.TOTP); err != nil {
			return login, err
		}
	}
	s.say("Signing in")
	before, err := s.open(ctx, s.job.Journey.Start)
	if err != nil {
		return login, err
	}
	wasNamed, door := s.namesUser(ctx), before
	page := s.credential.Login
	if s.credential.Skill != nil {
		page = cmp.Or(s.credential.Skill.Start, page)
	}
	if address, _ := journey.AddressOf(s.job.BaseURL, page); page != "" && !isSamePage(door.URL, address) { // Opening it words the error.
		if door, err = s.open(ctx, page); err != nil {
			return login, err
		}
	}
	if s.credential.Skill != nil {
		err = s.followSkill(ctx)
	} else {
		err = s.passForms(ctx, door)
	}
	if err != nil {
		return login, err
	}
	return s.confirm(ctx, before, wasNamed)
}

func (s *signing) followSkill(ctx context.Context) error {
	for index := range s.job.Journey.Steps {
		if err := s.doStep(ctx, index); err != nil {
			return s.explain(ctx, err, fmt.Sprintf("step %d of the skill %s", index+1, journey.Quote(s.credential.Skill.Name)))
		}
	}
	return s.awaitWelcome(ctx)
}

// explain words the fault of a skill's or a model's step. A refused password is the likelier cause, if the page shows one.
func (s *signing) explain(ctx context.Context, err error, where string) error {
	f, isFault := errors.AsType[*fault](err)
	if !isFault || ctx.Err() != nil {
		return err
	}
	if door, err := s.page.Door(ctx, journey.DoorQuery{}); err == nil && s.wasRefused(door) {
		return s.refusal(ctx, door, s.typedOn)
	}
	if !s.isSubmitted {
		return noVerdict("%s: %s", where, f.reason)
	}
	return &fault{f.status, where + ": " + f.reason + s.remark(ctx)}
}

// wasRefused reports whether the password has been sent, and the page asks for one again.
func (s *signing) wasRefused(door journey.Door) bool {
	return s.isSubmitted && door.HasPassword && !door.ShowsExit && (door.Form == nil || door.Form.Code == nil) &&
		(door.Sent > s.typedAt.Sent || door.Document != s.typedAt.Document)
}

// awaitWelcome lets the app answer what a skill or a model has sent.
func (s *signing) awaitWelcome(ctx context.Context) error {
	if s.typedAt == nil {
		_, err := s.page.Door(ctx, journey.DoorQuery{Timeout: s.job.Timeout, Thorough: true})
		return err
	}
	door, err := s.awaitAnswer(ctx, *s.typedAt, s.typedOn)
	if form := door.Form; err == nil && (isTurnedDown(door) || form != nil && form.Sure && !door.ShowsExit) {
		return s.refusal(ctx, door, s.typedOn)
	}
	return err
}

// namesUser reports whether the page shows the user name.
func (s *signing) namesUser(ctx context.Context) bool {
	outline, err := s.page.Outline(ctx, s.job.Timeout)
	return err == nil && s.credential.Username != "" && slices.ContainsFunc(outline.Lines, func(line journey.Line) bool {
		return compare.Mentions(line.Text, s.credential.Username) && !soundsRefused.MatchString(line.Text)
	})
}

// confirm establishes that the sign-in worked, against the start page as it was before, and leaves the page there.
func (s *signing) confirm(ctx context.Context, before journey.Door, wasNamed bool) (login journey.Login, err error) {
	landing, err := s.look(ctx)
	if err != nil {
		return login, err
	}
	remark := s.remark(ctx)
	door, err := s.open(ctx, s.job.Journey.Start)
	if err != nil {
		return login, err
	}
	asked, wasShut := s.asksAtStart(before, journey.Login{Forbids: true})
	wasShut = wasShut || before.Status == http.StatusForbidden && door.Status < http.StatusBadRequest
	why, isSure := s.asksAtStart(door, login)
	stillOffers := why != ""
	switch {
	case isSure:
	case s.credential.Check != "":
		if why, err = s.doubtCheck(ctx); err != nil {
			return login, err
		}
	case door.Form != nil && door.Form.Sure && !isSamePage(door.URL, s.startAddress()):
	case wasShut && (why == "" || isSamePage(door.URL, s.startAddress()) && !isSamePage(before.URL, door.URL)), !wasNamed && s.namesUser(ctx):
		why = ""
	case why != "" && remark == "":
		why += "; if it does so even when signed in, give the credential a check"
	case why != "":
	case door.Status >= http.StatusInternalServerError:
		return login, noVerdict("the start page answers HTTP %d", door.Status)
	case asked != "" && before.Status != http.StatusForbidden || door.HasExit && !before.HasExit:
	case remark != "":
		why = "nothing shows that it worked"
	case !landing.HasExit && (s.typedAt == nil || isSamePage(landing.URL, s.typedAt.URL) && s.isLoginPage(landing.URL)):
		return login, noVerdict("nothing shows whether it worked, since the start page is the same signed in or out; give the credential a check")
	}
	if why != "" {
		return login, &fault{journey.Failed, "after signing in, " + why + remark}
	}
	if login, err = s.page.SaveLogin(ctx); err != nil {
		return login, fmt.Errorf("saving the login: %w", err)
	}
	login.OffersSignIn, login.Forbids = stillOffers, before.Status == http.StatusForbidden && door.Status != http.StatusForbidden
	return login, nil
}
