package runner

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"approxima/internal/journey"
)

// relay passes on an event that a worker's record has redacted, in a run with that many steps.
func (r *record) relay(event journey.Event, steps int) {
	if _, isFrame := event.(journey.Framed); isFrame {
		r.emit(event)
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch event := event.(type) {
	case journey.StepStarted:
		if event.Index < 0 || event.Index >= steps {
			return
		}
		r.steps[event.Index] = journey.StepResult{Text: event.Text, Status: journey.Indeterminate}
	case journey.StepEnded:
		if event.Index < 0 || event.Index >= steps {
			return
		}
		r.steps[event.Index] = event.Result
	}
	if !r.closed.Load() {
		r.send(event)
	}
}

// keep stores a file that a worker has sent.
func (r *record) keep(key string, content []byte) {
	if !isKeyOf(r.id, key) || r.closed.Load() {
		return
	}
	err := r.artifacts.Put(key, content)
	if err == nil {
		r.artifacts.Finish(key)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.saved[key] = err == nil; err != nil {
		r.pictureFault = err
	}
}

// relayedKeyOf trusts a file that it has not seen, since that may have gone to a bucket or to an earlier server.
func (r *record) relayedKeyOf(key string) string {
	if isSaved, isKnown := r.saved[key]; !isKeyOf(r.id, key) || isKnown && !isSaved {
		return ""
	}
	return key
}

// lookForPictures finds out which of those that a lost worker named have never come. It gives up at the first fault of the store.
func (r *record) lookForPictures(steps []journey.StepResult) (mayGoOn bool) {
	for _, step := range steps {
		for _, evidence := range step.Evidence {
			if slices.ContainsFunc([]string{evidence.Before, evidence.Picture}, func(key string) bool { return r.lookFor(key) != nil }) {
				return false
			}
		}
		if !r.lookForPictures(step.Steps) {
			return false
		}
	}
	return true
}

func (r *record) lookFor(key string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, isKnown := r.saved[key]; isKnown || !isKeyOf(r.id, key) {
		return nil
	}
	_, err := r.artifacts.Read(key)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r.saved[key] = err == nil
	return nil
}

// stored lets a worker's last outcome be forgotten, now that all that follows from it is in the database.
func (r *record) stored() {
	if r.settle != nil {
		r.settle()
		r.settle = nil
	}
}

// letGo is stored for a run that has ended, with its result or without. Only a server that stops leaves the outcome for the next.
func (r *record) letGo(serving context.Context, isStored bool) {
	if isStored || serving.Err() == nil {
		r.stored()
	}
}
