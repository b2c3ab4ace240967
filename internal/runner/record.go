package runner

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// record is the one way out for all that a run produces. It redacts each event,
// puts pictures and logs on disk as they come, and passes the event on.
// With no artifacts it keeps no pictures or logs, and its evidence names none.
type record struct {
	id        string
	name      string
	redactor  *secret.Redactor
	artifacts shelf
	// prefix begins the key of each of its files.
	prefix    string
	watch     func(journey.Event)
	onWarning func(string)

	closed, acted atomic.Bool
	// crashed says that the browser of its last start did.
	crashed bool
	// setback says what it was that ended that start, if not the browser.
	setback string
	// isRelayed says that a worker's record has seen everything first, and has given the files their keys.
	isRelayed bool
	// isConcluded says that a worker has taken it to its end, so that the server's own end changes nothing.
	isConcluded bool
	// moves counts the starts that were lost with their workers and went straight to others.
	moves int
	// settle is the Stored of a worker's last outcome.
	settle func()

	mutex sync.Mutex
	// keys holds the artifact key of each picture name that has been mentioned.
	keys      map[string]string
	spentKeys int
	// saved holds the keys of the pictures that are on disk.
	saved        map[string]bool
	pictureFault error
	console      logFile
	network      logFile
	// steps is what had become of each step so far, as the agent told it.
	steps map[int]journey.StepResult
	// recorded waits for the verdict, and for the last secret to be known.
	recorded *journey.Recorded
	// hadRecordings says that the run began with some.
	hadRecordings bool
	// wasRefused says that its login was turned down, or could not be tried. Whoever runs the job again would only meet that again.
	wasRefused bool
	// secretsAtStart counts the values that the redactor began with.
	secretsAtStart int
}

func newRecord(job journey.Job, artifacts *artifact.Folder, watch func(journey.Event), warn func(string)) *record {
	redactor := secret.NewRedactor()
	for _, name := range job.Secrets {
		redactor.Add(name, job.Variables[name])
	}
	id := job.ID
	if id == "" {
		id = catalog.NewID()
	}
	r := &record{
		id: id, name: job.Journey.Name, redactor: redactor, watch: watch, onWarning: warn,
		secretsAtStart: len(redactor.Values()),
		keys:           map[string]string{}, saved: map[string]bool{}, steps: map[int]journey.StepResult{},
	}
	if artifacts != nil {
		r.keepIn(artifacts, 1)
	}
	return r
}

// keepIn names the files after the grant, since a worker that was given up on may still send some.
func (r *record) keepIn(artifacts shelf, grant int) {
	if r.artifacts, r.prefix = artifacts, r.id+"/"; grant > 1 {
		r.prefix += fmt.Sprintf("%d-", grant)
	}
	r.console = logFile{artifacts: artifacts, key: r.prefix + "console.jsonl"}
	r.network = logFile{artifacts: artifacts, key: r.prefix + "network.jsonl"}
}

// emit takes an event from any goroutine. Frames are passed on beside the other
// events, so that they never wait for the disk.
func (r *record) emit(event journey.Event) {
	if _, isFrame := event.(journey.Framed); isFrame {
		if !r.closed.Load() {
			r.send(event)
		}
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed.Load() {
		return
	}
	switch event := event.(type) {
	case journey.SignedIn, journey.SignInFailed, journey.LoginExpired:
		// These are for the runner alone, and a login is as good as its password.
	case journey.Pictured:
		r.savePicture(event)
	case journey.ConsoleLine:
		event = redacted(r.redactor, event)
		event.Text = shortened(event.Text)
		r.console.add(event)
		r.send(event)
	case journey.NetworkLine:
		event = redacted(r.redactor, event)
		event.URL = shortened(event.URL)
		r.network.add(event)
		r.send(event)
	case journey.Acting:
		r.acted.Store(true)
		r.send(event)
	case journey.Restarted:
		clear(r.steps)
		// A new page names its pictures from the beginning, and a key is never given twice.
		r.spentKeys += len(r.keys)
		clear(r.keys)
		r.send(event)
	case journey.Recorded:
		r.recorded = &event
	case journey.StepStarted:
		r.steps[event.Index] = journey.StepResult{Text: event.Text, Status: journey.Indeterminate}
		r.send(redacted(r.redactor, event))
	case journey.Evidenced:
		masked := redacted(r.redactor, event)
		linkEvidence(&masked.Evidence, event.Evidence, r.keyOf)
		r.send(masked)
	case journey.StepEnded:
		step := event.Result
		step.Evidence = slices.Clone(step.Evidence)
		r.steps[event.Index] = step
		event = redacted(r.redactor, event)
		linkPictures(event.Result, step, r.keyOf)
		r.send(event)
	default:
		r.send(redacted(r.redactor, event))
	}
}

// send passes on an event that is already redacted. It may be running on one of
// the browser's goroutines, where a panic would end every journey.
func (r *record) send(event journey.Event) {
	defer func() {
		if cause := recover(); cause != nil {
			r.warn(fmt.Sprintf("a bug in Approxima's display of progress: %v\n%s", cause, debug.Stack()))
		}
	}()
	r.watch(event)
}

// keyOf numbers pictures, so that a key needs no redaction and is known before its picture arrives.
func (r *record) keyOf(name string) string {
	if name != "" && r.artifacts != nil && r.keys[name] == "" {
		r.keys[name] = fmt.Sprintf("%s%04d.jpg", r.prefix, r.spentKeys+len(r.keys)+1)
	}
	return r.keys[name]
}

func (r *record) savedKeyOf(name string) string {
	if r.isRelayed {
		return r.relayedKeyOf(name)
	}
	if key := r.keys[name]; r.saved[key] {
		return key
	}
	return ""
}

func (r *record) savePicture(picture journey.Pictured) {
	if r.artifacts == nil || picture.Name == "" || len(picture.JPEG) == 0 {
		return
	}
	key := r.keyOf(picture.Name)
	err := r.artifacts.Put(key, picture.JPEG)
	r.saved[key] = err == nil
	if err != nil {
		r.pictureFault = err
		return
	}
	r.send(journey.Pictured{Name: key, JPEG: picture.JPEG})
}

func linkPictures(copied, original journey.StepResult, keyOf func(name string) string) {
	for i, evidence := range original.Evidence {
		linkEvidence(&copied.Evidence[i], evidence, keyOf)
	}
	for i, inner := range original.Steps {
		linkPictures(copied.Steps[i], inner, keyOf)
	}
}

// linkEvidence takes the names from the original, since redaction may have altered them in the copy.
func linkEvidence(copied *journey.Evidence, original journey.Evidence, keyOf func(name string) string) {
	copied.Before, copied.Picture = keyOf(original.Before), keyOf(original.Picture)
}

// abandoned is the result of a run that the agent did not finish. It keeps the steps that had ended.
func (r *record) abandoned(j journey.Journey, reason string) journey.Result {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	result := journey.Unstarted(j, journey.Indeterminate, reason)
	for index, unstarted := range result.Steps {
		if step, started := r.steps[index]; started {
			step.Origin, step.After = unstarted.Origin, unstarted.After
			result.Steps[index] = step
		}
	}
	return result
}

// close stops taking events and returns the result as every sink may see it:
// redacted, and naming only artifacts that exist.
func (r *record) close(original journey.Result) journey.Result {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.closed.Store(true)

	result := redacted(r.redactor, original)
	result.ID, result.Screenshot = r.id, r.savedKeyOf(original.Screenshot)
	for i, step := range original.Steps {
		linkPictures(result.Steps[i], step, r.savedKeyOf)
	}
	for i, suggestion := range original.Suggestions {
		result.Suggestions[i].Picture = r.savedKeyOf(suggestion.Picture)
	}
	if r.pictureFault != nil {
		r.lost("pictures", r.pictureFault)
	}
	if r.isRelayed {
		result.ConsoleLog, result.NetworkLog = r.relayedKeyOf(original.ConsoleLog), r.relayedKeyOf(original.NetworkLog)
		return result
	}
	result.ConsoleLog = closeLog(r, &r.console, "its console log", consoleNotice, func(line *journey.ConsoleLine) *string { return &line.Text })
	result.NetworkLog = closeLog(r, &r.network, "its network log", networkNotice, func(line *journey.NetworkLine) *string { return &line.URL })
	if r.artifacts != nil {
		r.artifacts.Finish(result.ConsoleLog, result.NetworkLog)
	}
	return result
}

// closeLog returns the log's key, or "". longText points to the field of a line that may have been shortened.
func closeLog[Line any](r *record, log *logFile, what string, notice func(string) any, longText func(*Line) *string) string {
	key, err := log.close(notice)
	// A password is known as one only once a step types it, and earlier lines may hold it.
	if log.file != nil && len(r.redactor.Values()) > r.secretsAtStart {
		err = errors.Join(err, rewriteLog(log, func(line *Line) {
			*line = redacted(r.redactor, *line)
			*longText(line) = withoutCutEnd(*longText(line))
		}))
	}
	if err != nil {
		r.lost(what, err)
		return ""
	}
	return key
}

func (r *record) lost(what string, err error) {
	r.warn(fmt.Sprintf("the verdict stands, but the run lost %s: %v", what, err))
}

func (r *record) warn(message string) {
	r.onWarning(r.redactor.Redact(journey.Quote(r.name) + ": " + message))
}

// broke tells of a panic, and returns the reason of the run that it has ended.
func (r *record) broke(cause any) string {
	r.warn(fmt.Sprintf("a bug in Approxima: %v\n%s", cause, debug.Stack()))
	return fmt.Sprintf("Approxima itself broke, which says nothing about the app: %v", cause)
}
