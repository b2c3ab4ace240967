package workspace

import (
	"encoding/json"
	"testing"

	"approxima/internal/catalog"
)

func TestAStepThatNeedsScriptsIsFoundBeforeItsRun(t *testing.T) {
	b := newBench(t)
	b.set(catalog.Variable{Name: "FILE", Value: " SQLite:shop.db", Secret: true}, catalog.Variable{Name: "REMOTE", Value: "postgres://ada@db.test/shop"})
	written := func(steps string) (d catalog.Document) {
		must(t, json.Unmarshal([]byte(`{"name": "Count", "steps": [`+steps+`]}`), &d))
		return d
	}
	const query = `{"sql": "SELECT 1", "database": "$FILE"}`
	b.create(catalog.Skill, written(query))
	for steps, needs := range map[string]bool{
		query: true,
		`{"script": "python", "code": "print(1)"}`:                    true,
		`{"skill": "Count"}`:                                          true,
		`{"skill": "Count", "with": {"FILE": "$REMOTE"}}`:             false,
		`{"sql": "SELECT 1", "database": "$REMOTE"}`:                  false,
		`{"request": "GET /db", "save": {"FILE": "$.url"}}, ` + query: false,
	} {
		entry := b.create(catalog.Journey, written(steps))
		rows := got(b.Read(t.Context(), catalog.Draft{AppID: b.app, Document: entry.Document}))(t).Steps
		if fault := b.selected(entry).Fault; (fault != "") != needs || rows[len(rows)-1].NeedsScripts != needs {
			t.Errorf("%s has the fault %q and the readings %+v", steps, fault, rows)
		}
	}
	nested := b.create(catalog.Journey, written(`{"repeat": 2, "steps": [`+query+`]}`))
	holds(t, b.selected(nested).Fault, "--allow-scripts")
	b.options.Defaults.AllowScripts = true
	equal(t, b.selected(nested).Fault, "")
}
