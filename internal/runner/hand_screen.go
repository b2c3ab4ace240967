package runner

import (
	"sync"
	"sync/atomic"
	"time"

	"approxima/browser"
	"approxima/internal/crew"
	"approxima/internal/journey"
)

// glanceEvery is how often a worker looks whether a viewer has come.
const glanceEvery = 100 * time.Millisecond

// screen tells the server of a run's progress, and of its looks only while someone watches.
type screen struct {
	link crew.Link
	// latest is for a viewer who comes while the page is at rest, and sends no frame.
	latest atomic.Pointer[journey.Framed]
}

func (s *screen) tell(event journey.Event) {
	switch event := event.(type) {
	case journey.Framed:
		if s.latest.Store(&event); s.link.IsWatched() {
			s.link.Show(newsOf(event))
		}
		return
	case journey.Aimed:
		if !s.link.IsWatched() {
			return
		}
	}
	if news := newsOf(event); news != nil {
		s.link.Tell(news)
	}
}

// follow gives the page's evidence its pictures and boxes, and films it from when it is first watched. Call the function before the page closes.
func (s *screen) follow(page *browser.Page) (stop func()) {
	page.Illustrate()
	wasWatched := false
	glance := func() {
		isWatched := s.link.IsWatched()
		if isWatched && !wasWatched {
			if frame := s.latest.Load(); frame != nil {
				s.tell(*frame)
			}
			page.Film()
		}
		wasWatched = isWatched
	}
	glance()
	stopped := make(chan struct{})
	var glancing sync.WaitGroup
	glancing.Go(func() {
		for glances := time.Tick(glanceEvery); ; glance() {
			select {
			case <-glances:
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		glancing.Wait()
	}
}
