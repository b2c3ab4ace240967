package shadow

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Comparison is what two agents' pairs show. All but NoVerdict, FalsePasses and
// Disagreements leave out the pairs in which either run has no verdict.
type Comparison struct {
	A string `json:"a"`
	B string `json:"b"`
	// Conclusion says in one sentence what may be concluded. Winner is "a", "b" or empty.
	Conclusion string `json:"conclusion"`
	Winner     string `json:"winner,omitempty"`

	Pairs    int `json:"pairs"`
	Journeys int `json:"journeys"`

	BothPassed    int `json:"both_passed"`
	OnlyAPassed   int `json:"only_a_passed"`
	OnlyBPassed   int `json:"only_b_passed"`
	NeitherPassed int `json:"neither_passed"`
	// Correct counts a run that passed, or that failed a journey which should fail.
	Correct Table `json:"correct"`
	// FalsePasses are passes of journeys that should fail.
	FalsePasses Tally `json:"false_passes"`
	// NoVerdict counts the other pairs, by which of their runs has none.
	NoVerdict Table `json:"no_verdict"`
	// WithoutModel counts the pairs in which a run never called its model, which say little about agents.
	WithoutModel int `json:"without_model"`

	// Test is "exact McNemar" or, with repeats, "signed-rank by journey". It alone decides.
	Test   string  `json:"test"`
	PValue float64 `json:"p_value"`
	// Difference is A's share of correct runs less B's, each journey weighing the same. Interval is at 95%.
	Difference float64    `json:"difference"`
	Interval   [2]float64 `json:"interval"`

	// Duration, in milliseconds, is of the pairs in which both passed.
	Duration Measure `json:"duration_ms"`
	Tokens   Measure `json:"tokens"`
	Cost     Measure `json:"cost_usd"`

	// Disagreements are the pairs whose runs ended differently.
	Disagreements []Pair `json:"disagreements"`
}

// Table counts pairs by which of their runs has some quality.
type Table struct {
	Both    int `json:"both"`
	OnlyA   int `json:"only_a"`
	OnlyB   int `json:"only_b"`
	Neither int `json:"neither"`
}

// Total adds up the cells.
func (t Table) Total() int { return t.Both + t.OnlyA + t.OnlyB + t.Neither }

func (t *Table) add(a, b bool) {
	switch {
	case a && b:
		t.Both++
	case a:
		t.OnlyA++
	case b:
		t.OnlyB++
	default:
		t.Neither++
	}
}

// Tally is a count for each agent.
type Tally struct {
	A int `json:"a"`
	B int `json:"b"`
}

// Measure compares one quantity, journey by journey.
type Measure struct {
	// Points has each journey's means.
	Points  []Point `json:"points"`
	MedianA float64 `json:"median_a"`
	MedianB float64 `json:"median_b"`
	// Ratio is the geometric mean of B over A, and PValue the signed-rank test of its
	// logarithms. They leave out the points that have a zero; with none left, Ratio is 0.
	Ratio  float64 `json:"ratio"`
	PValue float64 `json:"p_value"`
}

// Point is one journey's mean with each agent.
type Point struct {
	Name string  `json:"name"`
	A    float64 `json:"a"`
	B    float64 `json:"b"`
}

// Sampling says how the number of pairs came about, which limits what may be concluded.
type Sampling int

// The kinds of sampling.
const (
	// Fixed pairs were planned beforehand, and all have ended.
	Fixed Sampling = iota
	// Unfinished pairs are part of a planned set.
	Unfinished
	// Ongoing pairs keep coming, and are looked at again and again.
	Ongoing
)

// Compare weighs pairs, given in the order that they ended. a and b name the agents.
func Compare(a, b string, pairs []Pair, sampling Sampling) Comparison {
	c := Comparison{A: a, B: b, Test: "exact McNemar", Disagreements: []Pair{}}
	var decided, passed []Pair
	var passes Table
	for _, pair := range pairs {
		c.countApart(pair)
		if !pair.HasVerdicts() {
			continue
		}
		decided = append(decided, pair)
		passes.add(pair.A.passed(), pair.B.passed())
		c.Correct.add(pair.Correct(pair.A), pair.Correct(pair.B))
		if pair.A.passed() && pair.B.passed() {
			passed = append(passed, pair)
		}
		if pair.A.ModelCalls == 0 || pair.B.ModelCalls == 0 {
			c.WithoutModel++
		}
	}
	c.BothPassed, c.OnlyAPassed, c.OnlyBPassed, c.NeitherPassed = passes.Both, passes.OnlyA, passes.OnlyB, passes.Neither

	journeys := byJourney(decided)
	if c.Pairs, c.Journeys = len(decided), len(journeys); c.Journeys < c.Pairs {
		c.Test = "signed-rank by journey"
	}
	c.PValue = testCorrectness(journeys).p
	c.Difference, c.Interval = estimate(journeys)
	c.Duration = measure(byJourney(passed), func(arm Arm) float64 { return float64(arm.DurationMS) })
	c.Tokens = measure(journeys, func(arm Arm) float64 { return float64(arm.Tokens) })
	c.Cost = measure(journeys, func(arm Arm) float64 { return arm.CostUSD })
	c.Winner, c.Conclusion = c.conclude(decided, sampling)
	if c.Winner != "" && !slices.ContainsFunc(decided, func(pair Pair) bool { return pair.ShouldFail }) {
		c.Conclusion = strings.TrimSuffix(c.Conclusion, ".") + ", though with no journey that should fail, an agent that passes everything would be too."
	}
	return c
}

func (c *Comparison) countApart(pair Pair) {
	if !pair.HasVerdicts() {
		c.NoVerdict.add(!pair.A.hasVerdict(), !pair.B.hasVerdict())
	}
	if pair.A.Status != pair.B.Status {
		c.Disagreements = append(c.Disagreements, pair)
	}
	if pair.ShouldFail && pair.A.passed() {
		c.FalsePasses.A++
	}
	if pair.ShouldFail && pair.B.passed() {
		c.FalsePasses.B++
	}
}

func correctness(repeats []Pair) Table {
	var table Table
	for _, pair := range repeats {
		table.add(pair.Correct(pair.A), pair.Correct(pair.B))
	}
	return table
}

// testCorrectness reduces each journey to one difference, since its repeats are not independent.
func testCorrectness(journeys [][]Pair) ranking {
	var differences []float64
	for _, repeats := range journeys {
		table := correctness(repeats)
		differences = append(differences, float64(table.OnlyA-table.OnlyB)/float64(len(repeats)))
	}
	return signedRank(differences)
}

// estimate shares each journey's one count among its repeats. That treats
// repeats as telling no more than one run, which errs towards a wide interval.
func estimate(journeys [][]Pair) (float64, [2]float64) {
	var both, onlyA, onlyB, neither float64
	for _, repeats := range journeys {
		table, n := correctness(repeats), float64(len(repeats))
		both, neither = both+float64(table.Both)/n, neither+float64(table.Neither)/n
		onlyA, onlyB = onlyA+float64(table.OnlyA)/n, onlyB+float64(table.OnlyB)/n
	}
	return (onlyA - onlyB) / float64(max(len(journeys), 1)), newcombe(both, onlyA, onlyB, neither)
}

func measure(journeys [][]Pair, of func(Arm) float64) Measure {
	m := Measure{Points: []Point{}}
	var ofA, ofB, logRatios []float64
	for _, repeats := range journeys {
		point := Point{Name: repeats[0].Name}
		for _, pair := range repeats {
			point.A, point.B = point.A+of(pair.A), point.B+of(pair.B)
		}
		point.A, point.B = point.A/float64(len(repeats)), point.B/float64(len(repeats))
		m.Points, ofA, ofB = append(m.Points, point), append(ofA, point.A), append(ofB, point.B)
		if point.A > 0 && point.B > 0 {
			logRatios = append(logRatios, math.Log(point.B)-math.Log(point.A))
		}
	}
	m.MedianA, m.MedianB, m.PValue = median(ofA), median(ofB), signedRank(logRatios).p
	if len(logRatios) > 0 {
		m.Ratio = math.Exp(stat.Mean(logRatios, nil))
	}
	return m
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
