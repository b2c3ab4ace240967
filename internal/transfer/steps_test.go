package transfer

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/catalog"
	"approxima/internal/form"
	"approxima/internal/proptest"
)

// everyKindOfStep has a TEXT wherever any text may stand.
var everyKindOfStep = []string{
	`"aTEXTz"`,
	`{"skill": "Sign in", "with": {"A": "TEXT", "B c": "007"}}`,
	`{"if": {"not": "not TEXTz"}, "wait": "3s", "then": ["aTEXTz"], "else": [{"log": "aTEXT"}]}`,
	`{"repeat": "3", "until": {"any": ["not TEXTz", "$A is 1"]}, "steps": [{"skill": "Sign in"}]}`,
	`{"each": ["TEXT", {"kTEXT": [1.10, null, "TEXT"]}], "as": "A", "steps": ["aTEXTz"]}`,
	`{"log": "TEXTz"}`,
	`{"request": "POST /a", "headers": {"X-Note": "a: #b"}, "json": {"TEXT": ["TEXT", true]}, "status": [201, "4xx"], "expect": {"$.a['b #c']": "TEXT"}, "save": {"A": "$.id"}}`,
	`{"requested": "GET /a/*", "expect": {"text": {"contains": "aTEXT"}}}`,
	`{"not_requested": "DELETE /**"}`,
	`{"console": "no errors", "ignore": ["TEXTz", "aTEXT"]}`,
	`{"cookie": "a", "expect": "TEXT"}`,
	`{"local_storage": "aTEXTz", "set": "TEXT"}`,
	`{"session_storage": "a", "set": ""}`,
	`{"clear": "cookies"}`,
	`{"table": "the table", "rows": [["Name", "aTEXT"], ["TEXT", "no"]]}`,
	`{"email": "$RANDOM_EMAIL", "subject": "TEXTz", "open": true}`,
	`{"sql": "SELECT 1 --TEXT", "database": "$DB", "rows": "1"}`,
	`{"script": "javascript", "code": "TEXTreturn 1\n\tTEXT"}`,
}

func TestEveryKindOfStepSurvivesAZipAndAnotherDatabase(t *testing.T) {
	for _, kind := range form.Kinds() {
		if !slices.ContainsFunc(everyKindOfStep, func(step string) bool { return strings.HasPrefix(step, `{"`+kind.Key+`"`) }) {
			t.Errorf("there is no %s step among those that are tried", kind.Key)
		}
	}
	first, second := newDashboard(t), newDashboard(t)
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		" ", "\n", "\n\n", "\t", ": ", " #", "- ", "'", `"`, `\`, "“", "”", "[", "}", "<<", "&", "*", "|", "---", "null", "1.10", "$A", "é", "🙂", "\u00a0", "\u2028",
	}), 0, 4)
	proptest.Check(t, 20, func(r *rapid.T) {
		ctx := t.Context()
		must := func(err error) {
			if err != nil {
				r.Fatal(err)
			}
		}
		list := func() string {
			return "[" + strings.Join(rapid.Permutation(everyKindOfStep).Draw(r, "steps"), ",") + "]"
		}
		written := regexp.MustCompile("TEXT").ReplaceAllStringFunc(`{"name": "aTEXT", "preconditions": "TEXT", "steps": `+list()+`, "after": `+list()+`}`, func(string) string {
			text := catalog.JSONText(strings.Join(pieces.Draw(r, "text"), ""))
			return string(text[1 : len(text)-1])
		})
		var document catalog.Document
		must(json.Unmarshal([]byte(written), &document))
		app, err := first.w.CreateApp(ctx, catalog.AppFields{Name: "Shop", URL: "localhost:1"})
		must(err)
		defer func() { must(first.w.DeleteApp(ctx, app.ID)) }()
		_, err = first.w.CreateEntry(ctx, app.ID, catalog.Skill, "", catalog.Document{Name: "Sign in", Expect: "Hi"}, "")
		must(err)
		entry, err := first.w.CreateEntry(ctx, app.ID, catalog.Journey, "", document, "")
		must(err)

		files, err := Export(ctx, first.w, app.ID)
		must(err)
		var zipped bytes.Buffer
		must(Zip(files, &zipped))
		archive, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
		must(err)
		report, err := Import(ctx, second.w, archive, Options{})
		must(err)
		defer func() { must(second.w.DeleteApp(ctx, report.App.ID)) }()
		entries, err := second.w.AllEntries(ctx, report.App.ID, catalog.Journey)
		if must(err); len(entries) != 1 || len(entries[0].Steps) != len(everyKindOfStep) || !reflect.DeepEqual(entries[0].Document, entry.Document) {
			r.Fatalf("%s was exported as\n%s", written, files[entry.Path])
		}
	})
}
