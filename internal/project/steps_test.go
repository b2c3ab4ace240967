package project

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/proptest"
)

func stepsAsJSON(t *testing.T, text string) string {
	t.Helper()
	document, err := ReadDocument("j.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	data, _ := json.Marshal(slices.Concat(document.Steps, document.After))
	return string(catalog.Canonical(data))
}

func TestFormsAreReadAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		`steps:
  - if: The "Accept cookies" button is visible     # any check
    then: [Click "Accept cookies"]
    else: []
  - repeat: 3
    steps: [Click "Add"]
  - each: [red, green]                              # or a variable that holds a list
    as: COLOUR
    steps: [Click $COLOUR]`: `[{"if":"The \"Accept cookies\" button is visible","then":["Click \"Accept cookies\""]},` +
			`{"repeat":3,"steps":["Click \"Add\""]},{"each":["red","green"],"as":"COLOUR","steps":["Click $COLOUR"]}]`,
		"steps:\n- each: [007, 1.10, no, true, null, '5', 12:30, 1e3, -2, 0x1F]\n  steps: [Reload]": `[{"each":["007",1.10,"no",true,null,"5","12:30",1e3,-2,"0x1F"],"steps":["Reload"]}]`,
		"steps:\n- as: A\n  each:\n  - z: 1\n    steps:\n    - b: c\n  steps:\n  - Reload":          `[{"each":[{"z":1,"steps":[{"b":"c"}]}],"as":"A","steps":["Reload"]}]`,
		"steps:\n- log: |\n    a\n    \tb # c\n\n     d: e\n- log: null":                            `[{"log":"a\n\tb # c\n\n d: e\n"},{"log":"null"}]`,
		"expect: Hi\nafter:\n- skill: A\n  with: {PIN: 007, ALL: [a, 1]}":                           `[{"skill":"A","with":{"ALL":"[\"a\",1]","PIN":"007"}}]`,
		`{"steps": [{"repeat": 2, "steps": [{"log": "a<b"}]}]}`:                                     `[{"repeat":2,"steps":[{"log":"a<b"}]}]`,
	} {
		if got := stepsAsJSON(t, text); got != want {
			t.Errorf("%s\ngave %s\nwant %s", text, got, want)
		}
	}
}

func nested(depth int) string {
	return "steps: [" + strings.Repeat("{repeat: 1, steps: [", depth) + "Reload" + strings.Repeat("]}", depth) + "]"
}

func TestBadForms(t *testing.T) {
	stepsAsJSON(t, nested(maxNesting))
	for text, want := range map[string]string{
		"steps:\n- repaet: 2\n  steps: [Reload]":                            `:2: unknown key "repaet". Did you mean "repeat"?`,
		"steps:\n- repeat: 2\n  step: [Reload]":                             `:3: …Did you mean "steps"?`,
		"steps:\n- repeat: 2\n  then: [Reload]":                             `:3: unknown key "then" in a step. List its steps under "steps"`,
		"steps:\n- repeat: many\n  steps: [Reload]":                         `:2: repeat needs a whole number`,
		"steps:\n- repeat:\n  steps: [Reload]":                              `:2: repeat has no value`,
		"steps:\n- repeat: 2\n- Reload":                                     `:2: the "repeat" holds no steps`,
		"steps:\n- if: Hi\n  then: [Reload]\n- else: [Reload]":              `:4: "then" and "else" belong to an "if"`,
		"steps:\n- if: Hi\n  then:\n  - Open order #8":                      `:4: YAML drops everything`,
		"steps:\n- if: Hi\n  then:\n  - Type this: that":                    `:4: YAML reads the text before the colon`,
		"steps:\n- if: Hi\n  then:\n    Reload":                             `:4: the step does not begin with a dash`,
		"steps:\n- each: [Size \"a, b]\n  steps: [Reload]":                  `:2: between brackets`,
		"steps:\n- skill: A\n  wth: {B: 1}":                                 `:3: …Did you mean "with"?`,
		"steps:\n- skill: A\n  with: {$B: 1}":                               `:3: "$B" cannot name an argument`,
		"as_task: true\nsteps:\n- log: a":                                   `:3: as_task gives`,
		"after: [Reload]":                                                   `:1: the journey has no steps`,
		nested(maxNesting + 1):                                              `:1: ifs and loops stand more than 10 deep`,
		"steps:\n- repeat: 1\n  steps:\n" + strings.Repeat("  - a\n", 2000): `:2003: the journey has more than 2,000 steps`,
	} {
		_, err := ReadDocument("j.yaml", []byte(text))
		if want = "j.yaml" + want; strings.HasSuffix(want, "a dash") {
			wantProblems(t, err, `j.yaml:2: the "if" holds no steps`, want)
		} else {
			wantProblems(t, err, want)
		}
	}
}

func TestTheFaultsOfFormsAreKeyedByPath(t *testing.T) {
	var document catalog.Document
	if err := json.Unmarshal([]byte(`{"steps": ["", {"if": "Hi", "else": ["", {"repeat": 0, "steps": ["a"]}]}, {"repeat": 1, "then": ["a"]}],
		"after": [{"lag": "a"}, {"log": "a", "x": 1}, {"skill": "A", "with": {"$": 1}}]}`), &document); err != nil {
		t.Fatal(err)
	}
	_, invalid := CheckDocument(document)
	want := strings.Fields("after.0 after.1.x after.2.with steps.1.else.1.repeat steps.2 steps.2.then")
	if got := slices.Sorted(maps.Keys(invalid)); !slices.Equal(got, want) {
		t.Errorf("got %v", invalid)
	}
}

func TestFormsAreRenderedAsAPersonWouldWriteThem(t *testing.T) {
	const text = `name: Forms
case_id: C12
preconditions: The shop is open
steps:
  - each:
      - {name: lamp, price: 1.10}
      - name: Ann's desk
        sizes: [1, 2]
    as: ROW
    steps:
      - if: The "Save" button is visible
        then:
          - skill: Save
            with: {COUNT: 2, NAME: $name}
        else:
          - log: |
              Two
                lines
after:
  - Reload
`
	document, err := ReadDocument("a.yaml", []byte(text))
	if got := string(RenderDocument(document)); err != nil || got != text {
		t.Errorf("got %v and:\n%s", err, got)
	}
}

func anyData(t *rapid.T, depth int) json.RawMessage {
	var members catalog.Members
	var values []json.RawMessage
	switch shape := rapid.IntRange(0, 2+min(depth, 1)*2).Draw(t, "shape"); shape {
	case 0:
		return json.RawMessage(rapid.SampledFrom([]string{"1.10", "-0", "1e3", "12345678901234567890123", "true", "null"}).Draw(t, "word"))
	case 1, 2:
		return catalog.JSONText(awkward.Draw(t, "text"))
	default:
		for _, key := range rapid.SliceOfNDistinct(awkward, 0, 3, rapid.ID).Draw(t, "keys") {
			values = append(values, anyData(t, depth-1))
			members = append(members, catalog.Member{Key: key, Value: values[len(values)-1]})
		}
		return []json.RawMessage{members.JSON(), catalog.JSONList(values)}[shape-3]
	}
}

func anySteps(t *rapid.T, depth int) (steps []any) {
	for range rapid.IntRange(1, 2).Draw(t, "count") {
		text := "a" + awkward.Draw(t, "text")
		sentence := strings.Map(func(c rune) rune { return max(c, ' ') }, text)
		switch rapid.IntRange(0, 2+min(depth, 1)*2).Draw(t, "kind") {
		case 0:
			steps = append(steps, sentence)
		case 1:
			steps = append(steps, map[string]any{"skill": sentence, "with": map[string]any{"A": anyData(t, 1)}})
		case 2:
			steps = append(steps, map[string]any{"log": text})
		case 3:
			steps = append(steps, map[string]any{"if": "not " + text, "then": anySteps(t, depth-1), "else": anySteps(t, depth-1)})
		case 4:
			steps = append(steps, map[string]any{"each": []any{anyData(t, 2)}, "as": "A", "steps": anySteps(t, depth-1)})
		}
	}
	return steps
}

func TestAnyTreeReadsBackAsItWasRenderedOrStored(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		var given, stored catalog.Document
		data, _ := json.Marshal(map[string]any{"name": "A", "steps": anySteps(t, 2), "after": anySteps(t, 0)})
		if err := json.Unmarshal(data, &given); err != nil {
			t.Fatal(err)
		}
		document, invalid := CheckDocument(given)
		rendered := RenderDocument(document)
		if read, err := ReadDocument("a.yaml", rendered); invalid != nil || err != nil || !reflect.DeepEqual(read, document) {
			again, _ := json.Marshal(read)
			t.Fatalf("%s\nread as %s, %v, %v\nwant    %s", rendered, again, err, invalid, data)
		}
		if data, _ = json.Marshal(document); json.Unmarshal(data, &stored) != nil || !reflect.DeepEqual(stored, document) {
			t.Fatalf("%s was stored as %+v", data, stored)
		}
	})
}

func TestVariablesHaveTheScopeOfTheirStep(t *testing.T) {
	job := files{"skills/s.yaml": "steps: [Use $A, Use $B]", "j.yaml": `steps:
- each: {csv: rows.csv}
  as: ROW
  steps:
  - Use $Name and {{ROW.Name}}
  - Use $Nane
  - {request: GET /$ID, json: {$ref: $Name}, save: {ID: $.id}}
- Use $ID and $Name
- each: $ID
  steps: [Use $ANY, Use $PIN]
- {skill: s, with: {A: $NONE, B: 1}}
- {skill: s, with: {A: 1}}
- {script: javascript, code: $NOT_ONE, secrets: [KEY]}
after: [{table: T, csv: row.csv}]`}.job(t, Options{})
	job.Confined, job.Secrets, job.Files = true, []string{"PIN"}, map[string][]byte{"rows.csv": []byte("Name\nlamp\n")}
	wantProblems(t, CheckUse(job, func(string) []journey.Plan { return nil }, true),
		"j.yaml:6: …Did you mean $Name?", "j.yaml:7: unknown variable $ID", "j.yaml:8: unknown variable $Name. It has a value only inside",
		"j.yaml:10: the secret PIN has no value", "s.yaml:1: unknown variable $NONE", "s.yaml:1: unknown variable $B", "j.yaml:13: unknown variable $KEY",
		`j.yaml:14: there is no file "row.csv" to read. Did you mean "rows.csv"?`)
}

func TestRewordingANestedSentence(t *testing.T) {
	for before, want := range map[string]string{
		"steps:\n- if: Hi # why\n  then:\n    - @\n  else: [Reload]\n": "steps:\n- if: Hi # why\n  then:\n    - Go back\n    - Reload\n  else: [Reload]\n",
		"steps:\n- repeat: 2\n  steps: [@]\n":                          "steps:\n- repeat: 2\n  steps: [Go back, Reload]\n",
		"expect: Hi\nafter:\n- @\n":                                    "expect: Hi\nafter:\n- Go back\n- Reload\n",
	} {
		if got, err := rewordFile(t, strings.ReplaceAll(before, "@", `Click "Save"`), "Go back", "Reload"); err != nil || got != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}
