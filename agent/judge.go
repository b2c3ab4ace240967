package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

type opinion struct {
	arguments
	isBlind bool
}

// secondOpinion puts one question to a fresh conversation, which knows nothing of how the step was done.
func (s *step) secondOpinion(ctx context.Context, prompt string, question llm.Part) (opinion, error) {
	thread := s.options.Model.Start(prompt, []llm.Tool{verdictTool})
	input := llm.Input{Parts: []llm.Part{question}}
	for range 2 {
		reply, err := s.ask(ctx, thread, input)
		if err != nil {
			return opinion{}, err
		}
		input = llm.Input{Parts: []llm.Part{{Text: "Answer with the verdict tool: yes, no or unsure."}}}
		for _, call := range reply.Calls {
			given := opinion{isBlind: reply.Blind}
			if json.Unmarshal(call.Arguments, &given.arguments) == nil && call.Name == verdictTool.Name && slices.Contains([]string{"yes", "no", "unsure"}, given.Answer) {
				return given, nil
			}
			input.Results = append(input.Results, llm.Result{CallID: call.ID, Parts: []llm.Part{{Text: "That is no verdict."}}, IsError: true})
		}
	}
	return opinion{}, &stop{stoppedEarly, "the model gave no verdict when asked for one"}
}

// judge has a claim about the page's looks judged from a screenshot.
func (s *step) judge(ctx context.Context, op journey.Op) (journey.Outcome, error) {
	claim := s.filled(op.Check.Value)
	if s.options.Model == nil {
		return journey.Outcome{}, &fault{journey.Indeterminate, "this step needs a model, and there is none: only eyes can tell whether " + journey.Quote(claim)}
	}
	s.caption(op)
	if err := faultOf(s.perform(ctx, []journey.Op{{Kind: journey.Wait}}, s.job.Timeout)); err != nil {
		return journey.Outcome{}, err
	}
	picture, err := s.page.Screenshot(ctx)
	if err != nil {
		return journey.Outcome{}, err
	}
	given, err := s.secondOpinion(ctx, s.prompt("judge.md"), llm.Part{Text: fmt.Sprintf("The step: %s\nThe claim: %s", s.filled(s.Text), claim), JPEG: picture})
	if err != nil {
		return journey.Outcome{}, err
	}
	name := fmt.Sprintf("judged-%d.jpg", s.run.result.ModelCalls)
	s.options.Emit(journey.Pictured{Name: name, JPEG: picture})
	outcome := journey.Outcome{Evidence: journey.Evidence{
		Op: op.Kind, Caption: op.String(), Expected: claim, Seen: given.Reason, Where: "the screenshot", Judged: true, Picture: name,
	}}
	switch {
	case given.isBlind:
		outcome.Cause, outcome.Reason = journey.Unsure, "only eyes can tell whether "+journey.Quote(claim)+", and this model takes no pictures"
	case given.Answer == "unsure":
		outcome.Cause, outcome.Reason = journey.Unsure, "the judge cannot tell whether "+journey.Quote(claim)+": "+given.Reason
	case given.Answer == "no":
		outcome.Cause, outcome.Reason = journey.Mismatch, "expected "+journey.Quote(claim)+", but the judge saw: "+given.Reason
	}
	outcome.Evidence.Status = outcome.Cause.Status()
	return outcome, nil
}

// audit asks whether checks that hold are about what the step claims. The engine
// can tell that a check is true, but not that it is relevant.
func (c *conversation) audit(ctx context.Context) error {
	if !slices.ContainsFunc(c.result.Evidence, func(e journey.Evidence) bool { return e.Expected != "" && !e.Judged }) {
		return nil
	}
	var question strings.Builder
	for _, earlier := range c.earlierSteps(earlierStepsShown) {
		fmt.Fprintf(&question, "Earlier step: %s\n", c.excerpt(c.filled(earlier.Text), lineLength))
	}
	fmt.Fprintf(&question, "THE STEP: %s\n<page>\n", c.filled(c.Text))
	c.testify(&question, c.done, c.result.Evidence)
	return c.askAuditor(ctx, c.prompt("audit.md"), &question)
}

// testify lets the ops speak for themselves: the actor's own account of them is left out.
func (c *conversation) testify(question *strings.Builder, ops journey.Plan, shown []journey.Evidence) {
	for _, op := range ops {
		switch {
		case op.Kind == journey.Store:
			fmt.Fprintf(question, "Did: %s, which is %s\n", op, c.quoted(c.variables[op.Value()], lineLength))
		case !op.IsCheck():
			fmt.Fprintf(question, "Did: %s\n", c.inert(c.filled(op.String()), lineLength))
		case op.Check.Formula:
			fmt.Fprintf(question, "A value below was computed as %s, that is %s\n", op.Check.Value, c.inert(c.filled(op.Check.Value), lineLength))
		}
	}
	for _, evidence := range shown {
		if evidence.Expected != "" {
			fmt.Fprintf(question, "Check: expected %s; saw %s\n", c.inert(evidence.Expected, 2*lineLength), c.quoted(evidence.Seen, lineLength))
		}
	}
}

// askAuditor ends a question with the page, and refuses unless the answer is yes.
func (c *conversation) askAuditor(ctx context.Context, prompt string, question *strings.Builder) error {
	now, err := c.read(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(question, "The page now, to show what the checks looked at:\n%s\n</page>", c.whole(now.Lines))
	given, err := c.secondOpinion(ctx, prompt, llm.Part{Text: question.String()})
	if err != nil || given.Answer == "yes" {
		return err
	}
	return refuse("the checks hold, but a second reader finds that they do not prove the step: %s", given.Reason)
}
