package journey

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Recording is the plan of a step that passed, with its variables left as slots.
type Recording struct {
	// Key is one of Journey.RecordingKeys.
	Key string `json:"key"`
	// Step is the step's text, for whoever reviews the recording.
	Step string `json:"step"`
	Plan Plan   `json:"plan"`
	// Healed says how the plan departs from the step's own words, if it does.
	Healed string `json:"healed,omitempty"`
	// Literal marks the plan of a step that the reader does by itself. It is never
	// replayed: it is kept so that healing knows the rivals of its targets.
	Literal bool `json:"literal,omitempty"`
	// Review is what was decided about the plan as a suggestion.
	Review *Review `json:"review,omitempty"`
}

// NeedsModel reports whether even a replay calls a model, to judge how the page looks.
func (r Recording) NeedsModel() bool {
	return slices.ContainsFunc(r.Plan, func(op Op) bool { return op.Check != nil && op.Check.Subject == Looks })
}

// Keyed is the key of a step's recording, with those of the steps inside it.
type Keyed struct {
	Key         string
	Steps, Else []Keyed
}

// Keys has an entry for each of Reported. A step's place is its skill and how many like it came before,
// so editing one step leaves the others' keys alone. Nested steps and those of After are counted apart.
func (j Journey) Keys() []Keyed {
	earlier := map[string]int{}
	var keyed func(step Step, among string) Keyed
	keyed = func(step Step, among string) Keyed {
		identity := fmt.Sprintf("%q %q %t%s", step.Text, step.Origin.Skill, j.Device.Mobile, among)
		key := Keyed{Key: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, identity, earlier[identity])))[:12]}
		if earlier[identity]++; step.Form == nil {
			return key
		}
		among = fmt.Sprintf("%s in %q ", among, step.Origin.Skill)
		for _, inner := range step.Form.Steps {
			key.Steps = append(key.Steps, keyed(inner, among))
		}
		for _, inner := range step.Form.Else {
			key.Else = append(key.Else, keyed(inner, among+"else "))
		}
		return key
	}
	var keys []Keyed
	for i, step := range j.Sentences() {
		keys = append(keys, keyed(step, map[bool]string{true: j.Expect.Text}[j.IsTask(i)]))
	}
	for _, step := range j.After {
		keys = append(keys, keyed(step, " after "))
	}
	return keys
}

// Recordable lists every step that may have a recording: Sentences, then After, then all that those hold.
func (j Journey) Recordable() []Step {
	steps := j.Reported()
	for at := 0; at < len(steps); at++ {
		if form := steps[at].Form; form != nil {
			steps = append(append(steps, form.Steps...), form.Else...)
		}
	}
	return steps
}

// RecordingKeys has a key for each of Recordable, and so begins with those of Sentences.
func (j Journey) RecordingKeys() []string {
	keyed, keys := j.Keys(), []string{}
	for at := 0; at < len(keyed); at++ {
		keys, keyed = append(keys, keyed[at].Key), append(append(keyed, keyed[at].Steps...), keyed[at].Else...)
	}
	return keys
}

// RecordingKeysOn returns RecordingKeys as they are on a mobile or a desktop screen.
// One file may be run on both, and each has recordings of its own.
func (j Journey) RecordingKeysOn(mobile bool) []string {
	j.Device.Mobile = mobile
	return j.RecordingKeys()
}

// AllRecordingKeys are those of both screens.
func (j Journey) AllRecordingKeys() []string {
	return slices.Concat(j.RecordingKeysOn(false), j.RecordingKeysOn(true))
}

// Signals tell a recorded element from others, and find it again when it is renamed.
type Signals struct {
	Role string `json:"role,omitempty"`
	// Label is what it was called, unless it was chosen by position.
	Label string `json:"label,omitempty"`
	// Marks are its test id, id, form name and link path, as "id=save".
	Marks []string `json:"marks,omitempty"`
	// Section is the heading or dialog that it was under.
	Section string `json:"section,omitempty"`
	// Rivals are the names of the controls around it. One that bears such a name is never this one renamed.
	Rivals []string `json:"rivals,omitempty"`
}

func (s *Signals) rewritten(rewrite func(string) string) *Signals {
	if s == nil {
		return nil
	}
	return &Signals{s.Role, rewrite(s.Label), rewriteAll(s.Marks, rewrite), rewrite(s.Section), rewriteAll(s.Rivals, rewrite)}
}

func rewriteAll(texts []string, rewrite func(string) string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = rewrite(text)
	}
	return texts
}

// MissKind names why a recording or a literal reading did not do its step.
type MissKind string

// The kinds of miss.
const (
	TargetMissing   MissKind = "target missing"
	TargetAmbiguous MissKind = "target ambiguous"
	TargetBlocked   MissKind = "target blocked"
	// AlreadyHeld means that the checks held before the step acted, so they would prove nothing.
	AlreadyHeld MissKind = "already held"
	// MaybeMisread means that an unquoted check did not hold where the literal reading looked.
	MaybeMisread MissKind = "maybe misread"
)
