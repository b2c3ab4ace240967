package literal

import (
	"math/rand/v2"
	"slices"
	"testing"

	"approxima/internal/journey"
)

func exampleOps(t *testing.T) (ops journey.Plan) {
	for _, topic := range slices.Concat(loadTopics(t, "testdata/examples.txt"), loadTopics(t, "testdata/wordings.txt")) {
		for _, example := range topic.examples {
			if readings, err := Read(example.step); err == nil {
				ops = append(ops, readings[0]...)
			}
		}
	}
	return ops
}

func targetsOf(op journey.Op) []*journey.Target {
	targets := []*journey.Target{op.Target, op.To}
	if op.Check != nil {
		targets = append(targets, op.Check.Other)
	}
	for i := 0; i < len(targets); i++ {
		if targets[i] != nil {
			targets = append(targets, targets[i].Within, targets[i].Anchor)
		}
	}
	return slices.DeleteFunc(targets, func(t *journey.Target) bool { return t == nil })
}

// mustRoundTrip compares by the notation, which Write does not use, leaving nouns aside.
func mustRoundTrip(t *testing.T, op journey.Op) {
	t.Helper()
	bare := func(op journey.Op) string {
		op = op.Clone()
		for _, target := range targetsOf(op) {
			target.Noun = ""
		}
		return notation(journey.Plan{op})
	}
	step, written := Write(op)
	if !written {
		t.Errorf("no step for %s", notation(journey.Plan{op}))
		return
	}
	if readings, err := Read(step); err != nil || len(readings[0]) != 1 || bare(readings[0][0]) != bare(op) {
		t.Errorf("%s\n got %s\nwant %s", step, allReadings(readings, err)[0], bare(op))
	}
}

func TestEveryExampleCanBeWritten(t *testing.T) {
	for _, op := range exampleOps(t) {
		mustRoundTrip(t, op)
	}
}

// Recorded targets have quoted names and no nouns, and their texts are whatever the page says.
func TestRecordedOpsCanBeWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	text := func() string {
		return pick("Save", "Add to cart", "Sign in and continue", `The "Dune" book`, `27" screen`, `Ann's "own"`, "Größe", "保存", "$NAME", "Total: $5.00", "+", "Enter", "the second row")
	}
	named := func(roles ...string) *journey.Target {
		return &journey.Target{Name: text(), Quoted: true, Role: journey.Role(pick(roles...))}
	}
	target := func(roles ...string) *journey.Target {
		made := named(roles...)
		switch random.IntN(8) {
		case 0:
			made.Ordinal = []int{1, 2, 12, 23, -1}[random.IntN(5)]
		case 1, 2:
			made.Within = named("row", "item", "section")
		case 3:
			made.Within = &journey.Target{Role: journey.Role(pick("dialog", "navigation", "sidebar", "header", "footer", "form", "table"))}
		case 4:
			made.Within = &journey.Target{Role: journey.Role(pick("row", "item")), Ordinal: 1 + random.IntN(3)}
		case 5:
			made = &journey.Target{CSS: pick("#total", `[data-testid="pay"]`, `input[name="q"]`, "ul > li.price")}
		}
		return made
	}
	for range 25 {
		expectation := journey.Kind(pick("expect", "expect-not"))
		comparison := journey.Comparison(pick("equals", "contains", "starts-with", "ends-with"))
		cell := &journey.Target{Role: journey.RoleCell, Column: text(), Within: named("row")}
		for _, op := range []journey.Op{
			{Kind: journey.Kind(pick("click", "dblclick", "rightclick", "hover")), Target: target("", "button", "link", "tab", "option")},
			{Kind: journey.Fill, Target: target("field", "editor", "slider"), Values: []string{pick("", text())}},
			{Kind: journey.Select, Target: target("dropdown"), Values: []string{text()}},
			{Kind: journey.Kind(pick("check", "uncheck")), Target: target("checkbox", "switch")},
			{Kind: journey.Store, Target: target("", "heading"), Values: []string{"KEPT"}, Check: &journey.Check{Subject: journey.Text}},
			{Kind: expectation, Target: target("", "section", "row", "heading", "button"), Check: &journey.Check{Subject: journey.Text, Compare: comparison, Value: text()}},
			{Kind: expectation, Target: cell, Check: &journey.Check{Subject: journey.Text, Compare: comparison, Value: text()}},
			{Kind: expectation, Target: target("field", "dropdown"), Check: &journey.Check{Subject: journey.Value, Compare: journey.Comparison(pick("equals", "contains")), Value: text()}},
			{Kind: expectation, Target: target("button", "checkbox"), Check: &journey.Check{Subject: journey.State, Name: pick("visible", "enabled", "disabled", "checked", "focused")}},
			{Kind: journey.Expect, Target: &journey.Target{Role: journey.Role(pick("row", "item")), Within: named("section")}, Check: &journey.Check{Subject: journey.Count, Compare: journey.Equals, Value: pick("0", "1", "7")}},
		} {
			mustRoundTrip(t, op)
		}
	}
}

func TestWrittenStepsAreNatural(t *testing.T) {
	for _, step := range []string{
		`Click the second "Delete" button in the "Ann" row`, `Enter "tea" in the "Search" field`, `Select "Peru" from the "Country" dropdown`,
		`Check the "Terms" checkbox`, `Click Save`, `The total is "$5"`, `Press Enter`, `Go to /cart`, `Wait 2 seconds`, `I should see "Saved"`, `I should not see "Draft"`,
		`The "Pay" button is disabled`, `The "Name" field is "Rosa"`, `There are 4 rows in the table`, `The URL ends with "/done"`,
		`Store the text of the heading as $TITLE`,
	} {
		readings, err := Read(step)
		if err != nil {
			t.Fatal(step, err)
		}
		if written, _ := Write(readings[0][0]); written != step {
			t.Errorf("got %s, want %s", written, step)
		}
	}
}

func TestWhatNoStepSaysIsNotWritten(t *testing.T) {
	save := &journey.Target{Name: "Save", Quoted: true}
	for _, op := range []journey.Op{
		{}, {Kind: journey.Click}, {Kind: journey.Expect}, {Kind: journey.Store},
		{Kind: journey.Click, Target: save, Optional: true},
		{Kind: journey.Click, Target: &journey.Target{Role: journey.RoleCanvas, Offset: &journey.Point{X: 0.2, Y: 0.3}}},
		{Kind: journey.Expect, Check: &journey.Check{Subject: journey.Looks, Value: "a chart"}},
		{Kind: journey.Expect, Target: save, Check: &journey.Check{Subject: journey.Text, Compare: journey.Equals, Value: "$A + 1", Formula: true}},
		{Kind: journey.Expect, Target: save, Check: &journey.Check{Subject: journey.Text, Compare: journey.Contains, Value: "a", Every: true}},
	} {
		if step, written := Write(op); written {
			t.Errorf("%+v was written as %s", op, step)
		}
	}
}
