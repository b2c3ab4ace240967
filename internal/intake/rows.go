package intake

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"approxima/internal/cases"
	"approxima/internal/csvfile"
	"approxima/internal/journey"
)

// Row is a row of a spreadsheet that is not empty.
type Row struct {
	Line  int
	Cells []string
}

// Workbook is an open XLSX file.
type Workbook interface {
	Sheets() []string
	// Each gives the rows of a sheet in turn, until take returns false.
	Each(sheet string, take func(line int, cells []string) bool) error
	Close() error
}

// OpenWorkbook is set by importing the package workbook, whose library few programs should have to link.
var OpenWorkbook = func([]byte) (Workbook, error) { return nil, errors.New("this program reads no workbooks") }

// headRows is how far down a header is looked for.
const headRows = 30

// gatherer keeps up to a number of rows.
type gatherer struct {
	rows        []Row
	most, cells int
}

func (g *gatherer) take(line int, cells []string) bool {
	for at, cell := range cells {
		cells[at] = strings.TrimSpace(csvfile.LineEnds.Replace(cell))
	}
	if slices.ContainsFunc(cells, isFilled) {
		g.rows, g.cells = append(g.rows, Row{line, cells}), g.cells+len(cells)
	}
	return len(g.rows) < g.most && g.cells < MaxCells
}

func (g *gatherer) overflow() error {
	if len(g.rows) < MaxRows && g.cells < MaxCells {
		return nil
	}
	return cases.Remark{Text: "the sheet has a million rows, or 30 million cells. Split it"}
}

func isFilled(cell string) bool { return cell != "" }

func counted(number int, noun string) string { return english.Plural(number, noun, "") }

func (f *File) readCSV(text string, mapping []string) error {
	fit := func(each func(csvfile.Take)) int {
		head := gatherer{most: headRows}
		each(head.take)
		_, score := findHeader(head.rows, mapping)
		return score
	}
	all := gatherer{most: MaxRows}
	if err := csvfile.Read(text, fit, all.take); err != nil {
		return remarkOf(err)
	}
	if err := all.overflow(); err != nil {
		return err
	}
	return f.readRows(all.rows, mapping, "CSV")
}

func (f *File) readWorkbook(source Source) error {
	book, err := OpenWorkbook(source.Data)
	if err != nil {
		return cases.Remark{Text: err.Error()}
	}
	defer book.Close()
	f.Sheets = book.Sheets()
	var filled []string
	best := -1
	for _, sheet := range f.Sheets {
		head := gatherer{most: headRows}
		if err := book.Each(sheet, head.take); err != nil {
			return cases.Remark{Text: err.Error()}
		}
		if len(head.rows) > 0 {
			filled = append(filled, sheet)
		}
		if _, score := findHeader(head.rows, source.Map); source.Sheet == "" && score > best || strings.EqualFold(sheet, source.Sheet) {
			f.Sheet, best = sheet, score
		}
	}
	if f.Sheet == "" {
		return cases.Remark{Text: fmt.Sprintf("there is no sheet %s. The sheets are %s", journey.Quote(source.Sheet), quoted(f.Sheets))}
	}
	if others := slices.DeleteFunc(filled, func(sheet string) bool { return sheet == f.Sheet }); len(others) > 0 {
		f.Warn(0, "only the sheet %s is read, and not %s. Import another by choosing it", journey.Quote(f.Sheet), quoted(others))
	}
	all := gatherer{most: MaxRows}
	if err := book.Each(f.Sheet, all.take); err != nil {
		return cases.Remark{Text: err.Error()}
	}
	if err := all.overflow(); err != nil {
		return err
	}
	return f.readRows(all.rows, source.Map, "XLSX")
}

func quoted(names []string) string {
	const shown = 80
	var list []string
	for _, name := range names {
		list = append(list, cases.Excerpt(name))
	}
	return some(list, shown)
}
