package runner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/workspace"
)

// mostFalseStarts is how many saved logins a job tries before it signs in for itself.
const mostFalseStarts = 2

// request is what the jobs of one batch, comparison, editor's session or command line share.
type request struct {
	// number is its place among all requests. One with 0 never follows a refusal with a new try.
	number int
	// saved may be nil, and then logins are only kept in memory.
	saved *workspace.Workspace
	// logins are those that its jobs have used. One is saved for each door, so without
	// these two accounts behind one door would keep undoing each other's. The mutex of turns guards them.
	logins map[account]*journey.Login
	// signsInAfresh passes over every login that a job could make for itself.
	signsInAfresh bool
}

// account is who signs in at a door.
type account struct {
	door
	digest string
}

// refusal is a sign-in that failed once its password had been sent.
type refusal struct {
	journey.SignInFailed
	// method digests the credential, since any change to it may be the mending.
	method [sha256.Size]byte
	// lastRequest is the latest that had been made by then.
	lastRequest int
}

func (t *turns) newRequest(saved *workspace.Workspace) *request {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.requests++
	return &request{number: t.requests, saved: saved, logins: map[account]*journey.Login{}}
}

// unaskedRequest is for jobs that nobody asks for, such as shadows.
func unaskedRequest(saved *workspace.Workspace) *request {
	return &request{saved: saved, logins: map[account]*journey.Login{}}
}

func methodOf(credential journey.Credential) [sha256.Size]byte {
	credential.Name, credential.MaxSessions = "", 0
	encoded, _ := json.Marshal(credential) // It holds nothing that cannot be encoded.
	return sha256.Sum256(encoded)
}

// signIn gets one job its login.
type signIn struct {
	*pass
	credential journey.Credential
	account    account
	record     *record
	expired    []*journey.Login
}

func (p *pass) newSignIn(job journey.Job, record *record) *signIn {
	return &signIn{pass: p, credential: *job.Credential, account: account{needOf(job).door, workspace.AccountOf(*job.Credential)}, record: record}
}

// signedIn calls start with a login for the job, or with none when it is the job's turn to sign in, and again
// if that login had expired. start must emit through the function that it is given. If the job cannot be
// started, signedIn says why.
func (p *pass) signedIn(ctx context.Context, job journey.Job, record *record, start func(*journey.Login, func(journey.Event))) *journey.SignInFailed {
	if job.Credential == nil {
		start(nil, record.emit)
		return nil
	}
	s := p.newSignIn(job, record)
	defer p.turns.change(p.dropDoor)
	for {
		if p.awaitDoor(ctx, s.account.door, func() { record.emit(journey.Captioned{Caption: signInText(s.credential.Name)}) }) != nil {
			return &journey.SignInFailed{Status: journey.Skipped, Reason: stoppedReason}
		}
		login := s.find(context.WithoutCancel(ctx))
		if login != nil {
			p.turns.change(p.dropDoor)
		} else if failure := s.barrier(); failure != nil {
			record.wasRefused = true
			return failure
		} else {
			p.turns.change(func() { p.isSigningIn = true })
		}
		events := &opening{record: record, isHolding: login != nil, onSignIn: func(event journey.Event) { s.hear(ctx, event) }}
		start(login, events.emit)
		if !events.close() {
			return nil
		}
		s.discard(context.WithoutCancel(ctx), login)
	}
}

// find gives a login that the job has not seen expire, or nil.
func (s *signIn) find(ctx context.Context) *journey.Login {
	if len(s.expired) >= mostFalseStarts || s.request.signsInAfresh && !s.credential.ByHand() {
		return nil
	}
	var saved *journey.Login
	if s.request.saved != nil {
		var err error
		if saved, _, err = s.request.saved.SavedLogin(ctx, s.credential, s.account.origin); err != nil {
			s.record.warn(fmt.Sprintf("the saved login of %s could not be read: %v", journey.Quote(s.credential.Name), err))
		}
	}
	s.turns.mutex.Lock()
	defer s.turns.mutex.Unlock()
	for _, login := range []*journey.Login{s.turns.unsaved[s.account], saved, s.request.logins[s.account]} {
		if login != nil && !s.hasExpired(login) {
			s.request.logins[s.account] = login
			return login
		}
	}
	return nil
}

func (s *signIn) hasExpired(login *journey.Login) bool {
	return slices.ContainsFunc(s.expired, func(expired *journey.Login) bool { return workspace.SameLogin(*expired, *login) })
}

// barrier says why the job may not try to sign in, or is nil.
func (s *signIn) barrier() *journey.SignInFailed {
	if s.credential.ByHand() {
		state := "has no login for %s, or it has expired. Sign in by hand"
		if len(s.expired) > 0 {
			state = "has a captured login for %s that has expired. Capture it again"
		}
		return &journey.SignInFailed{Status: journey.Indeterminate, Reason: fmt.Sprintf(
			"Login failed: the credential %s "+state+" with approxima credential capture.", journey.Quote(s.credential.Name), s.account.origin)}
	}
	s.turns.mutex.Lock()
	defer s.turns.mutex.Unlock()
	if last, found := s.turns.refusals[s.account]; found && s.request.number <= last.lastRequest && last.method == methodOf(s.credential) {
		return &last.SignInFailed
	}
	return nil
}

// hear takes the end of the job's own sign-in, and lets the next job through the door.
func (s *signIn) hear(ctx context.Context, event journey.Event) {
	t := s.turns
	switch event := event.(type) {
	case journey.SignedIn:
		isSaved := s.save(context.WithoutCancel(ctx), event.Login)
		t.change(func() {
			s.request.logins[s.account] = &event.Login
			if delete(t.unsaved, s.account); !isSaved {
				t.unsaved[s.account] = &event.Login
			}
			delete(t.refusals, s.account)
			s.dropDoor()
		})
	case journey.SignInFailed:
		// A run that was stopped says nothing of the password, and must not take the others with it.
		isRefusal := event.Submitted && (ctx.Err() == nil || event.Status == journey.Failed)
		s.record.wasRefused = isRefusal
		t.change(func() {
			if isRefusal {
				t.refusals[s.account] = refusal{redacted(s.record.redactor, event), methodOf(s.credential), t.requests}
			}
			s.dropDoor()
		})
	}
}

func (s *signIn) save(ctx context.Context, login journey.Login) bool {
	if s.request.saved == nil {
		return false
	}
	err := s.request.saved.SaveLogin(ctx, s.credential, s.account.origin, login, false)
	if err != nil {
		s.record.warn(fmt.Sprintf("the login of %s could not be saved, and is only kept until Approxima ends: %v", journey.Quote(s.credential.Name), err))
	}
	return err == nil
}

// discard clears an expired login wherever no newer one has taken its place.
func (s *signIn) discard(ctx context.Context, expired *journey.Login) {
	s.expired = append(s.expired, expired)
	if s.request.saved != nil {
		if err := s.request.saved.DiscardLogin(ctx, s.credential.ID, s.account.origin, *expired); err != nil {
			s.record.warn(fmt.Sprintf("the expired login of %s could not be cleared: %v", journey.Quote(s.credential.Name), err))
		}
	}
	s.turns.mutex.Lock()
	defer s.turns.mutex.Unlock()
	for _, kept := range []map[account]*journey.Login{s.turns.unsaved, s.request.logins} {
		if login := kept[s.account]; login != nil && s.hasExpired(login) {
			delete(kept, s.account)
		}
	}
}
