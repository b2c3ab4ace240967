package form

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"approxima/internal/csvfile"
)

const maxCSVBytes = 10 << 20

// Rows reads a CSV file as a spreadsheet saves it, and gives each row as an object whose keys are the header's names.
// It stops at one row more than MaxRounds.
func Rows(file io.Reader) ([]Value, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxCSVBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxCSVBytes {
		return nil, errors.New("it is larger than 10 MB; split it")
	}
	text, err := csvfile.Text(data)
	if err != nil {
		return nil, err
	}
	var header []string
	var rows []Value
	var fault error
	err = csvfile.Read(text, headerWidth, func(line int, cells []string) bool {
		for at := range cells {
			cells[at] = strings.TrimSpace(cells[at])
		}
		switch {
		case strings.Join(cells, "") == "":
		case header == nil:
			header, fault = cells, distinct(cells)
		default:
			row, err := rowOf(header, cells)
			if rows = append(rows, row); err != nil {
				fault = fmt.Errorf("line %d: %w", line, err)
			}
		}
		return fault == nil && len(rows) <= MaxRounds
	})
	if err = cmp.Or(err, fault); err != nil {
		return nil, err
	}
	return rows, nil
}

func headerWidth(each func(csvfile.Take)) (width int) {
	each(func(_ int, cells []string) bool {
		width = len(cells)
		return strings.TrimSpace(strings.Join(cells, "")) == ""
	})
	return width
}

func distinct(header []string) error {
	seen := map[string]bool{}
	for _, name := range header {
		if name != "" && seen[name] {
			return fmt.Errorf("two columns are called %q; rename one", name)
		}
		seen[name] = true
	}
	return nil
}

// rowOf keeps the order of the columns.
func rowOf(header, cells []string) (Value, error) {
	var members [][]byte
	for at := range max(len(header), len(cells)) {
		name, cell := "", ""
		if at < len(header) {
			name = header[at]
		}
		if at < len(cells) {
			cell = cells[at]
		}
		if name == "" && cell != "" {
			return nil, fmt.Errorf("column %d has no name; the first row must name every column", at+1)
		} else if name != "" {
			key, _ := marshal(name) // Any text can be encoded.
			value, _ := marshal(cell)
			members = append(members, slices.Concat(key, []byte(":"), value))
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}
