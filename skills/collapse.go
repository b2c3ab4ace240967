package skills

import (
	"cmp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

// Done is a step that was carried out.
type Done struct {
	journey.Step
	// From and To are the paths of the pages before and after it, if they are known.
	From, To string
}

// Run is the part of a list of steps from Start up to End that does what a skill does.
type Run struct {
	Start, End int
	Skill      string
}

// Runs finds, in order, the runs of steps that do what one of the expanded skills of library does. Of two that
// overlap, the longer wins. Steps are compared by their plans, with variables filled in, so a step that the
// literal reader does not take matches nothing. A skill may check more than the steps did, but never less.
func Runs(done []Done, library []journey.Journey, variables map[string]string) []Run {
	m := matcher{done: done, variables: variables}
	plans := map[string]journey.Plan{}
	read := make([][][]journey.Plan, len(library))
	for i, skill := range library {
		read[i] = m.readAll(skill.Sentences())
		for _, readings := range read[i] {
			plans[Key(skill.Name)] = append(plans[Key(skill.Name)], readings[0]...)
		}
	}
	for index, step := range done {
		plan := plans[Key(step.Skill)]
		if step.Skill == "" {
			plan = nil
			if readings := m.readAll([]journey.Step{step.Step}); readings != nil {
				plan = readings[0][0]
			}
		}
		if m.firstOps = append(m.firstOps, len(m.ops)); len(plan) == 0 {
			plan = journey.Plan{{}}
		}
		for _, op := range plan {
			m.ops, m.steps = append(m.ops, op), append(m.steps, index)
		}
	}

	var found []Run
	for i, skill := range library {
		for start := range done {
			if end := m.match(read[i], start); end > start+1 || end > start && done[start].Skill == "" {
				found = append(found, Run{start, end, skill.Name})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Run) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	var runs []Run
	isTaken := make([]bool, len(done))
	for _, run := range found {
		if !slices.Contains(isTaken[run.Start:run.End], true) {
			runs = append(runs, run)
			copy(isTaken[run.Start:], slices.Repeat([]bool{true}, run.End-run.Start))
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.Start, b.Start) })
	return runs
}

// fewestOps keeps a lone click from being taken for a skill that happens to be one.
const fewestOps = 2

type matcher struct {
	done      []Done
	variables map[string]string
	// ops are those of all that was done. steps has the step of each op, and firstOps the first op of each step.
	ops             journey.Plan
	steps, firstOps []int
}

// readAll has the readings of each step, or is nil if one has none.
func (m *matcher) readAll(steps []journey.Step) (all [][]journey.Plan) {
	for _, step := range steps {
		readings, err := literal.Read(step.Text)
		if err != nil || step.Form != nil || len(step.Uses) > 0 {
			return nil
		}
		for _, plan := range readings {
			for i, op := range plan {
				plan[i] = op.Rewritten(m.filled)
			}
		}
		all = append(all, readings)
	}
	return all
}

// filled also makes $NAME and ${NAME} alike where the value is not known.
func (m *matcher) filled(text string) string {
	return journey.Substitute(text, func(name string) (string, bool) {
		return cmp.Or(m.variables[name], "${"+name+"}"), true
	})
}

// match returns the step after those from start that do what the skill does, or 0.
func (m *matcher) match(skill [][]journey.Plan, start int) int {
	at := m.firstOps[start]
	for _, readings := range skill {
		furthest := -1
		for _, plan := range readings {
			// A later reading that only checks would excuse the action that the step most likely means.
			if slices.ContainsFunc(plan, isAction) || !slices.ContainsFunc(readings[0], isAction) {
				furthest = max(furthest, m.follow(plan, at))
			}
		}
		if at = furthest; at < 0 {
			return 0
		}
	}
	matched := m.ops[m.firstOps[start]:at]
	if len(matched) < fewestOps || !slices.ContainsFunc(matched, isAction) || at < len(m.ops) && m.steps[at] == m.steps[at-1] {
		return 0
	}
	return m.steps[at-1] + 1
}

func isAction(op journey.Op) bool { return !op.IsCheck() && op.Kind != journey.Wait }

// follow returns where a plan ends that begins at an op, or -1.
func (m *matcher) follow(plan journey.Plan, at int) int {
	for _, due := range plan {
		var op journey.Op
		var step Done
		if at < len(m.ops) {
			op, step = m.ops[at], m.done[m.steps[at]]
		}
		isVisit := due.Kind == journey.Open && due.How == ""
		switch {
		case sameOp(due, op):
			at++
		case isVisit && op.Kind == journey.Click && op.Target.Role == journey.RoleLink && step.To == due.Value() && step.From != step.To:
			at++
		case isVisit && step.From == due.Value(), !isAction(due):
		default:
			return -1
		}
	}
	return at
}

func sameOp(due, op journey.Op) bool {
	if due.Kind != op.Kind || due.How != op.How || !slices.Equal(due.Values, op.Values) || (due.Check == nil) != (op.Check == nil) {
		return false
	}
	if due.Check != nil {
		wanted, made := *due.Check, *op.Check
		if wanted.Other, made.Other = nil, nil; wanted != made || due.Check.Other.String() != op.Check.Other.String() {
			return false
		}
		// A check that looks in fewer places proves more.
		return strings.EqualFold(due.Target.String(), op.Target.String())
	}
	return sameTarget(due.Target, op.Target) && sameTarget(due.To, op.To)
}

var fields = []journey.Role{journey.RoleField, journey.RoleEditor, journey.RoleDropdown, journey.RoleCheckbox, journey.RoleRadio, journey.RoleSwitch}

// sameTarget lets the steps name a kind or a region that the skill leaves unsaid, but not a row or a position.
func sameTarget(due, used *journey.Target) bool {
	if due == nil || used == nil {
		return due == used
	}
	isSameRole := due.Role == used.Role || due.Role == "" || used.Role == "" || slices.Contains(fields, due.Role) && slices.Contains(fields, used.Role)
	isInRegion := due.Within == nil && used.Within != nil && used.Within.Role != journey.RoleRow && used.Within.Role != journey.RoleItem && used.Within.Ordinal == 0
	return isSameRole && (due.Name == used.Name || compare.Same(due.Name, used.Name)) && due.Column == used.Column && due.CSS == used.CSS && due.Ordinal == used.Ordinal &&
		due.Relation == used.Relation && sameTarget(due.Anchor, used.Anchor) && (isInRegion || sameTarget(due.Within, used.Within))
}
