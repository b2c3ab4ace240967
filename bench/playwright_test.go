//go:build linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
)

var rounds = flag.Int("rounds", 5, "how often BenchmarkPlaywright runs each side")

// BenchmarkPlaywright prints its figures as tables. `make bench-playwright` installs what it needs.
func BenchmarkPlaywright(b *testing.B) {
	if *rounds < 1 {
		b.Fatal("give at least one round")
	}
	program, workers := build(b), min(runtime.GOMAXPROCS(0), 4)
	b.Run("light", func(b *testing.B) {
		sideBySide(newRace(b, workload{journeys: 20, tasks: 2, rows: 20}, workers), program)
	})
	b.Run("heavy", func(b *testing.B) {
		sideBySide(newRace(b, workload{journeys: 20, tasks: 2, rows: 2000}, workers), program)
	})
	b.Run("memory", func(b *testing.B) { memoryPerJourney(b, program) })
	b.Run("growth", func(b *testing.B) { growth(b, program, workers) })
}

// interleave runs each entrant once unmeasured, and then once in every round, starting each round with another.
func interleave(entrants ...func() cost) [][]cost {
	for _, run := range entrants {
		run()
	}
	costs := make([][]cost, len(entrants))
	for round := range *rounds {
		for turn := range entrants {
			next := (round + turn) % len(entrants)
			costs[next] = append(costs[next], entrants[next]())
		}
	}
	return costs
}

func (r *race) entrant(s side) func() cost { return func() cost { return r.run(s) } }

// spread is the median of a figure over the rounds, and its range.
func spread(format string, figure func(round int) float64) string {
	values := make([]float64, *rounds)
	for round := range values {
		values[round] = figure(round)
	}
	slices.Sort(values)
	median := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	return fmt.Sprintf(format+" ("+format+" to "+format+")", median, values[0], values[len(values)-1])
}

// printCosts gives each entrant a row, with its ratios to the first, round by round.
func printCosts(names []string, costs [][]cost) {
	fmt.Printf("\n| %d rounds | Seconds | Ratio | CPU seconds | CPU ratio | Seconds to the first step |\n| --- | --- | --- | --- | --- | --- |\n", *rounds)
	for i, own := range costs {
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", names[i],
			spread("%.1f", func(round int) float64 { return own[round].wall }),
			spread("%.2f", func(round int) float64 { return own[round].wall / costs[0][round].wall }),
			spread("%.1f", func(round int) float64 { return own[round].cpu }),
			spread("%.2f", func(round int) float64 { return own[round].cpu / costs[0][round].cpu }),
			spread("%.2f", func(round int) float64 { return own[round].firstStep }))
	}
}

func sideBySide(r *race, program string) {
	printCosts([]string{"Approxima", "Playwright", "Playwright with screenshots"},
		interleave(r.entrant(r.approxima(program)), r.entrant(r.playwright(false)), r.entrant(r.playwright(true))))
}

func growth(b *testing.B, program string, workers int) {
	var names []string
	var entrants []func() cost
	for _, size := range []workload{{5, 2, 200}, {5, 32, 200}, {50, 2, 200}, {5, 2, 2000}} {
		r := newRace(b, size, workers)
		names = append(names, fmt.Sprintf("%d journeys of %d steps, %d rows", size.journeys, 4+3*size.tasks, size.rows))
		entrants = append(entrants, r.entrant(r.approxima(program)))
	}
	printCosts(names, interleave(entrants...))
}

func memoryPerJourney(b *testing.B, program string) {
	const many = 6
	fmt.Printf("\n| %d rounds | MB with one journey | MB for each further one |\n| --- | --- | --- |\n", *rounds)
	for i, name := range []string{"Approxima", "Playwright"} {
		var alone, together []float64
		sideOf := func(r *race) side { return []side{r.approxima(program), r.playwright(false)}[i] }
		for range *rounds {
			alone, together = append(alone, memoryOf(b, 1, sideOf)), append(together, memoryOf(b, many, sideOf))
		}
		fmt.Printf("| %s | %s | %s |\n", name,
			spread("%.0f", func(round int) float64 { return alone[round] }),
			spread("%.0f", func(round int) float64 { return (together[round] - alone[round]) / (many - 1) }))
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
