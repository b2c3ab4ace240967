package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/skills"
)

const (
	skillsShown         = 200
	skillLength         = 400
	goalVariablesShown  = 200
	mostHarmlessRepeats = 3
)

var exploringTools = slices.Concat(
	slices.DeleteFunc(slices.Clone(tools), func(t llm.Tool) bool { return t.Name == "done" || t.Name == "fail" }),
	[]llm.Tool{
		tool("skill", "Run one of the listed skills, as one action.", "why name", why, schema{"name": typed("string", "")}),
		tool("dead_end", "Leave actions that led nowhere out of the steps. It undoes nothing on the page.", "why actions", why, schema{"actions": listOf(typed("integer", "An action's number"))}),
		tool("milestone", "Prove a part of the goal with checks, and go on.", "why checks", why, checks),
		tool("done", "End with checks that prove the goal, or its last part.", "why checks", why, checks),
		tool("fail", "End because the goal cannot be reached.", "saw", schema{
			"saw":     typed("string", "What stands in the way, and where you looked"),
			"unclear": typed("boolean", "The goal is unclear or beyond these tools, so the app may not be at fault"),
		}),
	})

// explore has the explorer pursue the journey's goal, and leaves its trail with the run.
func (s *step) explore(ctx context.Context) error {
	s.trail = &trail{repeats: map[string]int{}, seen: map[string]bool{}}
	for _, skill := range s.job.Skills {
		// The model is about to read them, and they may spell out a password.
		s.within(skill).guardSecrets()
	}
	s.protect()
	return s.record(s.converse(ctx, brief{isGoal: true}))
}

// begin starts a thread with the agent whose work this is, and gives its opening words.
func (c *conversation) begin() (thread llm.Conversation, opening func() string) {
	if c.isGoal {
		return c.options.Model.Start(c.job.Explorer.Prompts["system.md"], exploringTools), c.goalOpening
	}
	return c.options.Model.Start(c.prompt("system.md"), c.withSettings(tools)), c.opening
}

func (c *conversation) goalOpening() string {
	var text strings.Builder
	say := func(format string, arguments ...any) { fmt.Fprintf(&text, format+"\n", arguments...) }
	say("YOUR GOAL: %s", c.Text)
	if expected := c.job.Journey.Expect.Text; expected != "" {
		say("When it is reached, this must be so: %s", expected)
	}
	if variables := c.variableList(goalVariablesShown); variables != "" {
		say("Variables: %s", variables)
	}
	if len(c.job.Skills) > 0 {
		say("\nSkills:")
	}
	for _, skill := range c.job.Skills[:min(len(c.job.Skills), skillsShown)] {
		var steps []string
		for _, step := range skill.Steps {
			steps = append(steps, step.Text)
		}
		say("- %s: %s", journey.Quote(skill.Name), c.excerpt(skill.Description+" "+strings.Join(steps, "; "), skillLength))
	}
	if len(c.trail.moves) > 0 {
		say("\nYour actions so far, which are not to be done again:\n<page>")
		for index, m := range c.trail.moves {
			say("%d. %s", index+1, c.inert(m.retold(), 2*lineLength))
		}
		say("</page>")
	}
	if c.usesThousandths() {
		say("Give x and y in thousandths of the screenshot's width and height.")
	}
	return strings.TrimSpace(text.String())
}

// pursue carries out one of the explorer's calls, and adds what came of it to the trail.
func (c *conversation) pursue(ctx context.Context, call llm.Call) (llm.Part, error) {
	var args struct {
		arguments
		Actions []looseNumber
	}
	if err := json.Unmarshal(call.Arguments, &args); err != nil {
		return llm.Part{}, refuse("the arguments do not fit the tool: %v", err)
	}
	before, err := c.read(ctx)
	if err != nil {
		return llm.Part{}, err
	}
	c.trail.see(before)
	known := len(c.trail.moves)
	var answer llm.Part
	switch call.Name {
	case "dead_end":
		return llm.Part{Text: "They are left out."}, c.trail.markDead(args.Actions)
	case "skill":
		answer.Text, err = "Done.", c.useSkill(ctx, args.arguments)
	case "milestone":
		answer.Text, err = "The checks hold.", c.passMilestone(ctx, args.arguments)
	default:
		answer, err = c.call(ctx, call)
	}
	c.noteMoves(args.Why)
	c.simplifyChecks(c.trail.moves[known:], before)
	if _, isRefusal := errors.AsType[*refusal](err); len(c.trail.moves) == known || err != nil && !isRefusal {
		return answer, err
	}
	after, unread := c.read(ctx)
	if unread != nil {
		return answer, unread
	}
	made := c.trail.moves[known:]
	// What happened between several moves of one call is not known.
	if len(made) == 1 {
		made[0].from, made[0].to = c.placeOf(before), c.placeOf(after)
		c.allowReturn(made[0], before)
	}
	if answer.Text += fmt.Sprint(" Its number is ", known+1); len(made) > 1 {
		answer.Text += fmt.Sprint(" to ", known+len(made))
	}
	return answer, err
}

// noteMoves makes a move of each op of the step that is not yet part of one.
func (c *conversation) noteMoves(why string) {
	t := c.trail
	evidence := slices.DeleteFunc(slices.Clone(c.result.Evidence[min(t.evidenceNoted, len(c.result.Evidence)):]), func(e journey.Evidence) bool { return e.Expected == "" })
	for _, op := range c.done[t.opsNoted:] {
		m := &move{ops: journey.Plan{op}, why: why, hidesValue: t.typesPassword}
		if op.IsCheck() && len(evidence) > 0 {
			m.evidence, evidence = evidence[:1], evidence[1:]
		}
		t.moves = append(t.moves, m)
	}
	t.opsNoted, t.evidenceNoted, t.typesPassword = len(c.done), len(c.result.Evidence), false
}

// allowReturn lets the explorer pass the same way again, a few times, if that way only led to another view.
func (c *conversation) allowReturn(m *move, before journey.Outline) {
	if m.skill != "" {
		return
	}
	key := fmt.Sprint(m.ops[0], "\n", stateOf(before))
	if c.trail.repeats[key]++; m.from.effects == m.to.effects && m.from.looks != m.to.looks && c.trail.repeats[key] < mostHarmlessRepeats {
		delete(c.tried, key)
	}
}

// passMilestone holds checks to the rules of a step's, and then begins the next part of the goal.
func (c *conversation) passMilestone(ctx context.Context, args arguments) error {
	c.isMilestone = true
	err := c.finish(ctx, args)
	if c.isMilestone = false; !errors.Is(err, errStepPassed) {
		return err
	}
	c.firstOwn, c.disproved, c.mismatched, c.rejections = len(c.done), nil, nil, 0
	c.before, err = c.read(ctx)
	return err
}

// auditGoal asks whether the checks prove the goal. Dead ends are no part of the proof, since no later run has them.
func (c *conversation) auditGoal(ctx context.Context) error {
	closing := &move{ops: c.done[c.trail.opsNoted:], evidence: c.result.Evidence[c.trail.evidenceNoted:]}
	all := append(slices.Clone(c.trail.moves), closing)
	kept := pruned(all)
	if err := c.refuseLeftovers(kept, closing.ops); err != nil || c.isMilestone {
		return err
	}
	isWitness := func(m *move) bool { return slices.ContainsFunc(m.ops, func(op journey.Op) bool { return op.Witness }) }
	firstAction := slices.IndexFunc(kept, func(m *move) bool {
		return slices.ContainsFunc(m.ops, func(op journey.Op) bool { return op.Check == nil })
	})
	if slices.ContainsFunc(all, isWitness) && (firstAction < 0 || !slices.ContainsFunc(kept[firstAction:], isWitness)) {
		return refuse("every check that showed a change, or every action before it, is marked as a dead end, so nothing shows that your actions worked. " +
			"Reach the goal and prove it, or call fail")
	}
	var question strings.Builder
	fmt.Fprintf(&question, "THE GOAL: %s\n<page>\n", c.filled(c.Text))
	for _, m := range kept {
		if m.skill != "" {
			fmt.Fprintf(&question, "Ran the skill %s:\n", c.quoted(m.skill, lineLength))
		}
		c.testify(&question, m.ops, m.evidence)
	}
	return c.askAuditor(ctx, c.job.Explorer.Prompts["audit.md"], &question)
}

// useSkill runs a skill's steps as any journey would. If one does not pass, those before it stay as actions of their own.
func (c *conversation) useSkill(ctx context.Context, args arguments) error {
	at := slices.IndexFunc(c.job.Skills, func(skill journey.Journey) bool { return skills.Key(skill.Name) == skills.Key(args.Name) })
	if at < 0 {
		return refuse("there is no skill %s", journey.Quote(args.Name))
	}
	skill := c.job.Skills[at]
	now, err := c.read(ctx)
	if err != nil {
		return err
	}
	key := fmt.Sprint("skill ", skill.Name, "\n", stateOf(now))
	if c.tried[key] {
		c.repeats++
		return refuse("you have run this skill before, and the page is as it was then. It may have reached the app, so it is not run again")
	}
	c.tried[key], c.latest = true, nil
	c.caption(journey.Op{Kind: journey.Wait, Why: cmp.Or(args.Why, "Running the skill "+journey.Quote(skill.Name))})

	inner := c.within(skill)
	inner.protect()
	defer c.protect()
	defer inner.unbind(0)
	for index, sentence := range inner.steps {
		inner.current = &step{run: inner, Step: sentence, index: index, result: &journey.StepResult{}}
		err := inner.current.do(ctx)
		c.absorb(inner)
		if f, isFault := errors.AsType[*fault](err); isFault && ctx.Err() == nil {
			c.withdrawMiss()
			// The skill was written for a page or for data that may not be these, which says nothing about the goal yet.
			c.isUnrecordable = c.isUnrecordable || inner.current.acted
			c.trail.miss(fmt.Sprintf("skill: %s (stopped at its step %d: %s)", skill.Name, index+1, f.reason))
			return refuse("the skill stopped at its step %d, after doing those before it:\n<page>\n%s\n</page>", index+1, c.inert(sentence.Text+": "+f.reason, 3*lineLength))
		} else if err != nil {
			return err
		}
	}
	t := c.trail
	m := &move{skill: skill.Name, why: args.Why, ops: slices.Clone(c.done[t.opsNoted:]), evidence: slices.Clone(c.result.Evidence[t.evidenceNoted:])}
	for _, key := range inner.keys {
		m.recordings = append(m.recordings, inner.recordingOf(key.Key))
	}
	for _, key := range inner.job.Journey.RecordingKeys()[len(inner.keys):] {
		t.nested = append(t.nested, inner.recordingOf(key))
	}
	t.moves, t.opsNoted, t.evidenceNoted = append(t.moves, m), len(c.done), len(c.result.Evidence)
	return nil
}

// within is a run of a skill on this run's page, with its variables, limits and accounts. Its events are those of this step.
func (s *step) within(skill journey.Journey) *run {
	inner := *s.run
	inner.job.Journey = journey.Journey{Name: skill.Name, Start: s.job.Journey.Start, Steps: skill.Steps, Device: s.job.Journey.Device}
	inner.steps, inner.keys, inner.recorded, inner.trail = inner.job.Journey.Sentences(), inner.job.Journey.Keys(), journey.Recorded{}, nil
	inner.options.Emit = func(event journey.Event) {
		switch event := event.(type) {
		case journey.Captioned:
			s.options.Emit(journey.Captioned{Index: s.index, Caption: skill.Name + ": " + event.Caption})
		case journey.Evidenced:
			s.options.Emit(journey.Evidenced{Index: s.index, Evidence: event.Evidence})
		default:
			s.options.Emit(event)
		}
	}
	return &inner
}

// absorb makes the step that a skill has just done a part of this one.
func (s *step) absorb(inner *run) {
	part := inner.current
	s.done, s.result.Evidence = append(s.done, part.done...), append(s.result.Evidence, part.result.Evidence...)
	s.acted, s.isUnrecordable, s.stored = s.acted || part.acted, s.isUnrecordable || part.isUnrecordable, inner.stored
	s.result.ModelCalls, s.result.Usage = s.result.ModelCalls+part.result.ModelCalls, s.result.Usage.Plus(part.result.Usage)
	s.run.result.ModelCalls, s.run.result.Usage = inner.result.ModelCalls, inner.result.Usage
}
