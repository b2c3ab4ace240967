package project

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"approxima/internal/journey"
)

// needs is what an op or a check cannot do without.
type needs uint8

const (
	needsTarget needs = 1 << iota
	needsValue
	needsCheck
	needsName
	needsComparison
)

var opNeeds = map[journey.Kind]needs{
	journey.Open: needsValue, journey.Back: 0, journey.Forward: 0, journey.Reload: 0,
	journey.Click: needsTarget, journey.DoubleClick: needsTarget, journey.RightClick: needsTarget, journey.Hover: needsTarget,
	journey.Fill: needsValue, journey.Clear: 0, journey.Press: needsValue, journey.Select: needsValue, journey.Deselect: needsValue,
	journey.Tick: needsTarget, journey.Untick: needsTarget, journey.Upload: needsValue, journey.Download: needsTarget,
	journey.Drag: needsTarget, journey.Scroll: 0, journey.Wait: 0, journey.Dialog: 0, journey.Tab: 0, journey.Viewport: needsValue,
	journey.Store: needsValue | needsCheck, journey.Expect: needsCheck, journey.ExpectNot: needsCheck,
}

var subjectNeeds = map[journey.Subject]needs{
	journey.Text: needsComparison, journey.Value: needsComparison, journey.URL: needsComparison, journey.Title: needsComparison,
	journey.Options: needsTarget | needsComparison, journey.Count: needsTarget | needsComparison, journey.TabCount: needsComparison,
	journey.State: needsTarget | needsName, journey.Placement: needsTarget | needsName, journey.Attribute: needsTarget | needsName,
	journey.Style: needsTarget | needsName | needsComparison, journey.Box: needsTarget | needsName | needsComparison,
	journey.DialogText: 0, journey.ConsoleError: 0, journey.DownloadName: 0, journey.DownloadContent: needsComparison, journey.Looks: needsValue,
}

var (
	comparisons = []journey.Comparison{
		"", journey.Equals, journey.Contains, journey.StartsWith, journey.EndsWith, journey.Matches,
		journey.Greater, journey.Less, journey.AtLeast, journey.AtMost, journey.Ascending, journey.Descending,
	}
	manners = []journey.Manner{
		"", journey.InNewTab, journey.Expand, journey.Collapse, journey.Append, journey.ByValue, journey.ByPosition,
		journey.Top, journey.Bottom, journey.Up, journey.Down, journey.Left, journey.Right,
		journey.Accept, journey.Dismiss, journey.Newest, journey.Previous, journey.Close,
	}
	states = []string{
		journey.Visible, journey.InView, journey.Enabled, journey.Disabled, journey.Checked, journey.Selected,
		journey.Expanded, journey.Focused, journey.Empty, journey.ReadOnly, journey.Required, journey.Invalid,
	}
	relations = []journey.Relation{journey.Near, journey.Under, journey.Above, journey.LeftOf, journey.RightOf}
)

// opFault says why the engine could not run an op, or returns "".
func opFault(op journey.Op) string {
	needed, known := opNeeds[op.Kind]
	this := "the op " + journey.Quote(string(op.Kind))
	switch {
	case !known:
		return this + " is unknown"
	case needed&needsTarget != 0 && op.Target == nil:
		return this + " has no target"
	case needed&needsValue != 0 && len(op.Values) == 0:
		return this + " has no values"
	case needed&needsCheck != 0 && op.Check == nil:
		return this + " has no check"
	case needed&needsCheck == 0 && op.Check != nil:
		return this + " takes no check"
	case op.Kind == journey.Drag && op.To == nil && len(op.Values) != 2:
		return this + " has neither a place to go to nor two distances"
	case !slices.Contains(manners, op.How):
		return fmt.Sprintf("%s has the unknown how %q", this, op.How)
	case op.Optional && op.IsCheck():
		return "a check cannot be optional"
	}
	return cmp.Or(targetFault(op.Target), targetFault(op.To), checkFault(op))
}

func checkFault(op journey.Op) string {
	check := op.Check
	if check == nil {
		return ""
	}
	needed, known := subjectNeeds[check.Subject]
	this := "the check of " + journey.Quote(string(check.Subject))
	switch {
	case !known:
		return fmt.Sprintf("the check has the unknown subject %q", check.Subject)
	case (needed&needsTarget != 0 || check.Every) && op.Target == nil:
		return this + " has no target"
	case needed&needsName != 0 && check.Name == "":
		return this + " has no name"
	case needed&needsValue != 0 && check.Value == "":
		return this + " has no value"
	case needed&needsComparison != 0 && op.IsCheck() && check.Compare == "":
		return this + " has no comparison"
	case !slices.Contains(comparisons, check.Compare):
		return fmt.Sprintf("%s has the unknown comparison %q", this, check.Compare)
	case check.Subject == journey.State && !slices.Contains(states, check.Name),
		check.Subject == journey.Placement && !slices.Contains(relations, journey.Relation(check.Name)):
		return fmt.Sprintf("%s has the unknown name %q", this, check.Name)
	case check.Subject == journey.Placement && check.Other == nil:
		return this + " has no other element"
	case check.Compare == journey.Matches:
		if _, err := regexp.Compile(check.Value); err != nil && len(journey.VariablesIn(check.Value)) == 0 {
			return this + " has a bad pattern: " + err.Error()
		}
	}
	return targetFault(check.Other)
}

func targetFault(target *journey.Target) string {
	switch {
	case target == nil:
		return ""
	case target.Name == "" && target.Role == "" && target.Column == "" && target.CSS == "":
		return "a target has no name, role, column or css"
	case target.Anchor != nil && !slices.Contains(relations, target.Relation):
		return fmt.Sprintf("a target has the unknown relation %q to its anchor", target.Relation)
	}
	return cmp.Or(targetFault(target.Within), targetFault(target.Anchor))
}
