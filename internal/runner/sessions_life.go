package runner

import (
	"context"
	"strings"
	"sync"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
)

// session is one open page, which one request at a time may use.
type session struct {
	sessions *Sessions
	draft    catalog.Draft
	record   *record
	ctx      context.Context
	end      context.CancelCauseFunc
	// gone is closed once the page and the stream are.
	gone chan struct{}

	// These belong to whoever is using the session.
	page      *browser.Page
	closePage func()
	agent     *agent.Session
	status    journey.Status
	reason    string

	mutex  sync.Mutex
	isBusy bool
	user   sync.WaitGroup
	idle   *time.Timer
	usedAt time.Time
}

// newSession opens the stream. The session is busy until live has run its steps.
func newSession(sessions *Sessions, draft catalog.Draft, job task) *session {
	s := &session{sessions: sessions, draft: draft, gone: make(chan struct{}), isBusy: true}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	s.record = newRecord(job.Job, nil, func(event journey.Event) { sessions.hub.Publish(job.ID, event) }, sessions.runner.options.Warn)
	s.user.Add(1)
	sessions.hub.Open(job.ID)
	return s
}

func (s *session) isClosed() bool { return s.ctx.Err() != nil }

// live returns once the session has ended.
func (s *session) live(job task) {
	s.begin(job)
	s.release(true)
	s.awaitEnd(job.pass)
	// Whoever takes the lock after this finds the session closed.
	s.mutex.Lock()
	s.idle.Stop()
	s.mutex.Unlock()
	s.user.Wait()
	s.closeBrowser()
	why := context.Cause(s.ctx).Error()
	s.sessions.hub.Send(job.ID, live.Update{Kind: live.Ended, Status: s.status, Text: strings.ToUpper(why[:1]) + why[1:] + "."})
	s.sessions.hub.Close(job.ID)
}

// awaitEnd ends an unused session early if a run is waiting for its credential.
func (s *session) awaitEnd(p *pass) {
	var looks <-chan time.Time
	if p.need != (need{}) {
		looks = time.Tick(s.sessions.courtesy / 10)
	}
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-looks:
		}
		isWanted := p.turns.isWanted(p.need.credentialID)
		s.mutex.Lock()
		if isWanted && !s.isBusy && time.Since(s.usedAt) >= s.sessions.courtesy {
			s.end(errSessionWanted)
		}
		s.mutex.Unlock()
	}
}

func (s *session) closeBrowser() {
	if s.agent != nil {
		s.agent.Close()
	}
	if s.page != nil {
		s.closePage()
	}
	s.agent, s.page = nil, nil
}

func (s *session) begin(job task) {
	defer func() {
		if cause := recover(); cause != nil {
			s.status, s.reason = journey.Indeterminate, s.record.broke(cause)
		}
	}()
	runner := s.sessions.runner
	s.record.emit(journey.Started{Name: job.Journey.Name, File: job.Journey.File, Steps: len(job.Journey.Steps)})
	job.Recordings = runner.loadRecordings(s.ctx, job, s.record)
	failure := job.pass.signedIn(s.ctx, job.Job, s.record, func(login *journey.Login, emit func(journey.Event)) {
		s.closeBrowser()
		job.Login = login
		s.walk(job, emit)
	})
	if failure != nil {
		s.closeBrowser()
		s.status, s.reason = failure.Status, failure.Reason
	}
}

// walk opens a page and does the job's steps.
func (s *session) walk(job task, emit func(journey.Event)) {
	var err error
	// The stream outlives this fault, so that a viewer who is yet to join learns of it.
	if s.page, s.closePage, err = s.sessions.runner.browsers.open(s.ctx, job.Setup(), emit); err != nil {
		s.status, s.reason = journey.Indeterminate, noPageReason+err.Error()
		return
	}
	s.page.Film()
	s.agent = agent.NewSession(job.Job, s.page, agent.Options{Emit: emit, Redactor: s.record.redactor, Model: job.model})
	s.status, s.reason = s.agent.Begin(s.ctx)
}

// use runs work alone on the page, until either the request or the session ends.
func (s *session) use(ctx context.Context, thenReady bool, work func(context.Context)) error {
	if err := s.acquire(); err != nil {
		return err
	}
	defer s.release(thenReady)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	if work(ctx); s.isClosed() {
		return noSession{}
	}
	return nil
}

func (s *session) acquire() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.isClosed():
		return noSession{}
	case s.isBusy:
		return catalog.Refused("The browser is busy. Try again once its step has ended.")
	case s.agent == nil:
		return catalog.Refused(s.record.redactor.Redact(s.reason))
	}
	s.isBusy = true
	s.idle.Stop()
	s.user.Add(1)
	return nil
}

// release says Ready under the lock, so that whoever hears it is never refused.
func (s *session) release(thenReady bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.user.Done()
	s.usedAt = time.Now()
	s.isBusy, s.idle = false, time.AfterFunc(s.sessions.runner.browsers.idleTime(s.sessions.patience), func() { s.end(errSessionIdle) })
	if s.isClosed() {
		s.idle.Stop()
	} else if thenReady {
		s.sessions.hub.Send(s.record.id, live.Update{Kind: live.Ready, Status: s.status, Text: s.record.redactor.Redact(s.reason)})
	}
}

func (s *session) try(ctx context.Context, steps []journey.Step) (result journey.StepResult, err error) {
	err = s.use(ctx, true, func(ctx context.Context) {
		reached := s.agent.Try(ctx, steps, tryTimeout)
		s.status, s.reason, result = reached.Status, reached.Reason, redacted(s.record.redactor, reached)
		linkPictures(result, reached, func(string) string { return "" })
	})
	return result, err
}

func (s *session) pick(ctx context.Context, at journey.Point) (catalog.Picked, error) {
	picked := catalog.Picked{Steps: []string{}}
	var fault error
	err := s.use(ctx, false, func(ctx context.Context) {
		var element *browser.Pointee
		if element, fault = s.page.ElementAt(ctx, at); element != nil {
			picked = catalog.Picked{Steps: picker{s.page, s.record.redactor, *element}.sentences(ctx), Box: element.Box}
		}
	})
	if err == nil && fault != nil {
		err = catalog.Refused(s.record.redactor.Redact("Nothing can be picked just now: " + fault.Error() + "."))
	}
	return picked, err
}
