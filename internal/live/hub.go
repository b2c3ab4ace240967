// Package live passes what a run does to those who watch it. Publishing never
// waits for a viewer: a late one catches up, and a slow one skips frames.
package live

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"approxima/internal/journey"
)

// Hub holds a stream for each run or session that has yet to end. Its zero value is ready.
type Hub struct {
	mutex   sync.Mutex
	streams map[string]*stream
}

type stream struct {
	mutex   sync.Mutex
	updates []Update
	// frame is the latest one, and frames counts them.
	frame  journey.Framed
	frames int
	closed bool
	// changed is closed and replaced at each change.
	changed chan struct{}
	// readers counts the viewers that wait for news, and lastRead is when one last stopped, in Unix milliseconds.
	readers, lastRead atomic.Int64
}

// Open makes the stream of id, unless it exists. Viewers can join from then on.
func (h *Hub) Open(id string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.streams == nil {
		h.streams = map[string]*stream{}
	}
	if h.streams[id] == nil {
		h.streams[id] = &stream{changed: make(chan struct{})}
	}
}

// Close ends the stream of id. Its viewers still get what they have not read.
func (h *Hub) Close(id string) {
	h.change(id, func(s *stream) { s.closed = true })
	h.mutex.Lock()
	defer h.mutex.Unlock()
	delete(h.streams, id)
}

// Publish passes on an event that is already redacted, if it is one that viewers see.
func (h *Hub) Publish(id string, event journey.Event) {
	if frame, isFrame := event.(journey.Framed); isFrame {
		h.change(id, func(s *stream) { s.frame, s.frames = frame, s.frames+1 })
	} else if update, shown := updateOf(event); shown {
		h.Send(id, update)
	}
}

// Send numbers an update and passes it on.
func (h *Hub) Send(id string, update Update) {
	h.change(id, func(s *stream) {
		update.Sequence = len(s.updates) + 1
		s.updates = append(s.updates, update)
	})
}

func (h *Hub) find(id string) *stream {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.streams[id]
}

func (h *Hub) change(id string, apply func(*stream)) {
	s := h.find(id)
	if s == nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	apply(s)
	close(s.changed)
	s.changed = make(chan struct{})
}

// Viewer is one reader's place in a stream. It needs no closing.
type Viewer struct {
	stream          *stream
	updates, frames int
}

// Watch joins the stream of id after the update numbered after, 0 being its
// beginning. It returns nil if there is no such stream, as when the run has ended.
func (h *Hub) Watch(id string, after int) *Viewer {
	s := h.find(id)
	if s == nil {
		return nil
	}
	return &Viewer{stream: s, updates: max(after, 0)}
}

// Next waits for news: all updates not yet read, and the latest frame if it is
// new. Once the stream has ended and all is read, it returns io.EOF.
func (v *Viewer) Next(ctx context.Context) ([]Update, *journey.Framed, error) {
	defer v.stream.beginRead()()
	for {
		s := v.stream
		s.mutex.Lock()
		updates := s.updates[min(v.updates, len(s.updates)):len(s.updates):len(s.updates)]
		var frame *journey.Framed
		if s.frames > v.frames {
			frame = new(s.frame)
		}
		v.updates, v.frames = len(s.updates), s.frames
		closed, changed := s.closed, s.changed
		s.mutex.Unlock()

		if len(updates) > 0 || frame != nil {
			return updates, frame, nil
		}
		if closed {
			return nil, nil, io.EOF
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}
