package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"approxima/internal/journey"
)

func play(p *Progress, run int, result journey.Result) {
	p.Event(run, journey.Started{Name: result.Name, Steps: len(result.Steps)})
	for i, step := range result.Steps {
		p.Event(run, journey.StepStarted{Index: i, Text: step.Text})
		p.Event(run, journey.Captioned{Index: i, Caption: step.Reason})
	}
	p.Event(run, journey.Ended{Result: result})
}

var erasure = regexp.MustCompile(`\r\x1b\[(\d*)A\x1b\[J`)

// screen is what a terminal shows after output.
func screen(output string) string {
	pieces := erasure.Split(output, -1)
	shown := pieces[0]
	for i, match := range erasure.FindAllStringSubmatch(output, -1) {
		up, _ := strconv.Atoi(match[1])
		lines := strings.SplitAfter(shown, "\n")
		shown = strings.Join(lines[:len(lines)-1-max(1, up)], "") + pieces[i+1]
	}
	return ansi.Strip(shown)
}

func TestProgressEndsAsATranscript(t *testing.T) {
	const want = `✓ A  passed  412ms  a.yaml
  ✓ 1 Click Buy  (literal)

✗ B  failed  1.5s  b.yaml
  ✓ 1 Click Buy
  ✗ 2 The total is "$18"
      at          skills/pay.yaml:7 (skill "Pay")
      reason      saw $20
      expected    $18
      seen        $20
      where       the summary
      waited for  POST /cart
      candidates  · Subtotal
                  · Total due
      screenshot  out/shot
  - 1 step skipped

? C  no verdict  0ms
  reason      the app is unreachable
  - 1 step skipped

✗ B  Step 2: saw $20
? C  the app is unreachable

3 journeys in 2.0s: 1 failed, 1 with no verdict, 1 passed
`
	for _, live := range []bool{false, true} {
		var out strings.Builder
		results := []journey.Result{passedRun("A"), failedRun("B", "$20"), unstartedRun("C")}
		progress := NewProgress(&out, live, 3, func(key string) string { return "out/" + key })
		play(progress, 0, results[0])
		play(progress, 1, results[1])
		progress.Finish(results, 2*time.Second)
		got := out.String()
		if live {
			got = screen(got)
		}
		if got != want {
			t.Errorf("live=%v printed\n%s", live, got)
		}
	}
}

func TestLiveAreaShowsTheCurrentStep(t *testing.T) {
	var out strings.Builder
	progress := NewProgress(&out, true, 4, nil)
	progress.Event(2, journey.Started{Name: "Buy", Steps: 9})
	progress.Event(2, journey.StepStarted{Index: 1, Text: "Pay"})
	progress.Event(2, journey.Captioned{Index: 1, Caption: `Click "Pay"`})
	if got, want := screen(out.String()), "▸ Buy  2/9\n    Pay\n    Click \"Pay\"\n0 of 4 done, 1 running\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLiveAreaFitsTheTerminal(t *testing.T) {
	progress := NewProgress(&strings.Builder{}, true, 30, nil)
	for run := range 30 {
		progress.Event(run, journey.Started{Name: strings.Repeat("購入", 40)})
		for _, size := range [][2]int{{80, 24}, {20, 5}, {2, 2}} {
			lines := progress.liveLines(size[0], size[1])
			if len(lines) >= size[1] || ansi.StringWidth(lines[0]) >= size[0] {
				t.Fatalf("%q does not fit %v", lines, size)
			}
		}
	}
}

func TestNoColor(t *testing.T) {
	for value, wantColour := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", value)
		var out strings.Builder
		play(NewProgress(&out, true, 1, nil), 0, failedRun("B", "$20"))
		if got := regexp.MustCompile(`\x1b\[\d*m`).MatchString(out.String()); got != wantColour {
			t.Errorf("NO_COLOR=%q: coloured is %v", value, got)
		}
	}
}

func TestPageTextCannotDriveTheTerminal(t *testing.T) {
	ours := regexp.MustCompile(`\r\x1b\[\d*A\x1b\[J|\x1b\[\?7[hl]|\x1b\[\d*m|\n`)
	for _, live := range []bool{false, true} {
		var out strings.Builder
		result := failedRun(hostile, hostile)
		result.File, result.Steps[0].Text = hostile, hostile
		progress := NewProgress(&out, live, 2, func(string) string { return hostile })
		play(progress, 0, result)
		progress.Finish([]journey.Result{result, result}, 0)
		rest := ours.ReplaceAllString(out.String(), "")
		if strings.ContainsFunc(rest, unicode.IsControl) || strings.Contains(rest, "\u202e") ||
			regexp.MustCompile(`(?m)^\s*::`).MatchString(out.String()) || !strings.Contains(rest, `\x1b[2J`) {
			t.Errorf("live=%v printed %q", live, out.String())
		}
	}
}

func TestConcurrentJourneysStayTogether(t *testing.T) {
	var out strings.Builder
	progress := NewProgress(&out, false, 50, nil)
	var group sync.WaitGroup
	for run := range 50 {
		group.Go(func() { play(progress, run, passedRun(fmt.Sprint("J", run))) })
	}
	group.Wait()
	for run := range 50 {
		if block := fmt.Sprintf("✓ J%d  passed  412ms  a.yaml\n  ✓ 1 Click Buy  (literal)\n\n", run); strings.Count(out.String(), block) != 1 {
			t.Errorf("no single %q", block)
		}
	}
}
