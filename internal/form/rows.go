package form

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxCSVBytes = 10 << 20

// Rows reads a CSV file as a spreadsheet saves it, and gives each row as an object whose keys are the header's names.
// It stops at one row more than MaxRounds.
func Rows(file io.Reader) ([]Value, error) {
	text, err := decoded(file)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separatorOf(text), -1
	if named, rest, _ := strings.Cut(text, "\n"); len(named) == len("sep=;") && strings.HasPrefix(named, "sep=") {
		reader = csv.NewReader(strings.NewReader("\n" + rest))
		reader.Comma, reader.FieldsPerRecord = rune(named[4]), -1
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	var header []string
	var rows []Value
	for len(rows) <= MaxRounds {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for at := range cells {
			cells[at] = strings.TrimSpace(cells[at])
		}
		if strings.Join(cells, "") == "" {
			continue
		}
		if header == nil {
			header = cells
			for at, name := range header {
				if name != "" && slices.Contains(header[:at], name) {
					return nil, fmt.Errorf("two columns are called %q; rename one", name)
				}
			}
			continue
		}
		row, err := rowOf(header, cells)
		if err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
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

func decoded(file io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxCSVBytes+1))
	if len(data) > maxCSVBytes {
		return "", errors.New("it is larger than 10 MB; split it")
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err == nil && !utf8.Valid(data) {
		data, err = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("it is no text; save it as CSV")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), err
}

// separatorOf picks the one that the header has most of.
func separatorOf(text string) rune {
	header, _, _ := strings.Cut(strings.TrimLeft(text, " \n"), "\n")
	header = masked(header)
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) })
}
