package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"approxima/internal/form"
	"approxima/internal/journey"
)

// leaves do the steps that are no sentences, by the type of their fields.
var leaves = map[reflect.Type]func(*step, context.Context, form.Fields) error{}

// leaf registers the doing of one kind, as in var _ = leaf((*step).log). Its fields have no faults, and
// their variables are unresolved. An error from failure is about the app, and any other gives no verdict.
func leaf[F form.Fields](do func(*step, context.Context, F) error) bool {
	leaves[reflect.TypeFor[F]()] = func(s *step, ctx context.Context, fields form.Fields) error { return do(s, ctx, fields.(F)) }
	return true
}

var _ = leaf((*step).log)

func (s *step) doForm(ctx context.Context) error {
	_, fields, faults := form.Read(s.Form.Fields)
	if len(faults) > 0 {
		return errors.New(form.Joined(faults))
	}
	if user, may := fields.(form.HostUser); may && user.UsesHost() && !s.job.AllowScripts {
		return errors.New("this step runs on the machine or opens its files, which needs --allow-scripts")
	}
	s.result.By = journey.ByLiteral
	do := leaves[reflect.TypeOf(fields)]
	if do == nil {
		return fmt.Errorf("this version cannot do a step of the kind %s", s.Form.Kind)
	}
	s.say(s.Text)
	return do(s, ctx, fields)
}

func (s *step) log(_ context.Context, fields *form.Log) error {
	text, err := s.fill(fields.Log)
	if err == nil {
		s.note(journey.Evidence{Caption: text})
	}
	return err
}

// fill fills in a text's variables, all of which must have values.
func (s *step) fill(text string) (string, error) {
	for _, name := range journey.VariablesIn(text) {
		if _, known := s.lookup(name); !known {
			return "", fmt.Errorf("the variable %s has no value", name)
		}
	}
	return s.filled(text), nil
}

// fillAll is fill for several texts, in place.
func (s *step) fillAll(texts ...*string) (err error) {
	for _, text := range texts {
		if *text, err = s.fill(*text); err != nil {
			break
		}
	}
	return err
}

// define gives a variable a value for the rest of the run.
func (s *step) define(name, value string) {
	if s.variables[name] = value; !slices.Contains(s.stored, name) {
		s.stored = append(s.stored, name)
	}
}

// note leaves evidence. Unless it says otherwise, it has passed and bears the step's kind and title.
func (s *step) note(evidence journey.Evidence) {
	if s.Form != nil {
		evidence.Op = cmp.Or(evidence.Op, journey.Kind(s.Form.Kind))
	}
	evidence.Status, evidence.Caption = cmp.Or(evidence.Status, journey.Passed), cmp.Or(evidence.Caption, s.Text)
	s.result.Evidence = append(s.result.Evidence, evidence)
	s.options.Emit(journey.Evidenced{Index: s.index, Evidence: evidence})
}

// act comes before anything that may change the app or the world, which must not be done if it returns an error.
func (s *step) act(ctx context.Context) error {
	return cmp.Or(s.announceActing([]journey.Op{{Kind: journey.Click}}), context.Cause(ctx))
}
