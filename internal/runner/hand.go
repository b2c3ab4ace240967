package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/artifact"
	"approxima/internal/crew"
	"approxima/internal/journey"
)

// HandOptions configure a Hand. Warn is required, and Spool with OpenBucket.
type HandOptions struct {
	// Browser.Path may be empty, to search the machine.
	Browser browser.Options
	// Spool is the path of a folder of its own, in which files wait for a bucket.
	Spool        string
	AllowScripts bool
	// OpenBucket opens a folder at directory that uploads to a bucket. Left out, files go to the server.
	OpenBucket func(ctx context.Context, directory string, access artifact.BucketAccess) (*artifact.Folder, error)
	// Warn is told of faults that are not the app's. It may be called from any goroutine.
	Warn func(message string)
	// StandIn is for benchmarks, and takes the place of the page and the agent. It emits what they would, and calls
	// Permit before its first action. Its result has all of the journey's steps, as journey.Unstarted lists them.
	StandIn func(context.Context, journey.Job, agent.Options) journey.Result
}

// Hand is a worker's end of a run. Close it when done.
type Hand struct {
	options HandOptions
	runner  *Runner
	// artifacts are the server's, for a hand inside it.
	artifacts *artifact.Folder
	buckets   buckets
}

// NewHand starts no browser yet.
func NewHand(options HandOptions) (*Hand, error) {
	if options.OpenBucket != nil && options.Spool == "" {
		return nil, fmt.Errorf("a worker needs a folder in which files can wait for a bucket: %w", fs.ErrInvalid)
	}
	return &Hand{options: options, runner: New(Options{Browser: options.Browser}), buckets: buckets{options: options}}, nil
}

// NewHand makes the hand of a worker inside the server. It uses r's browser in place of options.Browser,
// and r's artifacts in place of Spool and OpenBucket.
func (r *Runner) NewHand(options HandOptions) (*Hand, error) {
	return &Hand{options: options, runner: r, artifacts: r.options.Artifacts}, nil
}

// Warm starts the hand's browser, or says why it cannot. A remote one is not tried.
func (h *Hand) Warm(ctx context.Context) error { return h.runner.browsers.warm(ctx) }

// Close ends a browser that is its own, once it has given its files a while to reach their bucket.
func (h *Hand) Close() {
	if h.artifacts == nil {
		h.runner.Close()
		h.buckets.close()
	}
}

// Perform is a crew.Perform.
func (h *Hand) Perform(ctx context.Context, content []byte, link crew.Link) []byte {
	var made outcome
	given, isUnderstood := readOrder(content)
	if !isUnderstood {
		made.Fault = "run the same version of Approxima on the server and its workers"
	} else {
		made = h.perform(ctx, given, link)
	}
	encoded, err := json.Marshal(made)
	if err != nil {
		h.options.Warn(fmt.Sprintf("the outcome of run %s cannot be sent: %v", given.Job.ID, err))
	}
	return encoded
}

func (h *Hand) perform(ctx context.Context, given order, link crew.Link) outcome {
	job := task{Job: given.Job, restarts: given.Restarts}
	job.AllowScripts = job.AllowScripts && h.options.AllowScripts
	// Only the worker's owner can open its files to a job.
	job.Confined = job.Confined || !h.options.AllowScripts

	files, awaitFiles := h.parcelFor(ctx, given, link)
	screen := &screen{link: link}
	record := newRecord(job.Job, nil, screen.tell, h.options.Warn)
	record.keepIn(files, given.Grant)

	going, stop := context.WithCancel(ctx)
	defer stop()
	server := &asker{link: link, grant: given.Grant, job: job.Job, record: record, going: going, stop: stop, began: time.Now()}
	job.permit, job.inbox, job.onPage = server.permit, server, screen.follow
	if given.Model != nil {
		job.model = &relayedModel{card: *given.Model, server: server}
	}
	events := &opening{record: record, isHolding: job.Login != nil, onSignIn: server.tellOfSignIn}
	result := h.drive(going, job, record, events.emit)
	result.DurationMS = time.Since(server.began).Milliseconds()
	result.Reason += h.advice(given, result)

	made := outcome{Grant: given.Grant, Expired: events.close(), Crashed: record.crashed, Unanswered: server.wasUnanswered.Load()}
	made.Result = record.close(result)
	made.ReviewMS, made.Acted = result.ReviewMS, record.acted.Load()
	// A failure at such a moment may come of the stop.
	made.Stopped = going.Err() != nil && result.Status != journey.Passed
	if record.recorded != nil && result.Status == journey.Passed {
		made.Recorded = new(record.redactedRecordings(job.Job))
	}
	files.sendLog(&made.Result.ConsoleLog, record)
	files.sendLog(&made.Result.NetworkLog, record)
	awaitFiles()
	return made
}

func (h *Hand) drive(ctx context.Context, job task, record *record, emit func(journey.Event)) journey.Result {
	if h.options.StandIn != nil {
		return h.options.StandIn(ctx, job.Job, job.agentOptions(emit, record))
	}
	return h.runner.drive(ctx, job, record, emit)
}

// advice is added to a reason that would mislead someone who thinks of the server.
func (h *Hand) advice(given order, result journey.Result) string {
	base, err := url.Parse(given.Job.BaseURL)
	hasBegun := slices.ContainsFunc(result.Steps, func(step journey.StepResult) bool { return step.Status != journey.Skipped })
	switch worker := journey.Quote(given.Worker); {
	case result.Status == journey.Passed || h.artifacts != nil:
		return ""
	case given.Job.AllowScripts && !h.options.AllowScripts && strings.Contains(result.Reason, "--allow-scripts"):
		return " (the worker " + worker + " needs it too)"
	case strings.HasPrefix(result.Reason, noPageReason):
		return " (on the worker " + worker + ")"
	case !hasBegun && err == nil && journey.Loopback(base.Hostname()) && strings.Contains(strings.ToLower(result.Reason), "refused"):
		return " (to the worker " + worker + ", " + base.Hostname() + " is its own machine)"
	default:
		return ""
	}
}

// parcelFor chooses where an order's files go. The function returns once the outcome may follow them.
func (h *Hand) parcelFor(ctx context.Context, given order, link crew.Link) (*parcel, func()) {
	files := &parcel{logs: map[string]*heldLog{}, send: func(key string, content []byte) error {
		link.Keep(key, content)
		return nil
	}}
	if h.artifacts != nil {
		files.send = func(key string, content []byte) error { return putFinal(h.artifacts, key, content) }
	} else if folder := h.buckets.open(ctx, given.Bucket); folder != nil {
		files.send = func(key string, content []byte) error {
			if putFinal(folder, key, content) != nil {
				link.Keep(key, content)
			}
			return nil
		}
		return files, func() { awaitUploads(folder, given.Job.ID, uploadMoment) }
	}
	return files, func() {}
}
