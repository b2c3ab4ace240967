package form_test

import (
	"fmt"
	"strings"
	"testing"

	"approxima/internal/form"
)

func TestFlowStepsAreReadOrRefused(t *testing.T) {
	for written, want := range map[string]string{
		`{"repeat": 3, "steps": []}`:              "Repeat 3 times",
		`{"log": true}`:                           "Log true",
		`{"each": ["a", 2]}`:                      "For each ITEM in a, 2",
		`{"each": ["hunter2"], "as": "PASSWORD"}`: "in a list of 1",
		`{"if": {"all": ["$A is 1", {"not": "The \"B\" tab is visible"}]}}`: `If $A is 1 and (not (the "B" tab is visible))`,
		`{"if": "Click \"Save\""}`:                       "fault: \"Click",
		`{"if": "$A is 1 and $B is 2 or $C is 3"}`:       "fault: a check with both",
		`{"if": "$A is positive"}`:                       "put positive in quotes",
		`{"if": "$A is disabled"}`:                       "may be about the variable",
		`{"if": {"any": []}}`:                            "fault: if: a check is wanted",
		`{"if": "$A is 1", "wait": "soon"}`:              "fault: wait needs",
		`{"repeat": 1001}`:                               "fault: repeat needs",
		`{"repeat": 0}`:                                  "fault: repeat: 0",
		`{"repeat": 2, "as": "$N"}`:                      "fault: as needs",
		`{"each": "red, green"}`:                         "fault: each: a list",
		`{"each": []}`:                                   "fault: the list is empty",
		`{"each": {"csv": "a.csv", "elements": "rows"}}`: "fault: each: a list",
		`{"log": "a", "colour": 1}`:                      `fault: "colour" is no key`,
		`{"colour": 1}`:                                  "fault: a step that is no sentence",
	} {
		_, fields, faults := form.Read([]byte(written))
		got := "fault: " + form.Joined(faults)
		if len(faults) == 0 {
			got = fields.Title()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestOnlyWholeChecksAreSplit(t *testing.T) {
	for check, want := range map[string]int{
		`"A" is shown and "B" is not shown`:        2,
		`$A is 1 or $B is 2 or "C" is shown`:       3,
		`$A is 1 and the shop has run out`:         2,
		`"Terms and Conditions" is shown`:          1,
		`$A is 'this or that'`:                     1,
		`{{Salt and pepper}} is 1`:                 1,
		`"A" and "B" are not visible`:              1,
		`The Terms and Conditions link is visible`: 1,
	} {
		if split, err := form.Split(check); err != nil || len(split.Checks()) != want {
			t.Errorf("%s: got %q (%v), want %d parts", check, split.Checks(), err, want)
		}
	}
}

func TestVariablesAreCompared(t *testing.T) {
	for _, c := range [][3]string{
		{`$A is "Red"`, "red", "true"}, {`$A is not "b"`, "a", "true"}, {`$A is not -1`, "-1", "false"}, {`$A is $B`, "$B", "true"}, {`$A is "red"`, "dark red", "false"},
		{`$A is over 10`, "50", "true"}, {`$A is not below 100`, "50", "false"}, {`$A = 10`, "$10.00", "true"}, {`$A = 10`, "$10.01", "false"},
		{`$A equals 2`, "2.0", "true"}, {`$A = 7`, "007", "false"},
		{`$A != 9007199254740993`, "9007199254740992", "true"}, {`"$A" is not "b"`, "b", "false"}, {`$A isn't 3`, "4", "true"},
		{`$A is empty`, "[]", "true"}, {`$A is not empty`, "", "false"}, {`$A is true`, "true", "true"},
		{`$A > 10`, "9", "false"}, {`$A>=10`, "10", "true"}, {`$A is at most 3`, "3", "true"}, {`$A is greater than 2`, "none", "error"},
		{`$A does not contain "late"`, "too late", "false"}, {`${A} starts with "too"`, "too late", "true"},
		{`$A is visible`, "", "page"}, {`$A is not shown`, "", "page"}, {`$A appears`, "", "page"}, {`$A is shown in the sidebar`, "", "page"},
		{`$A is gone`, "", "page"}, {`$A does not appear`, "", "page"},
	} {
		got := "page"
		comparison, err := form.ComparisonIn(c[0])
		if comparison != nil {
			var holds bool
			comparison.Left = c[1]
			holds, err = comparison.Holds()
			got = fmt.Sprint(holds)
		}
		if err != nil {
			got = "error"
		}
		if got != c[2] {
			t.Errorf("%s of %q: got %s (%v), want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestRowsAreReadAsPeopleSaveThem(t *testing.T) {
	const row = `[{"name":"Zoë","note":"a, b"}]`
	for file, want := range map[string]string{
		"name,note\nZoë,\"a, b\"":                     row,
		"\ufeffname;note;\r\n;;\r\n\r\nZoë;a, b;\r\n": row,
		"sep=|\rname|note\rZoë| a, b\r":               row,
		"name\nZo\xeb":                                "line 2: the text is not UTF-8",
		"name|note\nZoë|say \"hi\"":                   `[{"name":"Zoë","note":"say \"hi\""}]`,
		"name\n\"Zoë\nAnn":                            "line 2: a quote",
		"\nname\tnote\nZoë\ta, b\n":                   row,
		"name,note\n":                                 "[]",
		"name,name\na,b":                              "two columns",
		"Users\nname,note\na,b":                       "line 2: column 2 has no name",
	} {
		rows, err := form.Rows(strings.NewReader(file))
		got := fmt.Sprintf("%s", rows)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}
