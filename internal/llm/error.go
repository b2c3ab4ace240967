package llm

import "errors"

// ErrNoModel is New's answer when no model is named and no provider's key is set.
var ErrNoModel = errors.New("no model is configured: set OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY, or pass --model local/NAME with --model-url")

// Kind names why a model gave no usable reply.
type Kind string

// The kinds of Error.
const (
	BadKey      Kind = "bad key"
	Quota       Kind = "quota spent"
	Unavailable Kind = "unavailable"
	Rejected    Kind = "request rejected"
	ContextFull Kind = "context full"
	Refused     Kind = "refused"
	Truncated   Kind = "reply truncated"
	Empty       Kind = "reply empty"
	Malformed   Kind = "reply malformed"
)

// Error is a failure of the provider or the model, never of the app under test.
type Error struct {
	Kind Kind
	// Message names the model, says what happened and how to mend it. It never
	// holds the key.
	Message string
	// Status is the HTTP status, or 0 when the failure had none.
	Status int
}

func (e *Error) Error() string { return e.Message }
