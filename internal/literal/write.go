package literal

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"approxima/internal/journey"
)

// Write words an op as a step whose first reading is that op. It reports false
// if the grammar has no such step, as for an optional click, a formula or a
// claim about looks. Why, Witness, Distinct and Signals are no part of a step,
// and a target with no Noun may get the usual one for its role.
func Write(op journey.Op) (string, bool) {
	needsCheck := op.IsCheck() || op.Kind == journey.Store
	if op.Optional || needsCheck != (op.Check != nil) {
		return "", false
	}
	wordings := actionWordings(op)
	if op.IsCheck() {
		wordings = checkWordings(op)
	}
	for _, wording := range wordings {
		for _, way := range manners {
			for _, quote := range []func(string) string{quoted, escapedAndQuoted} {
				if step := spell(wording, op, way, quote); step != "" && readsAs(step, op) {
					return step, true
				}
			}
		}
	}
	return "", false
}

func readsAs(step string, op journey.Op) bool {
	readings, err := Read(step)
	if err != nil || len(readings[0]) != 1 {
		return false
	}
	read, wanted := readings[0][0], op.Stated()
	align(read.Target, wanted.Target)
	align(read.To, wanted.To)
	if read.Check != nil && wanted.Check != nil {
		align(read.Check.Other, wanted.Check.Other)
	}
	return fingerprint(journey.Plan{read}) == fingerprint(journey.Plan{wanted})
}

// align removes the differences between two targets that Write allows.
func align(read, wanted *journey.Target) {
	if read == nil || wanted == nil {
		return
	}
	if wanted.Signals = nil; wanted.Noun == "" {
		read.Noun = ""
	}
	// Quotes say how to take a name, and there is none.
	if wanted.Name == "" {
		wanted.Quoted = read.Quoted
	}
	align(read.Within, wanted.Within)
	align(read.Anchor, wanted.Anchor)
}

// spell fills in a wording's slots. It is empty if the op lacks what a slot needs.
func spell(wording string, op journey.Op, way manner, quote func(string) string) string {
	check := journey.Check{}
	if op.Check != nil {
		check = *op.Check
	}
	var values []string
	for _, value := range op.Values {
		values = append(values, quote(value))
	}
	w := targetWriter{way, quote}
	slots := map[string]string{
		"target": w.one(op.Target), "targets": w.several(op.Target), "to": w.one(op.To), "other": w.one(check.Other),
		"values": listed(values), "bare": listed(op.Values), "expected": quote(check.Value), "number": check.Value, "name": check.Name,
	}
	var step strings.Builder
	for rest := wording; rest != ""; {
		before, after, hasSlot := strings.Cut(rest, "<")
		slot, after, _ := strings.Cut(after, ">")
		if hasSlot && slots[slot] == "" {
			return ""
		}
		step.WriteString(before + slots[slot])
		rest = after
	}
	if rest, hasArticle := strings.CutPrefix(step.String(), "the "); hasArticle {
		return "The " + rest
	}
	return step.String()
}

// quoted uses quotes that the text does not, if it can.
func quoted(text string) string {
	if strings.ContainsAny(text, `"“”`) && !strings.ContainsAny(text, "'’") {
		return "'" + text + "'"
	}
	return journey.Quote(text)
}

func escapedAndQuoted(text string) string {
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	return journey.Quote(strings.NewReplacer(`"`, `\"`, "”", `\”`).Replace(text))
}

func listed(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// plainWordings are those of the ops that vary only in the parts they have, the fullest first.
var plainWordings = map[journey.Kind][]string{
	journey.Back:        {"Go back"},
	journey.Forward:     {"Go forward"},
	journey.Reload:      {"Reload the page"},
	journey.DoubleClick: {"Double-click <target>"},
	journey.RightClick:  {"Right-click <target>"},
	journey.Hover:       {"Hover over <target>"},
	journey.Clear:       {"Clear <target>", "Delete the text in <target>", "Clear the field"},
	journey.Deselect:    {"Deselect <values> from <target>", "Deselect <values>"},
	journey.Tick:        {"Check <target>", "Tick <target>"},
	journey.Untick:      {"Uncheck <target>", "Untick <target>"},
	journey.Upload:      {"Upload <values> to <target>", "Upload <values> using <target>", "Upload <values>"},
	journey.Download:    {"Download <target>", "Download the file by clicking <target>"},
}

func actionWordings(op journey.Op) []string {
	position, _ := strconv.Atoi(op.Value()) // Without one, nothing reads back.
	switch op.Kind {
	case journey.Open:
		return suffixed(map[bool]string{true: " in a new tab"}[op.How == journey.InNewTab], "Go to <bare>", "Open <bare>", "Go to <values>", "Go to the URL <values>", "Open the URL <values>")
	case journey.Click:
		if op.How != "" {
			return []string{"Expand <target>", "Collapse <target>"}
		}
		held := strings.Join(op.Values, "+")
		return []string{"Click <target>", "Click on <target>", "Choose <target>", held + "-click <target>", "Ctrl-click <target>", "Click <target> while holding " + held}
	case journey.Fill:
		if op.How == journey.Append {
			return []string{"Append <values> to <target>", "Append <values>"}
		}
		return []string{"Enter <values> in <target>", "Set <target> to <values>", "Fill <target> with <values>", "Type <values>"}
	case journey.Press:
		keys := []string{"Press <bare>", "Press the <bare> key", "Press the <values> key", "Press <values>", "Press the keys <values>"}
		if count := len(op.Values); count > 2 && len(slices.Compact(slices.Clone(op.Values))) == 1 {
			keys = slices.Insert(keys, 0, "Press "+op.Value()+" "+strconv.Itoa(count)+" times")
		}
		return append(suffixed(" in <target>", keys...), append(keys, "Select all the text in <target>", "Select all the text")...)
	case journey.Select:
		what := map[journey.Manner]string{"": "<values>", journey.ByValue: "the option with value <values>", journey.ByPosition: "the " + ordinal(position) + " option"}[op.How]
		return []string{"Select " + what + " from <target>", "Select " + what + " in <target>", "Select " + what, "Pick the " + ordinal(position) + " suggestion"}
	case journey.Drag:
		return []string{"Drag <target> to <to>", "Drag <target> onto <to>", "Drag <target> " + distances(op.Values)}
	case journey.Scroll:
		return scrollWordings(op)
	case journey.Wait:
		length, _ := time.ParseDuration(op.Value()) // Without one, the first wording reads back.
		return []string{"Wait for the page to load", "Wait " + counted(length.Seconds(), "second"), "Wait <bare>"}
	case journey.Dialog:
		return []string{"Accept the prompt with <values>", "Accept the dialog", "Dismiss the dialog"}
	case journey.Tab:
		return []string{map[journey.Manner]string{
			journey.Newest: "Switch to the new tab", journey.Previous: "Return to the previous tab", journey.Close: "Close the current tab",
			journey.ByPosition: "Switch to the " + ordinal(position) + " tab", "": "Switch to the window titled <values>",
		}[op.How]}
	case journey.Viewport:
		return []string{"Resize the window to " + strings.Join(op.Values, "x"), "Switch to a <bare> viewport"}
	case journey.Store:
		subjects := subjectWordings(*op.Check)
		return prefixed("Store ", slices.Concat(suffixed(" as $<bare>", subjects...), suffixed(" as {{<bare>}}", subjects...))...)
	default:
		return plainWordings[op.Kind]
	}
}

func scrollWordings(op journey.Op) []string {
	way := string(op.How)
	switch {
	case op.To != nil && op.How == "":
		return []string{"Scroll to <to> in <target>", "Scroll <target> to <to>", "Scroll to <to>", "Scroll <to> into view"}
	case op.To != nil:
		return []string{"Scroll " + way + " in <target> until <to> appears", "Scroll " + way + " until <to> appears", "Scroll " + way + " to <to>"}
	case op.How == journey.Top || op.How == journey.Bottom:
		return []string{"Scroll to the " + way + " of <target>", "Scroll <target> to the " + way, "Scroll to the " + way}
	case strings.HasSuffix(op.Value(), "%"):
		way += " by <bare>"
	case op.Value() != "":
		way += " by <bare> pixels"
	}
	return []string{"Scroll <target> " + way, "Scroll " + way + " in <target>", "Scroll " + way}
}

func distances(pixels []string) string {
	var parts []string
	for axis, ways := range [][2]string{{"to the right", "to the left"}, {"down", "up"}} {
		if axis >= len(pixels) || pixels[axis] == "0" {
			continue
		}
		length, isBack := strings.CutPrefix(pixels[axis], "-")
		parts = append(parts, length+" pixels "+map[bool]string{false: ways[0], true: ways[1]}[isBack])
	}
	return listed(parts)
}

func counted(amount float64, unit string) string {
	if amount != 1 {
		unit += "s"
	}
	return strconv.FormatFloat(amount, 'f', -1, 64) + " " + unit
}

func prefixed(prefix string, wordings ...string) []string { return joined([]string{prefix}, wordings) }
func suffixed(suffix string, wordings ...string) []string { return joined(wordings, []string{suffix}) }

// joined is each beginning with each end.
func joined(beginnings, ends []string) (wordings []string) {
	for _, beginning := range beginnings {
		for _, end := range ends {
			wordings = append(wordings, beginning+end)
		}
	}
	return wordings
}
