package live

import "time"

// lingering is how long a viewer counts as one after it was last given news, while it passes that on.
const lingering = 2 * time.Second

// IsWatched reports whether anyone is reading the stream of id.
func (h *Hub) IsWatched(id string) bool {
	s := h.find(id)
	return s != nil && (s.readers.Load() > 0 || time.Since(time.UnixMilli(s.lastRead.Load())) < lingering)
}

func (s *stream) beginRead() (end func()) {
	s.readers.Add(1)
	return func() {
		s.lastRead.Store(time.Now().UnixMilli())
		s.readers.Add(-1)
	}
}
