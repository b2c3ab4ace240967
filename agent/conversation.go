package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

const (
	// turnsPerConversation bounds the history. Providers bind their reasoning to it,
	// so it cannot be trimmed: a long step starts anew from a summary instead.
	turnsPerConversation = 12
	mostIdleTalks        = 3
	mostUnchangedTurns   = 3
	mostRepeats          = 2
	mostFruitlessTurns   = 8
)

// brief is what the model is asked to do.
type brief struct {
	// literal are the step's readings, if it has any. Its checks are run as well as the model's.
	literal []journey.Plan
	// missed is where a plan stopped, if the model is healing one.
	missed *miss
	// isOneOp says that only the op that missed is handed over.
	isOneOp bool
	// binding are checks that must hold, whatever the model hands in.
	binding        journey.Plan
	needsOwnChecks bool
	// isGoal says that the explorer is at work, and isMilestone that it is proving only a part of the goal.
	isGoal, isMilestone bool
}

// conversation is the model at work on one step.
type conversation struct {
	*step
	brief
	// before is the page as the model first saw it, and shown as it last did.
	before, shown journey.Outline
	// latest is the page now, or nil if it has not been read since the last action.
	latest *journey.Outline
	// picture is the screenshot that the model last saw.
	picture []byte
	// hasAskedToSee says that the model called for a screenshot, and isGuessingPoints that it had seen none when it wrote its last reply.
	hasAskedToSee, isGuessingPoints bool
	// firstOwn is where the model's ops begin in the step's plan.
	firstOwn int
	// tried holds each action together with the state of the page that it was done on, and each number that was queried.
	tried map[string]bool
	// disproved are checks that the step itself asks for, and that did not hold.
	disproved journey.Plan
	// mismatched are the other checks that did not hold. Their wording may have been a wrong guess.
	mismatched journey.Plan

	idleTalks, unchangedTurns, repeats, fruitlessTurns, rejections int
}

// refusal is a call that was not carried out. The model is told why and goes on.
type refusal struct{ reason string }

func (r *refusal) Error() string { return r.reason }

func refuse(format string, arguments ...any) error {
	return &refusal{fmt.Sprintf(format, arguments...)}
}

// errStepPassed ends a conversation well.
var errStepPassed = errors.New("the step has passed")

func (s *step) converse(ctx context.Context, task brief) error {
	s.result.By = journey.ByModel
	c := &conversation{step: s, brief: task, firstOwn: len(s.done), tried: map[string]bool{}}
	var err error
	if c.before, err = c.read(ctx); err != nil {
		return err
	}
	for err == nil {
		err = c.talk(ctx)
	}
	if errors.Is(err, errStepPassed) {
		return nil
	}
	return err
}

// read returns the page as it is now.
func (c *conversation) read(ctx context.Context) (journey.Outline, error) {
	if c.latest == nil {
		outline, err := c.page.Outline(ctx, c.job.Timeout)
		if err != nil {
			return outline, err
		}
		c.latest = &outline
	}
	return *c.latest, nil
}

// talk holds one conversation. It returns nil if the step needs another.
func (c *conversation) talk(ctx context.Context) error {
	thread, opening := c.begin()
	view, err := c.view(ctx, true)
	if err != nil {
		return err
	}
	view.Text = opening() + "\n\n" + view.Text
	input := llm.Input{Parts: []llm.Part{view}}
	for turn := range turnsPerConversation {
		if err := c.mayGoOn(ctx); err != nil {
			return err
		}
		reply, err := c.ask(ctx, thread, input)
		if problem, isModels := errors.AsType[*llm.Error](err); isModels && problem.Kind == llm.ContextFull && turn > 0 {
			return nil
		}
		if err != nil {
			return err
		}
		if len(reply.Calls) > 0 {
			c.idleTalks = 0
			if input, err = c.carryOut(ctx, reply.Calls); err != nil {
				return err
			}
			continue
		}
		if c.idleTalks++; c.idleTalks >= mostIdleTalks {
			return &stop{stoppedEarly, "the model talked without acting: " + journey.Quote(c.excerpt(reply.Text, lineLength))}
		}
		input = llm.Input{Parts: []llm.Part{{Text: "Words alone do nothing here. Call a tool: act, or end the step with done or fail."}}}
	}
	return nil
}

// carryOut runs a reply's calls in order, up to the first that does not work.
func (c *conversation) carryOut(ctx context.Context, calls []llm.Call) (llm.Input, error) {
	var input llm.Input
	planned, stateBefore := len(c.done), stateOf(c.shown)
	isHalted := false
	c.isGuessingPoints = c.isTextOnly()
	// The page may have changed while the model thought.
	c.latest = nil
	for _, call := range calls {
		if err := c.mayGoOn(ctx); err != nil {
			return input, err
		}
		answer, err := llm.Part{}, refuse("not run, because an earlier call did not work")
		if !isHalted && c.isGoal {
			answer, err = c.pursue(ctx, call)
		} else if !isHalted {
			answer, err = c.call(ctx, call)
		}
		if refused, isRefusal := errors.AsType[*refusal](err); isRefusal {
			answer, isHalted = llm.Part{Text: refused.reason}, true
		} else if err != nil {
			return input, err
		}
		input.Results = append(input.Results, llm.Result{CallID: call.ID, Parts: []llm.Part{answer}, IsError: isHalted})
	}
	now, err := c.read(ctx)
	if err != nil {
		return input, err
	}
	hasChanged := stateOf(now) != stateBefore
	hasActed := slices.ContainsFunc(c.done[planned:], func(op journey.Op) bool { return op.Check == nil }) ||
		slices.ContainsFunc(calls, func(call llm.Call) bool { return call.Name == "wait" })
	if hasChanged || hasActed {
		earlierPicture := c.picture
		view, err := c.view(ctx, false)
		if err != nil {
			return input, err
		}
		// What happens on a canvas shows only in the picture.
		hasChanged = hasChanged || slices.ContainsFunc(c.done[planned:], isOnCanvas) && !slices.Equal(earlierPicture, c.picture)
		last := &input.Results[len(input.Results)-1]
		last.Parts = append(last.Parts, view)
	}
	return input, c.checkProgress(hasActed, hasChanged)
}

func isOnCanvas(op journey.Op) bool { return op.Target != nil && op.Target.Offset != nil }

func (c *conversation) checkProgress(hasActed, hasChanged bool) error {
	if c.fruitlessTurns++; hasActed && hasChanged {
		c.fruitlessTurns, c.unchangedTurns = 0, 0
	} else if hasActed {
		c.unchangedTurns++
	}
	switch {
	case c.repeats >= mostRepeats:
		return &stop{stoppedEarly, "the model kept repeating an action"}
	case c.unchangedTurns >= mostUnchangedTurns:
		return &stop{stoppedEarly, fmt.Sprintf("the model acted or waited %d times and the page did not change", mostUnchangedTurns)}
	case c.fruitlessTurns >= mostFruitlessTurns:
		return &stop{stoppedEarly, fmt.Sprintf("the model made no progress in %d turns", mostFruitlessTurns)}
	default:
		return nil
	}
}

// ask is the only way to a model. It keeps the limits and the accounts, and redacts all that is sent.
func (s *step) ask(ctx context.Context, thread llm.Conversation, input llm.Input) (llm.Reply, error) {
	total := &s.run.result
	switch {
	case total.ModelCalls >= s.limits.Turns:
		return llm.Reply{}, &stop{turnLimitReached, fmt.Sprintf("the journey may call the model %d times; raise turn_limit or --turn-limit", s.limits.Turns)}
	case total.Usage.CostUSD >= s.limits.Cost:
		return llm.Reply{}, &stop{costLimitReached, fmt.Sprintf("the journey may spend $%g; raise cost_limit or --cost-limit", s.limits.Cost)}
	case s.options.Budget.isUsedUp():
		return llm.Reply{}, &stop{costLimitReached, s.options.Budget.Refusal()}
	}
	redact := func(parts []llm.Part) {
		for i := range parts {
			parts[i].Text = s.redact(parts[i].Text)
		}
	}
	redact(input.Parts)
	for _, result := range input.Results {
		redact(result.Parts)
	}
	reply, err := thread.Send(ctx, input)
	if refusal, is := errors.AsType[*llm.Error](err); is && refusal.Kind == llm.Capped {
		return reply, &stop{costLimitReached, refusal.Message}
	}
	usage := reply.Usage.Reported()
	s.options.Budget.Spend(usage.CostUSD)
	s.result.ModelCalls, s.result.Usage = s.result.ModelCalls+1, s.result.Usage.Plus(usage)
	total.ModelCalls, total.Usage = total.ModelCalls+1, total.Usage.Plus(usage)
	return reply, err
}
