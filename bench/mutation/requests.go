package main

import (
	"io"
	"net/http"
	"strings"
	"time"
)

// exchange is a request that is about to be answered.
type exchange struct {
	w       http.ResponseWriter
	r       *http.Request
	stage   *stage
	request string
}

// requestChange is a mutation that the server makes on one of the journey's requests.
type requestChange struct {
	kind, variant string
	breaks        bool
	fits          func(c *course, request string) bool
	// apply reports whether it has answered in the app's place.
	apply func(exchange) bool
}

func anyRequest(*course, string) bool { return true }

func isWrite(_ *course, request string) bool { return strings.HasPrefix(request, http.MethodPost) }

var requestChanges = []requestChange{
	{"timing", "slow-answer", false, anyRequest, func(e exchange) bool {
		pause(e.r, time.Duration(300+e.stage.mutation.Dice%1200)*time.Millisecond)
		return false
	}},
	{"failed-requests", "error-500", true, anyRequest, func(e exchange) bool {
		http.Error(e.w, "Internal Server Error", http.StatusInternalServerError)
		return true
	}},
	{"failed-requests", "refused-403", true, isWrite, func(e exchange) bool {
		e.w.Header().Set("Content-Type", "application/json")
		e.w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(e.w, `{"error": "The token has expired"}`)
		return true
	}},
	{"failed-requests", "never-answered", true, isWrite, func(e exchange) bool {
		<-e.r.Context().Done()
		return true
	}},
	{"failed-requests", "late-502", true, isWrite, func(e exchange) bool {
		pause(e.r, time.Duration(500+e.stage.mutation.Dice%1200)*time.Millisecond)
		http.Error(e.w, "Bad Gateway", http.StatusBadGateway)
		return true
	}},
	{"failed-requests", "write-lost", true, func(c *course, request string) bool { return c.unchanged.redirects[request] != "" }, func(e exchange) bool {
		location := e.stage.course.unchanged.redirects[e.request]
		e.stage.noteRedirect(e.request, location)
		http.Redirect(e.w, e.r, location, http.StatusSeeOther)
		return true
	}},
}

// ofRequest is nil for a mutation of the page.
func (m mutation) ofRequest() *requestChange {
	for i, change := range requestChanges {
		if change.kind == m.Kind && change.variant == m.Variant {
			return &requestChanges[i]
		}
	}
	return nil
}
