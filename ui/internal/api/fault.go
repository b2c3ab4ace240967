package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"
	"github.com/dustin/go-humanize"

	"approxima/internal/catalog"
	"approxima/store"
)

// Broken is all that a client is told of an internal fault.
const Broken = "Approxima itself broke. The server's log says why."

// maxFields bounds the answer to a body that is wrong throughout.
const maxFields = 50

// Fault is the body of every 4xx and 5xx.
type Fault struct {
	status   int
	Message  string            `json:"error" doc:"What is wrong, and how to mend it"`
	Fields   map[string]string `json:"fields,omitempty" doc:"A sentence for each faulty field, by a path such as steps.2"`
	Conflict *catalog.Conflict `json:"conflict,omitempty"`
}

func (f *Fault) Error() string { return f.Message }

// GetStatus makes it a huma.StatusError.
func (f *Fault) GetStatus() int { return f.status }

// WriteError answers as the API does, for a request that reaches no route.
func WriteError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = marshal(w, Fault{Message: message}) // It fails only if the client has gone.
}

func invalid(fields catalog.Invalid) *Fault {
	return &Fault{status: http.StatusUnprocessableEntity, Message: fields.Error(), Fields: fields}
}

// explain passes on the errors that are meant for users, and logs the others.
func (r routes) explain(ctx context.Context, operation huma.Operation, err error) *Fault {
	if fault, is := errors.AsType[*Fault](err); is {
		return fault
	}
	if fields, is := errors.AsType[catalog.Invalid](err); is {
		return invalid(fields)
	}
	if conflict, is := errors.AsType[*catalog.Conflict](err); is {
		return &Fault{status: http.StatusConflict, Message: conflict.Error(), Conflict: conflict}
	}
	if refused, is := errors.AsType[catalog.Refused](err); is {
		return &Fault{status: http.StatusConflict, Message: refused.Error()}
	}
	if errors.Is(err, catalog.ErrNotFound) {
		return &Fault{status: http.StatusNotFound, Message: "That was not found. Check its id or name: it may have been deleted."}
	}
	if store.IsFull(err) {
		r.Log.Error("the disk is full", "method", operation.Method, "route", operation.Path, "error", err)
		return &Fault{status: http.StatusInsufficientStorage, Message: "The server's disk is full, so nothing was changed. Make room there, then try again."}
	}
	if ctx.Err() == nil {
		r.Log.Error("a request failed", "method", operation.Method, "route", operation.Path, "error", err)
	}
	return &Fault{status: http.StatusInternalServerError, Message: Broken}
}

func init() { huma.NewError = malformed }

// malformed words what huma finds wrong with a request. It repeats no value, since any may be a secret.
func malformed(status int, message string, causes ...error) huma.StatusError {
	switch status {
	case http.StatusBadRequest:
		return invalid(catalog.Invalid{"body": `This is not valid JSON. Send one object, such as {"name": "Shop"}.`})
	case http.StatusRequestEntityTooLarge:
		return &Fault{status: status, Message: fmt.Sprintf("The request is too large. Send at most %s of JSON, %s as a file, or %s to import.",
			humanize.IBytes(maxJSON), humanize.IBytes(maxFile), humanize.IBytes(maxImport))}
	case http.StatusUnprocessableEntity:
		fields := catalog.Invalid{}
		for _, cause := range causes[:min(len(causes), maxFields)] {
			field, sentence := wordFault(cause)
			fields[field] = sentence
		}
		return invalid(fields)
	default:
		return &Fault{status: status, Message: message}
	}
}

var dotted = strings.NewReplacer("[", ".", "]", "")

func wordFault(cause error) (field, sentence string) {
	detail, located := errors.AsType[*huma.ErrorDetail](cause)
	if !located {
		return "body", "This cannot be read."
	}
	place, field, _ := strings.Cut(dotted.Replace(detail.Location), ".")
	var missing string
	if _, err := fmt.Sscanf(detail.Message, validation.MsgExpectedRequiredProperty, &missing); err == nil {
		return strings.TrimPrefix(field+"."+missing, "."), "This is required."
	}
	field = cmp.Or(field, place)
	switch message := detail.Message; {
	case slices.Contains([]string{validation.MsgUnexpectedProperty, "unknown query parameter"}, message):
		return field, "This is unknown here. Check its spelling, or leave it out."
	case message == validation.MsgExpectedMatchExactlyOneSchema && strings.HasSuffix(field, "_limit"):
		return field, amountRule
	case message == validation.MsgExpectedMatchExactlyOneSchema:
		return field, stepRule
	case strings.HasPrefix(message, "expected "):
		return field, "This has the wrong type or value: " + message + "."
	case place == "body":
		// The decoder's own words quote the value.
		return field, "A value here is out of range, or of the wrong type."
	default:
		return field, "This cannot be used: " + message + "."
	}
}
