package intake

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/cases"
)

// record is the rows of one case.
type record struct {
	id, title string
	rows      []Row
}

func (f *File) readRows(rows []Row, mapping []string, container string) error {
	if len(rows) == 0 {
		return cases.Remark{Text: "the file is empty"}
	}
	at, _ := findHeader(rows, mapping)
	s := sheet{File: f, header: rows[at], rows: rows[at+1:]}
	s.describeColumns()
	if err := s.assignRoles(mapping); err != nil {
		return err
	}
	f.Format = strings.TrimSpace(s.name + " " + container)
	for _, row := range s.rows {
		if container == "CSV" && slices.ContainsFunc(row.Cells[min(len(row.Cells), len(s.header.Cells)):], isFilled) {
			return cases.Remark{Line: row.Line, Text: "this row has more cells than the header, so they may be in the wrong columns. Put quotes around a cell that holds the separator"}
		}
	}
	var records []*record
	if len(s.roles["title"])+len(s.roles["id"]) == 0 {
		records = s.recordsUnderTitles(rows[:at])
	} else {
		s.passOver(rows[:at], "above the header")
		if records = s.records(); len(s.roles["title"]) == 0 && len(records) == 0 && len(s.rows) > 0 {
			return s.mappingFault(fmt.Sprintf(`no column is known to hold titles, as "Title" or "Test Summary" would, and no row with steps has an id in %s`, s.names(s.roles["id"])), "title")
		} else if len(s.roles["title"]) == 0 {
			s.Warn(s.header.Line, "no column is known to hold titles, so the cases are named by their ids. Map a column to title")
		}
	}
	if len(records) > MaxCases {
		return errTooMany
	}
	switch s.name {
	case qase:
		s.addQase(records)
	default:
		s.addLinked(records)
	}
	s.reportUnused()
	return nil
}

func (s *sheet) passOver(rows []Row, why string) {
	for _, row := range rows {
		s.Warn(row.Line, "the row %s is no case (%s)", cases.Excerpt(strings.Join(row.Cells, " ")), why)
	}
}

func (s *sheet) reportUnused() {
	var unused []int
	for at, column := range s.Columns {
		if column.Role == "" && len(column.Samples) > 0 {
			unused = append(unused, at)
		}
	}
	if len(unused) > 0 {
		s.Warn(0, "these columns are not imported: %s", s.names(unused))
	}
}

func (s *sheet) isHeader(row Row) bool {
	for at, key := range s.keys {
		if keyOf(row.at(at)) != key {
			return false
		}
	}
	return true
}

func (s *sheet) hasSteps(row Row) bool {
	return slices.ContainsFunc([]string{"step", "data", "expected", "script", "gherkin", "shared"}, func(role string) bool { return s.cell(row, role) != "" })
}

// records goes by ids where there are any. A row with no id or title, or with those of the row above, goes on with its case.
func (s *sheet) records() (records []*record) {
	var current *record
	byID := map[string]*record{}
	for _, row := range s.rows {
		id, title := cmp.Or(s.cell(row, "group"), s.cell(row, "id")), s.cell(row, "title")
		switch known := byID[id]; {
		case s.isHeader(row):
			continue
		case known != nil && (title == "" || strings.EqualFold(title, known.title)):
			current = known
		case id == "" && current != nil && (title == "" && s.hasSteps(row) || title != "" && strings.EqualFold(title, current.title)):
		case title == "" && (id == "" || !s.hasSteps(row)):
			if s.name != qase || s.cell(row, "folder") == "" {
				s.passOver([]Row{row}, "it has no title")
			}
			continue
		default:
			current = &record{id: id, title: title}
			if records = append(records, current); id != "" {
				byID[id] = current
			}
		}
		current.rows = append(current.rows, row)
	}
	return records
}

// recordsUnderTitles reads a sheet with no column of titles, where the row above each header names a case.
func (s *sheet) recordsUnderTitles(above []Row) []*record {
	titleOf := func(row Row) string { return strings.TrimSpace(strings.Join(row.Cells, " ")) }
	current := &record{title: cmp.Or(s.Sheet, strings.TrimSuffix(s.Name, filepath.Ext(s.Name)))}
	if last := len(above) - 1; last >= 0 {
		current.title = titleOf(above[last])
		s.passOver(above[:last], "above the header")
	}
	records := []*record{current}
	for at, row := range s.rows {
		switch {
		case s.isHeader(row):
		case at+1 < len(s.rows) && s.isHeader(s.rows[at+1]) && len(slices.DeleteFunc(slices.Clone(row.Cells), cases.IsBlank)) == 1:
			current = &record{title: titleOf(row)}
			records = append(records, current)
		case s.hasSteps(row):
			current.rows = append(current.rows, row)
		default:
			s.passOver([]Row{row}, "it has no step")
		}
	}
	if len(records) == 1 {
		s.Warn(s.header.Line, "no column is known to hold titles, so all rows are one case, %s. If they are several, map a column to title", cases.Excerpt(current.title))
	}
	return slices.DeleteFunc(records, func(r *record) bool { return len(r.rows) == 0 })
}

// text is a cell without its tool's markup.
func (s *sheet) text(row Row, role string) string {
	return s.cleaned(s.cell(row, role))
}

func (s *sheet) cleaned(cell string) string {
	if s.clean == nil {
		return cell
	}
	return s.clean(cell)
}

func wholeItems(cell string, line int) []cases.Item { return cases.Items(cell, line, false) }

// results has a list for each of the columns whose cell differs from those before it.
func (s *sheet) results(row Row, columns []int, items func(cell string, line int) []cases.Item) (lists [][]cases.Item) {
	seen := map[string]bool{}
	for _, at := range columns {
		if cell := row.at(at); !cases.IsBlank(cell) && !seen[cell] {
			seen[cell], lists = true, append(lists, items(s.cleaned(cell), row.Line))
		}
	}
	return lists
}

// resultColumns sets apart TestRail's result of a whole case, which stands on the row of its first step.
func (s *sheet) resultColumns(r *record) (ofStep, ofCase []int) {
	steps := s.named("stepsstep")
	for _, at := range s.roles["expected"] {
		if len(r.rows) > 1 && s.keys[at] == "expectedresult" && len(steps) > 0 && r.rows[0].at(steps[0]) != "" && len(s.roles["expected"]) > 1 {
			ofCase = append(ofCase, at)
		} else {
			ofStep = append(ofStep, at)
		}
	}
	return ofStep, ofCase
}

// script is the Gherkin of a case, with the cells beside it.
type script struct {
	actions, data []cases.Item
	results       [][]cases.Item
}

func (s script) text() (text string) {
	for _, action := range s.actions {
		text = cases.Joined(text, action.Text)
	}
	return text
}

// caseOf has all of a record but its steps.
func (s *sheet) caseOf(r *record) cases.Case {
	c := cases.Case{ID: cmp.Or(s.cell(r.rows[0], "id"), r.id), Title: cmp.Or(r.title, r.id), Line: r.rows[0].Line}
	seen := map[string]bool{}
	for _, row := range r.rows {
		for role, field := range map[string]*string{"description": &c.Description, "preconditions": &c.Preconditions} {
			if text := s.text(row, role); !seen[role+text] {
				seen[role+text], *field = true, cases.Joined(*field, text)
			}
		}
		c.TagFolder(s.cell(row, "folder"))
		c.Tag(s.cell(row, "tags"))
	}
	return c
}

// addLinked knows Xray's rows of preconditions and test sets, which cases name by their ids.
func (s *sheet) addLinked(records []*record) {
	linked := map[string]string{}
	records = slices.DeleteFunc(records, func(r *record) bool {
		kind := keyOf(s.cell(r.rows[0], "kind"))
		if kind != "precondition" && kind != "testset" {
			return false
		}
		linked[r.id] = cases.Joined(r.title, s.text(r.rows[0], "description"))
		s.Warn(r.rows[0].Line, "the row %s is no case (a %s, kept with the cases that name it)", cases.Excerpt(r.title), strings.ReplaceAll(kind, "tests", "test s"))
		return true
	})
	resolve := func(list string) (texts string) {
		for id := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
			text, known := linked[strings.TrimSpace(id)]
			if !known {
				return list
			}
			texts = cases.Joined(texts, text)
		}
		return texts
	}
	for _, r := range records {
		c := s.caseOf(r)
		c.Preconditions = resolve(c.Preconditions)
		c.Tag(resolve(s.cell(r.rows[0], "sets")))
		ofStep, ofCase := s.resultColumns(r)
		var gherkin script
		var closing []cases.Step
		for _, row := range r.rows {
			results, text := s.results(row, ofStep, wholeItems), s.cell(row, "gherkin")
			if text != "" {
				gherkin.actions = append(gherkin.actions, cases.Item{Text: text})
			}
			if len(gherkin.actions) > 0 && s.cell(row, "step")+s.cell(row, "script")+s.cell(row, "shared") == "" {
				gherkin.data, gherkin.results = append(gherkin.data, cases.Item{Text: s.text(row, "data")}), append(gherkin.results, results...)
				continue
			}
			c.Steps = append(c.Steps, s.stepsOf(row, len(r.rows) == 1 && !s.rowPerStep, results)...)
			for _, check := range cases.Pair(nil, nil, s.results(row, ofCase, wholeItems)...) {
				if !slices.ContainsFunc(closing, func(known cases.Step) bool { return known.Text == check.Text }) {
					closing = append(closing, check)
				}
			}
		}
		c.Steps = append(c.Steps, closing...)
		s.add(c, gherkin)
	}
}

func (s *sheet) stepsOf(row Row, byLine bool, results [][]cases.Item) []cases.Step {
	action := s.text(row, "step")
	if action == "" {
		action = s.text(row, "script")
		byLine = byLine || action != ""
	}
	actions := cases.Items(sharedStep(s.File, row.Line, s.cell(row, "shared"), action), row.Line, byLine)
	var data []cases.Item
	if text := s.text(row, "data"); text != "" {
		if data = cases.Items(text, row.Line, false); len(actions) < 2 || data[0].Number == 0 {
			data = []cases.Item{{Text: text, Line: row.Line}}
		}
	}
	return cases.Pair(actions, data, results...)
}

// sharedStep leaves a step in the place of steps that the export only points to, so that the journey cannot pass without them.
func sharedStep(f *File, line int, id, action string) string {
	if _, err := strconv.Atoi(id); id == "" || err == nil && action != "" {
		return action
	}
	f.Warn(line, "the shared steps %s are not in the file. Put them, or a skill, in the place of the step that names them", cases.Excerpt(id))
	return cases.Joined(action, "[shared steps not imported: "+id+"]")
}

// add takes a case, with the steps of its Gherkin if it has any.
func (f *File) add(c cases.Case, written script) {
	gherkin := written.text()
	if gherkin == "" {
		c.Steps = append(c.Steps, cases.Pair(nil, nil, written.results...)...)
		f.Cases = append(f.Cases, c)
		return
	}
	script, err := cases.Script(gherkin, c.Title)
	if err != nil || len(script.Cases) == 0 || len(script.Cases[0].Steps) == 0 {
		f.Warn(c.Line, "the Gherkin of %s cannot be read, so it is kept as the description and is not run", cases.Excerpt(c.Title))
		c.Describe(gherkin)
		for _, item := range slices.Concat(written.data, slices.Concat(written.results...)) {
			c.Describe(item.Text)
		}
		f.Cases = append(f.Cases, c)
		return
	}
	for _, warning := range script.Warnings {
		f.Warn(c.Line, "%s", warning.Text)
	}
	for at, scenario := range script.Cases {
		each := c
		for i := range scenario.Steps {
			scenario.Steps[i].Line = c.Line
		}
		if each.Steps = slices.Concat(c.Steps, cases.PairScript(scenario.Steps, written.actions, written.data, written.results...)); len(script.Cases) > 1 {
			suffix := " (" + strconv.Itoa(at+1) + ")"
			if each.Title += suffix; c.ID != "" {
				each.ID += suffix
			}
		}
		f.Cases = append(f.Cases, each)
	}
}
