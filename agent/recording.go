package agent

import (
	"slices"

	"approxima/internal/journey"
)

// recording is what would replay the step. One in a skill with arguments may borrow that of an earlier use.
func (s *step) recording() (recording journey.Recording, isRecorded, isBorrowed bool) {
	if recording, isRecorded = s.job.Recordings[s.key()]; isRecorded || len(s.Uses) == 0 {
		return recording, isRecorded, false
	}
	for _, earlier := range slices.Backward(s.reached) {
		if earlier != s && earlier.Text == s.Text && earlier.Origin == s.Origin {
			recording = s.recordingOf(earlier.key())
			break
		}
	}
	return recording, len(recording.Plan) > 0, true
}

// record keeps what the step did, if it passed. It reaches the store only if the whole journey does.
func (s *step) record(err error) error {
	if err != nil || s.isUnrecordable || len(s.done) == 0 || s.servesOneValue() {
		return err
	}
	recording := journey.Recording{Key: s.key(), Step: s.Text, Literal: s.result.By == journey.ByLiteral}
	if _, refusal := s.ownReadings(); refusal == nil {
		recording.Healed = s.result.Healed
	}
	for _, op := range s.done {
		recording.Plan = append(recording.Plan, op.Rewritten(s.withoutPasswords))
	}
	s.keepRecording(recording)
	return nil
}

// servesOneValue reports whether the step names a round's or a skill's variable that its ops do not.
// A replay would then do for every value what was done for this one.
func (s *step) servesOneValue() bool {
	var used []string
	for _, op := range s.done {
		if op = op.Clone(); op.Target != nil {
			op.Target.Signals = nil
		}
		used = append(used, journey.Plan{op}.Variables()...)
	}
	bound := s.boundNames()
	return slices.ContainsFunc(journey.VariablesIn(s.Text), func(name string) bool { return slices.Contains(bound, name) && !slices.Contains(used, name) })
}

// keepRecording has a recording stored if the journey passes. A loop's later rounds have it at once.
func (s *step) keepRecording(recording journey.Recording) {
	s.recorded.Made = append(slices.DeleteFunc(s.recorded.Made, func(made journey.Recording) bool { return made.Key == recording.Key }), recording)
	s.recorded.Dropped = slices.DeleteFunc(s.recorded.Dropped, func(key string) bool { return key == recording.Key })
	if s.seat != nil || s.Form != nil {
		s.job.Recordings[recording.Key] = recording
	}
}

// dropRecording gives up a recording that is out of date.
func (s *step) dropRecording() {
	s.recorded.Made = slices.DeleteFunc(s.recorded.Made, func(made journey.Recording) bool { return made.Key == s.key() })
	if s.recorded.Dropped = append(s.recorded.Dropped, s.key()); s.seat != nil {
		delete(s.job.Recordings, s.key())
	}
}

// recordingOf is the recording that would replay the step with a key after this run. It has no plan if there is none.
func (r *run) recordingOf(key string) journey.Recording {
	recording := r.job.Recordings[key]
	if at := slices.IndexFunc(r.recorded.Made, func(made journey.Recording) bool { return made.Key == key }); at >= 0 {
		recording = r.recorded.Made[at]
	} else if slices.Contains(r.recorded.Dropped, key) {
		return journey.Recording{}
	}
	if recording.Literal {
		return journey.Recording{}
	}
	return recording
}
