package manage

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"approxima/internal/catalog"
	"approxima/ui/internal/view"
)

// costChart places daily costs in percentages of the plot, so that its text keeps its size at any width.
type costChart struct {
	days        []catalog.DayCost
	total       float64
	calls, runs int
	// ceiling is the round amount at the top of the axis.
	ceiling float64
}

func chartOf(days []catalog.DayCost) costChart {
	chart := costChart{days: days}
	highest := 0.001
	for _, day := range days {
		chart.total += day.CostUSD
		chart.calls += day.ModelCalls
		chart.runs += day.Runs
		highest = max(highest, day.CostUSD)
	}
	unit := math.Pow10(int(math.Floor(math.Log10(highest))))
	for _, multiple := range []float64{1, 2, 4, 6, 8, 10} {
		if chart.ceiling = multiple * unit; chart.ceiling >= highest {
			break
		}
	}
	return chart
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// across is the place of a day, counted from 0, or of a point within it.
func (c costChart) across(day float64) string { return percent(day / float64(len(c.days))) }

// share is the height of a day's bar, which stays visible however little was spent.
func (c costChart) share(day catalog.DayCost) float64 { return max(day.CostUSD/c.ceiling, 0.015) }

// axisLabel has the digits that half the ceiling needs.
func (c costChart) axisLabel(share float64) string {
	digits := max(2, -int(math.Floor(math.Log10(c.ceiling/2)+1e-9)))
	if c.ceiling >= 2 {
		digits = 0
	}
	return "$" + strconv.FormatFloat(c.ceiling*share, 'f', digits, 64)
}

func (c costChart) summary() string {
	return fmt.Sprintf("Model cost per day: %s in the last %s. The table below has each day.", view.Dollars(c.total), view.Count(len(c.days), "day"))
}

func dayName(day catalog.DayCost) string {
	date, err := time.Parse(time.DateOnly, day.Day)
	if err != nil {
		return day.Day
	}
	return date.Format("2 Jan")
}
