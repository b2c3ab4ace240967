package cases

import (
	"cmp"
	"fmt"
	"maps"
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
	// strayColumn is the header of a column in such a table that has no known meaning.
	strayColumn
)

// block is a line of prose, or a larger part of a document.
type block struct {
	Item
	kind    blockKind
	level   int
	data    string
	results []string
	// bare marks a line of text that is taken for an item, though it has no bullet.
	bare bool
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
	var unused []string
	if found := frontMatter.FindStringSubmatch(source); found != nil {
		var err error
		if named, unused, err = top.readFrontMatter(found[1]); err != nil {
			return File{}, err
		}
		source = strings.Repeat("\n", strings.Count(found[0], "\n")) + source[len(found[0]):]
	}
	if at := deepNest.FindStringIndex(source); at != nil {
		return File{}, Remark{strings.Count(source[:at[0]], "\n") + 1, "lists or quotes are nested 50 deep. Flatten them"}
	}
	file := outline("Markdown", markdownBlocks(escapedNumber.ReplaceAllString(source, "$1$2")), top, named)
	file.UnusedFields = unused
	return file, nil
}

var frontMatterKeys = []string{"title", "name", "case_id", "key", "id", "description", "preconditions", "precondition", "start", "folder", "tags", "labels"}

func (c *Case) readFrontMatter(source string) (named bool, unused []string, err error) {
	var nodes map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(source), &nodes); err != nil {
		return false, nil, Remark{1, fmt.Sprintf("the front matter is not YAML with keys and values: %v", err)}
	}
	fields := map[string]string{}
	for key, node := range nodes {
		if node.Tag != "!!null" {
			fields[strings.ToLower(key)] = strings.TrimSpace(strings.Join(entries(&node), "\n"))
		}
	}
	name := cmp.Or(fields["title"], fields["name"])
	c.Title, c.ID = cmp.Or(name, c.Title), cmp.Or(fields["case_id"], fields["key"], fields["id"])
	c.Description, c.Preconditions, c.Start = fields["description"], cmp.Or(fields["preconditions"], fields["precondition"]), fields["start"]
	c.TagFolder(fields["folder"])
	c.Tag(fields["tags"] + "\n" + fields["labels"])
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if may, sure := NamesExpected(key); sure || may && !IsVerdict(fields[key]) {
			c.Steps = append(c.Steps, checks(Items(fields[key], 1, true))...)
		} else if fields[key] != "" && !slices.Contains(frontMatterKeys, key) {
			unused = append(unused, key)
		}
	}
	return name != "", unused, nil
}

// entries are the texts of a value, of a list's items, or of a map's pairs.
func entries(node *yaml.Node) (texts []string) {
	if node.Kind == yaml.AliasNode {
		return []string{node.Alias.Value}
	}
	if len(node.Content) == 0 {
		return []string{node.Value}
	}
	for at, inner := range node.Content {
		if node.Kind == yaml.MappingNode && at%2 == 1 {
			texts[len(texts)-1] += ": " + strings.Join(entries(inner), ", ")
		} else {
			texts = append(texts, entries(inner)...)
		}
	}
	return texts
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
			// To the parser, a label straight under a list goes on with the last item.
			end := slices.IndexFunc(own[1:], isLabelLine) + 1
			if end == 0 {
				end = len(own)
			}
			item.Text, item.Line = plain(Joined(item.Text, own[1:end]...)), first
			blocks = append(append(blocks, block{kind: listItem, Item: item}), proseBlocks(own[end:], first+end)...)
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
			blocks = append(blocks, proseBlocks(own, first)...)
		}
	}
	return blocks
}

func isLabelLine(line string) bool {
	named, _ := labelOf(line)
	return named != noPart && line[0] != ' ' && strings.ContainsAny(line, ":*")
}

func proseBlocks(lines []string, first int) []block {
	return lineBlocks(strings.Split(plain(strings.Join(lines, "\n")), "\n"), first)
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
	var headers []string
	warned := map[int]bool{}
	for at, row := range children(table) {
		found := block{kind: stepRow, Item: Item{Line: lineOf(row)}}
		var fields []block
		for column, cell := range children(row) {
			text := plain(string(cell.Lines().Value(source)))
			if at == 0 {
				named, _ := labelOf(text)
				if may, _ := NamesExpected(text); may {
					named = expectedPart
				}
				parts, headers = append(parts, named), append(headers, text)
				continue
			}
			switch named := parts[column]; {
			case named == stepsPart && !numberLike.MatchString(text):
				found.Text = Joined(found.Text, text)
			case named == dataPart && !IsBlank(text):
				found.data = Joined(found.data, text)
			case named == expectedPart:
				if _, sure := NamesExpected(headers[column]); (sure || !IsVerdict(text)) && !slices.Contains(found.results, text) {
					found.results = append(found.results, text)
				}
			case IsBlank(text) || numberLike.MatchString(text):
			case named == titlePart:
				rows = append(rows, block{Item: Item{Text: "Title: " + text, Line: found.Line}})
			case named == idPart && slices.Contains(parts, titlePart) || named == tagsPart || named == preconditionsPart:
				fields = append(fields, block{Item: Item{Text: headers[column] + ": " + text, Line: found.Line}})
			default:
				if named == noPart && !warned[column] {
					warned[column], fields = true, append(fields, block{kind: strayColumn, Item: Item{Text: headers[column], Line: found.Line}})
				}
				fields = append(fields, block{Item: Item{Text: "Note: " + headers[column] + ": " + text, Line: found.Line}})
			}
		}
		rows = append(append(rows, fields...), found)
	}
	if !slices.Contains(parts, stepsPart) {
		return nil
	}
	return rows[1:]
}
