package shadow

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
)

const (
	significance = 0.05
	// fewestDiffering is the least k for which the smallest p, 2/2^k, is significant.
	fewestDiffering = 6
	// firstLook is the number of pairs at which ongoing ones are first judged. Each later look has twice as many.
	firstLook = 20
)

func (c *Comparison) conclude(decided []Pair, sampling Sampling) (winner, sentence string) {
	switch {
	case sampling == Unfinished:
		return "", fmt.Sprintf("Nothing can be concluded until all pairs have ended; %s so far.", english.Plural(c.Pairs, "has a verdict", "have a verdict"))
	case c.Pairs == 0:
		return "", "Too few pairs to conclude anything: none has a verdict from both agents."
	case sampling == Ongoing:
		return c.concludeByLooks(decided)
	}
	switch test := testCorrectness(byJourney(decided)); {
	case test.p <= significance:
		return c.declare(test, fmt.Sprintf("p = %.2g over %s", test.p, english.Plural(c.Pairs, "pair", "")))
	case test.count < fewestDiffering:
		return "", fmt.Sprintf("Too few pairs to tell the agents apart: they differ on %d of %s, and it takes at least %d%s.",
			test.count, english.Plural(c.Journeys, "journey", ""), fewestDiffering, c.ofFalsePasses())
	default:
		return "", fmt.Sprintf("Neither agent is shown to be right more often (p = %.2g over %d pairs), which does not prove them equal%s.",
			test.p, c.Pairs, c.ofFalsePasses())
	}
}

// concludeByLooks judges only the first 20, 40, 80… pairs. Look k gets 1/(k(k+1)) of the
// significance, which adds up to the whole however long shadowing goes on and however often it is viewed.
func (c *Comparison) concludeByLooks(decided []Pair) (winner, sentence string) {
	size := firstLook
	for look := 1; size <= len(decided); look, size = look+1, size*2 {
		if test := testCorrectness(byJourney(decided[:size])); test.p <= significance/float64(look*(look+1)) {
			return c.declare(test, fmt.Sprintf("p = %.2g over the first %d pairs", test.p, size))
		}
	}
	if size == firstLook {
		return "", fmt.Sprintf("Too few pairs to conclude anything: %d so far, and they are first judged at %d%s.", len(decided), size, c.ofFalsePasses())
	}
	return "", fmt.Sprintf("Neither agent was shown to be right more often at %d pairs, and they are next judged at %d%s.", size/2, size, c.ofFalsePasses())
}

// declare names the agent that the test favours, unless it got there by passing
// what should fail, or by giving no verdict where the other gave a correct one.
func (c *Comparison) declare(test ranking, grounds string) (winner, sentence string) {
	winner, name, other := "a", c.A, c.B
	falsePasses, lead, silences := c.FalsePasses.A-c.FalsePasses.B, c.Correct.OnlyA-c.Correct.OnlyB, c.NoVerdict.OnlyA-c.NoVerdict.OnlyB
	if test.negative > test.positive {
		winner, name, other = "b", c.B, c.A
		falsePasses, lead, silences = -falsePasses, -lead, -silences
	}
	finding := fmt.Sprintf("%s is right more often than %s (%s)", name, other, grounds)
	switch {
	case falsePasses > 0:
		return "", fmt.Sprintf("%s, but is not the better agent, since it has %s.", finding, english.Plural(falsePasses, "more false pass", "more false passes"))
	case silences > 0 && silences >= lead:
		return "", fmt.Sprintf("%s, but is not shown to be better, since it gave no verdict in %d more runs.", finding, silences)
	default:
		return winner, finding + "."
	}
}

func (c *Comparison) ofFalsePasses() string {
	switch passes := c.FalsePasses; {
	case passes.A > passes.B:
		return fmt.Sprintf("; but %s has more false passes, %d against %d", c.A, passes.A, passes.B)
	case passes.B > passes.A:
		return fmt.Sprintf("; but %s has more false passes, %d against %d", c.B, passes.B, passes.A)
	default:
		return ""
	}
}
