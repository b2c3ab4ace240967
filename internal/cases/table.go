package cases

import (
	"cmp"
	"encoding/json"
	"regexp"

	"approxima/internal/form"
)

// showsRows matches a sentence that says no more than that a table has the rows under it.
var showsRows = regexp.MustCompile(`(?i)^(?:(?:I|we|the user) (?:should )?sees? (?:the following|this|these) (?:table|rows)(?: in (the (?:"[^"]+" |\w+ )?table))?|` +
	`(the (?:"[^"]+" |\w+ )?table) (?:should )?(?:(contains?|includes?)|shows?|has|have|be|is|match|matches)(?: the following| these| exactly)?(?: rows)?):?$`)

// tableCheck gives the step that compares rows, or nil.
func tableCheck(sentence string, rows [][]string) json.RawMessage {
	found := showsRows.FindStringSubmatch(sentence)
	if found == nil || len(rows) < 2 {
		return nil
	}
	table := form.Table{Table: cmp.Or(found[1], found[2], "the table")}
	if found[3] != "" {
		table.Match = form.MatchContains
	}
	table.Rows, _ = json.Marshal(rows) // Texts always can be.
	fields, _ := json.Marshal(table)
	if _, _, faults := form.Read(fields); len(faults) > 0 {
		return nil
	}
	return fields
}
