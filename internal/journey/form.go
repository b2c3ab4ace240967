package journey

import (
	"encoding/json"
	"iter"
	"slices"
)

// Form is a step that is no sentence. Its Step's Text is its title.
type Form struct {
	// Kind is the key that says what it is, such as "if" or "request".
	Kind string `json:"kind"`
	// Fields is the step as a JSON object, without the steps inside it. Its texts keep their variables unresolved.
	Fields json.RawMessage `json:"fields"`
	// Steps are the body of a loop, or the "then" of an "if".
	Steps []Step `json:"steps,omitempty"`
	Else  []Step `json:"else,omitempty"`
}

// MaxDepth is how deep steps may be nested.
const MaxDepth = 20

// Walk yields each of steps and, straight after it, all that it holds, in the order that they are written.
func Walk(steps []Step) iter.Seq[*Step] {
	return walk(steps, func(step *Step) [][]Step {
		if step.Form == nil {
			return nil
		}
		return [][]Step{step.Form.Steps, step.Form.Else}
	})
}

// WalkResults yields each of results and, straight after it, all that ran inside it.
func WalkResults(results []StepResult) iter.Seq[*StepResult] {
	return walk(results, func(result *StepResult) [][]StepResult { return [][]StepResult{result.Steps} })
}

func walk[T any](items []T, inside func(*T) [][]T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		var visit func(items []T) bool
		visit = func(items []T) bool {
			for at := range items {
				if !yield(&items[at]) || slices.ContainsFunc(inside(&items[at]), func(list []T) bool { return !visit(list) }) {
					return false
				}
			}
			return true
		}
		visit(items)
	}
}

// CloneSteps copies steps and all that they hold, so that those that Walk yields may be changed.
func CloneSteps(steps []Step) []Step {
	steps = slices.Clone(steps)
	for step := range Walk(steps) {
		if form := step.Form; form != nil {
			step.Form = &Form{form.Kind, form.Fields, slices.Clone(form.Steps), slices.Clone(form.Else)}
		}
	}
	return steps
}

// AllSteps yields every step of the journey, nested or not: its Sentences, and then its After.
func (j Journey) AllSteps() iter.Seq[*Step] { return Walk(j.Reported()) }

// Use is one use of a skill with arguments, as each of the steps that it was expanded to has it.
type Use struct {
	// With has the arguments, whose values may hold the caller's variables.
	With map[string]string `json:"with"`
	// Opens marks the use's first step, before which the values are filled in.
	Opens bool `json:"opens,omitempty"`
}

// Element is one of those that a loop goes over.
type Element struct {
	Text string
	// CSS finds it and no other, for as long as it is on the page.
	CSS string
}
