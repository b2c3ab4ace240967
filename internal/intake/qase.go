package intake

import (
	"encoding/json"
	"regexp"
	"strings"

	"approxima/internal/cases"
)

// addQase reads cases whose steps share a cell, as lines of: 1. "text".
func (s *sheet) addQase(records []*record) {
	of := func(row Row, key string) string {
		for _, at := range s.named(key) {
			s.Columns[at].Role = "folder"
			return row.at(at)
		}
		return ""
	}
	type suite struct{ name, parent string }
	suites, rows := map[string]suite{}, 0
	for _, row := range s.rows {
		suites[of(row, "suiteid")] = suite{s.cell(row, "folder"), of(row, "suiteparentid")}
		if s.cell(row, "title") == "" && s.cell(row, "folder") != "" {
			rows++
		}
	}
	delete(suites, "")
	if rows > 0 {
		s.Warn(0, "%s only name suites and are no cases. A suite becomes a tag of its cases", counted(rows, "row"))
	}
	for _, r := range records {
		c, row := s.caseOf(r), r.rows[0]
		const deepest = 20
		for parent, depth := suites[of(row, "suiteparentid")], 0; parent.name != "" && depth < deepest; parent, depth = suites[parent.parent], depth+1 {
			c.TagFolder(parent.name)
		}
		if parameters := s.cell(row, "parameters"); parameters != "" {
			c.Describe("Parameters:\n" + parameters)
			s.Warn(row.Line, "the parameters of %s are kept in its description, and it runs once", cases.Excerpt(c.Title))
		}
		var gherkin script
		for _, row := range r.rows {
			actions, data := qaseItems(s.cell(row, "step"), row.Line), qaseItems(s.cell(row, "data"), row.Line)
			results := s.results(row, s.roles["expected"], qaseItems)
			if types := s.named("stepstype"); len(types) > 0 && strings.EqualFold(row.at(types[0]), "gherkin") {
				gherkin = script{append(gherkin.actions, actions...), append(gherkin.data, data...), append(gherkin.results, results...)}
			} else {
				c.Steps = append(c.Steps, cases.Pair(actions, data, results...)...)
			}
		}
		s.add(c, gherkin)
	}
}

var fenced = regexp.MustCompile("(?s)^```\\w*\n([^`]*)\n```$")

func qaseItems(cell string, line int) []cases.Item {
	items := cases.Items(cell, line, true)
	for at, item := range items {
		var text string
		if json.Unmarshal([]byte(item.Text), &text) == nil {
			items[at].Text = fenced.ReplaceAllString(strings.TrimSpace(text), "$1")
		}
	}
	return items
}
