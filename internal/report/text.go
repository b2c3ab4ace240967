package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"approxima/internal/journey"
)

// clip keeps the first letters of text, as valid UTF-8.
func clip(text string, letters int) string {
	return strings.ToValidUTF8(journey.Shorten(text, letters), "\uFFFD")
}

// OneLine makes text safe for a terminal or a log. Whatever could move the
// cursor, start an escape sequence or reorder the line is spelled out.
// So is "##[", which CI servers obey anywhere in a line.
func OneLine(text string) string {
	var line strings.Builder
	for _, letter := range text {
		switch {
		case unicode.IsSpace(letter):
			line.WriteByte(' ')
		case unicode.IsControl(letter) || unicode.Is(unicode.Bidi_Control, letter):
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(letter), "'"))
		default:
			line.WriteRune(letter)
		}
	}
	return strings.ReplaceAll(line.String(), "##[", `##\[`)
}

// stepLines keeps the lines of a task apart, each safe for a terminal.
func stepLines(text string) []string {
	const most = 40
	lines := strings.Split(text, "\n")
	if more := len(lines) - most; more > 1 {
		lines = append(lines[:most], fmt.Sprintf("and %d more lines", more))
	}
	for i, line := range lines {
		lines[i] = OneLine(clip(line, lineLetters))
	}
	return lines
}

func duration(milliseconds int64) string {
	switch {
	case milliseconds < 1000:
		return fmt.Sprintf("%dms", milliseconds)
	case milliseconds < 60_000:
		return fmt.Sprintf("%.1fs", float64(milliseconds)/1000)
	default:
		return (time.Duration(milliseconds) * time.Millisecond).Round(time.Second).String()
	}
}

// Counted is such as "1 step" or "2 steps".
func Counted(number int, noun string) string { return english.Plural(number, noun, "") }
