package runner

import (
	"context"
	"fmt"
	"sync"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
)

// turns decides who may start. It counts the workers and each credential's sessions that are in use, and lets
// one job at a time look for a login, or make one. Runs, arms and the editor's sessions all go through it.
type turns struct {
	workers int
	// wake and isWanted are a Queue's. They are called without the mutex.
	wake     func()
	isWanted func(credentialID string) bool

	mutex   sync.Mutex
	changed chan struct{}
	working int
	// With a crew, slots has how many runs each label's workers take, and labels has each app's label.
	slots  map[string]int
	labels map[string]string
	// labelled counts the working jobs by label, and unplaced those that no worker has taken for a while.
	labelled map[string]int
	unplaced int
	// sessions counts by credential ID.
	sessions map[string]int
	holders  map[door]*pass
	// aside holds the jobs that have started, and gave up their workers to wait at a door.
	aside map[*pass]door
	// requests counts those that have been made.
	requests int
	refusals map[account]refusal
	unsaved  map[account]*journey.Login
}

// door is where a credential signs in at one origin.
type door struct{ credentialID, origin string }

// need is what a job must have before it starts. A job with no credential needs only a worker.
type need struct {
	door
	name        string
	maxSessions int
	// appID chooses the workers.
	appID string
}

func (n need) hasCredential() bool { return n.door != door{} }

// pass is one job's hold on what it needed.
type pass struct {
	turns   *turns
	need    need
	request *request
	// takesWorker is false for the editor, whose browsers are counted apart.
	takesWorker bool
	label       string
	// These are guarded by the mutex of turns.
	hasWorker, isSigningIn, isUnplaced bool
	holds                              door
}

func newTurns(workers int) *turns {
	return &turns{
		workers: max(workers, 1), wake: func() {}, isWanted: func(string) bool { return false }, changed: make(chan struct{}),
		labelled: map[string]int{}, sessions: map[string]int{}, holders: map[door]*pass{}, aside: map[*pass]door{},
		refusals: map[account]refusal{}, unsaved: map[account]*journey.Login{},
	}
}

func needOf(job journey.Job) need {
	if job.Credential == nil {
		return need{}
	}
	return need{door: door{job.Credential.ID, workspace.LoginOrigin(job)}, name: job.Credential.Name, maxSessions: job.Credential.MaxSessions}
}

// change alters the state, and then tells all who wait. A Queue's mutex must not be held.
func (t *turns) change(alter func()) {
	t.mutex.Lock()
	alter()
	close(t.changed)
	t.changed = make(chan struct{})
	t.mutex.Unlock()
	t.wake()
}

// nextChange is closed by the first change after the call.
func (t *turns) nextChange() <-chan struct{} {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.changed
}

// obstacle is what keeps a job from its credential, or from the workers that can take it. The zero value is nothing.
type obstacle struct {
	text               string
	isSignIn, isWorker bool
}

func (t *turns) obstacleTo(n need) obstacle {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.obstacle(n)
}

func (t *turns) obstacle(n need) obstacle {
	if lack := t.lackOfWorkers(n.appID); lack.isWorker {
		return lack
	}
	if t.isFull(n) {
		return obstacle{text: fmt.Sprintf("Waiting for the credential %s (%s)", journey.Quote(n.name), t.inUse(n))}
	}
	if holder := t.holders[n.door]; holder != nil && holder.isSigningIn {
		return obstacle{text: signInText(n.name), isSignIn: true}
	}
	return obstacle{}
}

func signInText(name string) string { return "Waiting for " + journey.Quote(name) + " to sign in" }

func (t *turns) isFull(n need) bool {
	return n.maxSessions > 0 && t.sessions[n.credentialID] >= n.maxSessions
}

func (t *turns) inUse(n need) string {
	return fmt.Sprintf("%d of %d sessions in use", t.sessions[n.credentialID], n.maxSessions)
}

func (t *turns) hasFreeWorker() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.freeWorkers() > 0
}

// freeWorkers leaves out those that are owed to jobs which stepped aside and can now go on.
func (t *turns) freeWorkers() int {
	free := t.workers - t.busy()
	for p, at := range t.aside {
		if holder := t.holders[at]; p.takesWorker && (holder == nil || !holder.isSigningIn) {
			free--
		}
	}
	return free
}

// enter never waits. It gives nil if there is an obstacle, no worker is free, or another job is looking for its login,
// which takes a moment. A job enters holding its door, so that none follows until it is known whether it must sign in.
func (t *turns) enter(n need, from *request) *pass {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.freeWorkers() <= 0 || t.isFull(n) || t.holders[n.door] != nil || t.lackOfWorkers(n.appID).isWorker {
		return nil
	}
	p := &pass{turns: t, need: n, request: from, takesWorker: true, label: t.labels[n.appID]}
	p.takeWorker()
	if n.hasCredential() {
		t.sessions[n.credentialID]++
		t.holders[n.door], p.holds = p, n.door
	}
	return p
}

// enterEditor takes only one of the credential's sessions. It waits for one until ctx ends.
func (t *turns) enterEditor(ctx context.Context, n need, from *request) (p *pass, err error) {
	for {
		t.mutex.Lock()
		changed, inUse := t.changed, t.inUse(n)
		if !t.isFull(n) {
			if p = (&pass{turns: t, need: n, request: from}); n.hasCredential() {
				t.sessions[n.credentialID]++
			}
		}
		t.mutex.Unlock()
		if p != nil {
			t.wake()
			return p, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, catalog.Refused(fmt.Sprintf(
				"The credential %s has %s. Wait for a run to end, close another editor's browser, or raise its max_sessions.", journey.Quote(n.name), inUse))
		}
	}
}

// leave gives back all that the pass holds. Call it once, when the job's page has closed.
func (p *pass) leave() {
	t := p.turns
	t.change(func() {
		p.dropDoor()
		p.dropWorker()
		if !p.need.hasCredential() {
			return
		}
		if t.sessions[p.need.credentialID]--; t.sessions[p.need.credentialID] == 0 {
			delete(t.sessions, p.need.credentialID)
		}
	})
}

func (p *pass) dropDoor() {
	if p.turns.holders[p.holds] == p {
		delete(p.turns.holders, p.holds)
	}
	p.isSigningIn = false
}

func (p *pass) takeWorker() {
	p.hasWorker = true
	p.turns.working++
	p.turns.labelled[p.label]++
}

func (p *pass) dropWorker() {
	if p.hasWorker {
		p.hasWorker = false
		p.turns.working--
		p.turns.labelled[p.label]--
	}
}

// awaitDoor returns holding it, unless ctx ends first. While another job signs in, this one lends out its worker.
func (p *pass) awaitDoor(ctx context.Context, at door, onSignIn func()) error {
	t := p.turns
	for {
		t.mutex.Lock()
		holder, changed := t.holders[at], t.changed
		_, isAside := t.aside[p]
		isOurs := holder == p || holder == nil && (!isAside || !p.takesWorker || t.busy() < t.workers)
		if isOurs {
			// The credential may have been edited since the job entered.
			p.dropDoor()
			t.holders[at], p.holds = p, at
			if delete(t.aside, p); p.takesWorker && !p.hasWorker {
				p.takeWorker()
			}
		}
		stepsAside := !isOurs && !isAside && holder.isSigningIn
		t.mutex.Unlock()
		if isOurs {
			return nil
		}
		if stepsAside {
			onSignIn()
			t.change(func() {
				p.dropDoor()
				p.dropWorker()
				t.aside[p] = at
			})
		}
		select {
		case <-changed:
		case <-ctx.Done():
			t.change(func() { delete(t.aside, p) })
			return ctx.Err()
		}
	}
}
