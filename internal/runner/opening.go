package runner

import (
	"sync"

	"approxima/internal/journey"
)

// mostHeldEvents bounds the memory that a noisy start page can take.
const mostHeldEvents = 5000

// opening stands between a signed-in job and its record. Until a saved login has
// proved good, it holds back the logs and pictures, so that a false start leaves none.
type opening struct {
	record   *record
	onSignIn func(journey.Event)

	mutex      sync.Mutex
	isHolding  bool
	held       []journey.Event
	hasExpired bool
}

func (o *opening) emit(event journey.Event) {
	switch event.(type) {
	case journey.SignedIn, journey.SignInFailed:
		o.onSignIn(event)
	case journey.Framed:
		o.record.emit(event)
	default:
		o.pass(event)
	}
}

func (o *opening) pass(event journey.Event) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	switch event.(type) {
	case journey.LoginExpired:
		// A job that has begun its steps is never started again.
		o.hasExpired = o.isHolding
	case journey.StepStarted, journey.Acting:
		o.release()
	case journey.ConsoleLine, journey.NetworkLine, journey.Pictured:
		if o.isHolding && len(o.held) < mostHeldEvents {
			o.held = append(o.held, event)
			return
		}
	}
	if !o.hasExpired {
		o.record.emit(event)
	}
}

// close reports whether this was a false start. If not, events may still follow.
func (o *opening) close() (hasExpired bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.release()
	return o.hasExpired
}

func (o *opening) release() {
	if !o.hasExpired {
		for _, event := range o.held {
			o.record.emit(event)
		}
	}
	o.isHolding, o.held = false, nil
}
