package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// reminders go with the second request after an unusable reply, since the same
// request would tend to get the same reply.
var reminders = map[Kind]string{
	Empty:     "Your reply was empty. Reply again.",
	Truncated: "Your reply was cut off at the length limit, and none of it was used. Reply again, briefly.",
	Malformed: "Your reply could not be read, and none of it was used. Reply again; each tool call needs a name and a valid JSON object as its arguments.",
}

type conversation struct {
	model   *model
	history history
	// pending are the calls that the next input must answer.
	pending []Call
	usedIDs map[string]bool
}

func (c *conversation) Send(ctx context.Context, input Input) (Reply, error) {
	input, err := tidy(input, c.pending)
	if err != nil {
		return Reply{}, fmt.Errorf("asking %s: %w", c.model.name, err)
	}
	answer, err := c.ask(ctx, input)
	billed := answer.Usage

	var failure *fault
	if errors.As(err, &failure) && reminders[failure.kind] != "" {
		input.Parts = append(input.Parts, Part{Text: reminders[failure.kind]})
		answer, err = c.ask(ctx, input)
		billed = billed.Add(answer.Usage)
	}
	if errors.As(err, &failure) {
		return Reply{Usage: billed}, c.model.explain(failure)
	}
	if err != nil {
		return Reply{Usage: billed}, fmt.Errorf("asking %s: %w", c.model.name, err)
	}

	c.assignIDs(answer.Calls)
	c.pending = slices.Clone(answer.Calls)
	answer.keep(c.pending)
	answer.Usage = billed
	return answer.Reply, nil
}

// ask gets one reply, through outages, and checks it.
func (c *conversation) ask(ctx context.Context, input Input) (draft, error) {
	answer, err := c.model.persist(ctx, c.history, input)
	if err != nil {
		return answer, err
	}
	answer.Text = strings.TrimSpace(answer.Text)
	if answer.Text == "" && len(answer.Calls) == 0 {
		return answer, &fault{kind: Empty}
	}
	for i, call := range answer.Calls {
		arguments := bytes.TrimSpace(call.Arguments)
		if len(arguments) == 0 || string(arguments) == "null" {
			arguments = []byte("{}")
		}
		if call.Name == "" {
			return answer, &fault{kind: Malformed, detail: "a tool call has no name"}
		}
		if !isJSONObject(arguments) {
			return answer, &fault{kind: Malformed, detail: fmt.Sprintf("the arguments of %q are not a JSON object", call.Name)}
		}
		answer.Calls[i].Arguments = arguments
	}
	return answer, nil
}

// assignIDs replaces missing and repeated ids. A new one has nine letters and
// digits, the only form that every chat template accepts.
func (c *conversation) assignIDs(calls []Call) {
	for i := range calls {
		for n := len(c.usedIDs) + 1; calls[i].ID == "" || c.usedIDs[calls[i].ID]; n++ {
			calls[i].ID = fmt.Sprintf("call%05d", n)
		}
		c.usedIDs[calls[i].ID] = true
	}
}

func isJSONObject(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && json.Valid(text)
}
