package agent

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/skills"
)

// written is a step of a discovery, with a recording for each step that it expands to. Most have no plan.
type written struct {
	skills.Done
	recordings []journey.Recording
}

// discover tells what the explorer tried and, if the journey has passed, writes its way down as steps.
func (r *run) discover() *journey.Discovery {
	if r.trail == nil {
		return nil
	}
	if r.result.Status != journey.Passed {
		return &journey.Discovery{Tried: r.trail.tried(nil)}
	}
	kept := pruned(r.trail.moves)
	found := &journey.Discovery{Tried: r.trail.tried(kept)}
	var steps []written
	for index, m := range kept {
		// A milestone's check that the end repeats at once.
		if next := r.write(m); index == 0 || m.skill != "" || !m.ops[0].IsCheck() || next.Text != steps[len(steps)-1].Text {
			steps = append(steps, next)
		}
	}
	expanded, recordings := r.job.Journey, []journey.Recording{}
	for _, step := range r.collapsed(steps) {
		found.Steps = append(found.Steps, step.Step)
		sentences := []journey.Step{step.Step}
		if step.Skill != "" {
			sentences = r.job.Skills[slices.IndexFunc(r.job.Skills, func(skill journey.Journey) bool { return skill.Name == step.Skill })].Steps
		}
		expanded.Steps = append(expanded.Steps, sentences...)
		recordings = slices.Concat(recordings, step.recordings, make([]journey.Recording, len(sentences)-len(step.recordings)))
	}
	if expanded.Goal, expanded.AsTask = "", false; expanded.Expect.Text != "" {
		recordings = append(recordings, r.recordingOf(r.keys[len(r.steps)-1].Key))
	}
	for _, step := range expanded.Recordable()[len(recordings):] {
		recording := journey.Recording{}
		if at := slices.IndexFunc(r.trail.nested, func(made journey.Recording) bool { return made.Step == step.Text }); at >= 0 {
			recording = r.trail.nested[at]
		}
		recordings = append(recordings, recording)
	}
	for index, key := range expanded.RecordingKeys() {
		if recording := recordings[index]; len(recording.Plan) > 0 {
			recording.Key = key
			found.Recordings = append(found.Recordings, recording)
		}
	}
	found.Passwords = r.passwordsIn(r.job.Journey.Goal)
	return found
}

func (r *run) passwordsIn(text string) map[string][2]int {
	var spans map[string][2]int
	for name, value := range r.passwords {
		if start := strings.Index(text, value); start >= 0 {
			if spans == nil {
				spans = map[string][2]int{}
			}
			spans[name] = [2]int{start, start + len(value)}
		}
	}
	return spans
}

// collapsed puts skills in the place of steps that do the same.
func (r *run) collapsed(steps []written) []written {
	done := make([]skills.Done, len(steps))
	for i, step := range steps {
		// A recording says more than its sentence does.
		if done[i] = step.Done; slices.ContainsFunc(step.recordings, func(recording journey.Recording) bool { return len(recording.Plan) > 0 }) {
			done[i].Step = journey.Step{}
		}
	}
	for _, run := range slices.Backward(skills.Runs(done, r.job.Skills, r.variables)) {
		steps = slices.Replace(steps, run.Start, run.End, written{Done: skills.Done{Step: journey.Step{Skill: run.Skill}}})
	}
	return steps
}

// write words a move for the literal reader or, where that takes no such step, as a sentence with a recording.
func (r *run) write(m *move) written {
	step := written{Done: skills.Done{Step: journey.Step{Skill: m.skill}, From: m.from.path, To: m.to.path}, recordings: m.recordings}
	if m.skill != "" {
		return step
	}
	op := m.ops[0].Rewritten(func(text string) string { return bare(r.options.Redactor.Redact(text)) })
	op.Why, op.Witness = "", false
	if op.Kind == journey.Fill && op.Value() == "" && op.How == "" {
		op.Kind, op.Values = journey.Clear, nil
	}
	text, isLiteral := literal.Write(op)
	if step.Text = natural(text); isLiteral && !m.hidesValue {
		return step
	}
	if step.Text = sentenceFor(op); m.hidesValue {
		step.Text = m.String()
	}
	// Should its recording be lost, the step must go to a model rather than be read as another.
	if _, refusal := literal.Read(step.Text); refusal == nil {
		step.Text += ", just as it was recorded"
	}
	step.recordings = []journey.Recording{{Step: step.Text, Plan: journey.Plan{op}}}
	return step
}

// simplifyChecks lets new moves look for their text on the whole page, where only a selector or that
// very text names their element. The text must have come with the latest action, and nowhere else.
func (c *conversation) simplifyChecks(made []*move, now journey.Outline) {
	for _, m := range made {
		if m.skill != "" || m.ops[0].Check == nil {
			c.trail.beforeAction = now
			continue
		}
		op := &m.ops[0]
		check, value := op.Check, c.filled(op.Check.Value)
		if !seeksPhraseInElement(*op) {
			continue
		}
		// A refusal often quotes what was entered, so that proves something only where it belongs.
		if slices.ContainsFunc(c.trail.moves, func(m *move) bool { return m.is(journey.Fill) && compare.Mentions(c.filled(m.ops[0].Value()), value) }) {
			continue
		}
		isUnnamed := op.Target.CSS != "" || compare.Mentions(c.filled(op.Target.Name), value)
		if isUnnamed && linesMentioning(now.Lines, value) == 1 && linesMentioning(c.trail.beforeAction.Lines, value) == 0 {
			op.Target, check.Distinct = nil, false
		}
	}
}

func sentenceFor(op journey.Op) string {
	switch check := op.Check; {
	case op.Optional:
		return fmt.Sprintf("If %s is shown, click it", op.Target)
	case op.IsCheck() && check.Formula:
		return strings.TrimSuffix(op.String(), journey.Quote(check.Value)) + "what " + check.Value + " comes to"
	case op.Kind == journey.Store:
		what := strings.TrimSuffix(strings.TrimPrefix(op.String(), "Store "), " as $"+op.Value())
		if check.Every {
			what = "each " + strings.TrimPrefix(what, "the ")
		}
		if check.Compare == journey.Matches {
			what = "the part that matches /" + check.Value + "/ of " + what
		}
		return "Remember " + what + " as $" + op.Value()
	case isOnCanvas(op):
		text := op.String() + ", at " + spotOf(op.Target.Offset)
		if op.To != nil && op.To.Offset != nil {
			text += ", ending at " + spotOf(op.To.Offset)
		}
		return text
	default:
		return op.String()
	}
}

func spotOf(offset *journey.Point) string {
	return fmt.Sprintf("%.0f%% from its left and %.0f%% from its top", 100*offset.X, 100*offset.Y)
}

var (
	bracedVariable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)\}\w?`)
	quotedVariable = regexp.MustCompile(`"(\$[A-Za-z_]\w*)"`)
)

// bare writes ${NAME} as $NAME wherever that means the same.
func bare(text string) string {
	return bracedVariable.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "$$") || !strings.HasSuffix(found, "}") {
			return found
		}
		return "$" + found[2:len(found)-1]
	})
}

// withoutNeedlessQuotes writes a variable as people do, if the step is then read the same.
func withoutNeedlessQuotes(step string) string {
	return reworded(step, quotedVariable.ReplaceAllString(step, "$1"))
}

// natural also begins a check with a word rather than with a quote, which YAML would have to quote again.
func natural(step string) string {
	if strings.HasPrefix(step, `"`) {
		step = reworded(step, "Verify that "+step)
	}
	return withoutNeedlessQuotes(step)
}

// reworded is other if that is read as step is, and else step.
func reworded(step, other string) string {
	was, _ := literal.Read(step)
	if is, _ := literal.Read(other); len(was) > 0 && len(is) > 0 && reflect.DeepEqual(was[0], is[0]) {
		return other
	}
	return step
}
