package cases

import (
	"regexp"
	"slices"
	"strings"
)

var textHeading = regexp.MustCompile(`^(#+)\s+(.*)`)

// lineBlocks reads lines that no Markdown parser has divided.
func lineBlocks(lines []string, first int) []block {
	var blocks []block
	// itemIndent is that of the item which the next line may continue, or -1.
	itemIndent := -1
	for at, line := range lines {
		item, isMarked := marked(line)
		item.Line = first + at
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch found := textHeading.FindStringSubmatch(line); {
		case strings.Trim(line, " \t-–—=_*") == "":
		case itemIndent >= 0 && indent > itemIndent && item.Number == 0:
			blocks[len(blocks)-1].Text = Joined(blocks[len(blocks)-1].Text, line)
		case found != nil:
			blocks, itemIndent = append(blocks, block{kind: heading, level: len(found[1]), Item: Item{Text: found[2], Line: item.Line}}), -1
		case isMarked:
			blocks, itemIndent = append(blocks, block{kind: listItem, Item: item}), indent
		default:
			blocks, itemIndent = append(blocks, block{Item: item}), -1
		}
	}
	return blocks
}

// readText takes each line for a step, unless the steps are marked as a list. Then a line above a list is its title.
func readText(source, title string) (File, error) { //nolint:unparam // It is one of several readers, of which others fail.
	lines := strings.Split(source, "\n")
	blocks := lineBlocks(lines, 1)
	isList := slices.ContainsFunc(blocks, func(b block) bool {
		named, _ := labelOf(b.Text)
		return b.kind == listItem || named == stepsPart
	})
	for at := range blocks {
		b := &blocks[at]
		named, _ := labelOf(b.Text)
		switch {
		case b.kind == heading && !isList && at > 0:
			b.kind = prose // Among bare lines it is a comment.
			b.Text = "Note: " + b.Text
		case b.kind != prose || named != noPart:
		case !isList && (at == 0 || !opensPart(blocks[:at])):
			b.kind, b.bare = listItem, true
		case isList && at+1 < len(blocks) && (at == 0 || strings.TrimSpace(lines[b.Line-2]) == "" && opensCase(blocks[at+1])) && !IsLiteral(b.Text):
			b.kind, b.level, b.Text = heading, 1, strings.TrimSuffix(b.Text, ":")
		}
	}
	return outline("plain text", blocks, Case{Title: title, Line: 1}, false), nil
}

// opensPart reports whether the next line stands under a label that has no text of its own.
func opensPart(above []block) bool {
	named, rest := labelOf(above[len(above)-1].Text)
	return above[len(above)-1].kind == prose && named != noPart && rest == ""
}

func opensCase(b block) bool {
	named, _ := labelOf(b.Text)
	return b.Number == 1 || b.kind == prose && (named == stepsPart || named == preconditionsPart || named == idPart)
}
