package agent

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// vetAction applies the rules that no page content and no model may bend.
func (c *conversation) vetAction(op journey.Op, line *journey.Line) error {
	isPassive := slices.Contains([]journey.Kind{journey.Scroll, journey.Hover, journey.Store, journey.Tab}, op.Kind)
	switch _, isGiven := c.job.Variables[op.Value()]; {
	case c.onlyChecks() && !isPassive:
		return refuse("this step only checks, so nothing may be done to the page")
	case op.Kind == journey.Store && (isGiven || slices.Contains(journey.BuiltInVariables, op.Value())):
		return refuse("$%s is taken; choose another name", op.Value())
	case op.Kind == journey.Open:
		address, err := journey.AddressOf(c.job.BaseURL, c.filled(op.Value()))
		if err != nil {
			return refuse("%v", err)
		}
		if !c.allows(address) {
			return refuse("%s", hostRefusal("the agent may not open", address))
		}
	case op.Kind == journey.Upload:
		for _, file := range op.Values {
			if !slices.ContainsFunc(c.job.Journey.Recordable(), func(step journey.Step) bool { return namesFile(c.filled(step.Text), c.filled(file)) }) {
				return refuse("only a file that the journey names may be uploaded, and %s is not one", journey.Quote(file))
			}
		}
	}
	if c.missed != nil {
		return c.vetHealing(op, line)
	}
	return nil
}

func namesFile(text, file string) bool {
	return strings.Contains(file, ".") && regexp.MustCompile(`(^|[\s"'“‘`+"`"+`])`+regexp.QuoteMeta(file)+`($|[\s"'”’,`+"`"+`]|\.\s|\.$)`).MatchString(text)
}

// movingKey moves the focus or the caret, which no outline shows.
var movingKey = regexp.MustCompile(`(?i)tab|arrow|up|down|left|right|home|end`)

// vetRepeat refuses an action that was done before on a page that looked just the same.
func (c *conversation) vetRepeat(ctx context.Context, op journey.Op) error {
	if op.Kind == journey.Store || op.Kind == journey.Press && !slices.ContainsFunc(op.Values, func(key string) bool { return !movingKey.MatchString(key) }) || isOnCanvas(op) {
		return nil
	}
	now, err := c.read(ctx)
	if err != nil {
		return err
	}
	key := fmt.Sprint(op, "\n", stateOf(now))
	if c.tried[key] {
		c.repeats++
		return refuse("you have done this before, and the page is as it was then. It may have reached the app, so it is not done again")
	}
	c.tried[key] = true
	return nil
}
