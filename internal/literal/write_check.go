package literal

import (
	"cmp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// comparingVerbs has each comparison's words, affirmed and denied.
var comparingVerbs = map[journey.Comparison][2]string{
	journey.Equals:     {"is", "is not"},
	journey.Contains:   {"contains", "does not contain"},
	journey.StartsWith: {"starts with", "does not start with"},
	journey.EndsWith:   {"ends with", "does not end with"},
	journey.Matches:    {"matches", "does not match"},
	journey.Greater:    {"is greater than", "is not greater than"},
	journey.Less:       {"is less than", "is not less than"},
	journey.AtLeast:    {"is at least", "is not at least"},
	journey.AtMost:     {"is at most", "is not at most"},
}

func checkWordings(op journey.Op) []string {
	wordings := claimWordings(*op.Check, op.Kind == journey.ExpectNot)
	if op.Check.Lapses {
		lasting := strings.NewReplacer(" is not ", " is no longer ", " does not contain ", " no longer contains ", " should not ", " should no longer ")
		for i, wording := range wordings {
			wordings[i] = lasting.Replace(wording)
		}
	}
	// A sentence that begins with a name may be taken for an action.
	return append(wordings, prefixed("Verify that ", wordings...)...)
}

func claimWordings(check journey.Check, isDenied bool) []string {
	either := func(affirmed, denied string) string { return map[bool]string{false: affirmed, true: denied}[isDenied] }
	is, verbs := either(" is ", " is not "), comparingVerbs[check.Compare]
	verb := " " + either(verbs[0], verbs[1]) + " "
	ends := []string{verb + "<expected>", verb + "<number>"}
	switch {
	case check.Compare == journey.Matches:
		ends = slices.Insert(ends, 0, verb+"/<number>/")
	case slices.Contains([]journey.Subject{journey.Count, journey.TabCount, journey.Box}, check.Subject), strings.HasPrefix(verbs[0], "is "):
		slices.Reverse(ends)
	}
	general := joined(subjectWordings(check), ends)
	amount := map[journey.Comparison]string{journey.Greater: "more than ", journey.Less: "fewer than ", journey.AtLeast: "at least ", journey.AtMost: "at most "}[check.Compare] + "<number>"
	switch check.Subject {
	case journey.State:
		state := cmp.Or(map[string]string{journey.InView: "in view", journey.Invalid: "marked as invalid"}[check.Name], check.Name)
		return []string{"<target>" + is + state, "<target>" + either(" should be ", " should not be ") + state, "<target>" + is + "active"}
	case journey.Placement:
		return []string{"<target>" + is + relationWords[journey.Relation(check.Name)] + " <other>"}
	case journey.Text:
		return slices.Concat(prefixed("<target>", ends...), general,
			[]string{either("I should see", "I should not see") + " <expected> in <target>", "<expected>" + is + "shown in <target>", either("I should see", "I should not see") + " <expected>"})
	case journey.Value:
		return slices.Concat([]string{"<expected>" + is + "selected in <target>"}, prefixed("<target>", ends...), general,
			[]string{"<target>" + either(" has ", " does not have ") + "the value <expected>"}, prefixed("the selected option in <target>", ends...))
	case journey.Options:
		return []string{"<target>" + either(" offers ", " does not offer ") + "<expected>", "<target>" + either(" has ", " does not have ") + "the option <expected>"}
	case journey.Count:
		if check.Value == "1" {
			return append(general, "<target> appears once")
		}
		return slices.Concat([]string{"There are " + amount + " <targets>"}, general, []string{"There are exactly <number> <targets>", "<target> appears " + amount + " times"})
	case journey.ConsoleError:
		return []string{"There are no console errors"}
	case journey.TabCount:
		return append([]string{"There are " + amount + " tabs open", "A new tab opens"}, general...)
	case journey.DialogText:
		return append([]string{"the dialog" + either(" says ", " does not say ") + "<expected>", either("A dialog appears", "the dialog is not shown")}, general...)
	case journey.DownloadName:
		return append([]string{either("A file is downloaded", "No file is downloaded"), "<expected>" + is + "downloaded"}, general...)
	default:
		return general
	}
}

// subjectWordings name what a check reads.
func subjectWordings(check journey.Check) []string {
	return map[journey.Subject][]string{
		journey.Text:            {"the text of <target>"},
		journey.Value:           {"the value of <target>"},
		journey.Count:           {"the number of <targets>"},
		journey.URL:             {"the URL"},
		journey.Title:           {"the page title"},
		journey.Attribute:       {"the <name> attribute of <target>"},
		journey.Style:           {"the CSS property <name> of <target>"},
		journey.Box:             {"the <name> of <target>", "the <name> position of <target>"},
		journey.DialogText:      {"the alert", "the text of the alert"},
		journey.DownloadName:    {"the name of the downloaded file"},
		journey.DownloadContent: {`the file "<name>"`, "the downloaded file"},
		journey.TabCount:        {"the number of tabs"},
	}[check.Subject]
}
