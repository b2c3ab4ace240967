package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // The page's template and style sheet.
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"
	"time"

	"approxima/internal/journey"
)

// The size of the HTML report, in bytes.
const (
	// reportBytes is shared by up to a hundred journeys. It leaves a margin below 20 MB.
	reportBytes = 19_000_000
	// journeyBytes is the most that one journey takes, and so bounds what is held in memory.
	journeyBytes = 4_000_000
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	page = template.Must(template.New("page").Funcs(template.FuncMap{
		"word": word, "duration": duration, "plural": Counted, "troubled": Troubled,
		"mark": func(status journey.Status) string { return marks[status] },
	}).Parse(pageSource))
)

type headView struct {
	Policy    string
	Style     template.CSS
	Status    journey.Status
	Headline  string
	Caveat    string
	Flakiness []journey.Flakiness
	Totals    []totalView
	Steps     int
	Tally     tally
	Started   time.Time
	ElapsedMS int64
	// Order has one entry per journey, for the strip that links to them.
	Order []journey.Result
}

type totalView struct {
	Status journey.Status
	Count  int
}

// WriteHTML writes one page that needs no other file and no script. Read returns
// the artifact with a key; one that cannot be read is noted and left out.
func WriteHTML(w io.Writer, results []journey.Result, read func(key string) ([]byte, error)) error {
	if err := writePage(w, results, read, reportBytes*max(100, len(results))/100); err != nil {
		return fmt.Errorf("write the HTML report: %w", err)
	}
	return nil
}

func writePage(w io.Writer, results []journey.Result, read readArtifact, budget int) error {
	flakiness := journey.FlakinessOf(results)
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b journey.Result) int {
		return slices.Index(statuses, a.Status) - slices.Index(statuses, b.Status)
	})
	buffered := bufio.NewWriter(w)
	out := &meter{w: buffered}
	head := headOf(results)
	head.Flakiness = flakiness
	if err := page.ExecuteTemplate(out, "head", head); err != nil {
		return err
	}
	results = unfolded(results)
	weights := 0
	for _, result := range results {
		weights += weight(result)
	}
	for i, result := range results {
		// What one journey leaves unspent goes to those after it.
		allowance := min(journeyBytes, (budget-out.written)/weights*weight(result))
		weights -= weight(result)
		view, err := fitJourney(i, result, read, allowance)
		if err != nil {
			return err
		}
		view.Open = Troubled(result.Status) || len(results) == 1
		if err := page.ExecuteTemplate(out, "journey", view); err != nil {
			return err
		}
	}
	if err := page.ExecuteTemplate(out, "foot", nil); err != nil {
		return err
	}
	return buffered.Flush()
}

// weight gives more of the budget to the journeys that people will study.
func weight(result journey.Result) int {
	if Troubled(result.Status) {
		return 4
	}
	return 1
}

// fitJourney spends at most half of the allowance on words, and the rest on pictures.
func fitJourney(id int, result journey.Result, read readArtifact, allowance int) (journeyView, error) {
	logs := briefLogs(result, read)
	for level := fullDetail; ; level = level.less() {
		view := level.journey(id, result, logs)
		words := &meter{w: io.Discard, limit: max(1, allowance/2)}
		err := page.ExecuteTemplate(words, "journey", view)
		if err != nil && !errors.Is(err, errOverLimit) {
			return view, err
		}
		if err == nil || level == level.less() {
			view.Film = makeFilm(id, result, read, allowance-words.written)
			return view, nil
		}
	}
}

func headOf(results []journey.Result) headView {
	styleHash := sha256.Sum256([]byte(pageStyle))
	head := headView{
		Policy: "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; style-src 'sha256-" +
			base64.StdEncoding.EncodeToString(styleHash[:]) + "'",
		Style:    template.CSS(pageStyle),
		Status:   overall(results),
		Headline: headline(results),
		Caveat:   caveat(results),
		Tally:    tallyOf(results),
	}
	if journey.OnlyQuarantined(results) {
		head.Status = journey.Indeterminate
	}
	for _, status := range statuses {
		if number := count(results, status); number > 0 {
			head.Totals = append(head.Totals, totalView{status, number})
		}
	}
	var ended time.Time
	for _, result := range unfolded(results) {
		head.Order = append(head.Order, journey.Result{Name: clip(result.Name, 80), Status: result.Status})
		head.Steps += reachedSteps(result)
		if result.StartedAt.IsZero() {
			continue
		}
		if head.Started.IsZero() || result.StartedAt.Before(head.Started) {
			head.Started = result.StartedAt
		}
		if end := result.StartedAt.Add(time.Duration(result.DurationMS) * time.Millisecond); end.After(ended) {
			ended = end
		}
	}
	head.ElapsedMS = ended.Sub(head.Started).Milliseconds()
	return head
}

func headline(results []journey.Result) string {
	if journey.OnlyQuarantined(results) {
		return "Only quarantined journeys ran"
	}
	results = counting(results)
	all := Counted(len(results), noun(results))
	switch overall(results) {
	case journey.Passed:
		return all + " passed"
	case journey.Skipped:
		return "Nothing to run"
	case journey.Failed:
		return fmt.Sprintf("%d of %s failed", count(results, journey.Failed), all)
	default:
		return fmt.Sprintf("No verdict for %d of %s", len(results)-count(results, journey.Passed), all)
	}
}

var errOverLimit = errors.New("over the limit")

// meter counts what passes through it, and stops the writer at limit if there is one.
type meter struct {
	w              io.Writer
	written, limit int
}

func (m *meter) Write(data []byte) (int, error) {
	m.written += len(data)
	if m.limit > 0 && m.written > m.limit {
		return 0, errOverLimit
	}
	return m.w.Write(data)
}
