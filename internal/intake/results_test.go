package intake_test

import (
	"strings"
	"testing"

	"approxima/internal/intake"
)

func TestNoResultInMarkdownIsLostOrActs(t *testing.T) {
	const paid, both = "Pay / Expected: Paid", "Pay / Expected: Paid / Expected: Empty"
	for content, want := range map[string]string{
		"| Step | Expected | Result |\n|-|-|-|\n| Pay | Paid | |":                             paid,
		"| Step | Expected | Result | Actual result |\n|-|-|-|-|\n| Pay | Paid | Pass | No |": paid,
		"| Step | Expected Output | Expected (DB) |\n|-|-|-|\n| Pay | Paid | Empty |":         both,
		"1. Pay\n\nExpected: all of these hold\n- Paid\n- Empty":                              both,
		"Steps:\n1. Pay\n\nExpected: Paid\n- Empty\n\n2. Go":                                  both + " / Go",
		"1. Pay\n\nExpected: the following\n1. Paid\n2. Empty":                                both,
		"1. Pay\n\nExpected: the menu has:\n- Tea":                                            "Pay / Expected: the menu has:\n- Tea",
		"- Pay\n\nExpected: Paid\n- Empty\n- Click \"Go\"":                                    both + ` / Click "Go"`,
		"- Pay\n- Expected:\n- Paid\n- Empty":                                                 both,
		"1. Pay\n2. Expected:\n3. Go":                                                         "Pay / Go",
		"## Steps\n1. Pay\n## Expected\n### Desktop\n- Paid\n### Mobile\nEmpty":               both,
		"1. Pay\n\n**Expected**\n### Desktop\n- Paid\n### Mobile\n- Empty":                    both,
		"1. Pay\n## Acceptance criteria\n- Paid":                                              paid,
		"1. Pay\n## Expected Result (UI)\nPaid\n## Expected Result (DB)\nEmpty":               both,
		"1. Pay\n   - Expected behavior: Paid\n   - Verify: Empty":                            both,
		"1. Pay\n\nExpected:Paid":                                                             paid,
		"Expected result:\n- Paid\n## Buy\n1. Pay":                                            paid,
	} {
		expect(t, text("a.md", "# Buy\n"+content+"\n"), "|Buy|||"+want)
	}
	expect(t, text("a.md", "# Buy\n| Step | Soll |\n|-|-|\n| Pay | Paid |\n"), "|Buy|||Pay", `the column "Soll"`)
	expect(t, text("a.md", "---\nexpected:\n- Paid\n- Cart: empty\n---\n# Buy\n1. Pay\n"), "|Buy|||"+paid+" / Expected: Cart: empty")
	expect(t, text("a.md", "## A\n1. Pay\n### Expected\n- Paid\n## B\n1. Go\n"), "|A|||"+paid+"\n|B|||Go")
	expect(t, text("a.txt", "Pay\nExpected: Paid\nGo\n"), "|a|||"+paid+" / Go")
}

func TestAStarAfterThenChecks(t *testing.T) {
	expect(t, text("a.feature", "Feature: a\nBackground:\nThen open\nScenario: b\n* pay\nThen paid\n* saved\nAnd empty\n* I click \"Go\"\nWhen I leave\n* run\n"),
		`|b|||Expected: open / pay / Expected: paid / Expected: saved / Expected: empty / I click "Go" / When I leave / run`)
}

func TestEveryColumnOfResultsIsChecked(t *testing.T) {
	const both = "|Buy|||Pay / Expected: Paid / Expected: Empty"
	expect(t, text("a.csv", "Title,Steps,Expected Result,Expected Result 2,Expected Result\nBuy,Pay,Paid,Empty,Paid\n"), both)
	expect(t, text("a.csv", "Title,Steps,UI,DB\nBuy,Pay,Paid,Empty\n", "expected=UI", "expected=DB"), both)
	expect(t, text("a.csv", "sep=;\nTitle;Steps;expected_output\nBuy;Pay;200\n"), "|Buy|||Pay / Expected: 200")
	const rail = "Title,Steps (Step),Steps (Expected Result),Expected Result\nBuy,Pay,Paid,Empty\n"
	expect(t, text("a.csv", rail), both)
	expect(t, text("a.csv", rail+",Go,Gone,\n"), "|Buy|||Pay / Expected: Paid / Go / Expected: Gone / Expected: Empty")
	expect(t, text("a.csv", "title,steps_type,steps_actions,steps_result,steps_data\nBuy,gherkin,\"1. When I pay\n2. And I go\",\"1. Paid\n2. Gone\",1. card\n"),
		"|Buy|||When I pay\nTest data: card / Expected: Paid / And I go / Expected: Gone")
	expect(t, text("a.csv", "TCID,Test Summary,Action,Result,Gherkin definition\n1,Buy,,Paid,When I pay\n"), "1|Buy|||When I pay / Expected: Paid")
	expect(t, text("a.csv", "Issue ID,Issue Key,Action,Result\n1,,Pay,Paid\n"), "", `no column is known to hold titles, as "Title" or "Test Summary"`)
}

func TestACaseDoesNotReplaceThatOfAnotherFile(t *testing.T) {
	journeys := func(name, row string) []intake.Incoming {
		file, err := intake.Read(text(name, "ID,Title,Steps\n"+row))
		if err != nil {
			t.Fatal(err)
		}
		incoming, err := file.Journeys(nil)
		if err != nil {
			t.Fatal(err)
		}
		return incoming
	}
	for _, c := range []struct{ first, name, second, beside, want string }{
		{"TC-1,Login,Go", "b.csv", "TC-1,Pay,Pay", "", "new a.csv"},
		{",Happy path,Go", "b.csv", ",Happy path,Pay", "", "new a.csv"},
		{"TC-1,Happy path,Go", "b.csv", "TC-1,Happy path,Pay", "a.csv", "new"},
		{"TC-1,Happy path,Go", "b.csv", "TC-1,Happy path,Pay", "", "changed"},
		{",Happy path,Go", "b.csv", ",Happy path,Go", "", "unchanged"},
		{"TC-1,Login,Go", "a.csv", "TC-1,Sign in,Pay", "b.csv", "changed"},
	} {
		there := journeys("a.csv", c.first)[0]
		move := intake.Plan(journeys(c.name, c.second), []intake.Existing{{Document: there.Document, Origin: there.Origin}},
			intake.Options{Force: true, Beside: strings.Fields(c.beside)})[0]
		if got := strings.TrimSpace(move.Action + " " + move.Namesake); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
