package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

var findings = []finding{survived, noVerdict, failed, falsePass, wrongAction}

// isAsItShouldBe holds for a harmless change that was survived, and a breakage that failed the journey.
func (p played) isAsItShouldBe() bool {
	return p.finding() == survived || p.Breaks && p.finding() == failed
}

func (p played) explanation() string {
	text := fmt.Sprintf("%s: %s\n    %s", p.id(), p.finding(), cmp.Or(p.Reason, p.Status))
	if extra := surplus(p.seen.requests, p.course.unchanged.requests); len(extra) > 0 {
		text += fmt.Sprintf("\n    the server also got %q", extra)
	}
	if missing := surplus(p.course.unchanged.requests, p.seen.requests); len(missing) > 0 && p.Status == "passed" {
		text += fmt.Sprintf("\n    the server never got %q", missing)
	}
	return text
}

// tally counts findings.
type tally map[finding]int

func (t tally) counted() int {
	total := 0
	for _, f := range findings {
		total += t[f]
	}
	return total
}

// printTable writes the figures of the harmless changes or of the breakages, and returns their sum.
func printTable(out io.Writer, title string, results []played, breaks bool) tally {
	kinds, forms, all := map[string]tally{}, map[form]tally{literal: {}, recorded: {}}, tally{}
	for _, result := range results {
		if result.Breaks != breaks {
			continue
		}
		if kinds[result.Kind] == nil {
			kinds[result.Kind] = tally{}
		}
		for _, t := range []tally{kinds[result.Kind], forms[result.form], all} {
			t[result.finding()]++
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n%s\tcounted\tsurvived\tno verdict\tfailed\tfalse passes\twrong actions\t(no effect)\n", title)
	row := func(name string, t tally) {
		cells := []string{name, fmt.Sprint(t.counted())}
		for _, f := range append(slices.Clone(findings), noEffect) {
			cells = append(cells, fmt.Sprint(t[f]))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		row(kind, kinds[kind])
	}
	row("all literal", forms[literal])
	row("all recorded", forms[recorded])
	row("all", all)
	table.Flush()
	return all
}
