package intake_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"approxima/internal/cases"
	"approxima/internal/intake"
	_ "approxima/internal/intake/workbook"
	"approxima/internal/journey"
)

// read gives a line for each journey, "id|name|preconditions|tags|step / step", and then the warnings or the error.
func read(source intake.Source) (journeys, remarks string) {
	file, err := intake.Read(source)
	var incoming []intake.Incoming
	if err == nil {
		incoming, err = file.Journeys([]string{"USER"})
	}
	if fault, failed := errors.AsType[cases.Remark](err); failed {
		return "", fault.In(source.Name)
	}
	var lines []string
	for _, in := range incoming {
		var steps []string
		for _, step := range in.Steps {
			if step.Form != nil {
				step.Text = string(step.Form.Fields)
			}
			steps = append(steps, step.Text)
		}
		lines = append(lines, strings.Join([]string{in.CaseID, in.Name, in.Preconditions, strings.Join(in.Tags, ","), strings.Join(steps, " / ")}, "|"))
	}
	for _, warning := range file.Warnings {
		remarks += warning.In(source.Name) + "\n"
	}
	return strings.Join(lines, "\n"), remarks
}

func expect(t *testing.T, source intake.Source, want string, remarks ...string) {
	t.Helper()
	got, said := read(source)
	if got != want {
		t.Errorf("%s: got\n%s\nwant\n%s\n%s", source.Name, got, want, said)
	}
	for _, remark := range remarks {
		if !strings.Contains(said, remark) {
			t.Errorf("%s: %q is not among\n%s", source.Name, remark, said)
		}
	}
}

func text(name, content string, mapping ...string) intake.Source {
	return intake.Source{Name: name, Data: []byte(content), Map: mapping}
}

func TestTheExportsOfTestManagers(t *testing.T) {
	expect(t, text("qase.csv", `v2.id,title,preconditions,tags,priority,steps_type,steps_actions,steps_result,steps_data,suite_id,suite_parent_id,suite
,,,,,,,,,1,,Shop
,,,,,,,,,2,1,Cart
8,Add,Signed in,smoke,high,classic,"1. ""Click \""Add\""""
2. ""Type the code""","1. """"
2. ""It is\naccepted""","1. """"
2. ""TEN""",2,1,Cart
9,Pay,,,,gherkin,"1. When I pay
2. Then it is paid",,,1,,Shop
`), "8|Add|Signed in|Cart,smoke,Shop|Click \"Add\" / Type the code\nTest data: TEN / Expected: It is\naccepted\n9|Pay||Shop|When I pay / Expected: it is paid",
		"2 rows only name suites", `not imported: "priority"`)

	expect(t, text("xray.csv", `Issue ID,Issue Key,Test Summary,Action,Data,Result,Test Set,Precondition,Issue Type
1,,Nightly,,,,,,testset
2,,The shop is open,,,,,,precondition
3,SH-9,Buy,Open it,,It opens,1,2,
3,,,Pay *now*,card,,,,
`), "SH-9|Buy|The shop is open|Nightly|Open it / Expected: It opens / Pay now\nTest data: card", `xray.csv:2: the row "Nightly" is no case`)

	expect(t, text("tcid.csv", "\uFEFFTCID;Test Summary;Component;Component;Action;Data;Result\n1;Buy;UI;Cart;Open it;;It opens\n1;;;;Pay;;\n"),
		"1|Buy||UI,Cart|Open it / Expected: It opens / Pay")

	expect(t, text("scale.csv", `Key,Name,Folder,Test Script (Step-by-Step) - Step,Test Script (Step-by-Step) - Expected Result,Test Script (Plain Text),Test Script (BDD)
T1,Steps,/Shop/Cart,Open<br>it,Open,,
,,,Close it,Closed,,
T2,Plain,,,,"Open it
Close it",
T3,BDD,,,,,"When I pay
Then it is paid"
`), "T1|Steps||Shop,Cart|Open\nit / Expected: Open / Close it / Expected: Closed\nT2|Plain|||Open it / Close it\nT3|BDD|||When I pay / Expected: it is paid")

	expect(t, text("rail.csv", `ID,Title,Section Hierarchy,Steps,Expected Result,Steps (Step),Steps (Expected Result),Steps (Shared step ID)
C1,Cell,Shop > Cart,all of it,,"1. Open it
2. Pay","1. Open
2. Paid",
C2,Text,,Open it,Open,,,
,,,,,,,7
`), "C1|Cell||Shop,Cart|Open it / Expected: Open / Pay / Expected: Paid\nC2|Text|||Open it / Expected: Open / [shared steps not imported: 7]", `shared steps "7"`)

	expect(t, text("rail.xml", `<suite><sections><section><name>Shop</name><cases><case><id>C1</id><title>Buy</title><priority>Low</priority>
<custom><preconds>Stock</preconds><steps_separated><step><content>Open it
Expected Result: Open</content></step><step><content>Pay</content><additional_info>card</additional_info><expected>![](get/1)</expected></step>
</steps_separated></custom></case></cases></section></sections></suite>`),
		"C1|Buy|Stock|Shop|Open it / Expected: Open / Pay\nTest data: card / Expected: [attachment not imported: get/1]", "1 attachment", `"priority"`)
}

func TestAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Tests")
	err = errors.Join(err, book.SetCellValue("Sheet1", "A1", "Read me"))
	for at, row := range [][]string{
		{"issuekey", "Summary", "TestStep", "Test Data", "Test Result"},
		{"SH-1", "Buy", `Click *Add* and type "_a_"`, "", "See [help|https://shop.test]"}, {"", "", "Pay"},
	} {
		err = errors.Join(err, book.SetSheetRow("Tests", fmt.Sprint("A", at+1), &row))
	}
	var data bytes.Buffer
	if err := errors.Join(err, book.Write(&data)); err != nil {
		t.Fatal(err)
	}
	source := intake.Source{Name: "a.xlsx", Data: data.Bytes()}
	expect(t, source, `SH-1|Buy|||Click Add and type "_a_" / Expected: See help (https://shop.test) / Pay`, `and not "Sheet1"`)
	source.Sheet = "Other"
	expect(t, source, "", `there is no sheet "Other"`)
}

func TestASpreadsheetIsTheSameHoweverItWasSaved(t *testing.T) {
	const plain = "Case ID,Title,Step,Action,Expected,Result\nA1,Buy,1,Click \"Add\",Added,Pass\n,,2,Pay,n/a,Fail\nA2,Leave,1,1. Go 2. Run,Gone,Pass\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	for name, content := range map[string]string{
		"plain": plain, "semicolons": "\uFEFF" + strings.ReplaceAll(plain, ",", ";"), "utf16": wide,
		"crlf": strings.ReplaceAll(plain, "\n", "\r\n,,,\r\n\r\n"), "title": "Tests, spring\n\n" + plain,
		"case": strings.Replace(plain, "Case ID,Title", " CASE_ID , title", 1),
	} {
		expect(t, text(name+".csv", content), "A1|Buy|||Click \"Add\" / Expected: Added / Pay\nA2|Leave|||Go / Run / Expected: Gone", `"Step", "Result"`)
	}
	expect(t, text("own.csv", "Was,Tun,Soll\nKauf,Zahlen,Bezahlt\n", "title=was", "step=Tun", "expected=Soll"), "|Kauf|||Zahlen / Expected: Bezahlt")
	expect(t, text("blocks.csv", "Buy,,\n#,Actions,Expected Result\n1,Pay,Paid\nLeave,,\n#,Actions,Expected Result\n1,Go,\n"), "|Buy|||Pay / Expected: Paid\n|Leave|||Go")
}

func TestWhatCannotBeReadNamesItsCause(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/sheet.xml", UncompressedSize64: intake.MaxUnpacked + 1})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	for cause, source := range map[string]intake.Source{
		"a.csv:1: no column is known to hold the steps": text("a.csv", "Was,Tun\nKauf,Zahlen\n"),
		`each of "Title", "Test name" could be`:         text("a.csv", "Title,Test name,Steps\na,b,c\n"),
		`there is no column "Nom"`:                      text("a.csv", "Title,Steps\na,b\n", "title=Nom"),
		"a.csv:3: a quote":                              text("a.csv", "Title,Steps\na,Click \"b\"\nc,\"d\ne,f\n"),
		"a.csv:2: this row has more cells":              text("a.csv", "Title,Steps\na,b,c\n"),
		"a.csv:2: the text is not UTF-8":                text("a.csv", "Title,Steps\ncaf\xe9,b\n"),
		"a.xml:2: this is not well-formed":              text("a.xml", "<suite>\n<case></suite>"),
		"a.feature:4:":                                  text("a.feature", "Feature: a\nScenario: b\nWhen c\nThereupon d\n"),
		"unpacks to more than 500 MB":                   {Name: "a.xlsx", Data: bomb.Bytes()},
		"larger than 50 MB":                             {Name: "a.csv", Data: make([]byte, intake.MaxFileSize+1)},
	} {
		expect(t, source, "", cause)
	}
}

func TestGherkin(t *testing.T) {
	expect(t, text("a.feature", `@shop
Feature: Shop
  Background:
    Given I am on "/"
  Rule: Forms
    @id:7
    Scenario: Order
      When I fill in the following:
        | Name | Rosa |
      And I fill in "Note" with:
        """
        Ring twice
        """
      And I order these:
        | Lamp | 2 |
      Then the "Cart" table should contain:
        | Item |
        | Lamp |
      And the order is saved
      And I click "Pay"
      Then I click "Done"
    Scenario Outline: Find
      Then I see "<q>"
      Examples:
        | q |
        | a |
        | b |
`), `7|Order||shop,id:7|Given I am on "/" / Set "Name" to "Rosa" / And I fill in "Note" with "Ring twice" / And I order these:
| Lamp | 2 | / {"table":"the \"Cart\" table","rows":[["Item"],["Lamp"]],"match":"contains"} / Expected: the order is saved / And I click "Pay" / Expected: I click "Done"
|Find (a)||shop|Given I am on "/" / Expected: I see "a"
|Find (b)||shop|Given I am on "/" / Expected: I see "b"`)
	expect(t, text("de.feature", "# language: de\nFunktionalität: Laden\nSzenario: Kauf\nWenn ich zahle\nDann ist es bezahlt\n"), "|Kauf|||Wenn ich zahle / Expected: ist es bezahlt")
}

func TestMarkdownAndText(t *testing.T) {
	expect(t, text("one.md", "---\nname: Buy\nkey: T-1\nlabels: [smoke]\nowner: web\n---\n## T-1: Buying\n**Step 1**\n\nAbout it\n\n1\\. Open\n1\\. Pay\n\n_Related ticket(s):_\n\n- X-1\n\n**Expected**\n\n- Paid\n"),
		"T-1|Buy||smoke|Open / Pay / Expected: Paid", `"owner"`)
	expect(t, text("many.md", `# Shop
## Preconditions
- Stock
## TC-1: Add
1. Click **Add**
   - Expected: Added
1. Pay
Expected results:
- Paid

It is quick.
## Paired
1. Open
2. Pay
### Expected
1. Open
2. Paid
## Table
| # | Action | Expected |
|---|---|---|
| 1 | Go | Gone |
## Ideas
None.
`), "TC-1|Add|Stock||Click **Add** / Expected: Added / Pay / Expected: Paid / Expected: It is quick.\n"+
		"|Paired|Stock||Open / Expected: Open / Pay / Expected: Paid\n|Table|Stock||Go / Expected: Gone", `"Ideas" has no list of steps`)
	expect(t, text("rows.md", "| ID | Title | Steps | Expected |\n|-|-|-|-|\n| A1 | Buy | Pay | Paid |\n| A2 | Leave | Go | |\n"), "A1|Buy|||Pay / Expected: Paid\nA2|Leave|||Go")
	expect(t, text("bare.txt", "Go to /\n# why\nClick \"Buy\"\nExpected: Bought\n"), `|bare|||Go to / / Click "Buy" / Expected: Bought`)
	expect(t, text("two.txt", "Buying\n1. Pay\n\nLeaving\n1) Go\nThat is all\n"), "|Buying|||Pay\n|Leaving|||Go", `two.txt:6: "That is all" is in no list`)
}

func TestTextThatLooksLikeAVariableStaysText(t *testing.T) {
	const typed = `$5 $NAME ${A b} $$X {{x}} ${{y}} $${{z}}`
	got, remarks := read(text("a.txt", "Type "+typed+" for $USER"))
	filled := journey.Substitute(got, func(string) (string, bool) { return "Rosa", true })
	if want := "|a|||Type " + typed + " for Rosa"; filled != want || !strings.Contains(remarks, "$NAME") {
		t.Errorf("got %s with %s, want %s", filled, remarks, want)
	}
}
