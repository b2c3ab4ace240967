package view

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Line is one line of a difference. Its Kind is also its CSS class.
type Line struct{ Kind, Text string }

// The kinds of line.
const (
	Added   = "added"
	Removed = "removed"
	Same    = "same"
	Folded  = "folded"
)

// contextLines is how many unchanged lines are shown on each side of a change.
const contextLines = 2

// Difference is empty for texts that say the same.
func Difference(old, now []string) []Line {
	var lines []Line
	done := 0
	for _, edit := range lcs.DiffLines(old, now) {
		lines = slices.Concat(lines, unchanged(old[done:edit.Start]), marked(Removed, old[edit.Start:edit.End]), marked(Added, now[edit.ReplStart:edit.ReplEnd]))
		done = edit.End
	}
	if len(lines) == 0 {
		return nil
	}
	return append(lines, unchanged(old[done:])...)
}

func marked(kind string, texts []string) []Line {
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Line{kind, text}
	}
	return lines
}

func unchanged(texts []string) []Line {
	hidden := len(texts) - 2*contextLines
	if hidden < 2 {
		return marked(Same, texts)
	}
	fold := []Line{{Folded, Count(hidden, "unchanged line")}}
	return slices.Concat(marked(Same, texts[:contextLines]), fold, marked(Same, texts[contextLines+hidden:]))
}
