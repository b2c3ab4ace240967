package project

import (
	"regexp"
	"strings"
)

var (
	secretLinePattern  = regexp.MustCompile(`(?i)pass|totp|secret|proxy|webhook|auth|headers`)
	secretBlockPattern = regexp.MustCompile(`^[\s-]*["']?(?:browsers|credentials|basic_auth|headers|proxy|notify)["']?\s*:`)
	echoPattern        = regexp.MustCompile(`^(?:YAML joins|YAML reads ..+ as syntax, and|this is not valid YAML)`)
)

// hush takes the text of lines that may hold a secret out of the problems of parsing, which quote it.
func (d *document) hush(lines []string) {
	confidential, block := make([]bool, len(lines)+1), -1
	for i, line := range lines {
		if isContent(line) && indentation(line) <= block && !strings.HasPrefix(strings.TrimSpace(line), "-") {
			block = -1
		}
		if block < 0 && secretBlockPattern.MatchString(line) {
			block = indentation(line)
		}
		confidential[i+1] = block >= 0 || secretLinePattern.MatchString(line)
	}
	for i := range d.problems {
		p := &d.problems[i]
		if p.Line >= len(confidential) || !confidential[p.Line] {
			continue
		}
		switch {
		case echoPattern.MatchString(p.Cause) && !strings.Contains(p.Cause, "a leading"):
			p.Cause, p.Suggestion = "YAML reads a part of this line as syntax", "Line up the keys, and put the whole value in single quotes"
		case strings.HasPrefix(p.Suggestion, "Write: "):
			p.Suggestion = "Add one"
		case strings.HasPrefix(p.Suggestion, "Put the whole text in quotes: "):
			p.Suggestion = "Put the whole value in single quotes"
		}
	}
}
