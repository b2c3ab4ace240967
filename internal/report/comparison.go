package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"approxima/shadow"
)

// WriteComparison words a comparison for a terminal, its conclusion first.
func WriteComparison(w io.Writer, c shadow.Comparison) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	say := func(format string, arguments ...any) { fmt.Fprintf(table, format+"\n", arguments...) }

	say("%s\n", OneLine(c.Conclusion))
	say("A is %s and B is %s: %s of %s.\n", OneLine(c.A), OneLine(c.B), Counted(c.Pairs, "pair"), Counted(c.Journeys, "journey"))
	say("\tB right\tB wrong")
	say("A right\t%d\t%d", c.Correct.Both, c.Correct.OnlyA)
	say("A wrong\t%d\t%d\n", c.Correct.OnlyB, c.Correct.Neither)

	say("Test\t%s, p = %.4g", c.Test, c.PValue)
	say("A less B\t%+.1f points, 95%% interval %+.1f to %+.1f", 100*c.Difference, 100*c.Interval[0], 100*c.Interval[1])
	say("False passes\tA %d, B %d", c.FalsePasses.A, c.FalsePasses.B)
	if apart := c.NoVerdict; apart.Total() > 0 {
		say("No verdict\t%s, left out: only A had none in %d, only B in %d, both in %d", Counted(apart.Total(), "more pair"), apart.OnlyA, apart.OnlyB, apart.Both)
	}
	if c.WithoutModel > 0 {
		say("No model\tin %s a run called no model; --fresh gives the agents the recorded steps, and --mode model the literal ones too", Counted(c.WithoutModel, "pair"))
	}
	measure := func(name string, m shadow.Measure, word func(float64) string) {
		if m.Ratio > 0 {
			say("%s\tmedian A %s, B %s; B is %.2f× A, p = %.2g", name, word(m.MedianA), word(m.MedianB), m.Ratio, m.PValue)
		}
	}
	measure("Duration", c.Duration, func(milliseconds float64) string { return duration(int64(milliseconds)) })
	measure("Tokens", c.Tokens, func(tokens float64) string { return fmt.Sprintf("%.0f", tokens) })
	measure("Cost", c.Cost, func(dollars float64) string { return fmt.Sprintf("$%.4f", dollars) })

	for _, pair := range c.Disagreements {
		say("\n%s%s", OneLine(clip(pair.Name, lineLetters)), map[bool]string{true: " (should fail)"}[pair.ShouldFail])
		for i, arm := range []shadow.Arm{pair.A, pair.B} {
			say("  %c %s", "AB"[i], strings.TrimSuffix(string(arm.Status)+": "+OneLine(clip(arm.Reason, lineLetters)), ": "))
		}
	}
	_ = table.Flush() // It writes to memory.
	_, err := io.WriteString(w, text.String())
	return err
}
