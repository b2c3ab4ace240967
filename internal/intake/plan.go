package intake

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/cases"
	"approxima/internal/catalog"
)

// Origin is what is remembered of an imported journey.
type Origin struct {
	// File is the name of the file that it came from, and Key its title there.
	File, Key string
	// Sum is that of what was imported, by which an edit shows.
	Sum string
}

// Existing is a journey that is already there. One that was not imported has no Origin.
type Existing struct {
	catalog.Document
	Origin
}

// What an import does with a case.
const (
	New       = "new"
	Changed   = "changed"
	Unchanged = "unchanged"
	// Kept is a journey that was edited, while its case is as it was.
	Kept = "kept"
	// Conflict is a journey that was edited, or never imported, and whose case differs. It is left alone.
	Conflict = "conflict"
)

// Move is what is to be done with one case.
type Move struct {
	Incoming
	Action string
	// Onto is the index of the existing journey, unless the case is new.
	Onto int
	// Namesake is the other file from which a journey with the id or title of a new case came.
	Namesake string
}

// Writes reports whether the move's document is to be saved.
func (m Move) Writes() bool { return m.Action == New || m.Action == Changed }

func titleKey(group, title string) string {
	return strings.ToLower(strings.TrimPrefix(group+" / "+title, " / "))
}

// onto gives a journey the fields that a case has, and leaves it its others, such as its credential.
func onto(journey, from catalog.Document) catalog.Document {
	journey.Name, journey.Description, journey.CaseID, journey.Preconditions = from.Name, from.Description, from.CaseID, from.Preconditions
	journey.Steps, journey.Tags, journey.Goal = from.Steps, from.Tags, from.Goal
	return journey
}

func sumOf(document catalog.Document) string {
	text, _ := json.Marshal(onto(catalog.Document{}, document)) // It holds only text.
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// keysOf are the ways to know a journey again, the surest first. An empty one does not apply.
// Many files count from TC-1 or have a "Happy path", so across files neither an id nor a title is enough alone.
// It is enough for a journey that no file claims, which an import does not replace unasked.
func keysOf(d catalog.Document, origin Origin, unclaimed bool) [6]string {
	id, title := strings.ToLower(d.CaseID), cmp.Or(origin.Key, titleKey("", d.Name))
	inFile := id + "\n" + origin.File + "\n"
	keys := [6]string{0: inFile + origin.Sum, 1: inFile + title, 3: id + "\n" + origin.Sum}
	if id != "" {
		keys[2] = inFile
	}
	if id != "" || unclaimed {
		keys[4] = id + "\n" + title
	}
	if unclaimed && !isBareNumber(id) {
		keys[5] = id
	}
	return keys
}

func isBareNumber(id string) bool { return strings.Trim(id, "0123456789.") == "" }

// Plan matches each case with at most one journey.
func Plan(incoming []Incoming, existing []Existing, options Options) []Move {
	moves, claimed := make([]Move, len(incoming)), make([]bool, len(existing))
	for at, in := range incoming {
		moves[at] = Move{Incoming: in, Action: New}
	}
	for at, there := range existing {
		claimed[at] = slices.Contains(options.Beside, there.File)
	}
	for way := range len(keysOf(catalog.Document{}, Origin{}, false)) {
		candidates := map[string][]int{}
		for at, there := range existing {
			if !claimed[at] {
				key := keysOf(there.Document, there.Origin, there.File == "")[way]
				candidates[key] = append(candidates[key], at)
			}
		}
		for at := range moves {
			if move := &moves[at]; move.Action == New {
				if key := keysOf(move.Document, move.Origin, true)[way]; key != "" && len(candidates[key]) > 0 {
					move.Onto, candidates[key] = candidates[key][0], candidates[key][1:]
					claimed[move.Onto] = true
					move.settle(existing[move.Onto], options.Force)
				}
			}
		}
	}
	namesakes := map[string]string{}
	for at, there := range existing {
		if !claimed[at] && (there.CaseID == "" || !isBareNumber(there.CaseID)) {
			namesakes[cmp.Or(strings.ToLower(there.CaseID), there.Key)] = there.File
		}
	}
	for at := range moves {
		if move := &moves[at]; move.Action == New {
			move.Namesake = namesakes[cmp.Or(strings.ToLower(move.CaseID), move.Key)]
		}
	}
	return moves
}

func (m *Move) settle(there Existing, force bool) {
	switch now := sumOf(there.Document); {
	case now == m.Sum:
		m.Action = Unchanged
	case there.Sum == m.Sum:
		m.Action = Kept
	case there.Sum == now || force:
		there.Start = cmp.Or(m.Start, there.Start)
		m.Action, m.Document = Changed, onto(there.Document, m.Document)
	default:
		m.Action = Conflict
	}
}

// Options say how to import.
type Options struct {
	// With Force, a case wins a conflict.
	DryRun, Force bool
	// Beside names the other files of the same command, whose journeys are never those of this one.
	Beside []string
}

// CaseReport is the outcome of an import, or its preview.
type CaseReport struct {
	Format string `json:"format"`
	Layout
	// Problem is why the preview of a spreadsheet has no cases. Another mapping or sheet may mend it.
	Problem *cases.Remark `json:"problem,omitempty"`
	// Counts are by action.
	Counts   map[string]int `json:"counts"`
	Cases    []CaseOutcome  `json:"cases"`
	Warnings []cases.Remark `json:"warnings"`
	Applied  bool           `json:"applied"`
}

// CaseOutcome is what became, or would become, of one case.
type CaseOutcome struct {
	Action string `json:"action" enum:"new,changed,unchanged,kept,conflict"`
	CaseID string `json:"case_id,omitempty"`
	Name   string `json:"name"`
	Line   int    `json:"line"`
	// Steps counts the checks too.
	Steps  int `json:"steps"`
	Checks int `json:"checks"`
	// Shown has the steps of the first cases.
	Shown []catalog.Step `json:"shown,omitempty"`
}

// Report tells of a plan.
func (f *File) Report(moves []Move, applied bool) CaseReport {
	const casesShown = 200
	report := CaseReport{Format: f.Format, Layout: f.Layout, Counts: map[string]int{}, Warnings: slices.Clip(f.Warnings), Applied: applied}
	for at, move := range moves {
		report.Counts[move.Action]++
		if move.Namesake != "" {
			report.Warnings = append(report.Warnings, cases.Remark{Line: move.Line, Text: fmt.Sprintf(
				"%s is new, though a journey from %s has its id or title. If they are one case, remove that journey", cases.Excerpt(move.Name), cases.Excerpt(move.Namesake))})
		}
		outcome := CaseOutcome{Action: move.Action, CaseID: move.CaseID, Name: move.Name, Line: move.Line, Steps: len(move.Steps), Checks: move.Checks}
		if at < casesShown {
			outcome.Shown = move.Steps
		}
		report.Cases = append(report.Cases, outcome)
	}
	return report
}
