package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"approxima/internal/journey"
)

// Problem is one fault in the user's input. The errors of this package join
// every Problem that was found.
type Problem struct {
	// File is empty for a fault in the options, and Line is 0 for one in a whole file.
	File              string
	Line              int
	Cause, Suggestion string
}

// Error gives "file:line: cause. suggestion" as one line that is safe for a terminal.
func (p Problem) Error() string {
	text := clip(p.Cause)
	if p.Suggestion != "" {
		text += ". " + clip(p.Suggestion)
	}
	if p.File != "" {
		text = p.place() + ": " + text
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, text)
}

func (p Problem) place() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

func clip(text string) string {
	const most = 600
	return journey.Shorten(text, most)
}

// join lists each problem once, though many journeys may share the file that has it.
func join(problems []Problem) error {
	var all []error
	seen := map[Problem]bool{}
	for _, problem := range problems {
		if !seen[problem] {
			seen[problem], all = true, append(all, problem)
		}
	}
	return errors.Join(all...)
}

func byLine(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

// nearest returns the known name that name is most likely a slip for, or "".
func nearest(name string, known []string) string {
	const longestName = 100
	if len(name) > longestName {
		return ""
	}
	best, within := "", max(min(2, len(name)-2), len(name)/3)
	for _, candidate := range known {
		if len(candidate) > len(name)+within || len(candidate) < len(name)-within {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance <= within {
			best, within = candidate, distance-1
		}
	}
	return best
}

// suggest offers the nearest of known, or else lists them as the plural noun.
func suggest(name string, known []string, plural string) string {
	if near := nearest(name, known); near != "" {
		return fmt.Sprintf("Did you mean %s?", journey.Quote(near))
	}
	const most = 12
	if len(known) > most {
		known = append(known[:most:most], "…")
	}
	return fmt.Sprintf("The %s are: %s", plural, strings.Join(known, ", "))
}

// unlisted is the problem of a name that approxima.yaml does not have among those of a noun.
func unlisted(file, noun, name string, known []string) []Problem {
	problem := Problem{File: file, Cause: "unknown " + noun + " " + journey.Quote(name), Suggestion: "List it under " + noun + "s in approxima.yaml"}
	if len(known) > 0 {
		problem.Suggestion = suggest(name, known, noun+"s")
	}
	return []Problem{problem}
}
