package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"approxima/internal/journey"
)

type readArtifact func(key string) ([]byte, error)

// Log is a run's console or network log.
type Log struct {
	Title           string
	Rows            []LogRow
	Total, Problems int
	// Damaged says that the log, or a line of it, could not be read.
	Damaged bool
}

// LogRow is one line of a Log.
type LogRow struct {
	At               time.Time
	Kind, Text, Note string
	Problem          bool
}

// ReadLogs reads the whole of a run's console log and network log, in that order.
func ReadLogs(result journey.Result, read func(key string) ([]byte, error)) []Log {
	return []Log{
		readLog("Console", result.ConsoleLog, read, consoleRow),
		readLog("Network", result.NetworkLog, read, networkRow),
	}
}

func briefLogs(result journey.Result, read readArtifact) []Log {
	var logs []Log
	for _, log := range ReadLogs(result, read) {
		if log.Total > 0 || log.Damaged {
			logs = append(logs, log.cut(fullDetail.logLines, fullDetail.letters))
		}
	}
	return logs
}

func consoleRow(line journey.ConsoleLine) LogRow {
	problem := slices.Contains([]string{"error", "exception", "assert"}, line.Level)
	return LogRow{At: line.At, Kind: line.Level, Text: line.Text, Problem: problem}
}

func networkRow(line journey.NetworkLine) LogRow {
	row := LogRow{
		At: line.At, Kind: "open", Text: line.Method + " " + line.URL,
		Note:    strings.TrimSpace(cmp.Or(line.Error, line.Type) + " " + duration(line.DurationMS)),
		Problem: line.Status >= 400 || line.Error != "",
	}
	if line.Status != 0 {
		row.Kind = strconv.Itoa(line.Status)
	} else if line.Error != "" {
		row.Kind = "failed"
	}
	return row
}

func readLog[Line any](title, key string, read readArtifact, rowOf func(Line) LogRow) Log {
	log := Log{Title: title}
	if key == "" {
		return log
	}
	data, err := read(key)
	log.Damaged = err != nil
	for text := range bytes.Lines(data) {
		var line Line
		if json.Unmarshal(text, &line) != nil {
			log.Damaged = true
			continue
		}
		row := rowOf(line)
		log.Rows = append(log.Rows, row)
		log.Total++
		if row.Problem {
			log.Problems++
		}
	}
	return log
}

// cut keeps the latest lines, but holds up to half of the places for problems,
// so that chatter cannot bury an early error.
func (log Log) cut(lines, letters int) Log {
	held := min(log.Problems, (lines+1)/2)
	free := lines - held
	var kept []LogRow
	for _, row := range slices.Backward(log.Rows) {
		switch {
		case row.Problem && held > 0:
			held--
		case free > 0:
			free--
		default:
			continue
		}
		row.Kind, row.Text, row.Note = clip(row.Kind, 20), clip(row.Text, letters), clip(row.Note, 80)
		kept = append(kept, row)
	}
	slices.Reverse(kept)
	log.Rows = kept
	return log
}
