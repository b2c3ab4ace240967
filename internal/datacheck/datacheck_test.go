package datacheck

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"testing"

	"approxima/internal/journey"
)

var order = Subject{Body: []byte(`{"id": 9007199254740993, "code": "42", "sum": 1.50, "none": null, "note": "it's \"x\"", "tags": ["new", "gift"], "bills": [{"state": "paid"}, {}],
	"items": [{"name": "lamp", "n": 2}, {"name": "it's \"x\"", "n": 5}]}`)}

func lookup(name string) (string, bool) {
	value, known := map[string]string{"ID": "9007199254740993", "ODD": `it's "x"`, "EMPTY": "", "TRICK": `{"exists": true}`, "DOTS": "..", "TAGS": `["new","gift"]`}[name]
	return value, known
}

func TestCheck(t *testing.T) {
	for verdict, cases := range map[string][]string{
		"holds": {
			`{"$.code": {"not": ["41", "43"]}}`, `{"$": {"not_contains": [7, {"name": "desk"}]}}`, `{"$.bills[*].state": {"contains": "paid"}}`, `{"$..state": "paid"}`,
			`{"$.id": 9007199254740993}`, `{"$.id": "$ID"}`, `{"$.sum": 15e-1}`, `{"$.none": null}`, `{"$.none": {"exists": true}}`, `{"$.nope": {"absent": true}}`,
			`{"$.tags": "$TAGS"}`, `{"$.tags": {"contains": "gift", "count": 2}}`, `{"$.items": {"contains": {"name": "lamp"}}}`, `{"$.items[*].n": [2, 5]}`,
			`{"$.items[*].n": {"greater_than": 1, "count": {"at_most": 2}}}`, `{"$.items[?@.name == '$ODD'].n": 5}`, `{"$.items[?@.name == \"$ODD\"].n": 5}`,
			`{"$.code": {"less_than": 43, "matches": "^\\d+$"}}`, `{"$.items[?@.n > 9]": {"count": 0}}`, `{"text": {"not_contains": "error"}}`,
		},
		"fails": {
			`{"$.code": {"not": ["42", "43"]}}`, `{"$.tags[*]": {"not": ["new", "old"]}}`, `{"$.note": {"not_contains": ["it", "that"]}}`, `{"$.tags": {"not_contains": ["new"]}}`,
			`{"$": {"not_contains": 5}}`, `{"$": {"not_contains": {"name": "lamp"}}}`, `{"$.bills[*].state": "paid"}`,
			`{"$.id": 9007199254740992}`, `{"$.code": 42}`, `{"$.code": {"not": 42}}`, `{"$.nope": null}`, `{"$.nope": {"not": 1}}`, `{"$.nope": {"count": 0}}`,
			`{"$.nope[*]": []}`, `{"$.nope[*]": {"at_least": 1}}`, `{"$.none": {"absent": true}}`, `{"$.items[*].n": 2}`, `{"$.items": {"not_contains": "lamp"}}`,
			`{"$.items[*].name": {"not_contains": "lam"}}`, `{"$.code": "$TRICK"}`, `{"$.code": {"as_json": "$TRICK"}}`, `{"$.code": {"matches": "^$DOTS"}}`,
			`{"$.tags": ["gift", "new"]}`, `{"$.note": {"greater_than": 0}}`, `{"$.items[0]": {"name": "lamp"}}`, `{"header X": {"contains": "a"}}`,
		},
		"is refused": {`{"$.note": {"not": {"contains": "it"}}}`, `{"$.tags": {"count": {"at_least": 0}}}`,
			`{"$.note": {"contains": "$EMPTY"}}`, `{"$.note": {"matches": ".*"}}`, `{"$.id": "$UNKNOWN"}`, `{"$.sum": {"at_least": "$ODD"}}`, `{"id": 1}`, `{"$.items[$ID]": 1}`},
	} {
		for _, text := range cases {
			var expect map[string]json.RawMessage
			if err := json.Unmarshal([]byte(text), &expect); err != nil {
				t.Fatal(err)
			}
			_, err := Check(order, expect, lookup)
			_, isMismatch := errors.AsType[*Mismatch](err)
			if (err == nil) != (verdict == "holds") || isMismatch != (verdict == "fails") {
				t.Errorf("%s gave %v, but it %s", text, err, verdict)
			}
		}
	}
}

func TestSave(t *testing.T) {
	got, err := Save(order, map[string]string{"ID": "$.id", "NAME": "$.items[?@.n == 2].name", "FIRST": "$.tags[0:1]", "ITEM": "$.items[0]"}, lookup)
	if want := map[string]string{"ID": "9007199254740993", "NAME": "lamp", "FIRST": `["new"]`, "ITEM": `{"n":2,"name":"lamp"}`}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCompareRows(t *testing.T) {
	grid := NewGrid(journey.Table{
		Columns: []journey.Column{{Name: "Name", FullName: "Name"}, {Name: "Sum", FullName: "Sum"}},
		Rows:    [][][]string{{{"Lamp"}, {"1.200,50 €"}}, {{"Lamp"}, {"007"}}, {{"Desk"}, {"-$5"}}},
	})
	type rows = []map[string]string
	for _, c := range []struct {
		rows                  rows
		inOrder, allowsOthers bool
		want                  string
	}{
		{rows{{"Sum": "1200.5"}, {"2": "007"}, {"sum": "-5"}}, true, false, ""},
		{rows{{"Name": "Desk"}, {"Name": "Lamp"}, {"Name": "Lamp", "Sum": "1200.50"}}, false, false, ""},
		{rows{{"Name": "Desk"}, {"Name": "Lamp"}, {"Name": "Lamp"}}, true, false, `row 1 has "Lamp" under Name, not "Desk"`},
		{rows{{"Name": "Lamp"}, {"Name": "Lamp"}}, false, false, "row 3 is not expected: Desk"},
		{rows{{"Name": "Desk"}, {"Name": "Desk"}}, false, true, "no further row"},
		{rows{{"Name": "Desk", "Sum": "5"}}, false, true, `row 3 has "-$5" under Sum, not "5"`},
		{rows{{"Sum": "7"}}, false, true, "no row"},
		{rows{{"Name": "Lam"}}, false, true, "no row"},
		{rows{{"Cost": "5"}}, false, true, `no column "Cost", only Name, Sum`},
	} {
		if err := grid.Compare(c.rows, c.inOrder, c.allowsOthers); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gave %v, want %q", c.rows, err, c.want)
		}
	}
}
