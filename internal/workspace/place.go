package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/skills"
)

// place is where a sentence is written: an entry's path, and a row of it.
type place struct {
	path string
	row  int
}

// traced is a journey with its skills expanded, whose sentences lead back to their places.
// A stored step has no line, so its row travels through the expansion as one.
type traced struct{ journey.Journey }

// firstLine keeps catalog.ClosingCheckRow clear of line 0, which is that of a start, a goal or a task.
const firstLine = 2

func withRows(j journey.Journey, written catalog.Document) journey.Journey {
	rows := written.Rows()
	// A skill's start comes before the steps that were written.
	for _, list := range [][]journey.Step{j.Steps[len(j.Steps)-len(written.Steps):], j.After} {
		for step := range journey.Walk(list) {
			step.Origin.Line, rows = firstLine+rows[0], rows[1:]
		}
	}
	j.Expect.Origin.Line = firstLine + catalog.ClosingCheckRow
	return j
}

func (l library) trace(entry catalog.Entry) (traced, error) {
	j := withRows(project.JourneyOf(entry.Document, entry.Path), entry.Document)
	lookup := func(key string) (journey.Journey, bool) {
		skill, found := l.find(key)
		return withRows(project.SkillOf(skill.Document, skill.Path), skill.Document), found
	}
	var err, fault error
	j.Steps, err = skills.Expand(j.Steps, lookup)
	j.After, fault = skills.Expand(j.After, lookup)
	return traced{j}, cmp.Or(err, fault)
}

func placeOf(step journey.Step) (at place, hasRow bool) {
	return place{step.Origin.File, step.Origin.Line - firstLine}, step.Origin.Line != 0
}

// placesOf finds where the sentences of a run, by their index, are written now. It leaves out those that have changed.
func (t traced) placesOf(ran journey.Journey) map[int]place {
	identities := func(j journey.Journey) (all []string) {
		for _, step := range j.Recordable() {
			all = append(all, step.Origin.File+"\x00"+step.Text)
		}
		return all
	}
	sentences, places := t.Recordable(), map[int]place{}
	for then, now := range follow(identities(ran), identities(t.Journey)) {
		if at, hasRow := placeOf(sentences[now]); hasRow && !t.IsTask(now) {
			places[then] = at
		}
	}
	return places
}

// follow says where the lines of before are in after, moved or not. It leaves out one that is gone,
// or that cannot be told from a twin beside it which came or went.
func follow(before, after []string) map[int]int {
	moved, arrived := map[int]int{}, map[string][]int{}
	var left []int
	from, to := 0, 0
	for _, edit := range append(editsBetween(before, after), lcs.Diff{Start: len(before), ReplStart: len(after)}) {
		for ; from < edit.Start; from, to = from+1, to+1 {
			moved[from] = to
		}
		for ; from < edit.End; from++ {
			left = append(left, from)
		}
		for ; to < edit.ReplEnd; to++ {
			arrived[after[to]] = append(arrived[after[to]], to)
		}
	}
	for _, index := range left {
		if places := arrived[before[index]]; len(places) > 0 {
			moved[index], arrived[before[index]] = places[0], places[1:]
		}
	}
	if len(before) != len(after) {
		twinsBefore, twinsAfter := twinsInARow(before), twinsInARow(after)
		timesBefore, timesAfter := tally(before), tally(after)
		for from, to := range moved {
			if twinsBefore[from] != twinsAfter[to] && timesBefore[before[from]] != timesAfter[before[from]] {
				delete(moved, from)
			}
		}
	}
	return moved
}

// editsBetween keeps the common ends in place, where the search alone might pair a line with its twin.
func editsBetween(before, after []string) []lcs.Diff {
	head, tail, shorter := 0, 0, min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	edits := lcs.DiffLines(before[head:len(before)-tail], after[head:len(after)-tail])
	for i, edit := range edits {
		edits[i] = lcs.Diff{Start: head + edit.Start, End: head + edit.End, ReplStart: head + edit.ReplStart, ReplEnd: head + edit.ReplEnd}
	}
	return edits
}

// twinsInARow has, for each line, the length of the run of equal lines that it stands in.
func twinsInARow(lines []string) []int {
	var lengths []int
	for start, end := 0, 1; start < len(lines); end++ {
		if end == len(lines) || lines[end] != lines[start] {
			lengths, start = append(lengths, slices.Repeat([]int{end - start}, end-start)...), end
		}
	}
	return lengths
}

func tally(lines []string) map[string]int {
	times := map[string]int{}
	for _, line := range lines {
		times[line]++
	}
	return times
}

// followSuggestions moves an entry's suggestions to the rows that their steps are about to have, and withdraws the rest.
func (w *Workspace) followSuggestions(ctx context.Context, next catalog.Entry) error {
	open, err := w.store.SuggestionsOn(ctx, next.ID)
	if err != nil || len(open) == 0 {
		return err
	}
	current, err := w.store.Entry(ctx, next.ID)
	if err != nil {
		return err
	}
	texts := func(d catalog.Document) []string {
		// A skill's row has no text, so its name may change without moving anything.
		var all []string
		for _, step := range d.AllSteps() {
			all = append(all, step.Text)
		}
		return all
	}
	rows := asRows(follow(texts(current.Document), texts(next.Document)), current.Document, next.Document)
	if current.Expect == next.Expect {
		rows[catalog.ClosingCheckRow] = catalog.ClosingCheckRow
	}
	return w.store.PutSuggestions(ctx, next.ID, movedTo(rows, open))
}

// asRows turns where steps went, by their places in AllSteps, into where their rows did.
func asRows(moved map[int]int, before, after catalog.Document) map[int]int {
	rows, old, now := map[int]int{}, before.Rows(), after.Rows()
	for from, to := range moved {
		rows[old[from]] = now[to]
	}
	return rows
}

// movedTo drops the suggestions whose row has no new one.
func movedTo(rows map[int]int, suggestions []catalog.OpenSuggestion) (kept []catalog.OpenSuggestion) {
	for _, suggestion := range suggestions {
		if row, stays := rows[suggestion.Row]; stays {
			suggestion.Row = row
			kept = append(kept, suggestion)
		}
	}
	return kept
}
