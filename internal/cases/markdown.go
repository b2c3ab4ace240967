package cases

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v4"
)

type blockKind int

const (
	prose blockKind = iota
	heading
	listItem
	// verbatim is code or a table, which belongs to the step above it.
	verbatim
	// stepRow is a row in a table of steps.
	stepRow
)

// block is a line of prose, or a larger part of a document.
type block struct {
	Item
	kind         blockKind
	level        int
	data, result string
}

var (
	frontMatter   = regexp.MustCompile(`(?s)^\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)`)
	escapedNumber = regexp.MustCompile(`(?m)^( *\d+)\\([.)] )`)
	// markup finds a code span, in which a backslash is itself, and else an escape, a line break or a comment.
	markup   = regexp.MustCompile("`[^`\n]*`|" + `\\[[:punct:]]|\\(?:\n|$)|(?i:<br ?/?>)|(?s:<!--.*?-->)`)
	deepNest = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){50}`)
)

func readMarkdown(source, title string) (File, error) {
	top := Case{Title: title, Line: 1}
	named := false
	if found := frontMatter.FindStringSubmatch(source); found != nil {
		var err error
		if named, err = top.readFrontMatter(found[1]); err != nil {
			return File{}, err
		}
		source = strings.Repeat("\n", strings.Count(found[0], "\n")) + source[len(found[0]):]
	}
	if at := deepNest.FindStringIndex(source); at != nil {
		return File{}, Remark{strings.Count(source[:at[0]], "\n") + 1, "lists or quotes are nested 50 deep. Flatten them"}
	}
	return outline("Markdown", markdownBlocks(escapedNumber.ReplaceAllString(source, "$1$2")), top, named), nil
}

func (c *Case) readFrontMatter(source string) (named bool, err error) {
	var nodes map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(source), &nodes); err != nil {
		return false, Remark{1, fmt.Sprintf("the front matter is not YAML with keys and values: %v", err)}
	}
	fields := map[string]string{}
	for key, node := range nodes {
		values := []string{node.Value}
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
		if node.Tag != "!!null" {
			fields[strings.ToLower(key)] = strings.TrimSpace(strings.Join(values, "\n"))
		}
	}
	name := cmp.Or(fields["title"], fields["name"])
	c.Title, c.ID = cmp.Or(name, c.Title), cmp.Or(fields["case_id"], fields["key"], fields["id"])
	c.Description, c.Preconditions, c.Start = fields["description"], cmp.Or(fields["preconditions"], fields["precondition"]), fields["start"]
	c.TagFolder(fields["folder"])
	c.Tag(fields["tags"] + "\n" + fields["labels"])
	return name != "", nil
}

// markdownBlocks lets the parser say where each block begins, and takes its text from the source,
// since the emphasis in "Click **Save**" tells the literal reader what the name is.
func markdownBlocks(source string) []block {
	lines, starts := strings.Split(source, "\n"), []int{0}
	for _, line := range lines {
		starts = append(starts, starts[len(starts)-1]+len(line)+1)
	}
	lineOf := func(node ast.Node) int {
		at, _ := slices.BinarySearch(starts, max(node.Pos(), 0)+1)
		return at
	}
	bytes := []byte(source)
	var nodes []ast.Node
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(bytes))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindList {
			nodes = append(nodes, children(node)...)
		} else {
			nodes = append(nodes, node)
		}
	}
	var blocks []block
	for at, node := range nodes {
		first, end := lineOf(node), len(lines)
		if at+1 < len(nodes) {
			end = max(first, lineOf(nodes[at+1])-1)
		}
		own := lines[first-1 : end]
		switch node := node.(type) {
		case *ast.Heading:
			blocks = append(blocks, block{kind: heading, level: node.Level, Item: Item{Text: plain(string(node.Lines().Value(bytes))), Line: first}})
		case *ast.ListItem:
			item, _ := marked(own[0])
			for _, line := range own[1:] {
				item.Text = Joined(item.Text, line)
			}
			item.Text, item.Line = plain(item.Text), first
			blocks = append(blocks, block{kind: listItem, Item: item})
		case *tables.Table:
			if rows := stepRows(node, bytes, lineOf); rows != nil {
				blocks = append(blocks, rows...)
			} else {
				blocks = append(blocks, block{kind: verbatim, Item: Item{Text: strings.Join(own, "\n"), Line: first}})
			}
		case *ast.FencedCodeBlock:
			blocks = append(blocks, block{kind: verbatim, Item: Item{Text: strings.Join(own, "\n"), Line: first}})
		case *ast.ThematicBreak:
		default:
			blocks = append(blocks, lineBlocks(strings.Split(plain(strings.Join(own, "\n")), "\n"), first)...)
		}
	}
	return blocks
}

func children(parent ast.Node) (nodes []ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		nodes = append(nodes, node)
	}
	return nodes
}

func plain(source string) string {
	return strings.TrimSpace(markup.ReplaceAllStringFunc(source, func(found string) string {
		switch {
		case found[0] == '`':
			return found
		case found[0] == '\\':
			return found[1:]
		case strings.HasPrefix(found, "<!"):
			return ""
		default:
			return "\n"
		}
	}))
}

var numberLike = regexp.MustCompile(`^\d*\.?$`)

// stepRows gives nil for a table that has no column of steps.
func stepRows(table *tables.Table, source []byte, lineOf func(ast.Node) int) []block {
	var rows []block
	var parts []part
	for at, row := range children(table) {
		found := block{kind: stepRow, Item: Item{Line: lineOf(row)}}
		for column, cell := range children(row) {
			text := plain(string(cell.Lines().Value(source)))
			if at == 0 {
				named, _ := labelOf(text)
				parts = append(parts, named)
				continue
			}
			switch named := parts[column]; {
			case named == stepsPart && !numberLike.MatchString(text):
				found.Text = Joined(found.Text, text)
			case named == dataPart && !IsBlank(text):
				found.data = text
			case named == expectedPart:
				found.result = text
			}
		}
		rows = append(rows, found)
	}
	if !slices.Contains(parts, stepsPart) {
		return nil
	}
	return rows[1:]
}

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
func readText(source, title string) (File, error) {
	blocks := lineBlocks(strings.Split(source, "\n"), 1)
	isList := slices.ContainsFunc(blocks, func(b block) bool {
		named, _ := labelOf(b.Text)
		return b.kind == listItem || named == stepsPart
	})
	lines := strings.Split(source, "\n")
	for at := range blocks {
		b := &blocks[at]
		named, _ := labelOf(b.Text)
		switch {
		case b.kind == heading && !isList && at > 0:
			b.kind = prose // Among bare lines it is a comment.
			b.Text = "Note: " + b.Text
		case b.kind != prose || named != noPart:
		case !isList && (at == 0 || !opensPart(blocks[:at])):
			b.kind = listItem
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
