package datacheck

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// Grid is a page's table, made ready to be compared with rows that are given by column.
type Grid struct {
	journey.Table
	// keys has, for each cell, the keys of the texts that it equals.
	keys    [][][]string
	indexes map[string]int
}

// NewGrid reads each cell once.
func NewGrid(table journey.Table) *Grid {
	g := &Grid{Table: table, keys: make([][][]string, len(table.Rows)), indexes: map[string]int{}}
	for r, row := range table.Rows {
		for _, texts := range row {
			var keys []string
			for _, text := range texts {
				keys = append(keys, textKey(text), amountKey(text))
			}
			g.keys[r] = append(g.keys[r], keys)
		}
	}
	return g
}

var (
	marks       = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "−", "-", "–", "-", "\u200b", "", "\u00ad", "")
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	amount      = regexp.MustCompile(`^-?\p{Sc}? ?-?(0|[1-9][\d,.' ]*|0[.,]\d+) ?\p{Sc}?$`)
)

func textKey(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(marks.Replace(text)), " "))
}

// amountKey is the same for "$1,200.50" and "1200.5". Codes such as 007, and numbers too long to be exact, are only texts.
func amountKey(text string) string {
	key := textKey(text)
	if len(strings.Map(keeping(unicode.IsDigit), key)) > 15 || !amount.MatchString(key) {
		return key
	}
	if numbers := compare.Numbers(key); len(numbers) == 1 {
		return "\n" + strconv.FormatFloat(numbers[0], 'f', -1, 64)
	}
	return key
}

func keeping(keep func(rune) bool) func(rune) rune {
	return func(r rune) rune {
		if keep(r) {
			return r
		}
		return -1
	}
}

// Column finds a column by its header, in which case, spaces and signs count only to settle a tie, or by its number from 1.
func (g *Grid) Column(name string) (int, error) {
	if at, known := g.indexes[name]; known {
		return at, nil
	}
	letters := func(text string) string {
		return strings.Map(keeping(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }), textKey(text))
	}
	names := g.Names()
	for _, key := range []func(string) string{textKey, letters} {
		var found []int
		for at, column := range g.Columns {
			if key(name) != "" && slices.Contains([]string{key(column.Name), key(column.FullName), key(names[at])}, key(name)) {
				found = append(found, at)
			}
		}
		if len(found) > 1 {
			return 0, &journey.Unmet{Cause: journey.Unsure, Reason: fmt.Sprintf("%d columns are called %q; name it by its number, or as one of %s", len(found), name, strings.Join(names, ", "))}
		}
		if len(found) == 1 {
			g.indexes[name] = found[0]
			return found[0], nil
		}
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= len(g.Columns) {
		return number - 1, nil
	}
	return 0, &Mismatch{fmt.Sprintf("the table has no column %q, only %s", name, strings.Join(names, ", "))}
}

// Names are those under which the columns are saved. No two are the same.
func (g *Grid) Names() []string {
	names, uses := make([]string, len(g.Columns)), map[string]int{}
	for _, column := range g.Columns {
		if uses[column.Name]++; column.FullName != column.Name {
			uses[column.FullName]++
		}
	}
	for at, column := range g.Columns {
		switch {
		case uses[column.Name] == 1:
			names[at] = column.Name
		case uses[column.FullName] == 1:
			names[at] = column.FullName
		default:
			names[at] = fmt.Sprintf("%s (%d)", column.Name, at+1)
		}
	}
	return names
}

// Objects are the rows by the given columns, or else by all.
func (g *Grid) Objects(columns []string) ([]map[string]string, error) {
	indexes := map[string]int{}
	if len(columns) == 0 {
		for at, name := range g.Names() {
			indexes[name] = at
		}
	}
	for _, name := range columns {
		var err error
		if indexes[name], err = g.Column(name); err != nil {
			return nil, err
		}
	}
	objects := make([]map[string]string, len(g.Rows))
	for r, row := range g.Rows {
		objects[r] = map[string]string{}
		for name, at := range indexes {
			objects[r][name] = row[at][0]
		}
	}
	return objects, nil
}

type wantedCell struct {
	column    int
	text, key string
}

func (g *Grid) wanted(row map[string]string) ([]wantedCell, error) {
	var cells []wantedCell
	for _, name := range slices.Sorted(maps.Keys(row)) {
		at, err := g.Column(name)
		if err != nil {
			return nil, err
		}
		cell := wantedCell{at, row[name], textKey(row[name])}
		if plainNumber.MatchString(cell.key) {
			cell.key = amountKey(cell.key)
		}
		cells = append(cells, cell)
	}
	slices.SortStableFunc(cells, func(a, b wantedCell) int { return a.column - b.column })
	return cells, nil
}

// difference is the index of the first wanted cell that a row does not have, or -1.
func (g *Grid) difference(row int, cells []wantedCell) int {
	return slices.IndexFunc(cells, func(cell wantedCell) bool { return !slices.Contains(g.keys[row][cell.column], cell.key) })
}

func (g *Grid) differs(row int, cell wantedCell) string {
	return fmt.Sprintf("row %d has %s under %s, not %s", row+1, journey.Quote(g.Rows[row][cell.column][0]), g.Columns[cell.column].Name, journey.Quote(cell.text))
}

// lacks words a missing row, with the nearest of those that are not taken.
func (g *Grid) lacks(cells []wantedCell, isTaken func(int) bool) error {
	var words []string
	for _, cell := range cells {
		words = append(words, g.Columns[cell.column].Name+" "+journey.Quote(cell.text))
	}
	other, nearest, most := "", "", 0
	for row := range g.Rows {
		same := 0
		for i := range cells {
			if g.difference(row, cells[i:i+1]) < 0 {
				same++
			}
		}
		if same == len(cells) {
			other = "further "
		} else if same > most && !isTaken(row) {
			nearest, most = "; "+g.differs(row, cells[g.difference(row, cells)]), same
		}
	}
	return &Mismatch{fmt.Sprintf("the table has no %srow with %s%s", other, strings.Join(words, ", "), nearest)}
}

// Find returns the one row with the given cells, and the whole text of each of those by its column's index.
func (g *Grid) Find(row map[string]string) (int, map[int]string, error) {
	cells, err := g.wanted(row)
	if err != nil {
		return 0, nil, err
	}
	var found []int
	for at := range g.Rows {
		if g.difference(at, cells) < 0 {
			found = append(found, at)
		}
	}
	if len(found) == 0 {
		return 0, nil, g.lacks(cells, func(int) bool { return false })
	}
	if len(found) > 1 {
		return 0, nil, &journey.Unmet{Cause: journey.Unsure, Reason: fmt.Sprintf("%d rows match, the first being rows %d and %d; name another column to say which", len(found), found[0]+1, found[1]+1)}
	}
	texts := map[int]string{}
	for _, cell := range cells {
		texts[cell.column] = g.Rows[found[0]][cell.column][0]
	}
	return found[0], texts, nil
}

// Compare returns a *Mismatch unless each expected row is one of the table's, and no two are the same one.
func (g *Grid) Compare(expected []map[string]string, inOrder, allowsOthers bool) error {
	wanted := make([][]wantedCell, len(expected))
	for i, row := range expected {
		var err error
		if wanted[i], err = g.wanted(row); err != nil {
			return err
		}
	}
	// takers has, for each row of the table, the expected row that it stands for, from 1.
	takers := make([]int, len(g.Rows))
	for i, cells := range wanted {
		switch {
		case inOrder && i < len(g.Rows):
			if at := g.difference(i, cells); at >= 0 {
				return &Mismatch{g.differs(i, cells[at])}
			}
			takers[i] = i + 1
		case inOrder || !g.seat(i, wanted, takers, map[int]bool{}):
			return g.lacks(cells, func(row int) bool { return takers[row] > 0 })
		}
	}
	if extra := slices.Index(takers, 0); extra >= 0 && !allowsOthers {
		return &Mismatch{fmt.Sprintf("the table has %d rows, not %d; row %d is not expected: %s", len(g.Rows), len(expected), extra+1, g.Line(extra))}
	}
	return nil
}

// seat finds a row for an expected one. It may move another that names fewer columns to a row that suits it as well.
func (g *Grid) seat(i int, wanted [][]wantedCell, takers []int, tried map[int]bool) bool {
	for _, mayMove := range []bool{false, true} {
		for row, taker := range takers {
			if (taker > 0) != mayMove || g.difference(row, wanted[i]) >= 0 || tried[row] {
				continue
			}
			if tried[row] = true; taker == 0 || g.seat(taker-1, wanted, takers, tried) {
				takers[row] = i + 1
				return true
			}
		}
	}
	return false
}

// Line is one row as text.
func (g *Grid) Line(row int) string {
	var texts []string
	for _, cell := range g.Rows[row] {
		texts = append(texts, cell[0])
	}
	return strings.Join(texts, " | ")
}
