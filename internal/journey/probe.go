package journey

import (
	"errors"
	"net/http"
	"time"
)

// Probe reaches what a settled page keeps beside what it shows. Its errors are to be handed back as they are.
type Probe interface {
	// Address is that of the document in the current tab.
	Address() (string, error)
	// Requests are those that the page has made for the actions begun since a moment, oldest first.
	Requests(since time.Time) (requests []PageRequest, isWhole bool)
	// Errors are the different ones that have been logged or thrown.
	Errors() (texts []string, isWhole bool)
	// Cookies are those that go to an address, the most specific first.
	Cookies(address string) ([]*http.Cookie, error)
	SetCookie(address string, cookie *http.Cookie) error
	// DeleteCookies deletes those that pick is true of. A domain that takes in its subdomains begins with a dot.
	DeleteCookies(pick func(*http.Cookie) bool) error
	// Storage calls getItem, setItem, removeItem or clear on the document's "local_storage" or "session_storage".
	Storage(area, method string, arguments ...string) (*string, error)
	Table(target *Target) (Table, error)
}

// Unmet is what a look through a Probe returns to be tried again. Once time is up, it is the outcome.
type Unmet struct {
	Cause  Cause
	Reason string
	// IsFinal says that waiting cannot mend it.
	IsFinal bool
}

func (u *Unmet) Error() string { return u.Reason }

// ErrErrorsLost keeps a console that could not be followed from passing for a clean one.
var ErrErrorsLost = errors.New("the page logged more different errors than can be kept, so some could not be looked at")

// PageRequest is one that the page has made.
type PageRequest struct {
	Method, URL string
	Headers     http.Header
	Body        []byte
	// IsBodyLost says that it had a body that was too large or held a file.
	IsBodyLost bool
	// Status is 0 while there is no answer.
	Status int
}

// Table is what a table shows. A row has a cell for each column, and a cell has the texts that
// it can be said to show, of which the first is all of it.
type Table struct {
	Where   string
	Columns []Column
	Rows    [][][]string
	// IsPartial says that it draws only the rows that are scrolled into view.
	IsPartial bool
}

// Column is a table's column by its header, and by that together with the headers above it.
type Column struct{ Name, FullName string }

// RowSelector begins a Target's CSS that stands for the one row of its scope with certain cells.
// The rest is, in hex, a JSON object of their whole texts by column index.
const RowSelector = "approxima-row:"

// Request is one that is sent beside the page, with its cookies.
type Request struct {
	Method, URL string
	Headers     http.Header
	Body        []byte
	// Vet is asked before each hop.
	Vet func(address string) error
	// Follows says whether a redirect with this status is followed.
	Follows func(status int) bool
	Timeout time.Duration
}

// Answer is the end of a Request.
type Answer struct {
	URL     string
	Status  int
	Headers http.Header
	Body    []byte
}
