package intake

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"approxima/internal/cases"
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
		cells[at] = strings.TrimSpace(lineEnds.Replace(cell))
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
	comma, best := ',', -1
	for _, candidate := range ",;\t|" {
		head := gatherer{most: headRows}
		_ = eachRecord(text, candidate, head.take) // A wrong separator makes faults, and those of the right one come up below.
		if _, score := findHeader(head.rows, mapping); score > best {
			comma, best = candidate, score
		}
	}
	all := gatherer{most: MaxRows}
	if err := eachRecord(text, comma, all.take); err != nil {
		return err
	}
	if err := all.overflow(); err != nil {
		return err
	}
	return f.readRows(all.rows, mapping, "CSV")
}

// eachRecord is lenient only in a record that has a quote inside a bare cell, as in: Click "Save".
// Being so throughout would let a quote that is never closed swallow the cases after it.
func eachRecord(text string, comma rune, take func(line int, cells []string) bool) error {
	for linesAbove, lenient := 0, false; text != ""; lenient = !lenient {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = comma, -1, lenient, comma != '\t'
		read := 0
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if errors.Is(err, csv.ErrBareQuote) {
				break
			}
			if fault, failed := errors.AsType[*csv.ParseError](err); failed {
				return cases.Remark{Line: linesAbove + fault.StartLine,
					Text: `a quote in this row is not closed at the end of its cell. Put the whole cell in quotes, and double each quote inside it`}
			}
			if line, _ := reader.FieldPos(0); !take(linesAbove+line, cells) {
				return nil
			}
			if read = int(reader.InputOffset()); lenient {
				break
			}
		}
		linesAbove, text = linesAbove+strings.Count(text[:read], "\n"), text[read:]
	}
	return nil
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
