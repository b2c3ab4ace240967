package literal

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
)

func allReadings(readings []journey.Plan, err error) []string {
	if err != nil {
		return []string{refused + err.Error()}
	}
	written := make([]string, len(readings))
	for i, reading := range readings {
		written[i] = notation(reading)
	}
	return written
}

func TestReadingsAreRanked(t *testing.T) {
	for step, want := range map[string][]string{
		`Click the help link`:        {`click [link 'help']`, `click ['help link']`},
		`Click Help link`:            {`click ['Help link']`, `click [link 'Help']`},
		`Click Save and close`:       {`click ['Save and close']`, `click ['Save']; click ['close']`},
		`Click Remove in Rosa's row`: {`click ['Remove in Rosa's row']`, `click ['Remove' in [row 'Rosa']]`, `click ['Remove' in ['Rosa's row']]`},
		`Click Add row`:              {`click ['Add row']`},
		`Tick Alerts and save`:       {`check ['Alerts and save']`, `check ['Alerts']; click ['save']`},
		`Press Delete`:               {`click ['Delete']`, `press "Delete"`},
		`Press Enter`:                {`press "Enter"`},
		`Switch to the "Map" tab`:    {`click [tab "Map"]`, `tab "Map"`},
		`Click Cancel in the modal`:  {`click ['Cancel' in [dialog (modal)]]`, `dialog dismiss`},
		// A row beside Rosa is somebody else's.
		`Click "Edit" in the row for "Rosa"`: {`click ["Edit" in [row "Rosa"]]`},

		// Every reading of a negative must hold, so none may need an element that the others do not.
		`The Gift wrap checkbox is not checked`:        {`expect-not [checkbox 'Gift wrap'] state checked`},
		`"Tea" is not in the promo banner`:             {`expect-not [section (banner) 'promo'] text contains "Tea"`},
		`The Terms and Conditions link is not visible`: {`expect-not [link 'Terms and Conditions'] state visible`},
		`The Apply for Loan button disappears`:         {`expect-not [button 'Apply for Loan'] state visible`},
		// A name matches whole, so the text has to be absent too.
		`The "Sent" badge is gone`: {`expect-not [(badge) "Sent"] state visible`, `expect-not text contains "Sent"`},
	} {
		if got := allReadings(Read(step)); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", step, got, want)
		}
	}
}

func TestReadCheckTakesOnlyChecks(t *testing.T) {
	const isAction = refused + "it is an action, and a check is needed here"
	for step, want := range map[string]string{
		`The total is $9`:                 `expect ['total'] text equals "$9"`,
		`I am on /done`:                   `expect url equals "/done"`,
		`Click Save`:                      isAction,
		`Click Save and "Saved" is shown`: isAction,
		``:                                refused + "it says nothing",
	} {
		if got := allReadings(ReadCheck(step))[0]; got != want {
			t.Errorf("%s\n got %s\nwant %s", step, got, want)
		}
	}
}

// A lapse lets an error that came and went pass.
func TestOnlyTheWordsOfItsOwnClauseMakeAnAbsenceALapse(t *testing.T) {
	for step, want := range map[string][]bool{
		`"Error" disappears`:                                   {true},
		`"Gone" is gone`:                                       {true},
		`Wait until "Error" is not shown`:                      {true},
		`Once "Error" is gone, click Save`:                     {true},
		`I should not see "Error: connection closed"`:          {false},
		`Request Closed is not shown`:                          {false},
		`Click Close and verify that "Error" is not shown`:     {false},
		`Wait 2 seconds, then I should not see "Error"`:        {false},
		`The spinner disappears and I should not see "Failed"`: {true, false},
	} {
		readings, err := Read(step)
		if err != nil {
			t.Fatal(step, err)
		}
		var got []bool
		for _, op := range readings[0] {
			if op.Kind == journey.ExpectNot {
				got = append(got, op.Check.Lapses)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", step, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for step, want := range map[string]string{
		`Type "` + strings.Repeat("a", maxBytes) + `"`:     "longer than 20000 bytes",
		"Click " + strings.Repeat("Go ", maxTokens):        "longer than 100 words",
		"Click " + strings.Repeat("A in B and ", 24) + "C": "too many ways",
		`Press Tab 101 times`:                              "not understood",
	} {
		if _, err := Read(step); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", step, err, want)
		}
	}
}

func TestAStepNearTheLimitIsRead(t *testing.T) {
	const clauses = 12
	readings, err := Read(strings.Repeat(`type "x" into the Name field, `, clauses) + "then press Enter")
	if err != nil {
		t.Fatal(err)
	}
	if len(readings) != maxReadings || len(readings[0]) != clauses+1 {
		t.Errorf("got %d readings, the first of %d ops", len(readings), len(readings[0]))
	}
}

func TestReadingsShareNothing(t *testing.T) {
	const step = "Switch to the main window"
	first, _ := Read(step)
	first[0][0].Values[0] = "changed"
	if got := allReadings(Read(step))[0]; got != `tab position "1"` {
		t.Errorf("a caller's change reached the grammar: %s", got)
	}
}

func TestEverySlotIsASymbol(t *testing.T) {
	var walk func(pattern)
	walk = func(elements pattern) {
		for _, e := range elements {
			if _, known := grammar[e.slot]; e.slot != "" && !known {
				t.Errorf("no symbol %q", e.slot)
			}
			for _, choice := range e.choices {
				walk(choice)
			}
		}
	}
	for _, sym := range grammar {
		for _, r := range sym.rules {
			walk(r.pattern)
		}
	}
}

// Splicing examples together reaches far more rules than random letters would.
func TestAnyStepGivesSoundPlansOrAReason(t *testing.T) {
	var steps [][]string
	for _, topic := range loadTopics(t, "testdata/examples.txt") {
		for _, example := range topic.examples {
			steps = append(steps, strings.Fields(example.step))
		}
	}
	proptest.Check(t, 1000, func(t *rapid.T) {
		head, tail := rapid.SampledFrom(steps).Draw(t, "head"), rapid.SampledFrom(steps).Draw(t, "tail")
		noise := rapid.OneOf(rapid.Just(""), rapid.SampledFrom([]string{"", "and", `""`, "()", "\xff", `\`, "'s"}), rapid.String()).Draw(t, "noise")
		step := strings.Join(slices.Concat(head[:rapid.IntRange(0, len(head)).Draw(t, "cut")], []string{noise},
			tail[rapid.IntRange(0, len(tail)).Draw(t, "resume"):]), " ")
		readings, err := Read(step)
		if (err == nil) == (len(readings) == 0) || len(readings) > maxReadings {
			t.Fatalf("%q: %d readings and error %v", step, len(readings), err)
		}
		for _, op := range slices.Concat(readings...) {
			if !sound(op) {
				t.Fatalf("%q gives %s", step, notation(journey.Plan{op}))
			}
		}
	})
}

func sound(op journey.Op) bool {
	needsTarget := slices.Contains([]journey.Kind{journey.Click, journey.DoubleClick, journey.RightClick, journey.Hover,
		journey.Clear, journey.Tick, journey.Untick, journey.Download, journey.Drag}, op.Kind)
	if check := op.Check; check != nil {
		needsTarget = slices.Contains([]journey.Subject{journey.Value, journey.Options, journey.Count, journey.State,
			journey.Attribute, journey.Style, journey.Box, journey.Placement}, check.Subject)
	}
	return (op.Target != nil || !needsTarget) && (op.Check != nil) == (op.IsCheck() || op.Kind == journey.Store) &&
		identifies(op.Target) && identifies(op.To)
}

func identifies(t *journey.Target) bool {
	return t == nil || t.Name+string(t.Role)+t.Column+t.CSS != "" && identifies(t.Within) && identifies(t.Anchor)
}

func TestQuotedTextSurvivesVerbatim(t *testing.T) {
	piece := rapid.OneOf(rapid.SampledFrom([]string{" and click ", " if ", "'", `"`, "$NAME", ". ", ", ", " in the ", "(", "**", "  "}),
		rapid.StringMatching(`[^\\"”]{0,6}`))
	proptest.Check(t, 1000, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "text"), "")
		readings, err := Read(`Type "` + strings.ReplaceAll(text, `"`, `\"`) + `" into "Notes"`)
		want := []journey.Plan{{fill(&journey.Target{Name: "Notes", Quoted: true}, text)}}
		if !reflect.DeepEqual(readings, want) {
			t.Fatalf("got %q", allReadings(readings, err))
		}
	})
}
