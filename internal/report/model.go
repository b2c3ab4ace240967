package report

import (
	"fmt"
	"strings"

	"approxima/internal/journey"
)

var sources = []journey.Source{journey.ByReplay, journey.ByLiteral, journey.ByModel}

// doer says who did a step, and what a model was paid for it.
func doer(step journey.StepResult) string {
	if step.ModelCalls == 0 {
		return string(step.By)
	}
	return strings.TrimPrefix(string(step.By)+", "+Counted(step.ModelCalls, "call")+cost(step.Usage), ", ")
}

// Remarks are what a reader should know of a step whatever its verdict.
func Remarks(step journey.StepResult) Facts {
	var judged, logged []string
	for _, evidence := range step.Evidence {
		if evidence.Judged {
			judged = append(judged, evidence.Caption)
		} else if evidence.Op == "log" {
			logged = append(logged, evidence.Caption)
		}
	}
	if len(step.Steps) > 0 {
		// The step inside it that was healed says so.
		step.Healed = ""
	}
	return Facts{}.with("log", logged...).with("miss", step.Miss).with("healed", step.Healed).with("judged", judged...).with("suggestion", step.Suggestion)
}

// bill says what a journey asked of which model, or is empty if it asked nothing.
func bill(result journey.Result) string {
	if result.ModelCalls == 0 {
		return ""
	}
	return strings.TrimPrefix(result.Model+": "+Counted(result.ModelCalls, "call")+tokens(result.Usage)+cost(result.Usage), ": ")
}

func tokens(usage journey.Usage) string {
	if usage.InputTokens+usage.OutputTokens == 0 {
		return ""
	}
	return fmt.Sprintf(", %d tokens in (%d cached), %d out", usage.InputTokens, usage.CachedTokens, usage.OutputTokens)
}

// cost says nothing of a zero, which may only mean that the price is unknown.
func cost(usage journey.Usage) string {
	switch {
	case usage.CostUSD == 0:
		return ""
	case usage.CostUSD < 0.0001:
		return ", under $0.0001"
	case usage.CostUSD < 1:
		return fmt.Sprintf(", $%.4f", usage.CostUSD)
	default:
		return fmt.Sprintf(", $%.2f", usage.CostUSD)
	}
}

// tally sums up who did the steps of some journeys, and at what price.
type tally struct {
	Healed int
	by     map[journey.Source]int
	calls  int
	usage  journey.Usage
}

func tallyOf(results []journey.Result) tally {
	t := tally{by: map[journey.Source]int{}}
	for _, result := range unfolded(results) {
		t.calls, t.usage = t.calls+result.ModelCalls, t.usage.Plus(result.Usage)
		for _, step := range result.Steps {
			t.by[step.By]++
			if step.Healed != "" {
				t.Healed++
			}
		}
	}
	return t
}

// worthTelling is false of a run that was all literal.
func (t tally) worthTelling() bool {
	return t.calls+t.Healed+t.by[journey.ByReplay]+t.by[journey.ByModel] > 0
}

// Sources counts the steps by who did them.
func (t tally) Sources() string {
	var parts []string
	for _, source := range sources {
		if t.by[source] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t.by[source], source))
		}
	}
	if t.Healed > 0 {
		parts = append(parts, fmt.Sprintf("%d healed", t.Healed))
	}
	return strings.Join(parts, ", ")
}

// Spending gives the calls, tokens and cost.
func (t tally) Spending() string {
	return Counted(t.calls, "model call") + tokens(t.usage) + cost(t.usage)
}

func (t tally) String() string { return "Steps: " + t.Sources() + ". " + t.Spending() }
