package browser

import "approxima/internal/journey"

// outbox hands a page's events on from a goroutine of its own, so that one
// journey's slow disk does not stall the goroutine that reads for all of them.
type outbox struct {
	events  chan journey.Event
	drained chan struct{}
}

func newOutbox(emit func(journey.Event)) *outbox {
	o := &outbox{events: make(chan journey.Event, 512), drained: make(chan struct{})}
	go func() {
		defer close(o.drained)
		for event := range o.events {
			emit(event)
		}
	}()
	return o
}

func (o *outbox) post(event journey.Event) { o.events <- event }

// close returns once all that was posted has been emitted.
func (o *outbox) close() {
	close(o.events)
	<-o.drained
}
