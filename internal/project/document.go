package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"approxima/internal/journey"
)

// The limits of one YAML file. The parser's cost grows faster than any of the first three.
const (
	maxDepth     = 32
	maxEntries   = 10_000
	maxKeyLength = 1000
	maxProblems  = 100
)

const (
	tooManyEntries = "the file has more than 10,000 keys and items"
	splitIt        = "Split it: a journey may have 2,000 steps"
)

// document is one YAML file being read, and what is wrong with it.
type document struct {
	file     string
	problems []Problem
	// holdsSecrets keeps the lines that may have one from being quoted.
	holdsSecrets bool
	// stepCount counts the steps that were read, nested or not.
	stepCount int
}

// report keeps the first problem of each line, since the others tend to follow from it.
func (d *document) report(line int, cause, suggestion string) {
	if d.full() || slices.ContainsFunc(d.problems, func(p Problem) bool { return p.Line == line }) {
		return
	}
	if len(d.problems) == maxProblems-1 {
		cause, suggestion = "the file has too many problems to list", "Check that it is the right file"
	}
	d.problems = append(d.problems, Problem{d.file, line, cause, suggestion})
}

func (d *document) full() bool { return len(d.problems) >= maxProblems }

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

// parse returns the top of the file, or nil if it is empty or beyond reading.
func (d *document) parse(files source) ast.Node {
	lines, problems := files.lines(d.file)
	if d.problems = problems; len(problems) > 0 {
		return nil
	}
	if d.holdsSecrets {
		defer d.hush(lines)
	}
	text := d.proofread(lines)
	if d.full() {
		return nil
	}
	tokens := lexer.Tokenize(text + "\n")
	if !d.withinLimits(tokens) {
		return nil
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil && len(d.problems) == 0 {
		line, cause := 0, err.Error()
		if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
			line, cause = fault.GetToken().Position.Line, fault.GetMessage()
		}
		d.report(line, "this is not valid YAML: "+cause,
			"Line up the keys and the dashes, and put text with a colon or a backslash in single quotes")
	}
	if err != nil || len(parsed.Docs) == 0 {
		return nil
	}
	if len(parsed.Docs) > 1 {
		d.report(0, "the file holds more than one YAML document", "Give each its own file")
	}
	return parsed.Docs[0].Body
}

func (d *document) withinLimits(tokens token.Tokens) bool {
	var columns []int
	brackets, entries := 0, 0
	for _, t := range tokens {
		line, column := t.Position.Line, t.Position.Column
		switch t.Type {
		case token.AnchorType, token.AliasType, token.TagType, token.MergeKeyType, token.MappingKeyType, token.DirectiveType:
			d.report(line, "YAML reads "+t.Value+" as syntax, and "+noAliases, "Put text in quotes, and share steps as a skill")
			return false
		case token.SequenceStartType, token.MappingStartType:
			brackets++
			entries++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.CollectEntryType:
			entries++
		case token.MappingValueType, token.SequenceEntryType:
			entries++
			if t.Type == token.MappingValueType && t.Prev != nil {
				if len(t.Prev.Value) > maxKeyLength {
					d.report(line, "a key is longer than 1,000 characters", "Put text that holds a colon in quotes")
					return false
				}
				column = t.Prev.Position.Column
			}
			if brackets == 0 {
				outer, _ := slices.BinarySearch(columns, column)
				columns = append(columns[:outer], column)
			}
		}
		if brackets+len(columns) > maxDepth {
			d.report(line, fmt.Sprintf("the file nests more than %d levels deep", maxDepth), "Check its brackets and indentation")
			return false
		}
		if entries > maxEntries {
			d.report(line, tooManyEntries, splitIt)
			return false
		}
	}
	return true
}

// field is one key of a mapping, with its value.
type field struct {
	key   string
	line  int
	value ast.Node
}

// blank reports whether nothing at all was written for node.
func blank(node ast.Node) bool { return node == nil || node.GetToken().Type == token.ImplicitNullType }

// scalar returns a single value as it was typed: 007 stays 007.
func scalar(node ast.Node) (string, bool) {
	if blank(node) {
		return "", true
	}
	if block, ok := node.(*ast.LiteralNode); ok {
		return block.Value.Value, true
	}
	if _, ok := node.(ast.ScalarNode); !ok {
		return "", false
	}
	typed := node.GetToken()
	if inside, after, found := cutCurly(typed.Value); found && after == "" && typed.Type == token.StringType {
		return inside, true
	}
	return typed.Value, true
}

// fields lists a mapping in order. example shows one that is well written.
func (d *document) fields(f field, example string) []field {
	mapping, ok := f.value.(*ast.MappingNode)
	if !ok {
		if !blank(f.value) {
			d.report(f.line, f.key+" must hold keys with values", "For example: "+example)
		}
		return nil
	}
	var fields []field
	lines := map[string]int{}
	for _, pair := range mapping.Values {
		key, _ := scalar(pair.Key)
		line := lineOf(pair.Key)
		if first, seen := lines[key]; seen {
			d.report(line, fmt.Sprintf("the key %s is already set on line %d", journey.Quote(key), first), "Keep one of the two")
			continue
		}
		lines[key], fields = line, append(fields, field{key, line, pair.Value})
	}
	return fields
}

func (d *document) exactText(f field) string {
	text, ok := scalar(f.value)
	if !ok {
		d.report(f.line, f.key+" must be one text, not a list or a mapping", "Write it on one line, in quotes if it holds brackets or a colon")
	}
	return text
}

func (d *document) text(f field) string { return strings.TrimSpace(d.exactText(f)) }

// items lists a sequence under its key. A single value is a list of one.
func items(f field) []field {
	sequence, ok := f.value.(*ast.SequenceNode)
	if blank(f.value) {
		return nil
	}
	if !ok {
		return []field{f}
	}
	listed := make([]field, len(sequence.Values))
	for i, value := range sequence.Values {
		listed[i] = field{"each item of " + f.key, lineOf(value), value}
	}
	return listed
}

// words lists names that hold no comma, so that "a, b" means the same as [a, b].
func (d *document) words(f field, take func(word string, line int)) {
	for _, item := range items(f) {
		for word := range strings.SplitSeq(d.text(item), ",") {
			if word = strings.TrimSpace(word); word != "" {
				take(word, item.line)
			}
		}
	}
}

func (d *document) boolean(f field) bool {
	typed := strings.ToLower(d.text(f))
	if !slices.Contains([]string{"true", "yes", "false", "no"}, typed) {
		d.report(f.line, f.key+" is not true or false", "Write: "+f.key+": true")
	}
	return typed == "true" || typed == "yes"
}

func (d *document) timezone(f field) string {
	zone := d.text(f)
	if !validZone(zone) {
		d.report(f.line, "unknown time zone "+journey.Quote(zone), "Use an IANA name such as Europe/Paris or UTC")
	}
	return zone
}

func (d *document) unknownKey(f field, known []string) {
	d.report(f.line, "unknown key "+journey.Quote(f.key), suggest(f.key, known, "keys"))
}
