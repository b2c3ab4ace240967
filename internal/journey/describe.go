package journey

import (
	"cmp"
	"fmt"
	"strings"
)

// Quote puts text in double quotes as it is, so that it can still be searched for secrets.
func Quote(text string) string { return `"` + text + `"` }

// Shorten keeps the first letters of a text, and marks the cut. Redact a text first, since half a secret is not recognised.
func Shorten(text string, letters int) string {
	for offset := range text {
		if letters == 0 {
			return text[:offset] + "…"
		}
		letters--
	}
	return text
}

// String describes the target in words: the second "Delete" button in the "Ann" row.
func (t *Target) String() string {
	if t == nil {
		return "the page"
	}
	var words []string
	kind := cmp.Or(t.Noun, string(t.Role))
	if kind != "" || t.Ordinal != 0 {
		words = append(words, "the")
	}
	if t.Ordinal != 0 {
		words = append(words, ordinalWord(t.Ordinal))
	}
	if name := cmp.Or(t.Name, t.Column, t.CSS); name != "" {
		words = append(words, Quote(name))
	}
	if kind != "" {
		words = append(words, kind)
	}
	if t.Anchor != nil {
		words = append(words, strings.ReplaceAll(string(t.Relation), "-", " "), t.Anchor.String())
	}
	if t.Within != nil {
		words = append(words, "in", t.Within.String())
	}
	return strings.Join(words, " ")
}

func ordinalWord(ordinal int) string {
	switch {
	case ordinal == -1:
		return "last"
	case ordinal < 0:
		return ordinalWord(-ordinal) + " last"
	case ordinal%100/10 != 1 && ordinal%10 >= 1 && ordinal%10 <= 3:
		return fmt.Sprint(ordinal, []string{"st", "nd", "rd"}[ordinal%10-1])
	default:
		return fmt.Sprint(ordinal, "th")
	}
}

// String describes the op as a caption.
func (o Op) String() string {
	quoted := make([]string, len(o.Values))
	for i, value := range o.Values {
		quoted[i] = Quote(value)
	}
	values := strings.Join(quoted, ", ")
	with := func(preposition string, target *Target) string {
		if target == nil {
			return ""
		}
		return " " + preposition + " " + target.String()
	}
	switch o.Kind {
	case Expect, ExpectNot:
		return "Expect " + o.Expectation()
	case Fill:
		return "Enter " + values + with("in", o.Target)
	case Press, Select, Deselect, Upload:
		return phrase(verbs[o.Kind], string(o.How), values) + with("in", o.Target)
	case Drag:
		return phrase("Drag", o.Target.String(), strings.Join(o.Values, ", ")) + with("to", o.To)
	case Scroll:
		return phrase("Scroll", o.Target.String(), string(o.How), o.Value()) + with("to", o.To)
	case Store:
		return "Store " + o.subject() + " as $" + o.Value()
	case Dialog:
		return phrase(map[Manner]string{Accept: "Accept", Dismiss: "Dismiss"}[o.How], "the dialog", values)
	case Tab:
		if o.How == Close {
			return "Close the tab"
		}
		return phrase("Switch to the tab:", string(o.How), values)
	default:
		if o.Target != nil {
			return phrase(verbs[o.Kind], o.Target.String())
		}
		return phrase(verbs[o.Kind], strings.Join(o.Values, "×"))
	}
}

var verbs = map[Kind]string{
	Open: "Open", Back: "Go back", Forward: "Go forward", Reload: "Reload", Click: "Click",
	DoubleClick: "Double-click", RightClick: "Right-click", Hover: "Hover over", Clear: "Clear",
	Press: "Press", Select: "Select", Deselect: "Deselect", Tick: "Tick", Untick: "Untick",
	Upload: "Upload", Download: "Download", Wait: "Wait", Viewport: "Resize to",
}

var comparisonWords = map[Comparison]string{
	Equals: "be", Contains: "contain", StartsWith: "start with", EndsWith: "end with", Matches: "match",
	Greater: "be greater than", Less: "be less than", AtLeast: "be at least", AtMost: "be at most",
}

// Expectation words a check so that it can follow "expected".
func (o Op) Expectation() string {
	to := "to"
	if o.Kind == ExpectNot {
		to = "not to"
	}
	check := o.Check
	switch {
	case check.Subject == State:
		return phrase(o.Target.String(), to, "be", check.Name)
	case check.Subject == Placement:
		return phrase(o.Target.String(), to, "be", strings.ReplaceAll(check.Name, "-", " "), check.Other.String())
	case check.Subject == Looks:
		return "the page to look like this: " + check.Value
	case check.Compare == Ascending || check.Compare == Descending:
		return phrase("each "+strings.TrimPrefix(o.subject(), "the "), to, "be in", string(check.Compare), "order")
	case check.Every:
		return phrase("each "+strings.TrimPrefix(o.subject(), "the "), to, comparisonWords[check.Compare], Quote(check.Value))
	case check.Compare == "":
		return phrase(o.subject(), to, "appear")
	case check.Subject == Text && check.Compare == Contains:
		return phrase(o.subject(), to, "show", Quote(check.Value))
	default:
		return phrase(o.subject(), to, comparisonWords[check.Compare], Quote(check.Value))
	}
}

func (o Op) subject() string {
	switch check := o.Check; check.Subject {
	case Text:
		return o.Target.String()
	case URL:
		return "the URL"
	case Title:
		return "the page title"
	case DialogText:
		return "a dialog"
	case DownloadName:
		return "a downloaded file"
	case DownloadContent:
		return phrase("the downloaded file", check.Name)
	case ConsoleError:
		return "a console error"
	case TabCount:
		return "the number of tabs"
	default:
		return phrase("the", cmp.Or(check.Name, string(check.Subject)), "of", o.Target.String())
	}
}

func phrase(words ...string) string {
	var kept []string
	for _, word := range words {
		if word != "" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
