package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"approxima/internal/artifact"
	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/llm"
)

// order is one start of a run, as a worker gets it. It is sealed, and holds secrets.
type order struct {
	Job journey.Job `json:"job"`
	// Grant counts the run's orders from 1. No two name a file alike.
	Grant    int    `json:"grant"`
	Restarts int    `json:"restarts,omitempty"`
	Worker   string `json:"worker"`
	// Model is the one that the server calls for the worker, if there is one.
	Model  *modelCard             `json:"model,omitempty"`
	Bucket *artifact.BucketAccess `json:"bucket,omitempty"`
}

// readOrder refuses a field of a later release, since to run without it could give another verdict. It has no error, which could quote a secret.
func readOrder(content []byte) (given order, isUnderstood bool) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&given) != nil || given.Job.ID == "" {
		return order{}, false
	}
	return given, true
}

type modelCard struct {
	Name   string `json:"name"`
	Priced bool   `json:"priced,omitempty"`
}

// outcome is what came of an order. It is stored in a stream, so all of it is redacted.
type outcome struct {
	Grant  int            `json:"grant"`
	Result journey.Result `json:"result"`
	// ReviewMS is the result's, whose JSON leaves it out.
	ReviewMS int64             `json:"review_ms,omitempty"`
	Recorded *journey.Recorded `json:"recorded,omitempty"`
	Acted    bool              `json:"acted,omitempty"`
	Crashed  bool              `json:"crashed,omitempty"`
	// Expired says that its login had, so that it did no step.
	Expired bool `json:"expired,omitempty"`
	// Stopped says that it was cut short, or had no leave to act. Its result then says nothing of the app.
	Stopped bool `json:"stopped,omitempty"`
	// Unanswered says that it gave up on a question to the server.
	Unanswered bool `json:"unanswered,omitempty"`
	// Fault says why the order could not be read. Nothing else is set with it.
	Fault string `json:"fault,omitempty"`
}

// readOutcome accepts only a whole account of the job under the grant.
func readOutcome(content []byte, job journey.Job, grant int) (o outcome, err error) {
	if err := json.Unmarshal(content, &o); err != nil {
		return outcome{}, err
	}
	result := &o.Result
	result.ReviewMS = o.ReviewMS
	isUnpassed := func(step journey.StepResult) bool { return step.Status != journey.Passed }
	switch steps := len(job.Journey.Reported()); {
	case o.Fault != "":
		err = fmt.Errorf("the order was not understood: %s", o.Fault)
	case result.ID != job.ID || o.Grant != grant:
		err = fmt.Errorf("it is of start %d of the run %s", o.Grant, journey.Quote(result.ID))
	case !slices.Contains([]journey.Status{journey.Passed, journey.Failed, journey.Indeterminate, journey.Skipped}, result.Status):
		err = fmt.Errorf("%s is no verdict", journey.Quote(string(result.Status)))
	case len(result.Steps) != steps:
		err = fmt.Errorf("it has %d steps of %d", len(result.Steps), steps)
	case result.Status == journey.Passed && (o.Stopped || o.Expired || slices.ContainsFunc(result.Steps, isUnpassed)):
		err = fmt.Errorf("it passes the run, though not all of its %d steps were passed", steps)
	}
	if err != nil {
		return outcome{}, err
	}
	return o, nil
}

// question is what a worker waits for the server to do. One field besides Grant is set.
type question struct {
	Grant        int                   `json:"grant"`
	Acting       bool                  `json:"acting,omitempty"`
	SignedIn     *journey.SignedIn     `json:"signed_in,omitempty"`
	SignInFailed *journey.SignInFailed `json:"sign_in_failed,omitempty"`
	Model        *modelQuestion        `json:"model,omitempty"`
	Mail         *mailQuestion         `json:"mail,omitempty"`
}

// modelQuestion is one turn of a conversation, whose history the server keeps. The first has System and Tools.
type modelQuestion struct {
	Conversation int
	IsFirst      bool
	System       string
	Tools        []llm.Tool
	Input        llm.Input
}

// mailQuestion claims Recipient if it has Expect, the address of an inbox. Else it reads the
// catcher: a recipient's messages after Number, or with no recipient the latest number.
type mailQuestion struct {
	Expect    *string
	Recipient string
	Number    uint64
}

type answer struct {
	// Fault says why the question was refused.
	Fault string `json:"fault,omitempty"`
	// Again says that the server is stopping, and that the next one is to be asked.
	Again bool `json:"again,omitempty"`
	// IsCancelled, in a leave to act, says that the run may only clean up.
	IsCancelled bool       `json:"is_cancelled,omitempty"`
	Reply       llm.Reply  `json:"reply,omitzero"`
	ModelError  *llm.Error `json:"model_error,omitempty"`
	Number      uint64     `json:"number,omitempty"`
	Letters     []letter   `json:"letters,omitempty"`
	IsAlone     bool       `json:"is_alone,omitempty"`
}

// letter is a message with its fault as text.
type letter struct {
	inbox.Message
	Fault string
}

// told are the events that a worker tells of. The others are questions, files or part of the outcome.
var told = []journey.Event{
	journey.StepStarted{}, journey.Captioned{}, journey.Aimed{}, journey.Evidenced{}, journey.StepEnded{}, journey.Framed{},
}

// newsOf is the name of an event's type and then its JSON, or nil if it is not told.
func newsOf(event journey.Event) []byte {
	kind := reflect.TypeOf(event)
	if !slices.ContainsFunc(told, func(other journey.Event) bool { return reflect.TypeOf(other) == kind }) {
		return nil
	}
	encoded, err := json.Marshal(event)
	if err != nil {
		return nil
	}
	return append([]byte(kind.Name()+" "), encoded...)
}

// readNews gives nil for what it cannot read, since the outcome repeats all that matters.
func readNews(news []byte) journey.Event {
	for _, event := range told {
		kind := reflect.TypeOf(event)
		if at := len(kind.Name()) + 1; len(news) > at && string(news[:at]) == kind.Name()+" " {
			read := reflect.New(kind)
			if json.Unmarshal(news[at:], read.Interface()) != nil {
				return nil
			}
			event, _ = read.Elem().Interface().(journey.Event)
			return event
		}
	}
	return nil
}

// isKeyOf reports whether a key names a file directly in a run's folder.
func isKeyOf(runID, key string) bool {
	name, isInside := strings.CutPrefix(key, runID+"/")
	return isInside && name != "" && name[0] != '.' && !strings.ContainsAny(name, `/\`)
}
