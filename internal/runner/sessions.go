package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/workspace"
)

const (
	mostSessions    = 4
	sessionPatience = 10 * time.Minute
	// sessionCourtesy is how long an unused session keeps a credential that a run is waiting for.
	sessionCourtesy = time.Minute
	// placePatience covers the editor's closing of one session as it opens the next.
	placePatience = 2 * time.Second
	// tryTimeout is short, since a sentence that is being tried often names nothing on the page.
	tryTimeout = 3 * time.Second
)

var (
	errSessionClosed = errors.New("the browser was closed")
	errSessionIdle   = errors.New("the browser was closed, since it had not been used for a while")
	errSessionWanted = errors.New("the browser was closed, since it was not being used and a run was waiting for its credential")
)

// noSession is catalog.ErrNotFound in a sentence.
type noSession struct{}

func (noSession) Error() string {
	return "This browser is no longer open. Run to the step again to open another."
}
func (noSession) Unwrap() error { return catalog.ErrNotFound }

// Sessions are the browsers that the editor keeps open.
type Sessions struct {
	runner        *Runner
	workspace     *workspace.Workspace
	hub           *live.Hub
	patience      time.Duration
	courtesy      time.Duration
	placePatience time.Duration

	mutex sync.Mutex
	// all includes those that are closing.
	all map[string]*session
}

// NewSessions opens none yet. Each has a stream in hub until it is closed.
func NewSessions(runner *Runner, workspace *workspace.Workspace, hub *live.Hub) *Sessions {
	return &Sessions{runner: runner, workspace: workspace, hub: hub, patience: sessionPatience, courtesy: sessionCourtesy, placePatience: placePatience, all: map[string]*session{}}
}

// Open returns at once. The stream shows the steps, and then live.Ready.
func (s *Sessions) Open(ctx context.Context, request catalog.SessionRequest) (catalog.Session, error) {
	draft := request.Draft
	if count := len(draft.Document.Steps); request.Through < 0 || request.Through > count {
		return catalog.Session{}, catalog.Invalid{"through": fmt.Sprintf("Give a number of steps from 0 to %d.", count)}
	}
	draft.Document.Steps, draft.Document.Expect, draft.Document.AsTask = draft.Document.Steps[:request.Through], "", false
	// The page stays as its steps leave it, so nothing is cleaned up.
	draft.Document.After = nil
	if request.Through == 0 {
		draft.Document.Goal = ""
	}
	return s.open(ctx, draft, s.runner.turns.newRequest(s.workspace))
}

// TryCredential opens a session that only signs in, whatever login is saved. A login that it makes replaces
// that one. A credential that signs in by hand cannot make one, so its captured login is tried.
func (s *Sessions) TryCredential(ctx context.Context, id, environment string) (catalog.Session, error) {
	credential, err := s.workspace.Credential(ctx, id)
	if err != nil {
		return catalog.Session{}, err
	}
	asker := s.runner.turns.newRequest(s.workspace)
	asker.signsInAfresh = true
	document := catalog.Document{Name: credential.Name, Credential: credential.Name}
	return s.open(ctx, catalog.Draft{AppID: credential.AppID, Document: document, Environment: environment}, asker)
}

func (s *Sessions) open(ctx context.Context, draft catalog.Draft, asker *request) (catalog.Session, error) {
	expanded, err := s.workspace.Expand(ctx, draft)
	if err != nil {
		return catalog.Session{}, err
	}
	job := task{owner: draft.EntryID, fresh: draft.EntryID == ""}
	if job.Job, err = s.workspace.SessionJob(ctx, draft.AppID, expanded, catalog.RunOptions{Environment: draft.Environment}); err != nil {
		return catalog.Session{}, err
	}
	if job.model, err = s.workspace.ModelFor(ctx, job.Job); err != nil {
		return catalog.Session{}, err
	}
	patient, cancel := context.WithTimeout(ctx, s.placePatience)
	defer cancel()
	if job.pass, err = s.runner.turns.enterEditor(patient, needOf(job.Job), asker); err != nil {
		return catalog.Session{}, err
	}
	opened, err := s.start(draft, job)
	if err != nil {
		job.pass.leave()
	}
	return opened, err
}

func (s *Sessions) start(draft catalog.Draft, job task) (catalog.Session, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if open := slices.DeleteFunc(slices.Collect(maps.Values(s.all)), (*session).isClosed); len(open) >= mostSessions {
		return catalog.Session{}, catalog.Refused(fmt.Sprintf(
			"%d browsers are open in editors already. Close one of them, or wait: each closes after %.0f minutes without use.", mostSessions, s.patience.Minutes()))
	}
	job.ID = catalog.NewID()
	opened := newSession(s, draft, job)
	s.all[job.ID] = opened
	go func() {
		defer close(opened.gone)
		opened.live(job)
		job.pass.leave()
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.all, job.ID)
	}()
	return catalog.Session{ID: job.ID}, nil
}

func (s *Sessions) find(id string) (*session, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if found := s.all[id]; found != nil && !found.isClosed() {
		return found, nil
	}
	return nil, noSession{}
}

// Try does one step on the session's page, and the stream shows it. Of a skill, it returns the last step that was reached.
func (s *Sessions) Try(ctx context.Context, id string, step catalog.Step) (journey.StepResult, error) {
	found, err := s.find(id)
	if err != nil {
		return journey.StepResult{}, err
	}
	if step.Form == nil && strings.TrimSpace(step.Text+step.Skill) == "" {
		return journey.StepResult{}, catalog.Invalid{"step": "Write a sentence to try, or name a skill."}
	}
	draft := found.draft
	draft.Document.Steps = []catalog.Step{step}
	expanded, err := s.workspace.Expand(ctx, draft)
	if invalid, isInvalid := errors.AsType[catalog.Invalid](err); isInvalid {
		err = catalog.Invalid{"step": strings.Join(slices.Sorted(maps.Values(invalid)), " ")}
	} else if err == nil && len(expanded.Steps) == 0 {
		err = catalog.Invalid{"step": "This skill has no steps yet. Add some to it first."}
	}
	if err != nil {
		return journey.StepResult{}, err
	}
	return found.try(ctx, expanded.Steps)
}

// Pick words the element at a point, given in fractions of the viewport. It does not act on the page.
func (s *Sessions) Pick(ctx context.Context, id string, x, y float64) (catalog.Picked, error) {
	found, err := s.find(id)
	if err != nil {
		return catalog.Picked{}, err
	}
	invalid := catalog.Invalid{}
	for name, share := range map[string]float64{"x": x, "y": y} {
		if isInside := share >= 0 && share <= 1; !isInside {
			invalid[name] = "Give a fraction of the picture, from 0 to 1."
		}
	}
	if len(invalid) > 0 {
		return catalog.Picked{}, invalid
	}
	return found.pick(ctx, journey.Point{X: x, Y: y})
}

// Close ends a session.
func (s *Sessions) Close(id string) error {
	found, err := s.find(id)
	if err == nil {
		found.end(errSessionClosed)
		<-found.gone
	}
	return err
}

// CloseAll ends them all, and returns once their pages have closed.
func (s *Sessions) CloseAll() {
	s.mutex.Lock()
	all := slices.Collect(maps.Values(s.all))
	s.mutex.Unlock()
	for _, one := range all {
		one.end(errSessionClosed)
	}
	for _, one := range all {
		<-one.gone
	}
}
