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
		op.Values = []string{c.underBase(op.Value())}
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

// vetAction applies the rules that no page content and no model may bend.
func (c *conversation) vetAction(op journey.Op, line *journey.Line) error {
	isPassive := slices.Contains([]journey.Kind{journey.Scroll, journey.Hover, journey.Store, journey.Tab}, op.Kind)
	onlyChecks := c.isExpectation() || c.literal != nil && len(checksIn(c.literal[0])) == len(c.literal[0])
	switch _, isGiven := c.job.Variables[op.Value()]; {
	case onlyChecks && !isPassive:
		return refuse("this step only checks, so nothing may be done to the page")
	case op.Kind == journey.Store && (isGiven || slices.Contains(journey.BuiltInVariables, op.Value())):
		return refuse("$%s is taken; choose another name", op.Value())
	case op.Kind == journey.Open:
		address, err := addressOf(c.job.BaseURL, c.filled(op.Value()))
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

// targetOf turns a call's ref or name into a target that a replay can use. The
// element is found anew when the op is done, so it does not matter if it has moved.
func (c *conversation) targetOf(ctx context.Context, op journey.Op, args arguments) (*journey.Target, error) {
	var at *journey.Point
	if args.X != nil && args.Y != nil {
		share := c.shareOfPicture(*args.X, *args.Y)
		at = &journey.Point{X: share.X * c.shown.Width, Y: share.Y * c.shown.Height}
	}
	needsTarget := slices.Contains([]journey.Kind{journey.Click, journey.DoubleClick, journey.RightClick, journey.Hover, journey.Tick, journey.Untick, journey.Drag}, op.Kind)
	switch {
	case args.Ref == 0 && args.Name != "":
		return c.slotted(journey.Op{Target: &journey.Target{Name: args.Name, Quoted: true, At: at}}, false).Target, nil
	case args.Ref == 0 && needsTarget:
		return nil, refuse("give the element's ref. x and y alone point at nothing: in a canvas, give its ref with them")
	case args.Ref == 0:
		return nil, nil
	}
	now, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	ref := c.heirOf(int(args.Ref), now, op.Check == nil)
	wish := journey.Wish{Op: op, ByPosition: args.ByPosition}
	if index := indexOf(now.Lines, ref); index >= 0 && now.Lines[index].Kind == "canvas" {
		wish.At = at
	}
	var target *journey.Target
	if ref != 0 {
		target, err = c.page.Describe(ctx, ref, wish)
	}
	if err != nil || target == nil {
		return nil, cmp.Or(ctx.Err(), refuse("[%d] cannot be used: %v", args.Ref, cmp.Or(err, refuse("it is not on the page"))))
	}
	if offset := target.Offset; offset != nil && (min(offset.X, offset.Y) < 0 || max(offset.X, offset.Y) > 1) {
		return nil, refuse("that point is outside the canvas")
	}
	return c.slotted(journey.Op{Target: target}, true).Target, nil
}

// heirOf is the ref of the element that the model meant, or 0. A page that draws
// itself again replaces elements, or gives one to another row, which matters for an action.
func (c *conversation) heirOf(ref int, now journey.Outline, isForAction bool) int {
	was, is := indexOf(c.shown.Lines, ref), indexOf(now.Lines, ref)
	if was < 0 || is >= 0 && (!isForAction || rowTitle(c.shown.Lines, was) == rowTitle(now.Lines, is)) {
		return ref
	}
	meant, title := c.shown.Lines[was], rowTitle(c.shown.Lines, was)
	alike := func(lines []journey.Line) (refs []int) {
		for i, line := range lines {
			if line.Kind == meant.Kind && line.Text == meant.Text && rowTitle(lines, i) == title {
				refs = append(refs, line.Ref)
			}
		}
		return refs
	}
	if heirs := alike(now.Lines); len(heirs) == 1 && len(alike(c.shown.Lines)) == 1 && now.URL == c.shown.URL {
		return heirs[0]
	}
	return 0
}

// rowTitle is the first text of the row or item around a line.
func rowTitle(lines []journey.Line, index int) string {
	if item := holderOf(lines, index, "row", "item"); item >= 0 {
		for _, line := range lines[item:endOf(lines, item)] {
			if line.Text != "" && line.Kind != "button" {
				return line.Text
			}
		}
	}
	return ""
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
