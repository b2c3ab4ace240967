package shadow

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

const (
	pass = journey.Passed
	fail = journey.Failed
	none = journey.Indeterminate
)

// some returns pairs of count different journeys.
func some(count int, a, b journey.Status, shouldFail bool) []Pair {
	var pairs []Pair
	for i := range count {
		pairs = append(pairs, Pair{Journey: fmt.Sprint(a, b, shouldFail, i), ShouldFail: shouldFail, A: Arm{Status: a}, B: Arm{Status: b}})
	}
	return pairs
}

func cells(a, b, c, d int) []Pair {
	return slices.Concat(some(a, pass, pass, false), some(b, pass, fail, false), some(c, fail, pass, false), some(d, fail, fail, false))
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The data are those of Cavo et al. (2012) and Bentur et al. (2009), as Fagerland, Lydersen and Laake use them.
func TestPublishedTables(t *testing.T) {
	for _, vector := range []struct {
		pairs                    []Pair
		p, difference, low, high float64
	}{
		{cells(59, 6, 16, 80), 0.052479, -0.0621, -0.1186, -0.0046},
		{cells(1, 1, 7, 12), 0.0703125, -0.2857, -0.5069, -0.0256},
	} {
		c := Compare("v1", "v2", vector.pairs, Fixed)
		near(t, "p", c.PValue, vector.p, 5e-7)
		near(t, "the difference", c.Difference, vector.difference, 5e-5)
		near(t, "its low end", c.Interval[0], vector.low, 5e-5)
		near(t, "its high end", c.Interval[1], vector.high, 5e-5)
		if c.Winner != "" || c.Test != "exact McNemar" {
			t.Errorf("the interval decided: %+v", c)
		}
	}
}

// The data are Darwin's, as in Wilcoxon (1945).
func TestPublishedSignedRanks(t *testing.T) {
	got := signedRank([]float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75, 0})
	if want := (ranking{15, 96, 24, 0.041259765625}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheNormalTailContinuesTheExactOne(t *testing.T) {
	var ranks []int
	for rank := range mostExactRanks {
		ranks = append(ranks, 2*(rank+1))
	}
	near(t, "the tail", normalTail(ranks, 16_900), exactTail(ranks, 16_900), 2e-4)
}

func TestConclusions(t *testing.T) {
	for name, example := range map[string]struct {
		pairs        []Pair
		sampling     Sampling
		winner, says string
	}{
		"no pairs":              {nil, Fixed, "", "Too few pairs"},
		"five differ":           {cells(50, 5, 0, 0), Fixed, "", "they differ on 5 of 55 journeys"},
		"six differ":            {cells(0, 0, 6, 0), Fixed, "b", "v2 is right more often than v1 (p = 0.031 over 6 pairs)"},
		"mixed":                 {cells(9, 4, 5, 0), Fixed, "", "Neither agent"},
		"repeats of a few":      {slices.Repeat(cells(0, 3, 0, 0), 30), Fixed, "", "they differ on 3 of 3 journeys"},
		"unfinished":            {cells(0, 30, 0, 0), Unfinished, "", "until all pairs have ended"},
		"before the first look": {cells(0, 19, 0, 0), Ongoing, "", "first judged at 20"},
		"at a look":             {cells(0, 25, 0, 0), Ongoing, "a", "the first 20 pairs"},
		"between looks":         {cells(20, 15, 0, 0), Ongoing, "", "next judged at 40"},
		"passing everything":    {slices.Concat(cells(20, 0, 0, 0), some(6, fail, pass, true)), Fixed, "a", "v1 is right more often"},
		"a false pass outweighs": {
			slices.Concat(cells(0, 0, 20, 0), some(1, fail, pass, true)), Fixed, "", "not the better agent, since it has 1 more false pass",
		},
		"a false pass among few": {some(2, none, pass, true), Fixed, "", "Too few pairs"},
		"giving up on the hard":  {slices.Concat(cells(0, 0, 7, 0), some(9, pass, none, false)), Fixed, "", "no verdict in 9 more runs"},
	} {
		c := Compare("v1", "v2", example.pairs, example.sampling)
		if c.Winner != example.winner || !strings.Contains(c.Conclusion, example.says) {
			t.Errorf("%s: winner %q, %q", name, c.Winner, c.Conclusion)
		}
		if _, err := json.Marshal(c); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestPassesCorrectnessAndMissingVerdictsAreCountedApart(t *testing.T) {
	c := Compare("v1", "v2", slices.Concat(cells(1, 2, 0, 0), some(3, fail, pass, true), some(4, none, pass, true), some(5, none, none, false)), Fixed)
	got := fmt.Sprint(c.Pairs, c.OnlyAPassed, c.OnlyBPassed, c.Correct, c.FalsePasses, c.NoVerdict, len(c.Disagreements))
	if want := "6 2 3 {1 5 0 0} {0 7} {5 4 0 0} 9"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDurationsAreComparedWhereBothPassed(t *testing.T) {
	pairs := cells(6, 1, 0, 0)
	for i := range pairs {
		pairs[i].A.DurationMS, pairs[i].B.DurationMS = int64(100*(i+1)), int64(200*(i+1))
	}
	c := Compare("v1", "v2", pairs, Fixed)
	near(t, "the ratio", c.Duration.Ratio, 2, 1e-9)
	near(t, "p", c.Duration.PValue, 2.0/64, 1e-9)
	if c.Duration.MedianA != 350 || len(c.Duration.Points) != 6 || c.Cost.Ratio != 0 {
		t.Errorf("got %+v and %+v", c.Duration, c.Cost)
	}
}

// equalAgents each find some journeys easy and some hard, so that repeats are far from independent.
func equalAgents(random *rand.Rand, journeys, repeats int) []Pair {
	chances := make([][2]float64, journeys)
	for i := range chances {
		chances[i] = [2]float64{math.Sqrt(random.Float64()), math.Sqrt(random.Float64())}
	}
	arm := func(chance float64) Arm {
		if random.Float64() < chance {
			return Arm{Status: pass}
		}
		return Arm{Status: fail}
	}
	var pairs []Pair
	for range repeats {
		for i, chance := range chances {
			pairs = append(pairs, Pair{Journey: fmt.Sprint(i), A: arm(chance[0]), B: arm(chance[1])})
		}
	}
	return pairs
}

func TestEqualAgentsRarelyHaveAWinner(t *testing.T) {
	const trials = 1000
	for _, design := range []struct {
		journeys, repeats int
		sampling          Sampling
	}{{20, 1, Fixed}, {100, 1, Fixed}, {12, 10, Fixed}, {20, 16, Ongoing}} {
		random, winners := rand.New(rand.NewPCG(1, 2)), 0
		for range trials {
			// An ongoing comparison keeps the first winner that any look found, so its end stands for every view of it.
			if Compare("v1", "v2", equalAgents(random, design.journeys, design.repeats), design.sampling).Winner != "" {
				winners++
			}
		}
		t.Logf("%+v: %.2f%%", design, 100*float64(winners)/trials)
		if winners == 0 || winners > trials*significance {
			t.Errorf("%+v: %d winners in %d trials", design, winners, trials)
		}
	}
}

func TestReportsArePairedByJourney(t *testing.T) {
	run := func(id, file, name string) journey.Result { return journey.Result{ID: id, File: file, Name: name} }
	pairs, onlyA, onlyB := PairReports(
		[]journey.Result{run("1", "x.yaml", "Buy"), run("2", "y.yaml", "Buy"), run("3", "x.yaml", "Buy"), run("4", "z.yaml", "Pay"), run("5", "a.yaml", "Old")},
		[]journey.Result{run("6", "tests/z.yaml", "Pay"), run("7", "y.yaml", "Renamed"), run("8", "x.yaml", "Buy"), run("9", "b.yaml", "New")},
	)
	var got []string
	for _, pair := range pairs {
		got = append(got, pair.A.RunID+pair.B.RunID)
	}
	if !slices.Equal(got, []string{"18", "27", "46"}) || len(onlyA) != 2 || len(onlyB) != 1 || onlyB[0].ID != "9" {
		t.Errorf("got %v, %v, %v", got, onlyA, onlyB)
	}
}

func TestAWinByPassingAloneSaysSo(t *testing.T) {
	for caught, pairs := range map[bool][]Pair{false: cells(0, 0, 8, 0), true: append(cells(0, 0, 8, 0), some(1, fail, fail, true)...)} {
		if c := Compare("v1", "v2", pairs, Fixed); c.Winner != "b" || strings.Contains(c.Conclusion, "passes everything") == caught {
			t.Errorf("the winner is %q: %s", c.Winner, c.Conclusion)
		}
	}
}
