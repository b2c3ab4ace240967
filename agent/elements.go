package agent

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/literal"
)

// heldElement is the element of a round. The page may draw it anew, or lose those before it.
type heldElement struct {
	journey.Element
	variable string
	// among are the readings of the loop's target.
	among []journey.Op
	// twins counts the elements with its text, itself included, and earlier those of them before it.
	twins, earlier int
	// all counts the elements of the loop, and isFound says that its round has used it.
	all     int
	isFound bool
}

var allOfThem = regexp.MustCompile(`(?i)^((all|each|every)( of)? )?(the )?`)

// readElements takes a target as it would stand in a check that counts it.
func readElements(words string) ([]journey.Op, error) {
	bare := allOfThem.ReplaceAllString(words, "")
	var choices []journey.Op
	for _, sentence := range []string{"There are 2 " + bare, "The " + bare + " is visible"} {
		readings, _ := literal.ReadCheck(sentence) // The next may be read.
		for _, plan := range readings {
			if op := plan[0]; len(plan) == 1 && op.Target != nil && (op.Check.Subject == journey.Count || op.Check.Name == journey.Visible) {
				choices = append(choices, op)
			}
		}
	}
	if len(choices) == 0 {
		return nil, fmt.Errorf(`%s names no elements; write it as in: the "Delete" buttons, or the rows in the "Orders" table`, journey.Quote(words))
	}
	return choices, nil
}

func (s *step) elementsOf(ctx context.Context, words, variable string) ([]item, error) {
	choices, err := readElements(words)
	if err != nil {
		return nil, err
	}
	for at, op := range choices {
		if choices[at], err = s.resolve(op); err != nil {
			return nil, err
		}
		if err := s.pin(ctx, op, choices[at]); err != nil {
			return nil, err
		}
	}
	elements, outcome := s.page.Elements(ctx, choices, s.job.Timeout)
	if outcome.Cause != "" {
		return nil, faultOf(outcome)
	}
	var items []item
	for at, element := range elements {
		held := &heldElement{variable: variable, among: choices[outcome.Choice : outcome.Choice+1]}
		held.seenAt(elements, at)
		items = append(items, item{element.Text, map[string]string{variable: element.Text}, held})
	}
	return items, nil
}

func (h *heldElement) seenAt(elements []journey.Element, at int) {
	h.Element, h.all, h.twins = elements[at], len(elements), 0
	for index, other := range elements {
		if index == at {
			h.earlier = h.twins
		}
		if other.Text == h.Text {
			h.twins++
		}
	}
}

// indexIn finds the element among those that the page has now, or gives -1.
func (h *heldElement) indexIn(now []journey.Element) (int, error) {
	var twins []int
	for at, other := range now {
		if other == h.Element {
			return at, nil
		} else if other.Text == h.Text {
			twins = append(twins, at)
		}
	}
	same := slices.IndexFunc(now, func(other journey.Element) bool { return other.CSS == h.CSS })
	switch {
	case len(twins) == h.twins:
		return twins[h.earlier], nil
	case same >= 0 && len(now) == h.all:
		// Its text has changed. In a list that has shrunk, it may be drawing another item instead.
		return same, nil
	case len(twins) == 0:
		return -1, nil
	case !h.isFound && len(twins) == h.twins-h.earlier:
		// The earlier rounds have removed theirs.
		return twins[0], nil
	default:
		return -1, errors.New("the page was drawn anew, and this round's element cannot be told from others with its text")
	}
}

// elementCalled is the element that a target stands for, if its whole name is the variable of a loop over elements.
func (s *step) elementCalled(name string) *heldElement {
	variable, isVariable := journey.NamedVariable(name)
	if !isVariable {
		return nil
	}
	for _, b := range slices.Backward(s.bindings) {
		if _, binds := b.hidden[variable]; binds {
			return b.element
		}
	}
	return nil
}

// pin points the targets of a resolved op at the very elements of the rounds under way.
// One that is no longer among its kind is looked for by its text, as any target is.
func (s *step) pin(ctx context.Context, written, resolved journey.Op) error {
	return errors.Join(s.pinTarget(ctx, written.Target, resolved.Target), s.pinTarget(ctx, written.To, resolved.To))
}

func (s *step) pinTarget(ctx context.Context, written, resolved *journey.Target) error {
	if written == nil {
		return nil
	}
	held := s.elementCalled(written.Name)
	if held == nil || written.Within != nil || written.Anchor != nil {
		return errors.Join(s.pinTarget(ctx, written.Within, resolved.Within), s.pinTarget(ctx, written.Anchor, resolved.Anchor))
	}
	now, outcome := s.page.Elements(ctx, held.among, s.job.Timeout)
	if outcome.Cause == journey.Broken {
		return errors.New(outcome.Reason)
	}
	at, err := held.indexIn(now)
	if at >= 0 {
		held.seenAt(now, at)
		held.isFound, resolved.CSS, resolved.Ordinal, resolved.Signals = true, held.CSS, 0, nil
	}
	return err
}
