package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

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
