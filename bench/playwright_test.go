//go:build linux

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
)

var askedRounds = flag.Uint("rounds", 0, "how often BenchmarkPlaywright runs each side; 0 is as often as fits in six minutes")

func roundsOr(usual int) int { return cmp.Or(int(*askedRounds), usual) }

// BenchmarkPlaywright prints its figures as tables. `make bench-playwright` installs what it needs.
func BenchmarkPlaywright(b *testing.B) {
	program, workers := build(b), min(runtime.GOMAXPROCS(0), 4)
	b.Run("light", func(b *testing.B) {
		sideBySide(newRace(b, workload{journeys: 20, tasks: 2, rows: 20}, workers), program, roundsOr(2))
	})
	b.Run("heavy", func(b *testing.B) {
		sideBySide(newRace(b, workload{journeys: 20, tasks: 2, rows: 2000}, workers), program, roundsOr(1))
	})
	b.Run("memory", func(b *testing.B) { memoryPerJourney(b, program, roundsOr(1)) })
	b.Run("growth", func(b *testing.B) { growth(b, program, workers, roundsOr(1)) })
}

// entrant is a side in a race, with what it cost in each round.
type entrant struct {
	name  string
	race  *race
	side  side
	costs []cost
}

// interleave runs each entrant once in every round, starting each round with another.
func interleave(rounds int, entrants []entrant) {
	for round := range rounds {
		for turn := range entrants {
			e := &entrants[(round+turn)%len(entrants)]
			e.costs = append(e.costs, e.race.run(e.side))
		}
	}
}

// spread is the median of a figure over the rounds, and its range.
func spread(format string, rounds int, figure func(round int) float64) string {
	values := make([]float64, rounds)
	for round := range values {
		values[round] = figure(round)
	}
	if slices.Sort(values); rounds == 1 {
		return fmt.Sprintf(format, values[0])
	}
	median := (values[(rounds-1)/2] + values[rounds/2]) / 2
	return fmt.Sprintf(format+" ("+format+" to "+format+")", median, values[0], values[rounds-1])
}

// printCosts gives each entrant a row, with its ratios to the first, round by round.
func printCosts(entrants []entrant) {
	first := entrants[0].costs
	rounds := len(first)
	fmt.Printf("\n| Rounds: %d | Seconds | Ratio | CPU seconds | CPU ratio | Seconds to the first step |\n| --- | --- | --- | --- | --- | --- |\n", rounds)
	for _, e := range entrants {
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", e.name,
			spread("%.1f", rounds, func(round int) float64 { return e.costs[round].wall }),
			spread("%.2f", rounds, func(round int) float64 { return e.costs[round].wall / first[round].wall }),
			spread("%.1f", rounds, func(round int) float64 { return e.costs[round].cpu }),
			spread("%.2f", rounds, func(round int) float64 { return e.costs[round].cpu / first[round].cpu }),
			spread("%.2f", rounds, func(round int) float64 { return e.costs[round].firstStep }))
	}
}

func sideBySide(r *race, program string, rounds int) {
	ours := r.approxima(program)
	// Unmeasured runs make Approxima's recordings, and bring both programs into memory.
	r.run(ours)
	short := newRace(r.b, workload{journeys: 1, tasks: 1, rows: 20}, 1)
	short.run(short.playwright(true))
	entrants := []entrant{
		{name: "Approxima", race: r, side: ours},
		{name: "Playwright", race: r, side: r.playwright(false)},
		{name: "Playwright with screenshots", race: r, side: r.playwright(true)},
	}
	interleave(rounds, entrants)
	printCosts(entrants)
}

func growth(b *testing.B, program string, workers, rounds int) {
	var entrants []entrant
	for _, size := range []workload{{2, 2, 200}, {2, 32, 200}, {20, 2, 200}, {2, 2, 2000}} {
		r := newRace(b, size, workers)
		name := fmt.Sprintf("%d journeys of %d steps, %d rows", size.journeys, 4+3*size.tasks, size.rows)
		ours := r.approxima(program)
		r.run(ours)
		entrants = append(entrants, entrant{name: name, race: r, side: ours})
	}
	interleave(rounds, entrants)
	printCosts(entrants)
}

func memoryPerJourney(b *testing.B, program string, rounds int) {
	const many = 6
	fmt.Printf("\n| Rounds: %d | MB with one journey | MB for each further one |\n| --- | --- | --- |\n", rounds)
	for i, name := range []string{"Approxima", "Playwright"} {
		var alone, together []float64
		sideOf := func(r *race) side { return []side{r.approxima(program), r.playwright(false)}[i] }
		for range rounds {
			alone, together = append(alone, memoryOf(b, 1, sideOf)), append(together, memoryOf(b, many, sideOf))
		}
		fmt.Printf("| %s | %s | %s |\n", name,
			spread("%.0f", rounds, func(round int) float64 { return alone[round] }),
			spread("%.0f", rounds, func(round int) float64 { return (together[round] - alone[round]) / (many - 1) }))
	}
}

// memoryOf measures a side while the app holds all its journeys at their first change.
func memoryOf(b *testing.B, journeys int, sideOf func(*race) side) float64 {
	r := newRace(b, workload{journeys: journeys, tasks: 1, rows: 20}, journeys)
	var arrivals sync.WaitGroup
	arrivals.Add(journeys)
	measure := sync.OnceValue(func() float64 { return descendantsMB(strconv.Itoa(os.Getpid())) })
	r.desk.beforeChange = func() {
		arrivals.Done()
		arrivals.Wait()
		measure()
	}
	r.run(sideOf(r))
	return measure()
}
