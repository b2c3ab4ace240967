// Package intake reads the exports of test managers, and teams' own spreadsheets, as journeys,
// and plans their import. It does no I/O.
package intake

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approxima/internal/cases"
	"approxima/internal/csvfile"
)

// The limits of one file.
const (
	MaxFileSize = 50 << 20
	MaxUnpacked = 500 << 20
	MaxCases    = 20_000
	MaxRows     = 1_000_000
	MaxCells    = 30_000_000
)

// ErrTooLarge refuses a file past MaxFileSize.
var ErrTooLarge = cases.Remark{Text: "the file is larger than 50 MB. Export fewer cases at a time"}

// Source is a file to import.
type Source struct {
	// Name gives the format by its extension.
	Name string
	Data []byte
	// Sheet is that of a workbook. Left out, it is the first that holds cases.
	Sheet string
	// Map has entries such as "title=Name", which outrank the guesses. "data=" leaves a role without a column.
	Map []string
}

// Layout is what a spreadsheet holds, and how that was read.
type Layout struct {
	Sheets  []string     `json:"sheets,omitempty"`
	Sheet   string       `json:"sheet,omitempty"`
	Columns []CaseColumn `json:"columns,omitempty"`
}

// CaseColumn is one column of a spreadsheet.
type CaseColumn struct {
	Name    string   `json:"name"`
	Role    string   `json:"role,omitempty"`
	Samples []string `json:"samples,omitempty"`
}

// File is what was read. With an error it may still have its Layout, from which a mapping can be made.
type File struct {
	cases.File
	Layout
	Name string
}

// Reads reports whether a file has the extension of a format that can be imported, or is told how to be.
func Reads(name string) bool {
	return cases.Reads(name) || slices.Contains([]string{".csv", ".tsv", ".xml", ".xlsx", ".xlsm", ".xls", ".ods"}, strings.ToLower(filepath.Ext(name)))
}

// Read finds the cases of a file. Its error is a cases.Remark.
func Read(source Source) (File, error) {
	file := File{Name: filepath.Base(source.Name)}
	err := file.read(source)
	switch {
	case err != nil:
		return file, err
	case len(file.Cases) == 0 && len(file.Warnings) > 0:
		return file, cases.Remark{Line: file.Warnings[0].Line, Text: "no test case was found in the file: " + file.Warnings[0].Text}
	case len(file.Cases) == 0:
		return file, cases.Remark{Text: "no test case was found in the file. Check that it is the right one, and that its cases have titles and steps"}
	case len(file.Cases) > MaxCases:
		return file, errTooMany
	}
	return file, nil
}

var errTooMany = cases.Remark{Text: "the file has more than 20,000 cases. Split it"}

func (f *File) read(source Source) error {
	extension := strings.ToLower(filepath.Ext(source.Name))
	isText := cases.Reads(source.Name) && (extension != ".txt" || len(source.Map) == 0)
	isWorkbook := extension == ".xlsx" || extension == ".xlsm"
	switch {
	case len(source.Data) > MaxFileSize:
		return ErrTooLarge
	case !Reads(source.Name) || extension == ".xls" || extension == ".ods":
		return cases.Remark{Text: "this kind of file cannot be imported. Save it as .csv or .xlsx, or give a .xml, .feature, .md or .txt file"}
	case source.Sheet != "" && !isWorkbook, len(source.Map) > 0 && (isText || extension == ".xml"):
		return cases.Remark{Text: "only a workbook has sheets, and only a spreadsheet has columns to map. Leave them out"}
	case isWorkbook:
		return f.readWorkbook(source)
	}
	if extension == ".xml" {
		// It may declare an encoding of its own.
		data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), source.Data)
		if err != nil {
			return remarkOf(err)
		}
		return f.readXML(data)
	}
	text, err := csvfile.Text(source.Data)
	if err != nil {
		return remarkOf(err)
	}
	if isText {
		f.File, err = cases.Read(source.Name, text)
		f.warnOfFields(f.UnusedFields)
		return err
	}
	return f.readCSV(text, source.Map)
}

func (f *File) warnOfFields(unused []string) {
	if len(unused) > 0 {
		f.Warn(0, "these fields are not imported: %s", quoted(unused))
	}
}

func remarkOf(err error) error {
	if fault, isPlaced := errors.AsType[csvfile.Fault](err); isPlaced {
		return cases.Remark(fault)
	}
	return cases.Remark{Text: "the text cannot be read: " + err.Error()}
}

// some lists the first few names, and counts the rest.
func some(names []string, shown int) string {
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + " and " + counted(len(names)-shown, "other")
	}
	return strings.Join(names, ", ")
}
