package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/llm"
)

// call carries out one tool call.
func (c *conversation) call(ctx context.Context, call llm.Call) (llm.Part, error) {
	var args arguments
	if err := json.Unmarshal(call.Arguments, &args); err != nil {
		return llm.Part{}, refuse("the arguments do not fit the tool: %v", err)
	}
	if err := c.refuseBlindPoints(args); err != nil {
		return llm.Part{}, err
	}
	switch call.Name {
	case "screenshot":
		return c.screenshot(ctx)
	case "look":
		return c.look(ctx, args)
	case "crop":
		return c.crop(ctx, args)
	case "wait":
		return c.waitForChange(ctx, args)
	case "done":
		return llm.Part{}, c.finish(ctx, args)
	case "fail":
		c.result.Suggestion = args.Suggestion
		status := map[bool]journey.Status{true: journey.Indeterminate, false: journey.Failed}[args.Unclear]
		return llm.Part{}, &fault{status, "the model reports: " + cmp.Or(args.Saw, "the step cannot be done")}
	}
	op, err := opOf(call.Name, args)
	if err != nil {
		return llm.Part{}, err
	}
	return c.act(ctx, op, args)
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// opOf makes the op that a tool call asks for, apart from its targets.
func opOf(toolName string, args arguments) (journey.Op, error) {
	op := journey.Op{Kind: journey.Kind(toolName), Why: args.Why, Optional: args.Optional && toolName == "click"}
	either := func(isSecond bool, first, second journey.Kind) journey.Kind {
		return map[bool]journey.Kind{false: first, true: second}[isSecond]
	}
	switch toolName {
	case "click":
		op.Kind = cmp.Or(map[string]journey.Kind{"double": journey.DoubleClick, "right": journey.RightClick}[args.Kind], journey.Click)
		op.Values = strings.Fields(args.Hold)
	case "hover", "drag":
	case "fill":
		op.Values, op.How = []string{string(args.Text)}, map[bool]journey.Manner{true: journey.Append}[args.Append]
	case "select":
		op.Kind, op.Values = either(args.Deselect, journey.Select, journey.Deselect), args.Options
	case "check":
		op.Kind = either(args.Untick, journey.Tick, journey.Untick)
	case "press":
		op.Values = args.Keys
	case "upload":
		op.Values = args.Files
	case "scroll":
		if op.How = journey.Manner(cmp.Or(args.Direction, "down")); args.Until != "" {
			op.To = &journey.Target{Name: args.Until, Quoted: true}
		}
	case "navigate":
		if op.Kind = journey.Kind(args.Go); args.URL != "" {
			op.Kind, op.Values = journey.Open, []string{args.URL}
		} else if op.Kind != journey.Back && op.Kind != journey.Forward && op.Kind != journey.Reload {
			return op, refuse("navigate needs url, or go as back, forward or reload")
		}
	case "dialog":
		if args.Accept == nil {
			return op, refuse("dialog needs accept")
		}
		if op.How = map[bool]journey.Manner{true: journey.Accept, false: journey.Dismiss}[*args.Accept]; args.Text != "" {
			op.Values = []string{string(args.Text)}
		}
	case "tab":
		if op.How, op.Values = journey.ByPosition, []string{strconv.Itoa(int(args.Number))}; args.Close {
			op.How, op.Values = journey.Close, nil
		}
	case "set_viewport":
		op.Kind, op.Values = journey.Viewport, []string{strconv.Itoa(int(args.Width)), strconv.Itoa(int(args.Height))}
	case "remember":
		name := strings.TrimPrefix(args.As, "$")
		if _, err := regexp.Compile(args.Pattern); err != nil || !variableName.MatchString(name) {
			return op, refuse("remember needs a name such as TOTAL, and a valid pattern if any")
		}
		readable := []journey.Subject{journey.Text, journey.Value, journey.Count, journey.Attribute, journey.Style, journey.URL, journey.Title, journey.DialogText, journey.DownloadName}
		if subject := subjectOf(args); !slices.Contains(readable, subject) || args.Ref == 0 && (needsElement(subject) || subject == journey.Text) {
			return op, refuse("remember reads the text, value, count or attribute of a ref, or the url, title, dialog or download")
		}
		op.Kind, op.Values, op.Check = journey.Store, []string{name}, &journey.Check{Subject: subjectOf(args), Name: args.Property, Every: args.Every}
		if args.Pattern != "" {
			op.Check.Compare, op.Check.Value = journey.Matches, args.Pattern
		}
	default:
		return op, refuse("there is no tool %q", toolName)
	}
	if len(op.Values) == 0 && slices.Contains([]string{"select", "press", "upload"}, toolName) {
		return op, refuse("%s needs at least one value in its list", toolName)
	}
	return op, nil
}

func (c *conversation) act(ctx context.Context, op journey.Op, args arguments) (llm.Part, error) {
	if op.Kind == journey.Open {
		op.Values = []string{journey.PathOf(c.job.BaseURL, op.Value())}
	}
	op = c.slotted(op, false)
	var line *journey.Line
	now, err := c.read(ctx)
	if err != nil {
		return llm.Part{}, err
	}
	known := slices.Concat(now.Lines, c.shown.Lines)
	if index := indexOf(known, int(args.Ref)); index >= 0 {
		line = &known[index]
	} else if args.Name != "" {
		line = &journey.Line{Text: c.filled(args.Name)}
	}
	if err := c.vetAction(op, line); err != nil {
		return llm.Part{}, err
	}
	if op, err = c.vetValues(op, line); err != nil {
		return llm.Part{}, err
	}
	if op.Target, err = c.targetOf(ctx, op, args); err != nil {
		return llm.Part{}, err
	}
	if op.Kind == journey.Drag {
		if op.To, err = c.targetOf(ctx, op, arguments{Ref: args.To, X: args.ToX, Y: args.ToY}); err != nil {
			return llm.Part{}, err
		}
	}
	if c.missed != nil && c.completes(op) && (op.Kind != journey.Click || c.missed.pending[0].Kind != journey.Select) {
		// The step's own op is kept whole, so that a download is still awaited.
		missed := c.missed.pending[0]
		op.Kind, op.How, op.Values, op.Check = missed.Kind, missed.How, missed.Values, missed.Check
	}
	if err := c.vetRepeat(ctx, op); err != nil {
		return llm.Part{}, err
	}
	outcome := c.attempt(ctx, op)
	if op.Kind != journey.Store {
		c.latest = nil
	}
	switch {
	case outcome.Cause == journey.Broken:
		return llm.Part{}, faultOf(outcome)
	case outcome.Cause != "":
		c.withdrawMiss()
		c.noteMiss(op, outcome)
		// A replay without it would differ from this run, and one with it would fail.
		c.isUnrecordable = c.isUnrecordable || outcome.Acted
		return llm.Part{}, refuse("<page>\n%s\n</page>", c.inert(strings.Join(append([]string{outcome.Reason}, outcome.Evidence.Candidates...), "; "), 3*lineLength))
	case c.missed != nil && c.completes(op):
		return llm.Part{}, errStepPassed
	case op.Kind == journey.Store:
		return llm.Part{Text: fmt.Sprintf("$%s = %s", op.Value(), c.quoted(c.variables[op.Value()], lineLength))}, nil
	default:
		return llm.Part{Text: "Done."}, nil
	}
}

const changePoll = 150 * time.Millisecond

// waitForChange is not recorded: on a replay every op waits for what it needs.
func (c *conversation) waitForChange(ctx context.Context, args arguments) (llm.Part, error) {
	c.caption(journey.Op{Kind: journey.Wait, Why: args.Why})
	for giveUp, was := time.Now().Add(c.job.Timeout), stateOf(c.shown); ; {
		c.latest = nil
		now, err := c.read(ctx)
		if err != nil || stateOf(now) != was || time.Now().After(giveUp) {
			return llm.Part{Text: "Waited."}, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(changePoll):
		}
	}
}

var quotePattern = regexp.MustCompile(`"([^"\n]+)"|“([^”\n]+)”|(?:^|[\s(])'([^'\n]+)'(?:$|[\s.,;:)])`)

func quotesIn(text string) []string {
	var quotes []string
	for _, groups := range quotePattern.FindAllStringSubmatch(text, -1) {
		quotes = append(quotes, cmp.Or(groups[1], groups[2], groups[3]))
	}
	return quotes
}

// mentions reports whether any text of an op, with its variables filled in, holds a phrase.
func (s *step) mentions(op journey.Op, phrase string) bool {
	found := false
	op.Why = ""
	if op.Target != nil {
		target := *op.Target
		target.Signals, op.Target = nil, &target
	}
	op.Rewritten(func(text string) string {
		found = found || compare.Mentions(s.filled(text), s.filled(phrase))
		return text
	})
	return found
}
