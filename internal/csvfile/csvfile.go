// Package csvfile reads text and CSV as spreadsheets save them, for imports and for loops alike.
package csvfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Fault is what keeps a file from being read.
type Fault struct {
	Line int
	Text string
}

func (f Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Text) }

// LineEnds makes "\n" of each kind of line end.
var LineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Text takes UTF-8, or UTF-16 with a byte-order mark.
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	text := LineEnds.Replace(string(data))
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		at := strings.IndexAny(text, "\x00\uFFFD")
		return "", Fault{strings.Count(text[:at], "\n") + 1, `the text is not UTF-8, or holds a NUL. Save the file as UTF-8, in Excel as "CSV UTF-8"`}
	}
	return text, nil
}

// Take is given each record in turn, until it returns false.
type Take = func(line int, cells []string) bool

var namedSeparator = regexp.MustCompile(`^sep=([,;\t|:^~])\n`)

// Read gives take the records of text. Unless the first line names the separator, as in "sep=;",
// it is the one whose records fit rates highest.
func Read(text string, fit func(each func(Take)) int, take Take) error {
	if found := namedSeparator.FindStringSubmatch(text); found != nil {
		return eachRecord(text[len(found[0])-1:], rune(found[1][0]), take)
	}
	comma, best := ',', -1
	for _, candidate := range ",;\t|" {
		// A wrong separator makes faults, and those of the right one come up below.
		if score := fit(func(take Take) { _ = eachRecord(text, candidate, take) }); score > best {
			comma, best = candidate, score
		}
	}
	return eachRecord(text, comma, take)
}

// eachRecord is lenient only in a record that has a quote inside a bare cell, as in: Click "Save".
// Being so throughout would let a quote that is never closed swallow the cases after it.
func eachRecord(text string, comma rune, take Take) error {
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
				return Fault{Line: linesAbove + fault.StartLine,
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
