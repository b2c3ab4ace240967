package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestJSON(t *testing.T) {
	for _, test := range []struct {
		results []journey.Result
		want    string
	}{
		{nil, `{"status":"indeterminate","journeys":[]}`},
		{[]journey.Result{passedRun("A")}, `{"status":"passed","journeys":[{"name":"A","file":"a.yaml","status":"passed",` +
			`"duration_ms":412,"model_calls":0,"steps":[{"text":"Click Buy","status":"passed","by":"literal","duration_ms":0}]}]}`},
		{[]journey.Result{{Name: "<B>", Status: journey.Failed}}, `{"status":"failed","journeys":[{"name":"<B>","file":"",` +
			`"status":"failed","duration_ms":0,"model_calls":0,"steps":[]}]}`},
	} {
		var out, compact bytes.Buffer
		if err := errors.Join(WriteJSON(&out, test.results), json.Compact(&compact, out.Bytes())); err != nil {
			t.Fatal(err)
		}
		if compact.String() != test.want {
			t.Errorf("got  %s\nwant %s", &compact, test.want)
		}
	}
}

func parsedJUnit(t *testing.T, results ...journey.Result) junitReport {
	t.Helper()
	var out bytes.Buffer
	var parsed junitReport
	err := WriteJUnit(&out, results, func(key string) string { return "out/" + key })
	if err = errors.Join(err, xml.Unmarshal(out.Bytes(), &parsed)); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestJUnitTellsFailuresFromErrors(t *testing.T) {
	suite := parsedJUnit(t, passedRun("A"), failedRun("B", "$20"), unstartedRun("C"), journey.Result{Status: journey.Skipped}).Suite
	if want := (junitTotals{"approxima", 4, 1, 1, 1, "1.912"}); suite.junitTotals != want {
		t.Errorf("totals are %+v, want %+v", suite.junitTotals, want)
	}
	passed := suite.Cases[0]
	if !reflect.DeepEqual(passed, junitCase{Class: "approxima", Name: "A", File: "a.yaml", Time: "0.412", Properties: passed.Properties}) {
		t.Errorf("the pass is %+v", passed)
	}
	failed := suite.Cases[1]
	if failed.Failure.Message != "Step 2: saw $20" || failed.Output != "[[ATTACHMENT|out/shot]]\n" {
		t.Errorf("the failure is %+v with output %q", failed.Failure, failed.Output)
	}
	for _, want := range []string{"✗ 2. The total", "at: skills/pay.yaml:7", "expected: $18", "seen: $20", "candidates: Total due"} {
		if !strings.Contains(failed.Failure.Details, want) {
			t.Errorf("no %q in %s", want, failed.Failure.Details)
		}
	}
	if got := suite.Cases[2].Error.Message; got != "the app is unreachable" {
		t.Errorf("the error is %q", got)
	}
}

func TestJUnitParsesWhateverThePagePrinted(t *testing.T) {
	result := failedRun(hostile, hostile+strings.Repeat("é", 1<<20))
	result.File = hostile
	test := parsedJUnit(t, result).Suite.Cases[0]
	if details := test.Failure.Details; !strings.Contains(details, "]]><script>") || len(details) > 10_000 {
		t.Errorf("the details have %d bytes: %.200q", len(details), details)
	}
	if strings.Contains(test.Output, "/x") {
		t.Errorf("the page attached a file: %q", test.Output)
	}
}

func TestJUnitNumbersRepeatedNames(t *testing.T) {
	got := uniqueNames([]journey.Result{{Name: "A"}, {Name: "A (2)"}, {Name: "A"}, {Name: "A"}, {Name: "A (3)"}})
	if want := []string{"A", "A (2)", "A (3)", "A (4)", "A (3) (2)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	results := []journey.Result{passedRun("A")}
	for name, err := range map[string]error{
		"JSON":  WriteJSON(fullDisk{}, results),
		"JUnit": WriteJUnit(fullDisk{}, results, nil),
		"HTML":  WriteHTML(fullDisk{}, results, artifacts{}.read),
	} {
		if !errors.Is(err, errDiskFull) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}

func TestJUnitOfNoJourneysIsNotGreen(t *testing.T) {
	var written strings.Builder
	if err := WriteJUnit(&written, nil, nil); err != nil || !strings.Contains(written.String(), `tests="1" failures="0" errors="1"`) {
		t.Errorf("got %s, %v", &written, err)
	}
}
