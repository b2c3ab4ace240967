package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"approxima/internal/cases"
)

// Roles are what a column can be mapped to.
var Roles = []string{"id", "title", "step", "data", "expected", "preconditions", "description", "tags", "folder"}

// guesses has the headers of each role as keys. The first group that a sheet has any of is taken.
// Those of expected results are known to cases.NamesExpected.
var guesses = map[string][]string{
	"id": {"testcaseid caseid testid tcid tcno testcaseno testcasenumber", "issuekey key", "id v2id issueid"},
	"title": {"title testcasetitle testtitle casetitle testcasename testname casename testsummary", "testcase", "summary name",
		"testscenario scenario scenarioname test case"},
	"step": {"action actions stepaction teststepaction stepdescription teststepdescription stepdetails",
		"step steps teststep teststeps testcasesteps stepstoreproduce stepstoexecute procedure instructions"},
	"data":          {"testdata stepdata data inputdata input"},
	"preconditions": {"precondition preconditions preconds prerequisite prerequisites"},
	"description":   {"description objective testdescription testcasedescription postcondition postconditions"},
	"tags":          {"tags tag labels label component components"},
	"folder":        {"sectionhierarchy", "folder section suite module feature area testrepositoryfolder testrepositorypath"},
}

// tool is a test manager, known by its headers.
type tool struct {
	name string
	// signs are sets of headers, of which a file has one whole.
	signs []string
	// columns outrank the guesses. In each row, the first that is filled counts.
	columns map[string]string
	// rowPerStep says that the lines of a cell are one step.
	rowPerStep bool
	clean      func(string) string
}

const qase = "Qase"

var tools = []tool{
	{name: qase, signs: []string{"stepsactions stepsresult"}, columns: map[string]string{
		"id": "v2id id", "step": "stepsactions", "expected": "stepsresult", "data": "stepsdata", "folder": "suite", "parameters": "parameters",
	}},
	{name: "Xray", signs: []string{"issueid testsummary action", "tcid testsummary action"}, rowPerStep: true, clean: withoutWiki, columns: map[string]string{
		"id": "issuekey issueid tcid", "step": "action", "expected": "expectedresult result", "kind": "issuetype", "sets": "testset",
		"gherkin": "gherkindefinition", "script": "unstructureddefinition", "group": "issueid tcid", "shared": "calltest",
	}},
	{name: "Zephyr Squad", signs: []string{"issuekey teststep testresult"}, rowPerStep: true, clean: withoutWiki, columns: map[string]string{
		"id": "issuekey", "title": "summary", "step": "teststep", "expected": "testresult",
	}},
	{name: "Zephyr Scale", signs: []string{"testscriptstepbystepstep", "testscriptplaintext", "testscriptbdd"}, rowPerStep: true, clean: withoutHTML, columns: map[string]string{
		"id": "key", "title": "name", "step": "testscriptstepbystepstep", "data": "testscriptstepbysteptestdata",
		"expected": "testscriptstepbystepexpectedresult", "script": "testscriptplaintext", "gherkin": "testscriptbdd",
	}},
	{name: "TestRail", signs: []string{"stepsstep", "title sectionhierarchy"}, columns: map[string]string{
		"step": "stepsstep steps", "expected": "stepsexpectedresult expectedresult", "data": "stepsadditionalinfo",
		"description": "description mission goals", "shared": "stepssharedstepid", "folder": "suite sectionhierarchy section",
	}},
}

// keyOf is equal for headers that differ in case, spaces and punctuation.
func keyOf(header string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
	if key == "" {
		return header
	}
	return key
}

// knownKeys are the headers that have a meaning.
var knownKeys = func() map[string]bool {
	var lists []string
	for _, groups := range guesses {
		lists = append(lists, groups...)
	}
	for _, t := range tools {
		for _, keys := range t.columns {
			lists = append(lists, keys)
		}
	}
	known := map[string]bool{}
	for key := range strings.FieldsSeq(strings.Join(lists, " ")) {
		known[key] = true
	}
	return known
}()

// findHeader takes the first row with the most headers that are mapped or known. One alone may be a title or a value,
// so failing that it takes the first of the widest.
func findHeader(rows []Row, mapping []string) (index, score int) {
	const mappedWorth, knownWorth = 1_000_000, 1000
	mapped := map[string]bool{}
	for _, entry := range mapping {
		_, name, _ := strings.Cut(entry, "=")
		mapped[keyOf(strings.TrimSpace(name))] = true
	}
	for at, row := range rows[:min(len(rows), headRows)] {
		seen, worth, known := map[string]bool{"": true}, 0, 0
		for _, cell := range row.Cells {
			if key := keyOf(cell); !seen[key] {
				if seen[key] = true; mapped[key] {
					worth += mappedWorth
				} else if may, _ := cases.NamesExpected(cell); may || knownKeys[key] {
					known++
				}
			}
		}
		if known > 1 || worth > 0 {
			worth += known * knownWorth
		}
		if worth == 0 {
			worth = min(len(seen)-1, knownWorth-1)
		}
		if worth > score {
			index, score = at, worth
		}
	}
	return index, score
}

// sheet is a spreadsheet whose columns have their roles.
type sheet struct {
	*File
	tool
	header Row
	rows   []Row
	keys   []string
	roles  map[string][]int
	// mapped are the roles whose columns the user chose.
	mapped map[string]bool
}

func (s *sheet) describeColumns() {
	const samples = 3
	width, seen := len(s.header.Cells), map[string]int{}
	for _, row := range s.rows {
		width = max(width, len(row.Cells))
	}
	s.Columns, s.keys = make([]CaseColumn, width), make([]string, width)
	for at := range s.Columns {
		name := strings.Join(strings.Fields(s.header.at(at)), " ")
		if s.keys[at] = keyOf(name); name == "" {
			name = fmt.Sprint("Column ", at+1)
		} else if seen[s.keys[at]]++; seen[s.keys[at]] > 1 {
			name = fmt.Sprintf("%s (%d)", name, seen[s.keys[at]])
		}
		s.Columns[at].Name = name
	}
	for _, row := range s.rows {
		for at, cell := range row.Cells {
			if column := &s.Columns[at]; cell != "" && len(column.Samples) < samples {
				if sample := fmt.Sprintf("%.80s", cell); !slices.Contains(column.Samples, sample) {
					column.Samples = append(column.Samples, sample)
				}
			}
		}
	}
}

func (r Row) at(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

// named lists the columns that have one of keys, in the order of those.
func (s *sheet) named(keys string) (columns []int) {
	for key := range strings.FieldsSeq(keys) {
		for at := range s.keys {
			if s.keys[at] == key {
				columns = append(columns, at)
			}
		}
	}
	return columns
}

func (s *sheet) names(columns []int) string {
	var names []string
	for _, at := range columns {
		names = append(names, s.Columns[at].Name)
	}
	return quoted(names)
}

func (s *sheet) assignRoles(mapping []string) error {
	s.roles, s.mapped = map[string][]int{}, map[string]bool{}
	if at := slices.IndexFunc(tools, func(t tool) bool { return slices.ContainsFunc(t.signs, s.hasAll) }); at >= 0 {
		s.tool = tools[at]
	}
	if err := s.mapRoles(mapping); err != nil {
		return err
	}
	for role, keys := range s.columns {
		if _, mapped := s.roles[role]; !mapped {
			s.roles[role] = s.named(keys)
		}
	}
	s.noteRoles()
	if !s.mapped["expected"] {
		s.guessExpected()
	}
	var fault error
	for _, role := range Roles {
		if _, settled := s.roles[role]; !settled {
			if err := s.guess(role); fault == nil {
				fault = err
			}
			s.noteRoles()
		}
	}
	if fault == nil && len(s.roles["step"])+len(s.roles["script"])+len(s.roles["gherkin"]) == 0 {
		return s.mappingFault("no column is known to hold the steps", "step")
	}
	return fault
}

func (s *sheet) hasAll(keys string) bool {
	return !slices.ContainsFunc(strings.Fields(keys), func(key string) bool { return !slices.Contains(s.keys, key) })
}

func (s *sheet) noteRoles() {
	for _, role := range slices.Concat(Roles, []string{"script", "gherkin", "kind", "sets", "shared", "parameters"}) {
		for _, at := range s.roles[role] {
			if s.Columns[at].Role == "" {
				s.Columns[at].Role = role
			}
		}
	}
}

func (s *sheet) mappingFault(cause, role string) error {
	var names []string
	for _, column := range s.Columns {
		names = append(names, column.Name)
	}
	return cases.Remark{Line: s.header.Line, Text: fmt.Sprintf("%s. Map a column to %s, as in --map %s=NAME. The columns are %s", cause, role, role, quoted(names))}
}

func (s *sheet) mapRoles(mapping []string) error {
	for _, entry := range mapping {
		role, name, isPair := strings.Cut(entry, "=")
		role, name = strings.ToLower(strings.TrimSpace(role)), strings.TrimSpace(name)
		if !isPair || !slices.Contains(Roles, role) {
			return cases.Remark{Text: fmt.Sprintf("the mapping %s is not ROLE=COLUMN. The roles are %s", cases.Excerpt(entry), strings.Join(Roles, ", "))}
		}
		s.mapped[role] = true
		switch at := slices.IndexFunc(s.Columns, func(c CaseColumn) bool { return keyOf(c.Name) == keyOf(name) }); {
		case name == "":
			s.roles[role] = nil
		case at < 0:
			return s.mappingFault("there is no column "+cases.Excerpt(name), role)
		default:
			s.roles[role] = append(s.roles[role], at)
		}
	}
	return nil
}

var stepNumber = regexp.MustCompile(`(?i)^(?:step ?)?[\d.]+$`)

// lacksProse reports whether a column holds only the numbers of steps, or the verdicts of an earlier run.
func (c CaseColumn) lacksProse() bool {
	return len(c.Samples) > 0 && !slices.ContainsFunc(c.Samples, func(text string) bool { return !stepNumber.MatchString(text) && !cases.IsVerdict(text) })
}

// guessExpected takes every column that is sure to hold expected results, and failing those the ones that may.
func (s *sheet) guessExpected() {
	var possible []int
	for at, column := range s.Columns {
		switch may, sure := cases.NamesExpected(column.Name); {
		case column.Role != "":
		case sure:
			s.roles["expected"] = append(s.roles["expected"], at)
		case may && !column.lacksProse():
			possible = append(possible, at)
		}
	}
	if !slices.ContainsFunc(s.roles["expected"], func(at int) bool { return len(s.Columns[at].Samples) > 0 }) {
		s.roles["expected"] = append(s.roles["expected"], possible...)
	}
	s.noteRoles()
}

func (s *sheet) guess(role string) error {
	for _, group := range guesses[role] {
		columns := slices.DeleteFunc(s.named(group), func(at int) bool {
			return s.Columns[at].Role != "" || (role == "step" || role == "title") && s.Columns[at].lacksProse()
		})
		if len(columns) > 1 && !takesSeveral(role) {
			return s.mappingFault(fmt.Sprintf("each of %s could be the %s", s.names(columns), role), role)
		}
		if len(columns) > 0 {
			s.roles[role] = columns
			return nil
		}
	}
	return nil
}

func takesSeveral(role string) bool {
	return slices.Contains([]string{"description", "tags", "folder", "preconditions", "sets"}, role)
}

// cell is what a row has for a role.
func (s *sheet) cell(row Row, role string) string {
	text := ""
	for _, at := range s.roles[role] {
		if cell := row.at(at); !cases.IsBlank(cell) && (text == "" || takesSeveral(role) || s.mapped[role] && (role == "step" || role == "data") && cell != text) {
			if role == "description" && strings.HasPrefix(s.keys[at], "post") {
				cell = "Postconditions: " + cell
			}
			text = cases.Joined(text, cell)
		}
	}
	return text
}
