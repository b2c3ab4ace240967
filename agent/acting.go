package agent

import (
	"slices"

	"approxima/internal/journey"
)

// announceActing comes before every op. Opening the start page and signing in are no actions, since to do them again changes nothing.
// The op must not be done if it returns an error.
func (r *run) announceActing(choices []journey.Op) error {
	mayChange := func(op journey.Op) bool { return !op.IsCheck() && op.Kind != journey.Wait && op.Kind != journey.Store }
	if !r.isActing && len(r.reached) > 0 && slices.ContainsFunc(choices, mayChange) {
		r.isActing = true
		if r.options.Permit != nil {
			r.barred = r.options.Permit()
		}
		if r.barred == nil {
			r.options.Emit(journey.Acting{})
		}
	}
	return r.barred
}
