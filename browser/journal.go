package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"approxima/internal/journey"
)

const (
	largestSentBody  = 256 << 10
	mostKeptRequests = 5000
	mostKeptBytes    = 16 << 20
	mostKeptErrors   = 1000
	longestKeptError = 4000
)

// journal keeps requests and errors for the checks on them. Unlike the logs of a run, it knows when it
// has lost any. Its page's lock guards it.
type journal struct {
	requests []*keptRequest
	latest   map[network.RequestID]*keptRequest
	bytes    int
	// lostActionAt is when the action of the last request that was dropped began.
	lostActionAt *time.Time
	errors       []keptError
	lostErrors   bool
}

type keptRequest struct {
	journey.PageRequest
	id       network.RequestID
	actionAt time.Time
}

type keptError struct {
	text string
	// revocation names an exception that has come only once, and so may be taken back.
	revocation string
}

func (j *journal) note(from session, message *cdproto.Message, actionAt time.Time) {
	on(message, network.RequestWillBeSent, func(event network.EventRequestWillBeSent) {
		if earlier := j.latest[event.RequestID]; earlier != nil && event.RedirectResponse != nil {
			// A redirect belongs to the action that its first hop did.
			earlier.Status, actionAt = int(event.RedirectResponse.Status), earlier.actionAt
		}
		if strings.HasPrefix(event.Request.URL, "http") && event.Type != "Preflight" {
			j.keepRequest(&keptRequest{pageRequest(event.Request), event.RequestID, actionAt})
		}
	})
	on(message, network.ResponseReceived, func(event network.EventResponseReceived) {
		if r := j.latest[event.RequestID]; r != nil {
			r.Status = int(event.Response.Status)
		}
	})
	on(message, runtime.ConsoleAPICalled, func(event runtime.EventConsoleAPICalled) {
		if event.Type == "error" || event.Type == "assert" {
			j.keepError(consoleText(event), "")
		}
	})
	on(message, runtime.ExceptionThrown, func(event runtime.EventExceptionThrown) {
		j.keepError(exceptionText(event.ExceptionDetails), fmt.Sprint(from.id, " ", event.ExceptionDetails.ExceptionID))
	})
	// A rejected promise may get its handler late.
	on(message, runtime.ExceptionRevoked, func(event runtime.EventExceptionRevoked) {
		j.errors = slices.DeleteFunc(j.errors, func(kept keptError) bool { return kept.revocation == fmt.Sprint(from.id, " ", event.ExceptionID) })
	})
}

func pageRequest(sent *network.Request) journey.PageRequest {
	r := journey.PageRequest{Method: sent.Method, URL: sent.URL, Headers: http.Header{}, IsBodyLost: sent.HasPostData && len(sent.PostDataEntries) == 0}
	for name, value := range sent.Headers {
		r.Headers.Set(name, fmt.Sprint(value))
	}
	for _, entry := range sent.PostDataEntries {
		r.Body, r.IsBodyLost = append(r.Body, entry.Bytes...), r.IsBodyLost || entry.Bytes == nil
	}
	if r.IsBodyLost = r.IsBodyLost || len(r.Body) > largestSentBody; r.IsBodyLost {
		r.Body = nil
	}
	return r
}

func (j *journal) keepRequest(r *keptRequest) {
	if j.latest == nil {
		j.latest = map[network.RequestID]*keptRequest{}
	}
	j.requests, j.latest[r.id], j.bytes = append(j.requests, r), r, j.bytes+len(r.Body)+len(r.URL)
	for len(j.requests) > mostKeptRequests || j.bytes > mostKeptBytes {
		oldest := j.requests[0]
		if j.latest[oldest.id] == oldest {
			delete(j.latest, oldest.id)
		}
		if j.lostActionAt == nil || oldest.actionAt.After(*j.lostActionAt) {
			j.lostActionAt = new(oldest.actionAt)
		}
		j.requests[0] = nil
		j.requests, j.bytes = j.requests[1:], j.bytes-len(oldest.Body)-len(oldest.URL)
	}
}

func (j *journal) keepError(text, revocation string) {
	text = strings.Clone(text[:min(len(text), longestKeptError)])
	switch at := slices.IndexFunc(j.errors, func(kept keptError) bool { return kept.text == text }); {
	case at >= 0:
		j.errors[at].revocation = ""
	case len(j.errors) == mostKeptErrors:
		j.lostErrors = true
	default:
		j.errors = append(j.errors, keptError{text, revocation})
	}
}

func (p probe) Requests(since time.Time) (requests []journey.PageRequest, isWhole bool) {
	j := &p.page.journal
	isWhole = peek(p.page, func() bool {
		// Answering a dialog begins no action: it goes on with the one that opened it.
		if p.page.since.at.Before(since) {
			since = p.page.since.at
		}
		for _, r := range j.requests {
			if !r.actionAt.Before(since) {
				requests = append(requests, r.PageRequest)
			}
		}
		return j.lostActionAt == nil || j.lostActionAt.Before(since)
	})
	return requests, isWhole
}

func (p probe) Errors() (texts []string, isWhole bool) {
	isWhole = peek(p.page, func() bool {
		for _, kept := range p.page.journal.errors {
			texts = append(texts, kept.text)
		}
		return !p.page.journal.lostErrors
	})
	return texts, isWhole
}

func (a *attempt) evaluateConsole() error {
	texts, isWhole := probe{a}.Errors()
	a.outcome.Evidence.Where, a.outcome.Evidence.Seen = "the console", "no errors"
	switch {
	case len(texts) > 0:
		a.outcome.Evidence.Seen, _, _ = strings.Cut(texts[0], "\n")
		return finalFault(journey.Mismatch, "expected no console errors, but saw %d: %s", len(texts), a.outcome.Evidence.Seen)
	case !isWhole:
		return journey.ErrErrorsLost
	}
	return nil
}
