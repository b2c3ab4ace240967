package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

const (
	// reviewPatience is how long a settled verdict waits for its suggestions.
	reviewPatience = 30 * time.Second
	mostReviewed   = 40
	reasonLength   = 300
)

var reviewTool = tool("review", "Decide on every suggestion.", "decisions", schema{
	"decisions": listOf(object([]string{"number", "reason", "keep"}, schema{
		"number": typed("integer", ""), "reason": typed("string", "One sentence for the test's author"), "keep": typed("boolean", ""),
	})),
})

// review puts the drafts to a fresh conversation, in one call that belongs to
// the run and to no step. Whatever goes wrong only leaves them unreviewed.
func (r *run) review(ctx context.Context, drafts []*draft) {
	ctx, cancel := context.WithTimeout(ctx, reviewPatience)
	defer cancel()
	if r.options.Model == nil || ctx.Err() != nil {
		return
	}
	drafts = drafts[:min(len(drafts), mostReviewed)]
	var question strings.Builder
	fmt.Fprintf(&question, "Journey: %s\n", r.job.Journey.Name)
	for i, d := range drafts {
		fmt.Fprintf(&question, "\n%d. (%s)\nThe step: %s\nWould become:\n- %s\n", i+1, d.Kind, d.Step, strings.Join(d.Steps, "\n- "))
	}
	reviewer := &step{run: r, result: &journey.StepResult{}}
	thread := r.options.Model.Start(r.prompt("review.md"), []llm.Tool{reviewTool})
	reply, err := reviewer.ask(ctx, thread, llm.Input{Parts: []llm.Part{{Text: question.String()}}})
	if err != nil {
		return
	}
	for _, call := range reply.Calls {
		var answer struct {
			Decisions []struct {
				Number looseNumber
				Keep   *bool
				Reason string
			}
		}
		if call.Name != reviewTool.Name || json.Unmarshal(call.Arguments, &answer) != nil {
			continue
		}
		for _, decision := range answer.Decisions {
			if at := int(decision.Number) - 1; at >= 0 && at < len(drafts) && decision.Keep != nil {
				drafts[at].review = &journey.Review{Steps: drafts[at].Steps, Dropped: !*decision.Keep, Reason: reviewer.excerpt(decision.Reason, reasonLength)}
			}
		}
	}
}
