package literal

import (
	"fmt"
	"strings"

	"approxima/internal/journey"
)

// ReadTable reads words such as `the "Orders" table`. Words that name no kind of element are a table's name.
func ReadTable(words string) (*journey.Target, error) {
	for _, phrase := range []string{words, "the " + words, "the " + journey.Quote(strings.Trim(words, `"`)) + " table"} {
		readings, _ := ReadCheck(phrase + " is visible") // The next wording may do.
		for _, plan := range readings {
			if target := plan[0].Target; len(plan) == 1 && target != nil && (target.Role == journey.RoleTable || target.CSS != "") {
				return target, nil
			}
		}
	}
	return nil, fmt.Errorf(`%s names no table; write it as in: the "Orders" table`, journey.Quote(words))
}

// ReadInRow reads a step as confined to a row.
func ReadInRow(step string, row *journey.Target) ([]journey.Plan, error) {
	const standIn = "row of the step"
	var place func(target *journey.Target) (*journey.Target, bool)
	place = func(target *journey.Target) (*journey.Target, bool) {
		if target == nil {
			return nil, false
		}
		if target.Name == standIn {
			return row, target.Role == journey.RoleRow && target.Within == nil && target.Anchor == nil
		}
		placed, isPlaced := *target, false
		placed.Within, isPlaced = place(target.Within)
		return &placed, isPlaced
	}
	readings, _ := Read(`In the "` + standIn + `" row, ` + step) // Its refusal would speak of words that nobody wrote.
	var confined []journey.Plan
	for _, reading := range readings {
		plan, isConfined := make(journey.Plan, len(reading)), false
		for i, op := range reading {
			var isPlaced bool
			op.Target, isPlaced = place(op.Target)
			op.To, _ = place(op.To)
			plan[i], isConfined = op, isConfined || i == 0 && isPlaced
		}
		if isConfined {
			confined = append(confined, plan)
		}
	}
	if len(confined) == 0 {
		return nil, fmt.Errorf(`%s cannot be read as something to do within a row; write one plain sentence, such as: Click "Edit"`, journey.Quote(step))
	}
	return confined, nil
}
