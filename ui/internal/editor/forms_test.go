package editor_test

import (
	"testing"

	"approxima/internal/catalog"
	"approxima/ui/internal/uitest"
)

func TestBuildingANestedJourneyBesideStepsFromAFile(t *testing.T) {
	server, app := start(t)
	addSkill(t, server, app, "Find", `Search for $WHAT`)
	// JavaScript by itself would round, shorten and reorder this body.
	const body = `"json":{"z":1.50,"10":[12345678901234567890,null],"2":{"b":"1"}}`
	entry := uitest.Call[catalog.Entry](t, server, "POST /apps/"+app.ID+"/journeys",
		`{"name":"Order","steps":[{"request":"POST /orders",`+body+`},"Click One","Click Two"]}`)
	server.Journey(t, "/journeys/"+entry.ID,
		`Click the element with selector ".opener"`,
		saved,
		`Click "Add the field Save"`,
		`Type "ORDER" into the "Save 1 name" field`,
		`Type "$.id" into the "Save 1 value" field`,
		`Click the "Step 2" field`,
		`Press Alt+Enter`,
		`Select "Step 3: Click Two" as the "From this step through"`,
		`Click "Wrap in If"`,
		`Type "The cart is empty" into the "If check 1" field`,
		`Click "Or, in If"`,
		`Type "The cart is hidden" into the "If check 2" field`,
		`Tick "Not, for If check 2"`,
		`Click the "Step 2.2" field`,
		`Press Alt+ArrowDown`,
		`Click "Add if, loop, request…"`,
		`Click the "Repeat" button`,
		`Type "many" into the "Repeat" field`,
		`I should see "repeat needs a whole number"`,
		`Type "2" into the "Repeat" field`,
		`Click "Add the field As"`,
		`Type "ROUND" into the "As" field and press Enter`,
		`The "Step 2.3.1" field has focus`,
		`I should see "Repeat 2 times"`,
		`Type "Click $$ROU" into the "Step 2.3.1" field`,
		`I should see "Set by the loop of step 2.3"`,
		`Press Enter`,
		`Click "Insert a skill"`,
		`Press Enter`,
		`Click "Step 2.3.2: Arguments"`,
		`Type "lamp" into the "Arguments 1 value" field`,
		`Click the element with selector "#afterwards summary"`,
		`Type "Click Undo" into the "Step A1" field`,
		`Press Ctrl+S`,
		saved,
	)
	wantOnly(t, server, app, `{"name":"Order","steps":[{"request":"POST /orders",`+body+`,"save":{"ORDER":"$.id"}},`+
		`{"if":{"any":["The cart is empty",{"not":"The cart is hidden"}]},"then":["Click One"],"else":["Click Two",`+
		`{"repeat":2,"as":"ROUND","steps":["Click $ROUND",{"skill":"Find","with":{"WHAT":"lamp"}}]}]}],"after":["Click Undo"]}`)
}
