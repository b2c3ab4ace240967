// Package skills puts the steps of reusable skills in the place of references to them.
package skills

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// MaxSteps is the most steps that a journey may have once it is expanded. The
// use of an empty skill counts as one.
const MaxSteps = 2000

// The causes that an Error wraps.
var (
	errUnknown = errors.New("unknown skill")
	ErrCycle   = errors.New("a skill uses itself")
	ErrTooDeep = fmt.Errorf("steps are nested more than %d deep once skills are expanded", journey.MaxDepth)
	ErrAfter   = errors.New("a skill cannot have after; move its clean-up to the journey")
	ErrTooLong = errors.New("the journey has more than 2,000 steps once its skills are expanded")
)

// Error is a step that cannot be expanded.
type Error struct {
	Step journey.Step
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Key is the form in which names are compared: case and spacing do not count.
func Key(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// Expand returns steps with each reference replaced by the sentences of its
// skill, closing check included. It calls lookup with the Key of a name. The
// error joins one *Error for each faulty step.
func Expand(steps []journey.Step, lookup func(key string) (journey.Journey, bool)) ([]journey.Step, error) {
	e := expander{lookup: lookup, done: map[string]expansion{}, open: map[string]int{}}
	whole := e.expand(steps, "")
	if len(e.faults) > 0 {
		return nil, errors.Join(e.faults...)
	}
	return whole.steps, nil
}

type expansion struct {
	steps []journey.Step
	size  int
	// depth counts the ifs, loops and uses with arguments that lie inside one another.
	depth int
}

type expander struct {
	lookup func(key string) (journey.Journey, bool)
	// done has each skill expanded only once, so nesting cannot multiply the work.
	done map[string]expansion
	// chain names the skills being expanded, and open gives their places in it.
	chain   []string
	open    map[string]int
	tooLong bool
	faults  []error
}

func (e *expander) expand(steps []journey.Step, skill string) expansion {
	var whole expansion
	for _, step := range steps {
		if skill != "" {
			step.Origin.Skill = skill
		}
		part := expansion{steps: []journey.Step{step}}
		if step.Skill != "" {
			part = e.use(step).given(step.With)
		} else if step.Form != nil {
			part = e.expandInside(step, skill)
		}
		if whole.depth = max(whole.depth, part.depth); whole.depth > journey.MaxDepth && !e.tooLong {
			e.tooLong = true
			e.faults = append(e.faults, &Error{step, ErrTooDeep})
		}
		if e.tooLong {
			break
		}
		if whole.size += max(1, part.size); whole.size > MaxSteps {
			e.tooLong = true
			e.faults = append(e.faults, &Error{step, ErrTooLong})
			break
		}
		whole.steps = append(whole.steps, part.steps...)
	}
	return whole
}

func (e *expander) expandInside(step journey.Step, skill string) expansion {
	body, otherwise := e.expand(step.Form.Steps, skill), e.expand(step.Form.Else, skill)
	form := *step.Form
	form.Steps, form.Else, step.Form = body.steps, otherwise.steps, &form
	whole := expansion{steps: []journey.Step{step}, size: 1 + body.size + otherwise.size}
	if len(form.Steps)+len(form.Else) > 0 {
		whole.depth = 1 + max(body.depth, otherwise.depth)
	}
	return whole
}

// given is a skill's expansion for one use of it.
func (x expansion) given(arguments map[string]string) expansion {
	if len(arguments) == 0 {
		return x
	}
	x.steps, x.depth = slices.Clone(x.steps), x.depth+1
	for at := range x.steps {
		x.steps[at].Uses = append([]journey.Use{{With: arguments, Opens: at == 0}}, x.steps[at].Uses...)
	}
	return x
}

func (e *expander) use(step journey.Step) expansion {
	key := Key(step.Skill)
	if known, ok := e.done[key]; ok {
		return known
	}
	if first, ok := e.open[key]; ok {
		cycle := append(slices.Clone(e.chain[first:]), e.chain[first])
		e.faults = append(e.faults, &Error{step, fmt.Errorf("%w: %s", ErrCycle, strings.Join(cycle, " → "))})
		return expansion{}
	}
	skill, found := e.lookup(key)
	if !found {
		e.faults = append(e.faults, &Error{step, fmt.Errorf("%w %s", errUnknown, journey.Quote(step.Skill))})
		return expansion{}
	}
	if skill.Name == "" {
		skill.Name = step.Skill
	}
	if len(skill.After) > 0 {
		e.faults = append(e.faults, &Error{step, ErrAfter})
	}
	e.open[key], e.chain = len(e.chain), append(e.chain, skill.Name)
	e.done[key] = e.expand(skill.Sentences(), skill.Name)
	e.chain = e.chain[:len(e.chain)-1]
	delete(e.open, key)
	return e.done[key]
}
