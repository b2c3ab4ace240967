package compare

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"approxima/shadow"
	"approxima/ui/internal/view"
)

// The square of a plot, in the units of its viewBox.
const (
	plotLeft = 62
	plotTop  = 10
	plotSide = 220
)

// plot draws one measure, with A along the bottom and B up the side, on one scale.
type plot struct {
	shadow.Measure
	Title, A, B string
	// Of says which pairs it has, and None why it has no points.
	Of, None string
	word     func(float64) string
	tick     func(float64) string
	step     float64
	ticks    int
}

func plots(result *shadow.Comparison) []plot {
	short := func(value float64) string { return humanize.FtoaWithDigits(value, 6) }
	all := []plot{{
		Measure: result.Duration, Title: "Duration", Of: "where both passed", None: "No journey was passed by both versions.",
		word: func(value float64) string { return view.Duration(int64(math.Round(value))) },
		tick: func(value float64) string { return short(value/1000) + " s" },
	}, {
		Measure: result.Tokens, Title: "Tokens", Of: "where both have a verdict", None: "No tokens were counted.",
		word: func(value float64) string { return number(int(math.Round(value))) },
		tick: func(value float64) string { return humanize.SIWithDigits(value, 1, "") },
	}, {
		Measure: result.Cost, Title: "Cost", Of: "where both have a verdict", None: "These runs cost nothing, or the model's price is not known.",
		word: view.Dollars, tick: func(value float64) string { return "$" + short(value) },
	}}
	for i := range all {
		all[i].A, all[i].B = result.A, result.B
		all[i].scale()
	}
	return all
}

// scale leaves no ticks if all values are zero.
func (p *plot) scale() {
	var most float64
	for _, point := range p.Points {
		most = max(most, point.A, point.B)
	}
	if most == 0 {
		return
	}
	power := math.Pow(10, math.Floor(math.Log10(most/4)))
	for _, factor := range []float64{1, 2, 5, 10, 20} {
		if p.step = factor * power; most < 4*p.step {
			break
		}
	}
	p.ticks = int(most/p.step) + 1
}

func (p plot) along(value float64) float64 {
	return math.Round(value/(p.step*float64(p.ticks))*plotSide*10) / 10
}
func (p plot) x(value float64) float64 { return plotLeft + p.along(value) }
func (p plot) y(value float64) float64 { return plotTop + plotSide - p.along(value) }

func (p plot) describe(point shadow.Point) string {
	return fmt.Sprintf("%s: %s with %s, %s with %s", point.Name, p.word(point.A), p.A, p.word(point.B), p.B)
}

// alternative says what the picture shows.
func (p plot) alternative() string {
	var above, below int
	for _, point := range p.Points {
		if point.B > point.A {
			above++
		} else if point.B < point.A {
			below++
		}
	}
	return fmt.Sprintf("%s of %s: %s took more than %s on %d, less on %d, and the same on %d.",
		p.Title, view.Count(len(p.Points), "journey"), p.B, p.A, above, below, len(p.Points)-above-below)
}

// percentAlong places a difference between -1 and 1.
func percentAlong(difference float64) string { return fmt.Sprintf("%.2f%%", 50+50*difference) }
