package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
)

// doorRig signs in through a real runner's turns and saved logins, with no browser or app.
type doorRig struct {
	*queueRig
	signIns atomic.Int32
	// oldestGood is the first sign-in whose login has not expired.
	oldestGood atomic.Int32
}

func jobAs(id, password string) journey.Job {
	return journey.Job{
		Journey: journey.Journey{Steps: []journey.Step{{Text: ringStep}}}, BaseURL: "http://shop.test/app",
		Credential: &journey.Credential{ID: id, Name: id, Username: "ada", Password: password},
	}
}

func loginNumbered(number int32) journey.Login {
	return journey.Login{State: json.RawMessage(fmt.Sprint(number))}
}

// visit does what an agent would, and says how the job ended.
func (r *doorRig) visit(ctx context.Context, p *pass, job journey.Job) (ending string) {
	record := newRecord(job, nil, func(event journey.Event) {
		if line, isLine := event.(journey.ConsoleLine); !isLine && !strings.Contains(fmt.Sprint(event), "Waiting for") || line.Text == "stale" {
			r.t.Errorf("a watcher heard %#v", event)
		}
	}, r.runner.options.Warn)
	ending = "in"
	failure := p.signedIn(ctx, job, record, func(login *journey.Login, emit func(journey.Event)) {
		var number int32
		switch {
		case login != nil:
			if _ = json.Unmarshal(login.State, &number); number < r.oldestGood.Load() {
				emit(journey.ConsoleLine{Text: "stale"})
				emit(journey.LoginExpired{})
			}
		case job.Credential.Password == "wrong":
			ending = fmt.Sprint("Login failed: try ", r.signIns.Add(1))
			emit(journey.SignInFailed{Reason: ending, Status: journey.Failed, Submitted: true})
		default:
			emit(journey.SignedIn{Login: loginNumbered(r.signIns.Add(1))})
		}
	})
	if failure != nil {
		return failure.Reason
	}
	return ending
}

// run visits with all the jobs as one request, and checks their common ending and the sign-ins so far.
func (r *doorRig) run(from *request, signIns int32, ending string, jobs ...journey.Job) {
	r.t.Helper()
	r.runner.request = from
	var all sync.WaitGroup
	for index, p := range r.runner.inTurn(jobs) {
		all.Go(func() {
			defer p.leave()
			if got := r.visit(r.t.Context(), p, jobs[index]); !strings.Contains(got, ending) || ending == "in" && got != ending {
				r.t.Errorf("job %d ended with %q, want %q", index, got, ending)
			}
		})
	}
	all.Wait()
	if got := r.signIns.Load(); got != signIns {
		r.t.Fatalf("%d sign-ins so far, want %d", got, signIns)
	}
}

func (r *doorRig) request() *request { return r.runner.turns.newRequest(r.workspace) }

func eight(jobs ...journey.Job) []journey.Job { return slices.Repeat(jobs, 8) }

func TestALoginIsMadeOnceAndRenewedOnce(t *testing.T) {
	t.Parallel()
	r := &doorRig{queueRig: openQueue(t, t.TempDir(), Options{Workers: 4})}
	job := jobAs("customer", "right")
	r.run(r.request(), 1, "in", eight(job)...)
	r.run(r.request(), 1, "in", eight(job)...)
	r.oldestGood.Store(2)
	r.run(r.request(), 2, "in", eight(job)...)

	// Two accounts behind one door each sign in once.
	r.run(r.request(), 3, "in", eight(job, jobAs("customer", "another's"))...)

	// Where no login outlasts its page, each job ends up signing in for itself.
	r.oldestGood.Store(100)
	r.run(r.request(), 11, "in", eight(job)...)

	byHand := jobAs("admin", "")
	byHand.Credential.Username = ""
	r.run(r.request(), 11, "Sign in by hand with approxima credential capture", byHand)
	must(t, r.workspace.SaveLogin(t.Context(), *byHand.Credential, byHand.BaseURL, loginNumbered(100), true))
	r.run(r.request(), 11, "in", byHand)
	r.oldestGood.Store(101)
	r.run(r.request(), 11, "has expired. Capture it again", byHand)

	if turns := r.runner.turns; turns.working != 0 || len(turns.sessions)+len(turns.holders)+len(turns.aside)+len(turns.unsaved) > 0 {
		t.Errorf("something is still held: %+v", turns)
	}
}

func TestARefusedLoginIsTriedOnceForEachLaterRequest(t *testing.T) {
	t.Parallel()
	r := &doorRig{queueRig: openQueue(t, t.TempDir(), Options{Workers: 4})}
	job := jobAs("customer", "wrong")
	first, second := r.request(), r.request()
	r.run(first, 1, "Login failed: try 1", eight(job)...)
	r.run(first, 1, "Login failed: try 1", job)
	r.run(second, 1, "Login failed: try 1", eight(job)...)
	r.run(r.request(), 2, "Login failed: try 2", eight(job)...)
	r.run(unaskedRequest(r.workspace), 2, "Login failed: try 2", job)
	job.Credential.Name, job.Credential.MaxSessions = "buyer", 3
	r.run(first, 2, "Login failed: try 2", job)
	job.Credential.Login = "/elsewhere"
	r.run(first, 3, "Login failed: try 3", eight(job)...)
	r.run(first, 4, "in", eight(jobAs("customer", "right"))...)
}

func TestALoginThatCannotBeSavedIsKeptInMemory(t *testing.T) {
	t.Parallel()
	r := &doorRig{queueRig: openQueue(t, t.TempDir(), Options{Workers: 4})}
	must(t, os.WriteFile(filepath.Join(r.folder, "secret.key"), []byte("no key"), 0o600))
	r.run(r.request(), 1, "in", eight(jobAs("customer", "right"))...)
	r.run(r.request(), 1, "in", jobAs("customer", "right"))
	if !r.warned(`the login of "customer" could not be saved`) {
		t.Errorf("the warnings are %q", r.warnings)
	}
}

// startSigningIn returns once the job has been told to sign in, with a way to end that with some events.
func (r *queueRig) startSigningIn(ctx context.Context, p *pass, job journey.Job) (end func(...journey.Event)) {
	started, ending, ended := make(chan bool), make(chan []journey.Event), make(chan bool)
	go func() {
		defer close(ended)
		p.signedIn(ctx, job, newRecord(job, nil, func(journey.Event) {}, r.runner.options.Warn), func(login *journey.Login, emit func(journey.Event)) {
			started <- login == nil
			for _, event := range <-ending {
				emit(event)
			}
		})
	}()
	select {
	case isSigningIn := <-started:
		if !isSigningIn {
			r.t.Error("the job was given a login")
		}
	case <-ended:
		r.t.Fatal("the job was not let in")
	}
	return func(events ...journey.Event) { ending <- events; <-ended }
}

func TestTheNextTakesOverASignInThatCameToNothing(t *testing.T) {
	t.Parallel()
	r := openQueue(t, t.TempDir(), Options{})
	turns, job := r.runner.turns, jobAs("customer", "right")
	from := turns.newRequest(r.workspace)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, signer := range []struct {
		ctx    context.Context
		events []journey.Event
	}{
		{t.Context(), nil},
		{t.Context(), []journey.Event{journey.SignInFailed{Status: journey.Indeterminate}}},
		{stopped, []journey.Event{journey.SignInFailed{Status: journey.Indeterminate, Submitted: true}}},
		{t.Context(), nil},
	} {
		p := turns.enter(needOf(job), from)
		r.startSigningIn(signer.ctx, p, job)(signer.events...)
		p.leave()
	}
}

func TestAJobThatWaitsForARenewalLendsOutItsWorker(t *testing.T) {
	t.Parallel()
	r := &doorRig{queueRig: openQueue(t, t.TempDir(), Options{Workers: 2})}
	turns, job := r.runner.turns, jobAs("customer", "right")
	waiter := turns.enter(needOf(job), r.request())
	turns.change(waiter.dropDoor)
	end := r.startSigningIn(t.Context(), turns.enter(needOf(job), r.request()), job)
	ending := make(chan string)
	go func() { ending <- r.visit(t.Context(), waiter, job) }()
	r.eventually("a worker is free", turns.hasFreeWorker)
	other := turns.enter(need{}, nil)
	end(journey.SignedIn{Login: loginNumbered(1)})
	other.leave()
	if got := <-ending; got != "in" || r.signIns.Load() != 0 || turns.hasFreeWorker() {
		t.Errorf("it ended with %q after %d sign-ins of its own, and %d are working", got, r.signIns.Load(), turns.working)
	}
}

func (r *queueRig) addJourneysAs(appID, credential string, steps []string, names ...string) (ids []string) {
	r.t.Helper()
	for _, name := range names {
		entry, err := r.workspace.CreateEntry(r.t.Context(), appID, catalog.Journey, "", catalog.Document{Name: name, Credential: credential, Steps: sentenceSteps(steps...)}, "")
		must(r.t, err)
		ids = append(ids, entry.ID)
	}
	return ids
}

func TestRunsWaitForTheirCredentialAndSayWhy(t *testing.T) {
	t.Parallel()
	r := openQueue(t, t.TempDir(), Options{Workers: 4})
	app, _ := r.bellApp("Bell")
	_, err := r.workspace.CreateCredential(t.Context(), app, catalog.CredentialFields{Name: "customer", Username: "ada", Password: "lamp-oil-77", MaxSessions: 2})
	must(t, err)
	steps := []string{ringStep}
	_, runs := r.enqueue(catalog.Request{AppID: app, JourneyIDs: append(r.addJourneysAs(app, "customer", steps, "A", "B", "C"), r.addJourneysAs(app, "", steps, "D")...)})
	// What waits for a credential is known again after a restart.
	r.line = line{}
	must(t, r.Recover(t.Context()))
	tickets := make(chan *ticket, len(runs))
	go func() {
		for range runs {
			taken, _ := r.take(t.Context())
			tickets <- taken
		}
	}()
	take := func(index int) *ticket {
		t.Helper()
		taken := <-tickets
		if taken.id != runs[index].ID {
			t.Fatalf("took %s, want %s", r.read(taken.id).Name, runs[index].Name)
		}
		return taken
	}
	wantWaiting := func(index int, text string) {
		t.Helper()
		r.watchUntil(r.hub.Watch(runs[index].ID, 0), func(update live.Update) bool { return update.Text == text })
		if got := r.read(runs[index].ID).Waiting; got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	job, err := r.workspace.Job(t.Context(), app, journey.Journey{Credential: "customer"}, catalog.RunOptions{})
	must(t, err)

	first := take(0)
	end := r.startSigningIn(t.Context(), first.pass, job)
	take(3)
	wantWaiting(2, `Waiting for "customer" to sign in`)
	end(journey.SignedIn{Login: loginNumbered(1)})
	r.runner.turns.change(take(1).pass.dropDoor)
	wantWaiting(2, `Waiting for the credential "customer" (2 of 2 sessions in use)`)
	first.pass.leave()
	take(2)
}

func BenchmarkPassingALongLineThatWaitsForOneCredential(b *testing.B) {
	var l line
	for range maxOpenRuns {
		l.add("shop", []*ticket{{laneKey: "customer"}})
	}
	l.first().lane.obstacle.text = "full"
	for b.Loop() {
		l.add("shop", []*ticket{{}})
		l.take()
	}
}
