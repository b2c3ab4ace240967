package runner

import (
	"errors"
	"time"

	"approxima/internal/journey"
)

// placingTime is how long a run may go without a worker before it says so, and lets others by.
const placingTime = time.Second

var errRelabelled = errors.New("its app has another worker label now")

// awaitPlace looks after an errand that has no worker, until place is called.
func (e *errand) awaitPlace() {
	placed := make(chan struct{})
	e.placed = placed
	go func() {
		for pulses := time.Tick(placingTime); ; {
			select {
			case <-placed:
				return
			case <-pulses:
			}
			e.mutex.Lock()
			if e.placed == placed {
				e.goWithoutPlace()
			}
			e.mutex.Unlock()
		}
	}()
}

func (e *errand) goWithoutPlace() {
	switch pass := e.job.pass; {
	// The old label's workers may never come back, and the run has its credential meanwhile.
	case pass.hasOldLabel():
		e.isOver, e.isRelabelled = true, true
		e.withdraw(errRelabelled)
	case !e.isUnplaced:
		e.isUnplaced = true
		pass.setUnplaced(true)
		e.record.emit(journey.Captioned{Caption: workerText(pass.label)})
	}
}

// place ends the wait, if there is one. The mutex is held.
func (e *errand) place() {
	if e.placed != nil {
		close(e.placed)
	}
	if e.isUnplaced {
		e.job.pass.setUnplaced(false)
	}
	e.placed, e.isUnplaced = nil, false
}
