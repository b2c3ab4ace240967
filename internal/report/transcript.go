package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"approxima/internal/journey"
)

// What a terminal or a CI server shows of one text and of one list. The JSON report has the rest.
const (
	lineLetters = 600
	listValues  = 8
)

// colour is the parameter of a terminal's Select Graphic Rendition sequence.
type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

var colours = map[journey.Status]colour{
	journey.Passed: green, journey.Failed: red, journey.Indeterminate: yellow, journey.Skipped: dim,
}

// transcript words finished journeys for a terminal or a log.
type transcript struct {
	coloured bool
	locate   func(key string) string
	data     string
}

func (t transcript) paint(c colour, text string) string {
	if !t.coloured || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[m"
}

func (t transcript) mark(status journey.Status) string {
	return t.paint(colours[status], marks[status])
}

func (t transcript) journey(result journey.Result) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s  %s  %s\n", t.mark(result.Status), t.paint(bold, OneLine(result.Name)),
		t.paint(colours[result.Status], word(result.Status))+t.labels(result),
		t.paint(dim, strings.TrimSpace(duration(result.DurationMS)+"  "+OneLine(result.File))))

	digits := len(strconv.Itoa(len(result.Steps)))
	deciding := DecidingStep(result)
	// The steps that were not reached would only push the explanation off the screen.
	reached := reachedSteps(result)
	for i, step := range result.Steps[:reached] {
		lines := stepLines(Title(step))
		fmt.Fprintf(&out, "  %s %s %s", t.mark(step.Status), t.paint(dim, fmt.Sprintf("%*d", digits, i+1)), lines[0])
		if who := doer(step); who != "" {
			out.WriteString("  " + t.paint(dim, "("+who+")"))
		}
		out.WriteByte('\n')
		for _, line := range lines[1:] {
			fmt.Fprintf(&out, "%*s%s %s\n", digits+5, "", t.paint(dim, "│"), line)
		}
		t.writeInside(&out, step, digits+5)
		switch {
		case i == deciding:
			t.writeExplanation(&out, result, digits+5)
		case step.After && Troubled(step.Status):
			t.writeFacts(&out, explainStep(step, "").cut(listValues, lineLetters), digits+5)
		default:
			t.writeFacts(&out, Remarks(step).cut(listValues, lineLetters), digits+5)
		}
	}
	if deciding < 0 && result.Status != journey.Passed {
		t.writeExplanation(&out, result, 2)
	}
	if left := len(result.Steps) - reached; left > 0 {
		fmt.Fprintf(&out, "  %s\n", t.paint(dim, marks[journey.Skipped]+" "+Counted(left, "step")+" skipped"))
	}
	t.writeFacts(&out, otherAttempts(result).cut(listValues, lineLetters), 2)
	t.writeFacts(&out, discoveryFacts(result), 2)
	t.writeFacts(&out, suggested(result, t.data).cut(listValues, lineLetters).with("model", bill(result)), 2)
	return out.String() + "\n"
}

// reachedSteps counts the steps up to the last that was not skipped.
func reachedSteps(result journey.Result) int {
	reached := len(result.Steps)
	for reached > 0 && result.Steps[reached-1].Status == journey.Skipped {
		reached--
	}
	return reached
}

func (t transcript) writeExplanation(out *strings.Builder, result journey.Result, indent int) {
	found := Explain(result).cut(listValues, lineLetters).with("screenshot", locateArtifact(t.locate, result.Screenshot))
	t.writeFacts(out, found, indent)
}

// writeFacts starts every line with a label or a mark of its own, since
// CI servers obey lines that start with "::".
func (t transcript) writeFacts(out *strings.Builder, found Facts, indent int) {
	for _, fact := range found {
		label := fact.Label
		for _, value := range fact.Values {
			if len(fact.Values) > 1 {
				value = "· " + value
			}
			fmt.Fprintf(out, "%*s%s  %s\n", indent, "", t.paint(dim, fmt.Sprintf("%-10s", label)), OneLine(value))
			label = ""
		}
	}
}

func (t transcript) summary(results []journey.Result, elapsed time.Duration) string {
	var out strings.Builder
	// With several journeys, the ones that need attention may have scrolled away.
	for _, result := range results {
		if len(results) > 1 && (Troubled(result.Status) || result.Flaky) {
			fmt.Fprintln(&out, strings.TrimSpace(t.mark(result.Status)+" "+OneLine(result.Name)+t.labels(result)+"  "+t.paint(dim, OneLine(clip(result.Reason, 160)))))
		}
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	out.WriteString(t.repeats(results))
	var totals []string
	for _, status := range statuses {
		if number := count(results, status); number > 0 {
			label := word(status)
			if status == journey.Indeterminate {
				label = "with " + label
			}
			totals = append(totals, t.paint(colours[status], fmt.Sprint(number, " ", label)))
		}
	}
	out.WriteString(Counted(len(results), noun(results)) + " in " + duration(elapsed.Milliseconds()))
	if len(totals) > 0 {
		out.WriteString(": " + strings.Join(totals, ", "))
	}
	if note := caveat(results); note != "" {
		out.WriteString("\n" + t.paint(yellow, note))
	}
	if all := tallyOf(results); all.worthTelling() {
		out.WriteString("\n" + all.String())
	}
	return out.String() + "\n"
}
