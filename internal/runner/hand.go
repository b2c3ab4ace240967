package runner

import (
	"context"

	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/crew"
)

// HandOptions configure a Hand. Spool and Warn are required.
type HandOptions struct {
	// Browser.Path may be empty, to search the machine.
	Browser browser.Options
	// Spool is the path of a folder of its own, in which files wait to be sent.
	Spool        string
	AllowScripts bool
	// OpenBucket opens a folder at directory that uploads to a bucket. Left out, files go to the server.
	OpenBucket func(ctx context.Context, directory string, access artifact.BucketAccess) (*artifact.Folder, error)
	// Warn is told of faults that are not the app's. It may be called from any goroutine.
	Warn func(message string)
}

// Hand is a worker's end of a run. Close it when done.
type Hand struct{}

// NewHand starts no browser yet.
func NewHand(options HandOptions) (*Hand, error) { panic("unbuilt") }

// NewHand makes the hand of a worker inside the server. It uses r's browser in place of options.Browser,
// and r's artifacts in place of Spool and OpenBucket.
func (r *Runner) NewHand(options HandOptions) (*Hand, error) { panic("unbuilt") }

// Perform is a crew.Perform.
func (h *Hand) Perform(ctx context.Context, order []byte, link crew.Link) []byte { panic("unbuilt") }

// Close ends its browser.
func (h *Hand) Close() { panic("unbuilt") }
