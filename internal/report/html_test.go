package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image/jpeg"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"approxima/internal/journey"
)

func parsedPage(t *testing.T, budget int, stored artifacts, results ...journey.Result) *goquery.Document {
	t.Helper()
	var out bytes.Buffer
	if err := writePage(&out, results, stored.read, budget); err != nil {
		t.Fatal(err)
	}
	if out.Len() > budget {
		t.Errorf("the page has %d bytes, over its budget of %d", out.Len(), budget)
	}
	page, err := goquery.NewDocumentFromReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func expectTexts(t *testing.T, found *goquery.Selection, want ...string) {
	t.Helper()
	if got := found.Map(func(_ int, s *goquery.Selection) string { return s.Text() }); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPagePutsFailuresFirstAndOpen(t *testing.T) {
	stored := busyArtifacts(0)
	page := parsedPage(t, reportBytes, stored, passedRun("A"), unstartedRun("B"), failedRun("C", "$20"))
	expectTexts(t, page.Find("title"), "1 of 3 journeys failed · Approxima")
	expectTexts(t, page.Find("h2"), "C", "B", "A")
	expectTexts(t, page.Find("[open] h2"), "C", "B")
	expectTexts(t, page.Find(".why dd"), `skills/pay.yaml:7 (skill "Pay")`, "saw $20", "$18", "$20", "the summary",
		"POST /cart", "Subtotal", "Total due", "the app is unreachable")
	if page.Find(".shot img").AttrOr("src", "") != "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(stored["shot"]) {
		t.Error("the screenshot was changed, though there was room for it")
	}
}

func TestPageIsInertAndSelfContained(t *testing.T) {
	result := failedRun(hostile, hostile)
	result.Steps[1].Evidence[0].Picture, result.ConsoleLog = "0", "console"
	stored := busyArtifacts(1)
	stored["console"] = []byte(`{"level":"<script>","text":"<img src=x>"}`)
	page := parsedPage(t, reportBytes, stored, result)
	if active := page.Find(`script, [style], [src]:not([src^="data:image/"]), [href]:not([href^="#"])`); active.Length() > 0 {
		t.Errorf("the page has a live %s", goquery.NodeName(active))
	}
	if !strings.Contains(page.Find("h2").Text(), "<script>alert(1)</script>") {
		t.Errorf("the name reads %q", page.Find("h2").Text())
	}
	hash := sha256.Sum256([]byte(page.Find("style").Text()))
	policy := page.Find("[http-equiv=Content-Security-Policy]").AttrOr("content", "")
	if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, base64.StdEncoding.EncodeToString(hash[:])) {
		t.Errorf("the policy %q does not allow just the page's style", policy)
	}
}

func TestFilmDropsRepeatsAndNotesDamage(t *testing.T) {
	one, other := busyPicture(1), busyPicture(2)
	stored := artifacts{"0": one, "1": one, "2": []byte("<svg/>"), "4": other, "5": other}
	page := parsedPage(t, reportBytes, stored, longRun(6, journey.Failed))
	expectTexts(t, page.Find(".film b"), "1", "5", "6")
	expectTexts(t, page.Find(".note"), "2 pictures could not be read.")
	for _, link := range page.Find(".next, .previous").EachIter() {
		if target := link.AttrOr("href", ""); page.Find("figure"+target).Length() != 1 {
			t.Errorf("%s leads nowhere", target)
		}
	}
}

func TestLogsKeepEarlyErrorsAndLateLines(t *testing.T) {
	result := passedRun("A")
	result.ConsoleLog, result.NetworkLog = "console", "network"
	console := `{"level":"error","text":"early"}` + "\n"
	for i := range 1000 {
		console += fmt.Sprintf(`{"level":"log","text":"line %d"}`+"\n", i)
	}
	page := parsedPage(t, reportBytes, artifacts{
		"console": []byte(console), "network": []byte(`{"method":"GET","url":"/a","status":503}` + "\n" + `{"meth`),
	}, result)
	expectTexts(t, page.Find("tr.failed td:nth-child(3)"), "early", "GET /a")
	expectTexts(t, page.Find("tr:last-child td:nth-child(3)"), "line 999", "GET /a")
	expectTexts(t, page.Find(".note"),
		"The latest 200 of 1001 lines, with errors kept first.", "Some or all of this log could not be read.")
}

func TestLongJourneysKeepTheirEndingWithinTheBudget(t *testing.T) {
	wordy := failedRun(strings.Repeat("<", 1<<20), strings.Repeat("&", 1<<20))
	results := []journey.Result{longRun(2000, journey.Passed), longRun(2000, journey.Failed), wordy, longRun(10, journey.Passed)}
	// The share that these would have among a hundred.
	page := parsedPage(t, reportBytes/100*len(results), busyArtifacts(2000), results...)
	for id, last := range map[string]string{"#j0": "2000", "#j2": "2000", "#j3": "10"} {
		expectTexts(t, page.Find(id+" .film b").Last(), last)
		expectTexts(t, page.Find(id+" .row b").Last(), last)
	}
	if notes := page.Find("#j0 .note").Text(); !strings.Contains(notes, "pictures left out") || !strings.Contains(notes, "steps left out") {
		t.Errorf("the notes read %q", notes)
	}
	for _, picture := range page.Find("img").EachIter() {
		_, encoded, _ := strings.Cut(picture.AttrOr("src", ""), ",")
		if _, err := jpeg.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))); err != nil {
			t.Error(err)
		}
	}
}

func TestFairShare(t *testing.T) {
	if got := fairShare([]int{90, 10, 50}, 100); got != 45 {
		t.Errorf("got %d, want 45", got)
	}
	if got := fairShare([]int{60, 10}, 100); got < 60 {
		t.Errorf("got %d, though everything fits", got)
	}
}

func BenchmarkHundredJourneys(b *testing.B) {
	stored := busyArtifacts(2000)
	for _, steps := range []int{10, 2000} {
		results := slices.Repeat([]journey.Result{longRun(steps, journey.Passed)}, 100)
		b.Run(fmt.Sprint(steps, "steps"), func(b *testing.B) {
			for b.Loop() {
				out := &meter{w: io.Discard, limit: 20_000_000}
				if err := WriteHTML(out, results, stored.read); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(out.written)/1e6, "MB")
			}
		})
	}
}
