// Package doctor checks what a run needs of its machine: a browser, a data folder and, perhaps, a model.
package doctor

import (
	"fmt"
	"slices"
)

// Level says how much a finding matters.
type Level string

// The levels. Only a Fault keeps runs from working.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Fault   Level = "fault"
)

// Finding is one thing that was seen. Its text may quote a browser or a provider.
type Finding struct {
	Level Level
	Text  string
	// Details go under the text, a line each.
	Details []string
	Mend    string
}

// Findings are those of one part.
type Findings []Finding

// HasFault reports whether any of them is one.
func (f Findings) HasFault() bool {
	return slices.ContainsFunc(f, func(finding Finding) bool { return finding.Level == Fault })
}

func fine(format string, values ...any) Finding {
	return Finding{Level: OK, Text: fmt.Sprintf(format, values...)}
}

func warning(text, mend string) Finding { return Finding{Level: Warning, Text: text, Mend: mend} }

func fault(text, mend string) Finding { return Finding{Level: Fault, Text: text, Mend: mend} }
