package intake_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"approxima/internal/cases"
	"approxima/internal/intake"
	"approxima/internal/journey"
	"approxima/internal/project"
)

// mustImportOrExplain wants a remark, or journeys that a file can hold, in which every expected result is still one.
func mustImportOrExplain(t *testing.T, source intake.Source) {
	t.Helper()
	file, err := intake.Read(source)
	var incoming []intake.Incoming
	if err == nil {
		incoming, err = file.Journeys(nil)
	}
	if err != nil {
		if remark, _ := errors.AsType[cases.Remark](err); remark.Text == "" {
			t.Fatalf("%s %q gives %#v", source.Name, source.Data, err)
		}
		return
	}
	for _, in := range incoming {
		rendered := project.RenderDocument(in.Document)
		if again, err := project.ReadDocument(in.Name+".yaml", rendered); in.Name != "" && (err != nil || !reflect.DeepEqual(again, in.Document)) {
			t.Fatalf("%s %q gives %q, which reads as %q, %v", source.Name, source.Data, rendered, project.RenderDocument(again), err)
		}
		checks := 0
		for _, step := range in.Steps {
			if step.Form != nil || strings.HasPrefix(step.Text, strings.TrimSpace(journey.ExpectedLabel)) {
				checks++
			}
		}
		if checks < in.Checks {
			t.Fatalf("%s %q has %d expected results, and gives %q", source.Name, source.Data, in.Checks, rendered)
		}
	}
}

func FuzzMarkdownAndText(f *testing.F) {
	f.Add("---\nname: Buy\nlabels: [smoke]\nexpected: {a: [b]}\n---\n## T-1: Buying\n**Step 1**\n\n1\\. Open<br>it\n1\\. Pay $NOW\n\n**Expected**\n\n- Paid <!-- a -->\n")
	f.Add("# Shop\n## Preconditions\n- Stock\n## TC-1: Add\n1. Click **Add**\n   - Expected: Added\n2. Pay\nExpected: all of these\n- Paid\n\n```\ncode\n```\n- Expected:\n### Mobile\n> Hi\n")
	f.Add("| ID | Title | Steps | Data | Expected | Own |\n|-|-|-|-|-|-|\n| A1 | Buy | 1. Go 2. Pay | card | 1. There 2. Paid | x |\n| A2 | Leave | Go | |\n")
	f.Add("Buying\n1. Pay\n   now\n\nLeaving:\nSteps:\nGo to /\n# why\nTest data: a\nExpected: Gone\n")
	f.Fuzz(func(t *testing.T, content string) {
		mustImportOrExplain(t, text("a.md", content))
		mustImportOrExplain(t, text("a.txt", content))
	})
}

func FuzzGherkin(f *testing.F) {
	f.Add("@shop\nFeature: Shop\nBackground:\nGiven I am on \"/\"\nRule: A\n@id:7\nScenario: B\nWhen I fill in the following:\n| Name | Rosa |\nAnd I type:\n\"\"\"\nHi\n\"\"\"\nThen the table should contain:\n| Item |\n| Lamp |\n* it is saved\n")
	f.Add("Feature:\nScenario Outline: Find\nWhen I enter:\n| field | value |\n| <q> | $A |\nThen I see \"<q>\"\nExamples:\n| q |\n| a |\n")
	f.Add("# language: de\nFunktionalität: Laden\nSzenario: Kauf\nWenn ich zahle\nDann ist es bezahlt\n")
	f.Fuzz(func(t *testing.T, content string) { mustImportOrExplain(t, text("a.feature", content)) })
}

func FuzzExportsOfTestManagers(f *testing.F) {
	f.Add("v2.id,title,steps_type,steps_actions,steps_result,steps_data,suite_id,suite_parent_id,suite\n,,,,,,1,,Shop\n8,Add,classic,\"1. \"\"Go\"\"\n2. \"\"Pay\"\"\",\"2. \"\"Paid\"\"\",,2,1,Cart\n9,Pay,gherkin,1. When I pay,,,1,,Shop\n")
	f.Add("Issue ID,Test Summary,Action,Data,Result,Test Set,Precondition,Issue Type\n1,Nightly,,,,,,testset\n3,Buy,Pay *now*,card,[a|/b] !c.png!,1,2,\n")
	f.Add("Key,Name,Folder,Test Script (Step-by-Step) - Step,Test Script (Step-by-Step) - Expected Result,Test Script (BDD)\nT1,A,/B,Open<br>it,Open,\nT3,C,,,,\"When I pay\nThen it is paid\"\n")
	f.Add("ID,Title,Steps,Expected Result,Steps (Step),Steps (Expected Result),Steps (Shared step ID)\nC1,A,,Done,1. Go,1. There,\n,,,,,,7\n")
	f.Add("sep=;\nBuy;;\n#;Actions;Expected Result\n1;Click \"Pay\";Paid\nLeave;;\n#;Actions;Expected Result\n1;Go;\n")
	f.Add("<section><name>A</name><case><id>C1</id><title>B</title><custom><steps>Go</steps><steps_separated><step><content>Pay</content><expected>![](a)</expected></step></steps_separated></custom></case></section>")
	f.Fuzz(func(t *testing.T, content string) {
		if strings.HasPrefix(content, "<") {
			mustImportOrExplain(t, text("a.xml", content))
		} else {
			mustImportOrExplain(t, text("a.csv", content))
		}
	})
}
