package agent

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

func needsElement(subject journey.Subject) bool {
	return slices.Contains([]journey.Subject{journey.Value, journey.Count, journey.State, journey.Attribute, journey.Style, journey.Options}, subject)
}

var (
	pageSubjects = []journey.Subject{journey.Text, journey.URL, journey.Title, journey.DialogText, journey.DownloadName, journey.DownloadContent, journey.Looks}
	states       = []string{
		journey.Visible, journey.InView, journey.Enabled, journey.Disabled, journey.Checked, journey.Selected,
		journey.Expanded, journey.Focused, journey.Empty, journey.ReadOnly, journey.Required, journey.Invalid,
	}
	comparisons = []journey.Comparison{
		"", journey.Equals, journey.Contains, journey.StartsWith, journey.EndsWith, journey.Matches,
		journey.Greater, journey.Less, journey.AtLeast, journey.AtMost, journey.Ascending, journey.Descending,
	}
	// volatilePattern finds dates, times and generated ids, but not amounts.
	volatilePattern = regexp.MustCompile(`(?i)\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d?:\d\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?\b|` +
		`\b[0-9a-f]{8}-[0-9a-f-]{4,}|(?:^|[^\p{Sc}\d.,])\d{4,}(?:$|[^\d.,%])|\d+ \w+ ago`)
)

// vetPredicate refuses a check that is malformed, that proves nothing, or that would not hold tomorrow.
func (c *conversation) vetPredicate(op journey.Op, hasRef, isAlone bool) error {
	check := op.Check
	switch {
	case !needsElement(check.Subject) && !slices.Contains(pageSubjects, check.Subject), !slices.Contains(comparisons, check.Compare):
		return refuse("there is no such subject or comparison")
	case !hasRef && (needsElement(check.Subject) || check.Every):
		return refuse("this kind of check needs a ref")
	case check.Subject == journey.State && !slices.Contains(states, check.Name):
		return refuse("property must be one of: %s", strings.Join(states, ", "))
	case check.Subject == journey.State && check.Name == journey.Visible && op.Kind == journey.ExpectNot:
		return refuse("to show that something is gone, use not with its text")
	case check.Subject == journey.Looks && (check.Value == "" || op.Kind == journey.ExpectNot):
		return refuse("looks needs a claim in value, and takes no not")
	}
	resolved, err := c.resolve(op)
	if err != nil {
		return refuse("%v", err)
	}
	if c.holdsOnBlankPage(resolved, hasRef) && (isAlone || op.Kind == journey.Expect) {
		return refuse("this would hold on a blank page too, so it proves nothing")
	}
	if check.Compare == journey.Matches || check.Formula || check.Subject == journey.Looks {
		return nil
	}
	for _, found := range volatilePattern.FindAllString(check.Value, -1) {
		token := strings.Trim(found, " #-:/()\"")
		isGiven := slices.ContainsFunc(c.job.Journey.Recordable(), func(step journey.Step) bool { return strings.Contains(c.filled(step.Text), token) }) ||
			slices.ContainsFunc(c.done, func(done journey.Op) bool { return strings.Contains(strings.Join(done.Values, " "), token) })
		if !isGiven && !c.tried[token] {
			// Only the model can tell a title's number from an order's, so it may insist.
			c.tried[token] = true
			return refuse("%s looks like a date, time or id that will differ on another run. Leave it out, use matches, or remember it. "+
				"If it is fixed text, hand it in again", journey.Quote(token))
		}
	}
	return nil
}

func (c *conversation) holdsOnBlankPage(op journey.Op, hasRef bool) bool {
	check, isNegated := *op.Check, op.Kind == journey.ExpectNot
	if check.Subject == journey.State || check.Subject == journey.Looks || check.Compare == journey.Ascending || check.Compare == journey.Descending {
		return false
	}
	if isNegated {
		// The engine finds nothing absent from a blank page. But words that nobody has seen or asked about are absent from any.
		if hasRef && check.Compare != journey.Contains || check.Compare == "" {
			return false
		}
		known := strings.Join([]string{c.filled(c.Text), textOf(c.before.Lines), c.before.URL, c.before.Title}, "\n")
		if check.Compare == journey.Matches {
			holds, _ := compare.Holds(check, known, true) // A bad pattern matches nothing.
			return !holds
		}
		return !hasRef && !compare.Mentions(known, check.Value) && !slices.ContainsFunc(c.earlierSteps(mostNested), func(step journey.Step) bool {
			return compare.Mentions(c.filled(step.Text), check.Value)
		})
	}
	blank := ""
	switch check.Subject {
	case journey.Count:
		return check.Compare == journey.AtLeast && check.Value == "0"
	case journey.URL:
		if start, err := url.Parse(c.before.URL); err == nil && check.Compare != journey.Equals && check.Compare != journey.EndsWith {
			blank = start.Scheme + "://" + start.Host + "/"
		}
	case journey.DialogText, journey.DownloadName:
		return false
	}
	holds, _ := compare.Holds(check, blank, false) // What cannot be compared does not hold.
	if check.Compare == journey.Matches && !hasRef {
		// Nor does "some text, any text" tell one page from another.
		anything, _ := compare.Holds(check, blank+"Zq 7", false)
		holds = holds || anything
	}
	return holds && (!hasRef || check.Compare != journey.Equals)
}

// heldBefore reports whether a check was already true when the model first saw
// the page, as far as the outline of that moment shows.
func (c *conversation) heldBefore(p predicate, now journey.Outline) bool {
	op, err := c.resolve(p.Op)
	if err != nil {
		return false
	}
	check, isNegated, before := *op.Check, op.Kind == journey.ExpectNot, c.before
	holdsOf := func(text string) bool {
		holds, _ := compare.Holds(check, text, isNegated) // What cannot be compared does not hold.
		return holds != isNegated
	}
	switch {
	case check.Subject == journey.URL:
		return holdsOf(before.URL)
	case check.Subject == journey.Title:
		return holdsOf(before.Title)
	case check.Subject == journey.DialogText:
		return (before.Dialog != "") != isNegated && before.Dialog == now.Dialog
	case check.Subject == journey.DownloadName, check.Subject == journey.DownloadContent:
		return len(now.Downloads) == len(before.Downloads)
	case check.Subject == journey.Looks:
		return false
	case before.Dialog != "", check.Subject == journey.Attribute, check.Subject == journey.Style:
		// No outline shows these, so only a page that has not changed at all gives them away.
		return stateOf(before) == stateOf(now)
	}
	index := indexOf(now.Lines, p.ref)
	if index < 0 {
		return holdsOf(shownText(before.Lines))
	}
	if (check.Every || check.Subject == journey.Count) && !slices.Contains([]string{"table", "list", "section"}, now.Lines[index].Kind) {
		index = max(0, holderOf(now.Lines, index, "table", "list", "section"))
	}
	region := now.Lines[index:endOf(now.Lines, index)]
	isAboutWords := check.Subject == journey.Text && check.Compare == journey.Contains && !check.Every
	if earlier := indexOf(before.Lines, region[0].Ref); earlier >= 0 {
		was := before.Lines[earlier:endOf(before.Lines, earlier)]
		if isAboutWords && !strings.HasPrefix(region[0].State, "=") {
			return holdsOf(shownText(was))
		}
		return textOf(was) == textOf(region)
	}
	// The element is new, which it also is when the page was only drawn again.
	if isAboutWords && isNegated {
		return holdsOf(shownText(before.Lines))
	}
	withNeighbour := func(start, end int) string { return "\n" + textOf(now.Lines[max(0, start-1):min(end, len(now.Lines))]) }
	earlierText := "\n" + textOf(before.Lines)
	if isAboutWords {
		for i, line := range region {
			if compare.Mentions(line.Text, check.Value) {
				return strings.Contains(earlierText, withNeighbour(index+i, index+i+1))
			}
		}
	}
	end := index + len(region)
	if len(region) > 1 {
		end++
	}
	return strings.Contains(earlierText, withNeighbour(index, end)) && (end <= len(now.Lines) || strings.HasSuffix(earlierText, withNeighbour(index, end)))
}

// shownText leaves out what fields hold, as a check of the page's text does.
func shownText(lines []journey.Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

func (c *conversation) comparesWithItself(op journey.Op) bool {
	for _, earlier := range slices.Backward(c.done) {
		if earlier.Check == nil {
			break
		}
		names := journey.VariablesIn(op.Check.Value)
		if earlier.Kind == journey.Store && !earlier.Check.Every && slices.Equal(names, earlier.Values) && earlier.Target.String() == op.Target.String() {
			return true
		}
	}
	return false
}

func (c *conversation) predicateOf(ctx context.Context, args arguments, isAlone bool) (predicate, error) {
	check := &journey.Check{Subject: subjectOf(args), Name: args.Property, Compare: journey.Comparison(args.Compare), Value: string(args.Value), Every: args.Every}
	op := journey.Op{Kind: map[bool]journey.Kind{false: journey.Expect, true: journey.ExpectNot}[args.Not], Check: check}
	if formula, isFormula := strings.CutPrefix(check.Value, "="); isFormula && check.Compare != journey.Matches {
		check.Formula, check.Value, check.Compare = true, strings.TrimSpace(formula), cmp.Or(check.Compare, journey.Equals)
	}
	switch isOrder := check.Compare == journey.Ascending || check.Compare == journey.Descending; {
	case check.Subject == journey.State:
		check.Name, check.Compare, check.Value = cmp.Or(check.Name, check.Value), "", ""
	case check.Subject == journey.Looks:
		check.Compare, args.Ref = "", 0
	case isOrder:
		check.Every, check.Value = true, ""
	case check.Subject == journey.Count:
		check.Every, check.Compare = false, cmp.Or(check.Compare, journey.Equals)
	case check.Value != "" || check.Subject != journey.DialogText && check.Subject != journey.DownloadName:
		check.Compare = cmp.Or(check.Compare, journey.Contains)
	}
	if check.Subject == journey.URL && check.Compare != journey.Matches {
		check.Value = journey.PathOf(c.job.BaseURL, check.Value)
	}
	if !check.Formula && check.Compare != journey.Matches {
		op = c.slotted(op, false)
	}
	if err := c.vetPredicate(op, args.Ref != 0, isAlone); err != nil {
		return predicate{}, err
	}
	var err error
	if needsElement(check.Subject) || check.Subject == journey.Text {
		op.Target, err = c.targetOf(ctx, op, arguments{Ref: args.Ref, ByPosition: args.ByPosition})
	}
	if err != nil && check.Subject == journey.Text && check.Compare == journey.Contains && op.Kind == journey.Expect && c.latest != nil &&
		compare.Shows(strings.Join(c.latest.Passing, "\n"), c.filled(check.Value)) {
		// It pointed at a toast that has gone since, which the page as a whole remembers.
		op.Target, args.Ref, err = nil, 0, nil
	}
	op.Check.Distinct = err == nil && c.isDistinct(op)
	if check.Subject == journey.Text && op.Kind == journey.ExpectNot {
		// The model sees what came and went, so it is the judge of whether that matters.
		op.Check.Lapses = true
	}
	if err == nil && c.comparesWithItself(op) {
		err = refuse("this compares a value with itself, as it was remembered after the last action")
	}
	return predicate{op, int(args.Ref)}, err
}

// isDistinct reports whether a check's own words single out its element: a phrase that the step
// has brought, and that the page shows once.
func (c *conversation) isDistinct(op journey.Op) bool {
	phrase := c.filled(op.Check.Value)
	if !seeksPhraseInElement(op) || op.Target.CSS == "" || op.Target.Ordinal != 0 || len(c.binding) > 0 || c.latest == nil {
		return false
	}
	// A refusal or an advertisement may repeat what the journey has entered or chosen, so that proves something only where it belongs.
	if slices.ContainsFunc(c.reached, func(earlier *step) bool {
		return slices.ContainsFunc(earlier.done, func(done journey.Op) bool { return !done.IsCheck() && c.mentions(done, phrase) })
	}) {
		return false
	}
	return len(strings.Fields(phrase)) > 1 && linesMentioning(c.latest.Lines, phrase) == 1 && !compare.Mentions(shownText(c.before.Lines), phrase)
}

func seeksPhraseInElement(op journey.Op) bool {
	check := op.Check
	return op.Kind == journey.Expect && op.Target != nil && check.Subject == journey.Text && check.Compare == journey.Contains && !check.Formula && !check.Every
}

func linesMentioning(lines []journey.Line, phrase string) (count int) {
	for _, line := range lines {
		if compare.Mentions(line.Text, phrase) {
			count++
		}
	}
	return count
}
