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
	"time"

	"approxima/internal/clock"
	"approxima/internal/journey"
)

const (
	mostStages = 10
	// glance is how long an op waits before a banner that may be in its way is put away.
	glance     = 400 * time.Millisecond
	lookPause  = 100 * time.Millisecond
	saidLength = 300
	// leastAnswerTime keeps a short step timeout from giving up on an app that hashes passwords slowly.
	leastAnswerTime = 15 * time.Second
)

var soundsRefused = regexp.MustCompile(`(?i)error|fail|wrong|invalid|incorrect|unable|denied|locked|disabled|sorry|unknown|too many|try again|not (match|found|recogni|valid|correct)|` +
	`falsch|ungültig|fehl|erreur|invalide|inválid|errat|onjuist|неверн|ошибк|错误|間違|正しく`)

// progress is what a sign-in by forms has sent so far.
type progress struct {
	name, code bool
	followed   []string
}

// passForms goes from stage to stage until the password, and any code, have been taken.
func (s *signing) passForms(ctx context.Context, door journey.Door) error {
	var sent progress
	var shown journey.Outline
	for range mostStages {
		form, entry := s.formOf(door, sent), s.entryOf(door, sent)
		var err error
		switch {
		case (s.isSubmitted || sent.name) && isTurnedDown(door):
			return s.refusal(ctx, door, shown)
		case entry != nil:
			sent.followed = append(sent.followed, door.URL+entry.Name)
			door, err = s.follow(ctx, door, *entry)
		case form == nil && s.isSubmitted && !s.isAtProvider(door.URL):
			return nil
		case form == nil && s.isSubmitted:
			return s.handOver(ctx, door, "the identity provider did not lead back to the app")
		case form == nil:
			return s.handOver(ctx, door, "no sign-in form was recognised")
		case form.WantsMore && !s.isSubmitted:
			return s.handOver(ctx, door, "the sign-in form asks for more than a user name and a password")
		case form.Code != nil && s.credential.TOTP == "" && (form.Password == nil || s.typedAt != nil && s.typedAt.Form.Code == nil):
			return noVerdict("the app asks for a one-time code; give the credential its totp secret, or run `approxima credential capture %s`", journey.ShellWord(s.credential.Name))
		case form.Code != nil && s.credential.TOTP != "" && !sent.code, !s.isSubmitted && (form.Password != nil || form.Code == nil && !sent.name):
			if shown, err = s.page.Outline(ctx, s.job.Timeout); err == nil {
				err = s.send(ctx, door, &sent)
			}
			if err == nil {
				door, err = s.awaitAnswer(ctx, door, shown)
			}
		default:
			return s.refusal(ctx, door, shown)
		}
		if err != nil {
			return err
		}
	}
	return noVerdict("the sign-in did not end within %d pages", mostStages)
}

// formOf is the page's form, if it may be the next stage.
func (s *signing) formOf(door journey.Door, sent progress) *journey.DoorForm {
	form := door.Form
	isExpected := false
	switch {
	case form == nil:
	case form.Password == nil && form.Code != nil && !s.isSubmitted:
		isExpected = form.Sure && sent.name
	case form.Password == nil && form.Code != nil:
		isExpected = form.Sure && (s.credential.TOTP != "" || !door.ShowsExit) || s.credential.TOTP != "" && !door.HasExit && (!sent.code || s.isLoginPage(door.URL))
	case s.isSubmitted:
		isExpected = form.Sure || form.Password != nil && !door.HasExit && isSamePage(door.URL, s.typedAt.URL)
	case form.Sure, form.Password != nil && (form.Username != nil || sent.name):
		isExpected = true
	default:
		// A lone field is taken for the user name or the password only where a sign-in is due.
		isExpected = s.isLoginPage(door.URL) || s.isAtProvider(door.URL) || len(sent.followed) > 0 || form.Password != nil && s.credential.Username == ""
	}
	if !isExpected {
		return nil
	}
	return form
}

// entryOf is the control to follow before any form is filled, or nil.
func (s *signing) entryOf(door journey.Door, sent progress) *journey.DoorEntry {
	if sent.name || s.isSubmitted {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(door.Entries), func(entry journey.DoorEntry) bool { return slices.Contains(sent.followed, door.URL+entry.Name) })
	if at := slices.IndexFunc(entries, s.leadsToProvider); at >= 0 && !s.isAtProvider(door.URL) {
		return &entries[at]
	}
	form := s.formOf(door, sent)
	isDue := form != nil && (form.Sure || len(sent.followed) > 0 || s.isLoginPage(door.URL) || s.isAtProvider(door.URL))
	if isDue || len(entries) == 0 || !entries[0].Plain && (form != nil || len(entries) > 1) {
		return nil
	}
	return &entries[0]
}

var singleSignOn = regexp.MustCompile(`\bsso\b|single sign`)

// leadsToProvider reports whether an entry leads to one of the credential's hosts, or is named after one.
func (s *signing) leadsToProvider(entry journey.DoorEntry) bool {
	words := strings.Fields(entry.Name)
	return s.isAtProvider(entry.Address) || !entry.Plain && slices.ContainsFunc(s.credential.Hosts, func(host string) bool {
		return singleSignOn.MatchString(entry.Name) || len(words) > 2 && slices.Contains(strings.Split(host, "."), words[len(words)-1])
	})
}

func (s *signing) follow(ctx context.Context, door journey.Door, entry journey.DoorEntry) (journey.Door, error) {
	s.say("Going to " + journey.Quote(entry.Name))
	if entry.Target == nil {
		return s.open(ctx, entry.Address)
	}
	if err := s.use(ctx, door, "the way to the sign-in", journey.Op{Kind: journey.Click, Target: entry.Target}); err != nil {
		return door, err
	}
	next, err := s.page.Door(ctx, journey.DoorQuery{Timeout: s.job.Timeout, Thorough: true})
	if err != nil || !next.HasPopup || next.Form != nil && s.isAtProvider(next.URL) {
		return next, err
	}
	if err := s.use(ctx, next, "the pop-up", journey.Op{Kind: journey.Tab, How: journey.Newest}); err != nil {
		return next, err
	}
	return s.look(ctx)
}

// send fills in the page's form and submits it.
func (s *signing) send(ctx context.Context, door journey.Door, sent *progress) error {
	form := door.Form
	var last *journey.Target
	for _, part := range []struct {
		field          *journey.Target
		variable, what string
		isDue          bool
	}{
		{form.Username, "$USERNAME", "user name", !s.isSubmitted},
		{form.Password, "$PASSWORD", "password", !s.isSubmitted},
		{form.Code, "$TOTP", "one-time code", s.credential.TOTP != ""},
	} {
		if part.field == nil || !part.isDue {
			continue
		}
		if part.field == form.Username && s.credential.Username == "" || part.field == form.Password && s.credential.Password == "" {
			return noVerdict("the form asks for a %s, and the credential has none", part.what)
		}
		s.say("Entering the " + part.what)
		if err := s.use(ctx, door, "the field for the "+part.what, journey.Op{Kind: journey.Fill, Target: part.field, Values: []string{part.variable}}); err != nil {
			return err
		}
		last, sent.name, sent.code = part.field, sent.name || part.field == form.Username, sent.code || part.field == form.Code
	}
	if last == form.Code {
		// A page may send the code as soon as it is whole.
		now, err := s.look(ctx)
		if err != nil || now.Form == nil || now.Document != door.Document || now.Sent > door.Sent && form.Password == nil {
			return err
		}
	}
	if form.Submit == nil {
		return s.use(ctx, door, "the form", journey.Op{Kind: journey.Press, Target: last, Values: []string{"Enter"}})
	}
	return s.use(ctx, door, "the form's button", journey.Op{Kind: journey.Click, Target: form.Submit})
}

// use does an op on a part of the door, putting away a banner that covers it.
func (s *signing) use(ctx context.Context, door journey.Door, what string, op journey.Op) error {
	perform := func(op journey.Op, timeout time.Duration) journey.Outcome {
		return s.current.perform(ctx, []journey.Op{op}, timeout)
	}
	timeout := s.job.Timeout
	if door.Banner != nil {
		timeout = min(timeout, glance)
	}
	outcome := perform(op, timeout)
	if outcome.Cause != "" && !outcome.Acted && (door.Banner != nil || outcome.Cause == journey.Covered) {
		if now, err := s.look(ctx); err == nil && now.Banner != nil && outcome.Cause == journey.Covered {
			s.say("Putting a banner away")
			perform(journey.Op{Kind: journey.Click, Target: now.Banner, Optional: true}, s.job.Timeout)
		}
		outcome = perform(op, s.job.Timeout)
	}
	if outcome.Cause == "" {
		return nil
	}
	if op.Target != nil {
		outcome.Reason = strings.ReplaceAll(outcome.Reason, op.Target.String(), what)
	}
	if outcome.Cause == journey.Unsure || outcome.Cause == journey.Broken {
		return noVerdict("%s", outcome.Reason)
	}
	return noVerdict("%s; %s", outcome.Reason, s.otherWays())
}

func (s *signing) otherWays() string {
	return fmt.Sprintf("give the credential a skill that signs in, or run `approxima credential capture %s`", journey.ShellWord(s.credential.Name))
}

// stageOf is equal for two doors that ask for the same.
func stageOf(door journey.Door) [3]bool {
	if door.Form == nil {
		return [3]bool{false, door.HasPassword, false}
	}
	return [3]bool{door.Form.Username != nil, door.Form.Password != nil, door.Form.Code != nil}
}

func isTurnedDown(door journey.Door) bool {
	// A user who has signed in may be led to a page that is missing, or not theirs.
	return door.Status >= http.StatusBadRequest && door.Status != http.StatusNotFound && !door.HasExit
}

// awaitAnswer waits until the page has moved on from a form that was sent, or has objected to it.
func (s *signing) awaitAnswer(ctx context.Context, from journey.Door, shown journey.Outline) (journey.Door, error) {
	timeout, isPending := max(s.job.Timeout, leastAnswerTime), false
	for began := time.Now(); ; {
		door, err := s.page.Door(ctx, journey.DoorQuery{Timeout: s.job.Timeout, Thorough: true})
		if err != nil && (ctx.Err() != nil || time.Since(began) > timeout || time.Since(began) < s.job.Timeout) {
			return door, err
		}
		if isPending = isPending || door.Pending; err == nil {
			isPassing := door.Form == nil && s.isAtProvider(door.URL) && !isTurnedDown(door)
			hasMoved := door.Document != from.Document || stageOf(door) != stageOf(from)
			if hasMoved && !isPassing || soundsRefused.MatchString(s.said(ctx, shown)) {
				return door, nil
			}
			if waited := time.Since(began); waited > timeout || waited > s.job.Timeout && !isPending {
				door.Pending = isPending
				return door, nil
			}
		}
		if err := clock.Sleep(ctx, lookPause); err != nil {
			return door, err
		}
	}
}

// said is what the page has come to say since it was shown, redacted. An objection is all of it, if there is one.
func (s *signing) said(ctx context.Context, shown journey.Outline) string {
	now, err := s.page.Outline(ctx, s.job.Timeout)
	if err != nil {
		return ""
	}
	known := map[string]bool{"": true}
	for _, line := range shown.Lines {
		known[line.Text] = true
	}
	var texts, objections []string
	add := func(text string) {
		if !known[text] {
			if known[text], texts = true, append(texts, text); soundsRefused.MatchString(text) {
				objections = append(objections, text)
			}
		}
	}
	for _, line := range now.Lines {
		if slices.Contains([]string{"", "message", "heading", "item"}, line.Kind) {
			add(line.Text)
		}
	}
	for _, text := range now.Passing {
		add(text)
	}
	if len(objections) > 0 {
		texts = objections
	}
	// Redaction comes before the cut, which could leave half of a secret.
	return s.current.excerpt(s.redact(strings.Join(texts, " ")), saidLength)
}

// remark adds to a reason what the page has said against the sign-in, if anything.
func (s *signing) remark(ctx context.Context) string {
	if said := s.said(ctx, s.typedOn); s.typedAt != nil && soundsRefused.MatchString(said) {
		return `; the page said "` + said + `"`
	}
	return ""
}

// refusal is the fault of a sign-in that the app has not taken.
func (s *signing) refusal(ctx context.Context, door journey.Door, shown journey.Outline) error {
	said := s.said(ctx, shown)
	switch {
	case door.Status >= http.StatusInternalServerError:
		return noVerdict("the app answered HTTP %d", door.Status)
	case door.Pending && door.Status < http.StatusBadRequest && !soundsRefused.MatchString(said):
		return noVerdict("the app did not answer the sign-in; raise --timeout if it is that slow")
	case said != "":
		return &fault{journey.Failed, `the page said "` + said + `"`}
	case door.Status >= http.StatusBadRequest:
		return &fault{journey.Failed, fmt.Sprint("the app answered HTTP ", door.Status)}
	default:
		return &fault{journey.Failed, "the sign-in form is still there, and the page gives no reason"}
	}
}

// handOver leaves the rest of the sign-in to a recording or a model.
func (s *signing) handOver(ctx context.Context, door journey.Door, why string) error {
	if _, isRecorded := s.job.Recordings[s.keys[0].Key]; isRecorded || s.hasAgent() {
		if err := s.doStep(ctx, 0); err != nil {
			return s.explain(ctx, err, why)
		}
		return s.awaitWelcome(ctx)
	}
	if at, err := url.Parse(door.URL); err == nil {
		why += " at " + at.Host + at.Path
	}
	switch {
	case !s.allows(door.URL):
		return errors.New(providerRefusal("the sign-in is on", door.URL))
	case door.Status == http.StatusUnauthorized:
		return noVerdict("%s, which answers HTTP 401; name the login page in the credential or, for HTTP basic auth, set that in the environment", why)
	case door.Status >= http.StatusBadRequest:
		return noVerdict("%s, which answers HTTP %d; check the credential's login page, and the environment's headers", why, door.Status)
	default:
		advice := map[bool]string{true: "name the login page in the credential, "}[s.credential.Login == "" && door.Form == nil && !s.isSubmitted]
		return noVerdict("%s; %s", why, advice+s.otherWays()+s.remark(ctx))
	}
}
