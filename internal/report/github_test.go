package report

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"approxima/internal/journey"
)

func TestAnnotationsKeepAPagesTextInTheirMessage(t *testing.T) {
	failed, excused, flaky := failedRun("a,b::c 100%", hostile+"%0A##[error]"), failedRun("Excused", "1"), passedRun("Flaky")
	failed.Steps[1].Steps = []journey.StepResult{{Text: "Inner", Status: journey.Failed, Origin: journey.Origin{File: "x,y.yaml", Line: 9}}}
	excused.Quarantined, flaky.Flaky, flaky.Attempts = true, true, []journey.Result{failedRun("Flaky", "at first")}
	found := Annotations([]journey.Result{passedRun("Fine"), failed, excused, flaky}, func(file string) string { return "tests/" + file })
	if len(found) != 3 || found[0].Warning || !found[1].Warning || !found[2].Warning || !strings.Contains(found[2].Message, "at first") {
		t.Fatalf("got %+v", found)
	}
	line := found[0].String()
	if !strings.HasPrefix(line, "::error file=tests/x%2Cy.yaml,line=9,title=a%2Cb%3A%3Ac 100%25%3A failed::step: Inner%0A") ||
		strings.ContainsAny(line, "\r\n\x1b") || strings.Contains(line, "##[") {
		t.Errorf("got %q", line)
	}
}

func TestASummaryFitsAndHoldsOnlyText(t *testing.T) {
	var results []journey.Result
	for range 100 {
		results = append(results, passedRun("Fine"))
	}
	results = append(results, failedRun("<img src=x>", hostile+"\n\n[link](x)"))
	var out strings.Builder
	if err := WriteSummary(&out, results, 4000); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	page, _ := goquery.NewDocumentFromReader(strings.NewReader(text))
	table := text[strings.Index(text, "<table>"):strings.Index(text, "</table>")]
	if len(text) > 4000 || !strings.Contains(text, "did not fit") || strings.Contains(table, "\n\n") ||
		page.Find("img, script").Length() > 0 || page.Find("code").First().Text() != "<img src=x>" {
		t.Errorf("got %s", text)
	}
	if WriteSummary(&out, results, 10) == nil || out.String() != text {
		t.Error("it wrote where there was no room")
	}
}
