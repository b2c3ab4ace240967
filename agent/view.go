package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

const (
	// outlineLength is at most about 1,500 tokens, which with a screenshot and the step keeps a call under 3,000.
	outlineLength = 3800
	lineLength    = 200
)

// cut redacts before it cuts, so that no part of a secret is left.
func (s *step) cut(text string, length int) string { return journey.Shorten(s.redact(text), length) }

func (s *step) excerpt(text string, length int) string {
	return s.cut(strings.Join(strings.Fields(s.redact(text)), " "), length)
}

var pageMarks = strings.NewReplacer("\n", " ", "<page", `<\page`, "</page", `<\/page`)

// inert keeps a page's text from passing for the structure around it.
func (s *step) inert(text string, length int) string { return pageMarks.Replace(s.cut(text, length)) }

func (s *step) quoted(text string, length int) string {
	return `"` + strings.ReplaceAll(s.inert(text, length), `"`, `\"`) + `"`
}

func (s *step) lineText(line journey.Line, length int) string {
	words := []string{fmt.Sprintf("[%d]", line.Ref), line.Kind, "", s.inert(line.State, length+lineLength)}
	if line.Text != "" || line.Kind == "" {
		words[2] = s.quoted(line.Text, length)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// block is lines that are shown together on one row of text: a line alone, or a row with its cells.
type block struct{ start, end int }

func blocksOf(lines []journey.Line) []block {
	var blocks []block
	for start := 0; start < len(lines); start = blocks[len(blocks)-1].end {
		end := start + 1
		for end < len(lines) && end-start <= 12 && lines[end].Depth == lines[start].Depth+1 {
			end++
		}
		if isFlat := end == len(lines) || lines[end].Depth <= lines[start].Depth; !isFlat {
			end = start + 1
		}
		blocks = append(blocks, block{start, end})
	}
	return blocks
}

// render writes the wanted blocks that fit, most wanted first, in the page's
// order and with the containers around them. It says how much it left out.
func (s *step) render(lines []journey.Line, length int, wanted ...func(block) bool) string {
	blocks := blocksOf(lines)
	texts, room := make([]string, len(blocks)), outlineLength
	parents, open := make([]int, len(blocks)), []int{-1}
	for i, b := range blocks {
		for len(open) > 1 && lines[blocks[open[len(open)-1]].start].Depth >= lines[b.start].Depth {
			open = open[:len(open)-1]
		}
		parents[i], open = open[len(open)-1], append(open, i)
	}
	cut := map[int]bool{}
	for _, isWanted := range wanted {
		for i, b := range blocks {
			if texts[i] != "" || !isWanted(b) {
				continue
			}
			cut[i] = room <= 0
			for at := i; at >= 0 && texts[at] == "" && !cut[i]; at = parents[at] {
				var parts []string
				for _, line := range lines[blocks[at].start:blocks[at].end] {
					parts = append(parts, s.lineText(line, length))
				}
				texts[at] = strings.Repeat(" ", min(lines[blocks[at].start].Depth, 8)) + strings.Replace(strings.Join(parts, " | "), " | ", ": ", 1)
				room -= len(texts[at])
			}
		}
	}
	var rendered strings.Builder
	omitted := 0
	for i, text := range append(texts, " ") {
		if text == "" {
			omitted += map[bool]int{true: 1}[cut[i]]
			continue
		}
		if omitted > 0 {
			fmt.Fprintf(&rendered, "(%d more lines; use look)\n", omitted)
		}
		omitted = 0
		rendered.WriteString(text + "\n")
	}
	return strings.TrimRight(rendered.String(), " \n")
}

func anyLine(lines []journey.Line, test func(journey.Line) bool) func(block) bool {
	return func(b block) bool { return slices.ContainsFunc(lines[b.start:b.end], test) }
}

// whole favours what is in view, then what the step speaks of, then controls outside long lists.
func (c *conversation) whole(lines []journey.Line) string {
	phrases := quotesIn(c.filled(c.Text))
	return c.render(lines, lineLength,
		anyLine(lines, func(line journey.Line) bool { return line.Kind == "dialog" || line.Kind == "message" }),
		func(b block) bool { return lines[b.start].Kind != "row" && lines[b.start].InView },
		anyLine(lines, func(line journey.Line) bool {
			return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line.Text, phrase) })
		}),
		anyLine(lines, func(line journey.Line) bool { return line.InView }),
		func(b block) bool { return lines[b.start].Kind != "row" && lines[b.start].Kind != "item" },
		func(block) bool { return true })
}

// changes renders what differs from the outline that the model last saw, or all if most does.
func (c *conversation) changes(now journey.Outline) string {
	earlier, present := map[journey.Line]bool{}, map[int]bool{}
	for _, line := range c.shown.Lines {
		earlier[journey.Line{Ref: line.Ref, Kind: line.Kind, Text: line.Text, State: line.State}] = earlier[line] || line.InView
	}
	isNew := func(line journey.Line) bool {
		wasInView, was := earlier[journey.Line{Ref: line.Ref, Kind: line.Kind, Text: line.Text, State: line.State}]
		return !was || line.InView && !wasInView
	}
	kept := 0
	for _, line := range now.Lines {
		if present[line.Ref] = true; !isNew(line) {
			kept++
		}
	}
	if kept*2 < len(now.Lines) || len(c.shown.Lines) == 0 {
		return c.whole(now.Lines)
	}
	var gone []string
	for _, line := range c.shown.Lines {
		if !present[line.Ref] && line.Text != "" {
			gone = append(gone, c.quoted(line.Text, 40))
		}
	}
	text := "Nothing changed."
	if kept < len(now.Lines) {
		text = "New or changed:\n" + c.render(now.Lines, lineLength, anyLine(now.Lines, isNew))
	} else if len(gone) > 0 {
		text = ""
	}
	if len(gone) > 0 {
		text += fmt.Sprintf("\nGone (%d): %s", len(gone), strings.Join(gone[:min(len(gone), 10)], ", "))
	}
	return strings.TrimSpace(text)
}

// view is the page for the model, in full or as what changed.
func (c *conversation) view(ctx context.Context, isFull bool) (llm.Part, error) {
	now, err := c.read(ctx)
	if err != nil {
		return llm.Part{}, err
	}
	facts := []string{c.excerpt(now.URL, lineLength)}
	if now.Title != "" {
		facts[0] += ", titled " + c.quoted(now.Title, 80)
	}
	if len(now.Tabs) > 1 {
		facts = append(facts, fmt.Sprintf("This is tab %d of: %s", now.Tab, c.excerpt(strings.Join(now.Tabs, ", "), 2*lineLength)))
	}
	if len(now.Downloads) > 0 {
		facts = append(facts, "Downloaded: "+c.quoted(strings.Join(now.Downloads, ", "), lineLength))
	}
	var vanished []string
	for _, text := range now.Passing[max(0, len(now.Passing)-8):] {
		if quoted := c.quoted(text, 100); !slices.Contains(vanished, quoted) {
			vanished = append(vanished, quoted)
		}
	}
	if len(vanished) > 0 {
		facts = append(facts, "Shown for a moment and gone. A check without ref still finds it, and one with not finds it gone: "+strings.Join(vanished, ", "))
	}
	switch {
	case now.Dialog != "":
		facts = append(facts, "The browser shows "+c.inert(now.Dialog, lineLength)+", and the page waits for the dialog tool.")
	case isFull:
		facts = append(facts, c.whole(now.Lines))
	default:
		facts = append(facts, c.changes(now))
	}
	c.shown = now
	if !c.isTextOnly() {
		// A page that cannot be pictured can still be read.
		c.picture, _ = c.page.Screenshot(ctx)
	}
	return llm.Part{Text: "<page>\n" + strings.Join(facts, "\n") + "\n</page>", JPEG: c.picture}, nil
}

// look finds lines by their text, or shows one element in full.
func (c *conversation) look(ctx context.Context, args arguments) (llm.Part, error) {
	c.latest = nil
	now, err := c.read(ctx)
	if err != nil {
		return llm.Part{}, err
	}
	lines := now.Lines
	if args.Ref != 0 {
		start := indexOf(lines, int(args.Ref))
		if start < 0 {
			return llm.Part{}, refuse("[%d] is not on the page", args.Ref)
		}
		lines = lines[start:endOf(lines, start)]
	}
	wanted := strings.ToLower(c.filled(string(args.Text)))
	matches := anyLine(lines, func(line journey.Line) bool {
		return strings.Contains(strings.ToLower(line.Kind+" "+line.Text+" "+line.State), wanted)
	})
	// The fewer the lines, the more of each is shown.
	count := len(slices.DeleteFunc(blocksOf(lines), func(b block) bool { return !matches(b) }))
	found := c.render(lines, max(lineLength, outlineLength/max(1, count)), func(b block) bool { return lines[b.start].Ref > int(args.After) && matches(b) })
	if found == "" {
		found = "Nothing on the page matches."
	}
	return llm.Part{Text: "<page>\n" + found + "\n</page>"}, nil
}

// itemText is the text of the row or item around an element or, with none, of its neighbours.
func (c *conversation) itemText(ref int) string {
	lines := c.shown.Lines
	index := indexOf(lines, ref)
	if index < 0 {
		return ""
	}
	if item := holderOf(lines, index, "row", "item"); item >= 0 {
		return textOf(lines[item:endOf(lines, item)])
	}
	return textOf(lines[max(0, index-3):min(len(lines), index+4)])
}
