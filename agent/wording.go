package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

// read reads a text as it would be in the step's place.
func (s *step) read(text string) ([]journey.Plan, error) {
	if s.isExpectation() {
		return literal.ReadCheck(text)
	}
	return literal.Read(text)
}

var (
	// choicePattern finds a step whose answer the page gives anew on each run.
	choicePattern = regexp.MustCompile(`(?i)\b(cheapest|dearest|priciest|highest|lowest|newest|oldest|latest|earliest|soonest|largest|smallest|biggest|` +
		`longest|shortest|nearest|closest|best|worst|fewest|the (most|least)|random(ly)?|whichever|each|every)\b`)
	// statementPattern finds a claim that is made without a word such as "should".
	statementPattern = regexp.MustCompile(`(?i)\b(is|are|was|were|has|have|shows?|says?|sees?|reads|appears?|displays?|contains?|becomes?|gets|until|check(s|ing)?)\b`)
)

// draftPrecise words the plan that a vague step came to.
func (s *step) draftPrecise() *draft {
	words := quotePattern.ReplaceAllString(s.Text, " ")
	if choicePattern.MatchString(words) || conditionPattern.MatchString(words) ||
		slices.ContainsFunc(s.done, func(op journey.Op) bool { return op.Kind == journey.Store || op.Check != nil && op.Check.Formula }) {
		return nil
	}
	steps := stepsOf(s.done)
	if steps == nil {
		return nil
	}
	// No reader can tell what a vague claim asks, so any exact check may be asking something else.
	isClaim := len(checksIn(s.done)) == len(s.done) || s.isExpectation() ||
		claimPattern.MatchString(words) || noChangePattern.MatchString(words) || statementPattern.MatchString(words)
	return &draft{Suggestion: journey.Suggestion{
		Kind: journey.Precise, Steps: steps, ChangesExpectation: isClaim, Reason: "This is what the step came to, in words that need no model.",
	}}
}

// stepsOf has a step for each op, or is nil if one cannot be said as a person would.
func stepsOf(plan journey.Plan) []string {
	var steps []string
	for _, op := range plan {
		if isCoded(op.Target) || isCoded(op.To) {
			return nil
		}
		text, isWritten := literal.Write(op.Rewritten(bare))
		if !isWritten {
			return nil
		}
		steps = append(steps, withoutNeedlessQuotes(text))
	}
	return steps
}

func isCoded(t *journey.Target) bool {
	return t != nil && (t.CSS != "" || t.At != nil || t.Offset != nil || isCoded(t.Within) || isCoded(t.Anchor))
}

// draftRewording takes the model's wording for a step that failed, which nothing has tried.
func (s *step) draftRewording(readings []journey.Plan) *draft {
	text := bare(s.slotted(journey.Op{Values: []string{strings.TrimSpace(s.result.Suggestion)}}, false).Value())
	proposed, refusal := s.read(text)
	// Other words may be a new wording, but another number is another result.
	if refusal != nil || !slices.Equal(digits.FindAllString(s.Text, -1), digits.FindAllString(text, -1)) ||
		slices.ContainsFunc(proposed[0], func(op journey.Op) bool { return isCoded(op.Target) }) {
		return nil
	}
	checks := checksIn(proposed[0])
	switch {
	case readings != nil:
		if len(proposed[0]) != len(readings[0]) || !slices.EqualFunc(checksIn(readings[0]), checks, isAsStrict) {
			return nil
		}
	case len(checks) == 0, choicePattern.MatchString(s.Text), len(checks) == len(proposed[0]) && s.acted:
		return nil
	}
	return &draft{Suggestion: journey.Suggestion{
		Kind: journey.Reworded, Steps: []string{text}, ChangesExpectation: true, Reason: "The step failed, and the app may only have changed its words.",
	}}
}

// isAsStrict reports whether a check asks as much as another, if in other words.
func isAsStrict(original, proposed journey.Op) bool {
	was, is := original.Check.Value, proposed.Check.Value
	if is == "" && was != "" || !compare.Same(was, is) && (compare.Mentions(was, is) || compare.Mentions(is, was) && original.Kind == journey.ExpectNot) {
		return false
	}
	check := *proposed.Check
	check.Value, proposed.Check = was, &check
	return expectsTheSame(original, proposed)
}

// draftRename words the plan that a literal step was healed to.
func (s *step) draftRename(readings []journey.Plan, healed journey.Plan) *draft {
	if len(checksIn(readings[0])) == 0 {
		// A model may have added checks of its own, which the author did not ask for.
		healed = slices.DeleteFunc(slices.Clone(healed), journey.Op.IsCheck)
	}
	closest := renaming{}
	for rank, reading := range readings {
		if r, found := s.renamingOf(reading, rank, healed); found && (closest.renames == nil || r.isCloserThan(closest)) {
			closest = r
		}
	}
	d := &draft{Suggestion: journey.Suggestion{Kind: journey.Renamed, Steps: []string{closest.text}}}
	if closest.text == "" {
		d.Steps = stepsOf(healed)
	}
	isCovered := func(reading journey.Plan) bool {
		return !slices.ContainsFunc(checksIn(reading), func(asked journey.Op) bool {
			return !slices.ContainsFunc(checksIn(healed), func(op journey.Op) bool { return expectsTheSame(asked, op) })
		})
	}
	if d.Steps == nil || !slices.ContainsFunc(readings, isCovered) {
		return nil
	}
	d.ChangesExpectation = !slices.ContainsFunc(readings, func(reading journey.Plan) bool { return slices.EqualFunc(looksIn(reading), looksIn(healed), isSameOp) })
	if closest.renames == nil {
		d.Kind, d.Reason = journey.Precise, "The step's words did not lead to its element, and these do."
		return d
	}
	var changes []string
	for _, one := range closest.renames {
		changes = append(changes, fmt.Sprintf("%s is now called %s", journey.Quote(one.was), journey.Quote(one.is)))
	}
	d.Reason = strings.Join(changes, ", and ") + "."
	d.isPlain = !d.ChangesExpectation && !slices.ContainsFunc(healed, func(op journey.Op) bool { return closest.text == "" && op.Target != nil && op.Target.Ordinal != 0 })
	return d
}

// looksIn are a plan's checks, and the values that it remembers for later ones.
func looksIn(plan journey.Plan) journey.Plan {
	return slices.DeleteFunc(slices.Clone(plan), func(op journey.Op) bool { return op.Check == nil })
}
