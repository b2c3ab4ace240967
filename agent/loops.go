package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// labelLength is how much of an item names its round.
const labelLength = 60

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

var _, _, _ = leaf((*step).branch), leaf((*step).repeat), leaf((*step).each)

func (s *step) branch(ctx context.Context, fields *form.If) error {
	patience, _ := fields.Patience() // It has been read without a fault.
	holds, err := s.decide(ctx, fields.If, patience)
	if err != nil {
		return err
	}
	steps, keys := s.Form.Steps, s.keyed().Steps
	if s.result.Branch = "then"; !holds {
		steps, keys, s.result.Branch = s.Form.Else, s.keyed().Else, "else"
	}
	return s.playInside(ctx, steps, keys, ", "+s.result.Branch, s.result)
}

func (s *step) repeat(ctx context.Context, fields *form.Repeat) error {
	if err := s.fillAll(&fields.Repeat); err != nil {
		return err
	}
	rounds, err := form.Rounds(fields.Repeat)
	if err != nil {
		return err
	}
	until := fields.Until
	if !fields.While.IsZero() {
		until = form.Condition{Not: &fields.While}
	}
	if rounds == 0 && until.IsZero() {
		return failure("there are 0 rounds, so nothing was done or checked; put the loop inside an if where that is fine")
	}
	for done := 0; done < rounds || !until.IsZero(); done++ {
		if !until.IsZero() {
			// Only the last look is kept, and it waits as a check does, since it is the verdict.
			s.result.Evidence = nil
			patience := map[bool]time.Duration{true: s.job.Timeout}[done == rounds]
			if isOver, err := s.decide(ctx, until, patience); isOver || err != nil {
				return err
			}
			if done == rounds && fields.While.IsZero() {
				return failure("after round %d, the last allowed, this does not hold yet: %s", rounds, fields.Until)
			} else if done == rounds {
				return failure("after round %d, the last allowed, this still holds: %s", rounds, fields.While)
			}
		}
		next := item{variables: map[string]string{}}
		if fields.As != "" {
			next.variables[fields.As] = strconv.Itoa(done + 1)
		}
		if err := s.round(ctx, next); err != nil {
			return err
		}
	}
	return nil
}

// item is what one round is about.
type item struct {
	label     string
	variables map[string]string
	element   *heldElement
}

func (s *step) each(ctx context.Context, fields *form.Each) error {
	items, err := s.itemsOf(ctx, fields)
	switch {
	case err != nil:
		return err
	case len(items) > form.MaxRounds:
		return fmt.Errorf("there are more than %d items, which is the most for one loop", form.MaxRounds)
	case len(items) == 0 && !fields.AllowEmpty:
		return failure("there are no items, so nothing was done or checked; add allow_empty: true if that is fine")
	case len(items) == 0:
		s.note(journey.Evidence{Caption: "There are no items"})
	}
	if err := s.vetFields(items); err != nil {
		return err
	}
	for _, next := range items {
		if err := s.round(ctx, next); err != nil {
			return err
		}
	}
	return nil
}

// vetFields refuses a field that only some items have, if the others would get an outer variable of its name in its place.
func (s *step) vetFields(items []item) error {
	holders := map[string]int{}
	for _, each := range items {
		for name := range each.variables {
			holders[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(holders)) {
		if _, isOuter := s.variables[name]; isOuter && holders[name] < len(items) {
			return fmt.Errorf("only some items have the field %s, which is also a variable; give it to all of them, or rename one of the two", journey.Quote(name))
		}
	}
	return nil
}

func (s *step) itemsOf(ctx context.Context, fields *form.Each) ([]item, error) {
	source, name := fields.Each, fields.Name()
	if source.Elements != "" {
		return s.elementsOf(ctx, source.Elements, name)
	}
	err := s.fillAll(&source.Variable, &source.CSV)
	switch {
	case err != nil:
	case source.CSV != "":
		source.List, err = s.rowsOf(source.CSV)
	case fields.Each.Variable != "" && json.Unmarshal([]byte(source.Variable), &source.List) != nil:
		err = fmt.Errorf(`%s holds %s, and each needs a list such as ["a", "b"]`, fields.Each.Variable, journey.Quote(s.excerpt(source.Variable, labelLength)))
	}
	var items []item
	for _, value := range source.List[:min(len(source.List), form.MaxRounds+1)] {
		// Only what the author wrote holds variables. Data is never searched for them.
		if fields.Each.List != nil && err == nil {
			value, err = s.filledJSON(value)
		}
		next := item{label: labelOf(value), variables: form.FieldsOf(name, value)}
		next.variables[name] = form.TextOf(value)
		items = append(items, next)
	}
	return items, err
}

func (s *step) rowsOf(name string) ([]form.Value, error) {
	file, err := s.openFile(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := form.Rows(file)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", journey.Quote(name), err)
	}
	return rows, nil
}

// filledJSON fills in the variables of each text in a value.
func (s *step) filledJSON(value form.Value) (form.Value, error) {
	var fault error
	filled := jsonString.ReplaceAllFunc(value, func(written []byte) []byte {
		text, err := s.fill(form.TextOf(written))
		if err != nil {
			fault = err
		}
		encoded, _ := json.Marshal(text) // Any text can be encoded.
		return encoded
	})
	return filled, fault
}

// labelOf is an item's text or, for an object, its first fields that are no passwords.
func labelOf(value form.Value) string {
	decoder := json.NewDecoder(strings.NewReader(string(value)))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return form.TextOf(value)
	}
	var texts []string
	for decoder.More() && len(texts) < 3 {
		var field form.Value
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&field) != nil {
			break
		}
		if text := form.TextOf(field); text != "" && !secret.NamesPassword(fmt.Sprint(key)) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

func (s *step) round(ctx context.Context, next item) error {
	if err := s.countNested(1); err != nil {
		return err
	}
	defer s.unbind(len(s.bindings))
	s.bind(next.variables, next.element)
	number, began := len(s.result.Steps)+1, time.Now()
	name := fmt.Sprint("round ", number)
	if next.label != "" {
		name += " (" + s.excerpt(next.label, labelLength) + ")"
	}
	result := journey.StepResult{Text: capitalised(name), Round: number}
	err := s.playInside(ctx, s.Form.Steps, s.keyed().Steps, ", "+name, &result)
	result.Status, _ = conclude(ctx, err, name)
	result.DurationMS = time.Since(began).Milliseconds()
	s.result.Steps = append(s.result.Steps, result)
	return err
}
