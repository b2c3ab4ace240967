package runner

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"approxima/internal/journey"
)

const (
	// maxLogBytes caps each of a run's logs, so that a page that prints in a loop cannot fill the disk.
	maxLogBytes = 4 << 20
	// maxLogText caps one message or address.
	maxLogText = 8 << 10
)

// logFile writes JSON lines to an artifact, which it creates at the first line. With no artifacts it keeps nothing.
type logFile struct {
	artifacts shelf
	key       string

	file    io.WriteCloser
	size    int
	dropped int
	fault   error
}

func (l *logFile) add(line any) {
	if l.artifacts == nil {
		return
	}
	if l.size >= maxLogBytes {
		l.dropped++
		return
	}
	l.write(line)
}

func (l *logFile) write(line any) {
	if l.file == nil && l.fault == nil {
		l.file, l.fault = l.artifacts.Create(l.key)
	}
	if l.fault != nil {
		return
	}
	var encoded []byte
	if encoded, l.fault = json.Marshal(line); l.fault == nil {
		_, l.fault = l.file.Write(append(encoded, '\n'))
		l.size += len(encoded) + 1
	}
}

// close returns the log's key, or "" if it is empty or was lost. A log that
// reached its cap ends with a line, shaped by notice, that says so.
func (l *logFile) close(notice func(text string) any) (string, error) {
	if l.dropped > 0 {
		l.write(notice(fmt.Sprintf("Approxima dropped %d more lines: a log keeps its first %d MiB.", l.dropped, maxLogBytes>>20)))
	}
	if l.file == nil {
		return "", l.fault
	}
	if err := errors.Join(l.fault, l.file.Close()); err != nil {
		return "", err
	}
	return l.key, nil
}

// rewriteLog passes each line of a closed log through change. What cannot be read back is not kept.
func rewriteLog[Line any](l *logFile, change func(*Line)) error {
	content, err := l.artifacts.Read(l.key)
	var rewritten bytes.Buffer
	decoder, encoder := json.NewDecoder(bytes.NewReader(content)), json.NewEncoder(&rewritten)
	for err == nil && decoder.More() {
		var line Line
		if err = decoder.Decode(&line); err == nil {
			change(&line)
			err = encoder.Encode(line)
		}
	}
	return errors.Join(err, l.artifacts.Put(l.key, rewritten.Bytes()))
}

func consoleNotice(text string) any {
	return journey.ConsoleLine{At: time.Now(), Level: "warning", Text: text}
}

func networkNotice(text string) any { return journey.NetworkLine{At: time.Now(), Error: text} }

// shortened must follow redaction, which cannot recognise half a secret.
func shortened(text string) string {
	if len(text) <= maxLogText {
		return text
	}
	cut := maxLogText
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return fmt.Sprintf("%s… (%d more bytes)", text[:cut], len(text)-cut)
}

var shortenedPattern = regexp.MustCompile(`… \((\d+) more bytes\)$`)

// withoutCutEnd halves a text that was shortened, since it may end in the first
// part of a secret that was not known then.
func withoutCutEnd(text string) string {
	found := shortenedPattern.FindStringSubmatch(text)
	if found == nil {
		return text
	}
	text = strings.TrimSuffix(text, found[0])
	kept := strings.ToValidUTF8(text[:len(text)/2], "")
	more, _ := strconv.Atoi(found[1]) // Only a page's imitation of the note can overflow.
	return fmt.Sprintf("%s… (%d more bytes)", kept, more+len(text)-len(kept))
}
