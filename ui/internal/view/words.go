package view

import (
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"approxima/internal/journey"
)

// StatusName words a status for people. status.js has the same words.
func StatusName(status journey.Status) string {
	return map[journey.Status]string{
		journey.Passed: "Passed", journey.Failed: "Failed", journey.Indeterminate: "No verdict", journey.Skipped: "Skipped",
		journey.Queued: "Queued", journey.Running: "Running", journey.Cancelled: "Cancelled", "": "Never run",
	}[status]
}

// Count gives "1 step" or "1,200 steps".
func Count(number int, noun string) string {
	return humanize.Comma(int64(number)) + " " + english.PluralWord(number, noun, "")
}

// Duration gives "340 ms", "2.5 s" or "3 min 20 s".
func Duration(milliseconds int64) string {
	switch seconds := (milliseconds + 500) / 1000; {
	case milliseconds < 1000:
		return fmt.Sprintf("%d ms", milliseconds)
	case seconds < 60:
		return fmt.Sprintf("%.1f s", float64(milliseconds)/1000)
	default:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	}
}

// Dollars keeps enough digits that a small cost does not read as none.
func Dollars(amount float64) string {
	switch {
	case amount == 0 || amount >= 0.1:
		return "$" + humanize.FormatFloat("#,###.##", amount)
	case amount < 0.0001:
		return "under $0.0001"
	default:
		return fmt.Sprintf("$%.4f", amount)
	}
}

func relative(moment time.Time) string {
	if since := time.Since(moment); since >= 0 && since < time.Minute {
		return "just now"
	}
	return humanize.Time(moment)
}

func pageAddress(current *url.URL, number int) string {
	query := current.Query()
	query.Set("page", strconv.Itoa(number))
	return "?" + query.Encode()
}
