package demo

import (
	"crypto/rand"
	"net/http"
	"sync"
)

const (
	sessionCookie = "demo_session"
	// mostSessions is far more than can run at once. Past it, the longest idle is forgotten.
	mostSessions = 1000
)

// session is all that the shop knows about one browser.
type session struct {
	mu       sync.Mutex
	signedIn bool
	cart     cart
	orders   []order
	// toast is shown once, on the next page.
	toast string

	lastUse int // guarded by the mutex of sessions
}

type sessions struct {
	mu   sync.Mutex
	byID map[string]*session
	uses int
}

func newSessions() *sessions { return &sessions{byID: map[string]*session{}} }

// of returns the request's session. A new one is kept only if the request can change it.
func (s *sessions) of(w http.ResponseWriter, r *http.Request) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uses++
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if known := s.byID[cookie.Value]; known != nil {
			known.lastUse = s.uses
			return known
		}
	}
	fresh := &session{lastUse: s.uses}
	if r.Method != http.MethodPost {
		return fresh
	}
	if len(s.byID) >= mostSessions {
		s.forgetIdlest()
	}
	id := rand.Text()
	s.byID[id] = fresh
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return fresh
}

func (s *sessions) forgetIdlest() {
	idlest, lastUse := "", s.uses
	for id, session := range s.byID {
		if session.lastUse < lastUse {
			idlest, lastUse = id, session.lastUse
		}
	}
	delete(s.byID, idlest)
}
