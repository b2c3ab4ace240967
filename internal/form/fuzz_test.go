package form_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"approxima/internal/csvfile"
	"approxima/internal/form"
)

func FuzzStep(f *testing.F) {
	for _, step := range []string{
		`{"if":{"all":["$A is 1",{"not":"I see \"B\""}]},"wait":"3s"}`, `{"repeat":3,"until":"$A > 2","as":"N"}`, `{"each":{"csv":"a.csv"}}`, `{"each":[1,{"a":2}]}`,
		`{"request":"POST /a","json":{"a":1},"status":[201,"4xx"],"expect":{"$.a":{"count":1}},"save":{"A":"$.b"}}`, `{"requested":"/a/*"}`,
		`{"console":"no errors","ignore":"a"}`, `{"cookie":"a","set":""}`, `{"table":"T","rows":[["A"],["b"]],"columns":["A"]}`, `{"table":"T","row":{"A":"b"},"click":"C"}`,
		`{"email":"$E","pattern":"(a)","save":{"C":"code"},"timeout":"1m"}`, `{"sql":"SELECT 1","database":"$D","rows":"at least 1"}`, `{"script":"node","code":"a"}`,
	} {
		f.Add(step)
	}
	f.Fuzz(func(t *testing.T, step string) {
		_, fields, faults := form.Read([]byte(step))
		if slices.Contains(slices.Collect(maps.Values(faults)), "") || fields == nil && faults == nil {
			t.Fatalf("%s has the faults %q", step, faults)
		}
		if faults == nil && strings.TrimSpace(fields.Title()) == "" {
			t.Fatalf("%s has no title", step)
		}
	})
}

func FuzzCondition(f *testing.F) {
	f.Add(`$A is not "b and c" or {{D e}} >= $5.00`, "10", "9.5")
	f.Add(`${A} starts with 'x', and I see "B"`, "$1,000", "1000")
	f.Add(`$A is visible`, "[]", "")
	f.Fuzz(func(t *testing.T, check, left, right string) {
		if split, err := form.Split(check); err == nil {
			joints := strings.NewReplacer("and", "", "or", "", ",", "")
			bare := func(text string) string {
				return strings.Join(strings.Fields(joints.Replace(strings.ToLower(text))), "")
			}
			if bare(strings.Join(split.Checks(), " ")) != bare(check) {
				t.Fatalf("%q is split into %q", check, split.Checks())
			}
		}
		if found, err := form.ComparisonIn(check); found != nil && err != nil || err != nil && err.Error() == "" {
			t.Fatalf("%q gives %v and %v", check, found, err)
		}
		holds := func(sentence string) (bool, error) {
			comparison, _ := form.ComparisonIn(sentence)
			comparison.Left, comparison.Right = left, right
			return comparison.Holds()
		}
		for _, opposites := range [][2]string{{"$A is 1", "$A is not 1"}, {"$A contains $B", "$A does not contain $B"}, {"$A > $B", "$A <= $B"}} {
			one, err := holds(opposites[0])
			if other, _ := holds(opposites[1]); one == other && (one || err == nil) {
				t.Fatalf("%q are both %v of %q and %q", opposites, one, left, right)
			}
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add("sep=;\nName;Note\r\nLamp;Click \"Save\"\n\n\"a\nb\";\"c\"\"\"\n", "a,\"b\"\n;c")
	f.Add("\xff\xfeA\x00\t\x00B\x00\n\x001\x00", "|")
	f.Fuzz(func(t *testing.T, file, cell string) {
		rows, err := form.Rows(strings.NewReader(file))
		if err != nil && err.Error() == "" || slices.ContainsFunc(rows, func(row form.Value) bool { return !json.Valid(row) }) {
			t.Fatalf("%q gives %s, %v", file, rows, err)
		}
		want, err := csvfile.Text([]byte("a" + cell + "z"))
		if err != nil {
			return
		}
		for _, comma := range ",;\t" {
			var saved bytes.Buffer
			writer := csv.NewWriter(&saved)
			writer.Comma = comma
			if err := writer.WriteAll([][]string{{"A", "B"}, {want, "1"}, {"2", want}}); err != nil {
				t.Fatal(err)
			}
			rows, err := form.Rows(&saved)
			var first, second struct{ A, B string }
			if err != nil || len(rows) != 2 || json.Unmarshal(rows[0], &first) != nil || json.Unmarshal(rows[1], &second) != nil || first.A != want || second.B != want {
				t.Fatalf("the cell %q gives %s, %v", want, rows, err)
			}
		}
	})
}
