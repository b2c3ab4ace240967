package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

// fault is a step's own reason for not passing.
type fault struct {
	status journey.Status
	reason string
}

// lostSession is the fault of a step that met a login page.
type lostSession struct{ *fault }

func (l lostSession) Unwrap() error { return l.fault }

func (f *fault) Error() string { return f.reason }

func faultOf(outcome journey.Outcome) error {
	if outcome.Cause == "" {
		return nil
	}
	return &fault{outcome.Cause.Status(), outcome.Reason}
}

// The phrases with which the reason of a stopped journey begins. Users' scripts may match them.
const (
	timedOut         = "Timed out"
	stoppedEarly     = "Stopped early"
	turnLimitReached = "Turn limit reached"
	costLimitReached = "Cost limit reached"
	modelError       = "Model error"
	interrupted      = "Interrupted"
	loginFailed      = "Login failed"
	sessionExpired   = "Session expired or login required"
)

// stop ends a journey with no verdict, for a reason that says nothing about the app.
type stop struct{ phrase, detail string }

func (s *stop) Error() string { return s.phrase + ": " + s.detail }

// conclude turns how a step ended into the journey's verdict and reason.
func conclude(ctx context.Context, err error, where string) (journey.Status, string) {
	if err == nil {
		return journey.Passed, ""
	}
	f, isFault := errors.AsType[*fault](err)
	if ctx.Err() != nil && (!isFault || f.status != journey.Failed) {
		err, isFault = context.Cause(ctx), false
	}
	if _, isLost := errors.AsType[lostSession](err); isLost {
		return f.status, fmt.Sprintf("%s at %s: %s", sessionExpired, where, f.reason)
	}
	if isFault {
		return f.status, fmt.Sprintf("%s: %s", capitalised(strings.TrimPrefix(where, "the ")), f.reason)
	}
	stopped, isStop := errors.AsType[*stop](err)
	_, isModels := errors.AsType[*llm.Error](err)
	switch {
	case isStop:
	case ctx.Err() != nil:
		stopped = &stop{interrupted, "the run was stopped before the journey ended"}
	case isModels:
		stopped = &stop{modelError, err.Error()}
	default:
		return conclude(ctx, &fault{journey.Indeterminate, err.Error()}, where)
	}
	return journey.Indeterminate, fmt.Sprintf("%s at %s: %s", stopped.phrase, where, stopped.detail)
}

// failure is the error of a check that does not hold.
func failure(format string, values ...any) error {
	return &fault{journey.Failed, fmt.Sprintf(format, values...)}
}

func noVerdict(format string, arguments ...any) error {
	return &fault{journey.Indeterminate, fmt.Sprintf(format, arguments...)}
}
