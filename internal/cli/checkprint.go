package cli

import (
	"fmt"
	"io"
	"strings"

	"approxima/internal/report"
)

// withSignIns lists each credential's skill once, before the first journey that signs in with it.
func withSignIns(checked []checkedJourney) (listed []checkedJourney) {
	seen := map[string]bool{}
	for _, j := range checked {
		if len(j.SignIn) > 0 && !seen[j.Credential] {
			seen[j.Credential] = true
			listed = append(listed, checkedJourney{Name: "Signing in", File: "the credential " + j.Credential, Steps: j.SignIn})
		}
		listed = append(listed, j)
	}
	return listed
}

func printChecked(w io.Writer, checked []checkedJourney) {
	var sum checkedSum
	for _, j := range withSignIns(checked) {
		var text strings.Builder
		fmt.Fprintf(&text, "%s (%s)\n", report.OneLine(j.Name), report.OneLine(j.File))
		if j.Credential != "" {
			fmt.Fprintf(&text, "      signed in as %s\n", report.OneLine(j.Credential))
		}
		sum.print(&text, j.Steps, "")
		fmt.Fprintln(w, text.String())
	}
	fmt.Fprintf(w, "%s, %s: ", report.Counted(len(checked), "journey"), report.Counted(sum.steps, "step"))
	if sum.recorded > 0 {
		fmt.Fprintf(w, "%d recorded, ", sum.recorded)
	}
	fmt.Fprintf(w, "%d read literally, %d left to a model\n", sum.steps-sum.recorded-sum.forModel, sum.forModel)
	if sum.onHost > 0 {
		fmt.Fprintf(w, "%s will run only with --allow-scripts\n", report.Counted(sum.onHost, "step"))
	}
}

// checkedSum counts the steps that it has printed, nested or not.
type checkedSum struct{ steps, recorded, forModel, onHost int }

func (sum *checkedSum) print(text *strings.Builder, steps []checkedStep, indent string) {
	note := func(sign, words string) { fmt.Fprintf(text, "\n%s      %s %s", indent, sign, report.OneLine(words)) }
	for i, step := range steps {
		sum.steps++
		lines := strings.Split(step.Text, "\n")
		fmt.Fprintf(text, "%s%4d. %s", indent, i+1, report.OneLine(lines[0]))
		if step.Recorded {
			text.WriteString("  (recorded)")
		}
		if step.skill != "" {
			fmt.Fprintf(text, "  (skill: %s)", report.OneLine(step.skill))
		}
		if step.After {
			text.WriteString("  (clean-up)")
		}
		for _, line := range lines[1:] {
			note("│", line)
		}
		for _, op := range step.Reading {
			note("→", op)
		}
		if step.ownReason != "" {
			sum.forModel++
			note("?", "needs a model: "+step.ownReason)
		} else if step.Recorded {
			sum.recorded++
		}
		if step.usesHost {
			sum.onHost++
			note("!", "needs --allow-scripts")
		}
		text.WriteByte('\n')
		if sum.print(text, step.Steps, indent+"    "); len(step.Else) > 0 {
			text.WriteString(indent + "      Otherwise\n")
			sum.print(text, step.Else, indent+"    ")
		}
	}
}
