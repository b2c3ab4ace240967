package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

const (
	// mostNested is how many steps and rounds may run inside others in one journey. The result of each is kept.
	mostNested = 10_000
	// cleanUpTime is for all the steps of after, and cleanUpGrace what is left of it once the run is cancelled.
	cleanUpTime, cleanUpGrace = 2 * time.Minute, 10 * time.Second
)

// seat is where a step stands that is none of the journey's Sentences.
type seat struct {
	// among are the steps of its list, and at its index there.
	among []journey.Step
	at    int
	key   journey.Keyed
	// path leads to it from its top-level step, as in ", round 2 (green), step 1".
	path string
	// bound counts the bindings that its list was begun with.
	bound int
}

// neighbours returns the list that the step stands in, and its index there.
func (s *step) neighbours() ([]journey.Step, int) {
	if s.seat != nil {
		return s.seat.among, s.seat.at
	}
	return s.steps, s.index
}

func (s *step) earlierSteps(most int) []journey.Step {
	among, at := s.neighbours()
	return among[max(0, at-most):at]
}

func (s *step) laterSteps(most int) []journey.Step {
	among, at := s.neighbours()
	return among[at+1 : min(len(among), at+1+most)]
}

func (s *step) keyed() journey.Keyed {
	if s.seat != nil {
		return s.seat.key
	}
	return s.keys[s.index]
}

func (s *step) key() string { return s.keyed().Key }

func (s *step) path() string {
	if s.seat == nil {
		return ""
	}
	return s.seat.path
}

// say captions the top-level step, naming the part of it that is under way.
func (s *step) say(caption string) {
	if path := s.path(); path != "" {
		caption = capitalised(path[len(", "):]) + ": " + caption
	}
	s.options.Emit(journey.Captioned{Index: s.index, Caption: caption})
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// play does the step and completes its result. name is what its top-level step is called in a reason.
func (s *step) play(ctx context.Context, name string) (status journey.Status, reason string, err error) {
	began := time.Now()
	s.current, s.reached = s, append(s.reached, s)
	if err = s.do(ctx); len(s.result.Steps) == 0 {
		err = s.mindingSession(ctx, err)
	}
	s.endedAt = cmp.Or(s.endedAt, s.path())
	status, reason = conclude(ctx, err, name+s.endedAt)
	s.result.Status, s.result.Reason, s.result.DurationMS = status, reason, time.Since(began).Milliseconds()
	if f, isFault := errors.AsType[*fault](err); isFault && ctx.Err() == nil {
		s.result.Reason = f.reason
		if errors.As(err, new(lostSession)) {
			s.result.Reason = sessionExpired + ": " + f.reason
		}
	}
	return status, reason, err
}

// playTop is play for a step that has an entry of its own in the report.
func (s *step) playTop(ctx context.Context) (journey.Status, string) {
	s.options.Emit(journey.StepStarted{Index: s.index, Text: s.Text})
	status, reason, _ := s.play(ctx, s.topName())
	s.options.Emit(journey.StepEnded{Index: s.index, Result: *s.result})
	return status, reason
}

func (s *step) topName() string {
	if s.index >= len(s.steps) {
		return fmt.Sprint("clean-up step ", s.index-len(s.steps)+1)
	}
	return fmt.Sprint("step ", s.index+1)
}

// playInside does a list of steps until one does not pass, and puts their results into holder.
func (s *step) playInside(ctx context.Context, steps []journey.Step, keys []journey.Keyed, path string, holder *journey.StepResult) error {
	bound := len(s.bindings)
	defer func() { s.current = s; s.unbind(bound) }()
	if err := s.countNested(len(steps)); err != nil {
		return err
	}
	holder.Steps = journey.Unreached(steps)
	for at, inner := range steps {
		where := fmt.Sprintf("%s%s, step %d", s.path(), path, at+1)
		part := &step{run: s.run, Step: inner, index: s.index, result: &holder.Steps[at], seat: &seat{steps, at, keys[at], where, bound}}
		_, _, err := part.play(ctx, s.topName())
		s.acted = s.acted || part.acted
		if takeOver(s.result, *part.result); holder != s.result {
			takeOver(holder, *part.result)
		}
		if err != nil {
			s.endedAt = part.endedAt
			return err
		}
	}
	return nil
}

func (r *run) countNested(more int) error {
	if r.nested += more; r.nested > mostNested {
		return fmt.Errorf("a journey may run %d steps and rounds inside others; split it", mostNested)
	}
	return nil
}

// takeOver makes a step answer for what one inside it has spent and healed.
func takeOver(whole *journey.StepResult, part journey.StepResult) {
	whole.ModelCalls, whole.Usage, whole.Healed = whole.ModelCalls+part.ModelCalls, whole.Usage.Plus(part.Usage), cmp.Or(whole.Healed, part.Healed)
	if whole.By != journey.ByModel && part.By != "" && (whole.By == "" || part.By != journey.ByLiteral) {
		whole.By = part.By
	}
}

// cleanUp tries each step of after. The first that does not pass spoils a pass, and nothing else.
func (r *run) cleanUp(outer context.Context) {
	after := r.job.Journey.After
	if len(after) == 0 || len(r.reached) == 0 || r.barred != nil {
		return
	}
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(outer), cleanUpTime, &stop{timedOut, fmt.Sprintf("the steps of after may take %s", cleanUpTime)})
	defer cancel()
	defer context.AfterFunc(outer, func() { time.AfterFunc(cleanUpGrace, cancel) })()
	r.nested = 0
	for at, sentence := range after {
		index := len(r.steps) + at
		s := &step{run: r, Step: sentence, index: index, result: &r.result.Steps[index], seat: &seat{among: after, at: at, key: r.keys[index]}}
		if status, reason := s.playTop(ctx); status != journey.Passed && r.result.Status == journey.Passed {
			r.result.Status, r.result.Reason = status, reason
			r.keepScreenshot(ctx)
		}
	}
}

// binding is the variables of one round, or of one use of a skill.
type binding struct {
	// hidden has the value that each had before, or nil.
	hidden map[string]*string
	// secrets names those that are secret only for holding one.
	secrets []string
	// element is that of a round, if the loop is over elements.
	element *heldElement
}

// bind gives variables their values until unbind. One that holds a secret is a secret itself.
func (r *run) bind(values map[string]string, element *heldElement) {
	b, outer := binding{map[string]*string{}, nil, element}, r.job.Secrets
	for name, value := range values {
		if !slices.Contains(outer, name) && slices.ContainsFunc(outer, func(held string) bool { return r.variables[held] != "" && strings.Contains(value, r.variables[held]) }) {
			r.job.Secrets, b.secrets = append(slices.Clip(r.job.Secrets), name), append(b.secrets, name)
		}
	}
	// A password is masked by the first of its names, and the shortest is the one that people use.
	for _, name := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		if earlier, known := r.variables[name]; known {
			b.hidden[name] = &earlier
		} else {
			b.hidden[name] = nil
		}
		if r.variables[name] = values[name]; r.guardValue(name, values[name]) {
			r.protect()
		}
	}
	r.bindings = append(slices.Clip(r.bindings), b)
}

// guardValue learns of a password by its variable's name, and reports whether it was new.
func (r *run) guardValue(name, value string) bool {
	isNew := secret.NamesPassword(name) && value != "" && r.options.Redactor.Redact(value) == value
	if isNew {
		r.options.Redactor.Add(name, value)
	}
	return isNew
}

// unbind ends all but the first bindings.
func (r *run) unbind(kept int) {
	for len(r.bindings) > kept {
		b := r.bindings[len(r.bindings)-1]
		for name, earlier := range b.hidden {
			if delete(r.variables, name); earlier != nil {
				r.variables[name] = *earlier
			}
		}
		r.job.Secrets = slices.DeleteFunc(slices.Clone(r.job.Secrets), func(name string) bool { return slices.Contains(b.secrets, name) })
		r.bindings = r.bindings[:len(r.bindings)-1]
	}
}

// takeArguments ends the uses of skills that the step is no part of, and begins those that it opens.
func (s *step) takeArguments() error {
	bound := 0
	if s.seat != nil {
		bound = s.seat.bound
	}
	open := slices.IndexFunc(s.Uses, func(use journey.Use) bool { return use.Opens })
	if open < 0 {
		open = len(s.Uses)
	}
	s.unbind(bound + open)
	for _, use := range s.Uses[len(s.bindings)-bound:] {
		values := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(use.With)) {
			var err error
			if values[name], err = s.fill(use.With[name]); err != nil {
				return fmt.Errorf("the skill's argument %s: %w", name, err)
			}
		}
		s.bind(values, nil)
	}
	return nil
}

// boundNames are the variables of the rounds and skills under way, the innermost first.
func (r *run) boundNames() []string {
	var names []string
	for _, b := range slices.Backward(r.bindings) {
		names = append(names, slices.Sorted(maps.Keys(b.hidden))...)
	}
	return names
}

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

// servesOneValue reports whether the step names a round's or a skill's variable that its ops do not.
// A replay would then do for every value what was done for this one.
func (s *step) servesOneValue() bool {
	var used []string
	for _, op := range s.done {
		op.Why = ""
		if op = op.Rewritten(func(text string) string { return text }); op.Target != nil {
			op.Target.Signals = nil
		}
		op.Rewritten(func(text string) string {
			used = append(used, journey.VariablesIn(text)...)
			return text
		})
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
