package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

const (
	earlierStepsShown = 4
	laterStepsShown   = 2
	variablesShown    = 20
)

// opening tells the model its step, and what it must know to do it.
func (c *conversation) opening() string {
	var text strings.Builder
	say := func(format string, arguments ...any) { fmt.Fprintf(&text, format+"\n", arguments...) }
	list := func(title string, steps []journey.Step) {
		if len(steps) > 0 {
			say("%s", title)
		}
		for _, other := range steps {
			say("- %s", c.excerpt(other.Text, lineLength))
		}
	}
	say("Journey: %s", c.job.Journey.Name)
	list("Steps just done:", c.earlierSteps(earlierStepsShown))
	if c.job.Journey.IsTask(c.index) {
		say("\nYOUR TASK, all of which counts as one step: %s", c.Text)
		if expected := c.job.Journey.Expect.Text; expected != "" {
			say("When it is done, this must be so: %s", expected)
		}
	} else {
		say("\nYOUR STEP: %s\n", c.Text)
		list("Later steps, which are not yours:", c.laterSteps(laterStepsShown))
	}
	if variables := c.variableList(variablesShown); variables != "" {
		say("Variables: %s", variables)
	}
	if len(c.done) > 0 {
		say("\nAlready done in this step, and not to be done again:")
		for _, op := range c.done {
			say("- %s", op)
		}
	}
	text.WriteString(c.conditions())
	return strings.TrimSpace(text.String())
}

func (c *conversation) conditions() string {
	var text strings.Builder
	say := func(format string, arguments ...any) { fmt.Fprintf(&text, format+"\n", arguments...) }
	if c.missed != nil {
		say("\nThe engine began this step and stopped: %s", c.missed.outcome.Reason)
	}
	switch {
	case c.isOneOp && len(c.binding) == 0:
		say("If the element is there under another name, do just this to it, which ends your part: %s. If it is gone, call fail: a neighbour will not do.", c.missed.pending[0])
	case c.missed != nil && !c.isOneOp:
		say("It had still to do what follows. Go on from there; if a control is gone, call fail, since a neighbour will not do.")
		for _, op := range c.missed.pending {
			if !op.IsCheck() {
				say("- %s", op)
			}
		}
	case c.onlyChecks():
		say("This step only checks, so do nothing to the page.")
	case c.isPlainAction():
		say("This step is a plain action that claims nothing: do it, and call done with no checks in the same reply.")
	}
	if c.needsOwnChecks {
		say("Then hand in a check of your own that shows what changed this time.")
	}
	if len(c.binding) > 0 {
		say("These checks decide the step. `done` runs them; hand one in again only to point it at another ref, with the same comparison and value:")
		for _, op := range c.binding {
			say("- %s (subject %s, compare %s, value %s)", op, op.Check.Subject, op.Check.Compare, journey.Quote(op.Check.Value))
		}
	}
	if c.usesThousandths() {
		say("Give x and y in thousandths of the screenshot's width and height.")
	}
	return text.String()
}

// isPlainAction reports whether the step's words ask for actions and no more.
func (c *conversation) isPlainAction() bool {
	return c.literal != nil && len(checksIn(c.literal[0])) == 0
}

// usesThousandths reports whether the model was trained to point in thousandths of a picture rather than in pixels.
func (c *conversation) usesThousandths() bool {
	return strings.HasPrefix(c.options.Model.Name(), "gemini/")
}

// variableList shows values only for the variables that the journey uses. Redaction turns a secret's back into its name.
func (c *conversation) variableList(most int) string {
	inUse := c.variablesInUse()
	var shown []string
	for _, name := range inUse {
		if value, known := c.variables[name]; known && !secret.NamesPassword(name) && !slices.Contains(c.job.Secrets, name) {
			shown = append(shown, fmt.Sprintf("%s = %q", reference(name), c.excerpt(value, lineLength)))
		} else if known {
			shown = append(shown, reference(name)+" (secret)")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.job.Variables)) {
		if !slices.Contains(inUse, name) {
			shown = append(shown, reference(name)+map[bool]string{true: " (secret)"}[slices.Contains(c.job.Secrets, name)])
		}
	}
	return strings.Join(shown[:min(len(shown), most)], ", ")
}

// onlyChecks reports whether the step may do nothing to the page.
func (c *conversation) onlyChecks() bool {
	return c.isExpectation() || c.literal != nil && len(checksIn(c.literal[0])) == len(c.literal[0])
}
