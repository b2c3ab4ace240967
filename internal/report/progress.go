package report

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"approxima/internal/journey"
)

// Progress shows a run as it happens. Each journey is printed in one piece when
// it ends. When live, the running ones are redrawn below the finished ones.
type Progress struct {
	w     io.Writer
	live  bool
	total int
	style transcript

	mu       sync.Mutex
	running  map[int]*runningJourney
	printed  map[int]bool
	drawn    int // lines of the live area now on screen
	finished bool
	waiting  string
}

type runningJourney struct {
	name, text, caption string
	step, steps         int
}

// NewProgress shows total journeys on w, which must be a terminal if live is set.
// Locate turns an artifact key into a path that the reader can open. It may be nil.
func NewProgress(w io.Writer, live bool, total int, locate func(key string) string) *Progress {
	return &Progress{
		w: w, live: live, total: total,
		style:   transcript{coloured: live && os.Getenv("NO_COLOR") == "", locate: locate},
		running: map[int]*runningJourney{},
		printed: map[int]bool{},
	}
}

// NameData has the commands that it proposes name a data folder. Call it before any event.
func (p *Progress) NameData(folder string) { p.style.data = folder }

// Event takes what happened in the journey at index run. It may be called concurrently.
func (p *Progress) Event(run int, e journey.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished || p.printed[run] {
		return
	}
	current := p.running[run]
	if current == nil {
		current = &runningJourney{}
	}
	switch e := e.(type) {
	case journey.Started:
		p.running[run] = &runningJourney{name: e.Name, steps: e.Steps}
	case journey.StepStarted:
		current.step, current.text, current.caption = e.Index+1, e.Text, ""
	case journey.Captioned:
		current.caption = e.Caption
	case journey.Ended:
		delete(p.running, run)
		p.printed[run] = true
		p.show(p.style.journey(e.Result))
		return
	default:
		return
	}
	p.show("")
}

// Waiting shows why the remaining journeys do not start, until it is called with "".
func (p *Progress) Waiting(why string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if why != p.waiting {
		p.waiting = why
		p.show("")
	}
}

// Finish prints the journeys that have not been shown, and then the totals.
// Results are indexed like the runs of Event.
func (p *Progress) Finish(results []journey.Result, elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	var rest strings.Builder
	for run, result := range results {
		if !p.printed[run] {
			rest.WriteString(p.style.journey(result))
		}
	}
	p.show(rest.String() + p.style.summary(results, elapsed))
}

// WriteTotals ends as a run does, for results from elsewhere. It shows in full only those that need attention.
func WriteTotals(w io.Writer, results []journey.Result, locate func(key string) string) {
	style := transcript{locate: locate}
	for _, result := range results {
		if Troubled(result.Status) {
			fmt.Fprint(w, style.journey(result))
		}
	}
	fmt.Fprint(w, style.summary(results, time.Duration(headOf(results).ElapsedMS)*time.Millisecond))
}

// show prints text for good and redraws the live area, in one write so that nothing flickers.
func (p *Progress) show(text string) {
	if p.drawn > 0 {
		text = "\r" + ansi.CursorUp(p.drawn) + ansi.EraseScreenBelow + text
		p.drawn = 0
	}
	if p.live && !p.finished {
		lines := p.liveLines(p.size())
		p.drawn = len(lines)
		// Terminals disagree on the width of emoji, and a wrapped line would outlive its redraw.
		text += ansi.ResetModeAutoWrap + strings.Join(lines, "\n") + "\n" + ansi.SetModeAutoWrap
	}
	if text != "" {
		fmt.Fprint(p.w, text)
	}
}

func (p *Progress) size() (width, height int) {
	if file, isFile := p.w.(*os.File); isFile {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 && height > 0 {
			return width, height
		}
	}
	return 80, 24
}

// liveLines fits the screen, because lines that have scrolled away cannot be erased.
func (p *Progress) liveLines(width, height int) []string {
	const linesEach = 3
	room := height - 2 // less the count and the cursor's line
	text := func(text string) string { return OneLine(clip(text, lineLetters)) }
	var lines []string
	for _, run := range slices.Sorted(maps.Keys(p.running)) {
		current := p.running[run]
		head := p.style.paint(cyan, "▸ ") + p.style.paint(bold, text(current.name)) +
			p.style.paint(dim, fmt.Sprintf("  %d/%d", current.step, current.steps))
		switch {
		case len(p.running)*linesEach <= room:
			lines = append(lines, head, "    "+text(current.text), "    "+p.style.paint(dim, text(current.caption)))
		case len(lines) < room:
			lines = append(lines, head+"  "+text(current.text))
		}
	}
	lines = append(lines, p.style.paint(dim, fmt.Sprintf("%d of %d done, %d running", len(p.printed), p.total, len(p.running))))
	if p.waiting != "" {
		lines[len(lines)-1] += p.style.paint(dim, ". "+text(p.waiting))
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	return lines
}
