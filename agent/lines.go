package agent

import (
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// endOf is the index after the last line that the line at start holds.
func endOf(lines []journey.Line, start int) int {
	end := start + 1
	for end < len(lines) && lines[end].Depth > lines[start].Depth {
		end++
	}
	return end
}

func indexOf(lines []journey.Line, ref int) int {
	return slices.IndexFunc(lines, func(line journey.Line) bool { return line.Ref == ref })
}

// holderOf is the index of the nearest line of one of some kinds that holds the line at index, or -1.
func holderOf(lines []journey.Line, index int, kinds ...string) int {
	for depth := lines[index].Depth; index >= 0; index-- {
		if lines[index].Depth < depth {
			if depth = lines[index].Depth; len(kinds) == 0 || slices.Contains(kinds, lines[index].Kind) {
				return index
			}
		}
	}
	return -1
}

func textOf(lines []journey.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + " " + line.State + "\n")
	}
	return text.String()
}

// rowTitle is the first text of the row or item around a line.
func rowTitle(lines []journey.Line, index int) string {
	if item := holderOf(lines, index, "row", "item"); item >= 0 {
		for _, line := range lines[item:endOf(lines, item)] {
			if line.Text != "" && line.Kind != "button" {
				return line.Text
			}
		}
	}
	return ""
}

// stateOf is equal for two outlines that a person could not tell apart.
func stateOf(outline journey.Outline) string {
	var state strings.Builder
	fmt.Fprintln(&state, outline.URL, outline.Dialog, outline.Tab, len(outline.Tabs), len(outline.Downloads), outline.Width, outline.Height)
	for _, line := range outline.Lines {
		fmt.Fprintln(&state, line.Kind, line.Text, line.State, line.InView)
	}
	return state.String()
}
