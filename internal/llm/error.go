package llm

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"approxima/internal/journey"
)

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
	// Capped is a call that was never made, because of what it might cost.
	Capped Kind = "capped"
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

// persistence says how often a failed request is worth sending again.
type persistence int

const (
	never persistence = iota
	once
	always
)

// fault is a failure as an adapter or the transport saw it. Its detail is
// foreign text, which only explain makes fit to show.
type fault struct {
	kind       Kind
	status     int
	detail     string
	retry      persistence
	retryAfter time.Duration
	// slow means that the server may still be working on the request.
	slow     bool
	attempts int
}

func (f *fault) Error() string { return string(f.kind) }

func (m *model) explain(f *fault) *Error {
	what, mend := m.advice(f)
	message := m.name + " " + what
	if f.attempts > 1 {
		message += fmt.Sprintf(" after %d attempts", f.attempts)
	}
	var cause []string
	if f.status != 0 {
		cause = append(cause, fmt.Sprintf("HTTP %d", f.status))
	}
	if detail := m.presentable(f.detail); detail != "" {
		cause = append(cause, detail)
	}
	if len(cause) > 0 {
		message += " (" + strings.Join(cause, ": ") + ")"
	}
	return &Error{Kind: f.kind, Status: f.status, Message: message + ": " + mend}
}

func (m *model) advice(f *fault) (what, mend string) {
	either := func(hosted, selfHosted string) string {
		if m.selfHosted {
			return selfHosted
		}
		return hosted
	}
	switch f.kind {
	case BadKey:
		return "was denied access", "set " + m.keyVariable + " to a key that may use this model"
	case Quota:
		return "has no quota left", "add credit or raise the limit of the account behind " + m.keyVariable
	case Unavailable:
		if f.slow {
			return "is too slow", either("try again later, or choose another model with --model", "use a smaller model, a faster machine or fewer --workers")
		}
		return "is unavailable", either("try again later, with fewer --workers if it is a rate limit", "check that the server at "+m.baseURL+" is running")
	case ContextFull:
		return "has no room for the conversation", either("split the step, or choose a model with a larger context",
			"give the server a larger context (llama-server --ctx-size, OLLAMA_CONTEXT_LENGTH)")
	case Refused:
		return "refused to answer", "reword the step, or choose another model with --model"
	case Truncated:
		return "was cut off at the length limit", "split the step, or choose another model with --model"
	case Empty:
		return "gave an empty reply", "try again, or choose another model with --model"
	case Malformed:
		return "gave a malformed reply", "check that " + m.baseURL + " is the API's address, and that the model can call tools"
	default:
		return "rejected the request", "check the model's name, and that " + m.baseURL + " is the API's address"
	}
}

// presentable makes one short, printable line without the key.
func (m *model) presentable(text string) string {
	const longest = 300
	if m.key != "" {
		text = strings.ReplaceAll(text, m.key, "[key]")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return journey.Shorten(strings.Join(words, " "), longest)
}
