package catalog

import "approxima/internal/journey"

// SessionRequest asks for a browser that runs a draft's first steps and then stays open.
type SessionRequest struct {
	Draft
	// Through is how many of the document's steps to run. With 0, only its start is opened.
	Through int `json:"through"`
}

// Session is such a browser. It is watched like a run, under its ID, and stores no run.
type Session struct {
	ID string `json:"id"`
}

// Picked is what can be said of the element under a point of a session's page.
type Picked struct {
	// Steps are sentences that the literal reader takes and that find this element, the likeliest first.
	Steps []string     `json:"steps"`
	Box   journey.Rect `json:"box"`
}
