package agent

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

var (
	emailPattern  = regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)+`)
	userNameLabel = regexp.MustCompile(`(?i)\b(user ?name|user id|login|handle|nick ?name|account name|screen name)\b|^user\W*$`)
)

// vetValues gives what the explorer enters the form in which it can be written down: a variable's
// value becomes the variable, and a made-up value that a second run would find taken is refused.
func (c *conversation) vetValues(op journey.Op, line *journey.Line) (journey.Op, error) {
	if !c.isGoal || op.Kind != journey.Fill && op.Kind != journey.Select && op.Kind != journey.Dialog {
		return op, nil
	}
	names := slices.Sorted(maps.Keys(c.job.Variables))
	for i, value := range op.Values {
		if at := slices.IndexFunc(names, func(name string) bool { return c.job.Variables[name] == value }); at >= 0 && len(value) >= shortestSlot {
			op.Values[i] = "${" + names[at] + "}"
		}
	}
	typed := op.Value()
	if op.Kind == journey.Select || typed == "" {
		return op, nil
	}
	if line == nil {
		line = &journey.Line{}
	}
	spelled := strings.Join(slices.DeleteFunc(strings.Fields(typed), func(word string) bool { return len(journey.VariablesIn(word)) > 0 }), " ")
	isSpelled, goal := len(journey.VariablesIn(typed)) == 0, c.filled(c.Text)
	isKnown := func(value string) bool { return compare.Mentions(goal, value) || c.trail.hasSeen(value) }
	switch email := emailPattern.FindString(spelled); {
	case isSpelled && (strings.HasPrefix(line.State, "password ") || line.Ref == 0 && secret.NamesPassword(line.Text)):
		if key := "password " + typed; !c.tried[key] && !strings.Contains(goal, typed) {
			c.tried[key] = true
			return op, refuse("a password is not written into a test. Use the variable that holds it, or $RANDOM_PASSWORD for a new one. " +
				"If the goal needs this very text, such as one that is too short, send it again")
		}
		c.trail.typesPassword = !strings.Contains(goal, typed)
	case email != "" && !isKnown(email):
		return op, refuse("%s is made up, and the next run would find it taken. Use $RANDOM_EMAIL, or mate-$RANDOM_EMAIL for a second address, "+
			"or the variable that holds an existing one", journey.Quote(email))
	case isSpelled && userNameLabel.MatchString(line.Text) && !isKnown(typed):
		return op, refuse("%s is made up, and the next run would find it taken. Use $RANDOM_USERNAME, or the variable that holds an existing user's name", journey.Quote(typed))
	}
	return op, nil
}

// freshVariables have another value on each run.
var freshVariables = regexp.MustCompile(`\$\{?(RANDOM_[A-Z]+|UUID|TIMESTAMP)\b`)

// refuseLeftovers turns down checks whose only news is a fixed text that was entered and sent to the app. Later runs
// find that text where this one left it, even once sending has broken. It does so once, since a page may offer no better proof.
func (c *conversation) refuseLeftovers(kept []*move, checks journey.Plan) error {
	var entered, sent []string
	for _, m := range kept {
		if len(m.ops) == 1 && m.is(journey.Fill) && !freshVariables.MatchString(m.ops[0].Value()) {
			entered = append(entered, c.filled(m.ops[0].Value()))
		}
		if m.from.effects != m.to.effects {
			sent = entered
		}
	}
	leftover := ""
	for _, op := range checks {
		if !op.Witness {
			continue
		}
		named := op.Check.Value
		if named == "" && op.Target != nil {
			named = op.Target.Name
		}
		if op.Kind != journey.Expect || named == "" || !slices.ContainsFunc(sent, func(text string) bool { return compare.Same(text, c.filled(named)) }) {
			return nil
		}
		leftover = named
	}
	if key := "leftover " + leftover; leftover != "" && !c.tried[key] {
		c.tried[key] = true
		return refuse("the app may keep what you entered, and the next run would find it there even if its own actions had failed. " +
			"Add a check that only this run can make true, such as a confirmation. If the page has none, or the text is not kept, send these checks again")
	}
	return nil
}
