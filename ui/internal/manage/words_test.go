package manage

import (
	"testing"

	"approxima/internal/catalog"
)

func TestOnlySchedulesThatWordsFitExactlyAreWorded(t *testing.T) {
	for schedule, want := range map[string]string{
		"* * * * *": "Every minute", "*/15 * * * *": "Every 15 minutes", "@hourly": "Every hour",
		"20 * * * *": "Every hour at minute 20", "5 2 * * *": "Every day at 02:05", "0 8 * * 1-5": "Weekdays at 08:00",
		"@weekly": "Every Sunday at 00:00", "30 17 * * 5": "Every Friday at 17:30",
		"*/7 * * * *": "", "0 * * * 1": "", "0 8 1 * *": "", "0 8 * 6 *": "", "0 8,20 * * *": "", "0 8 * * 1,3": "", "@every 2h": "",
	} {
		if got := scheduleInWords(schedule); got != want {
			t.Errorf("%q reads as %q, want %q", schedule, got, want)
		}
	}
}

func TestTheCostAxisIsRoundAndHoldsTheDearestDay(t *testing.T) {
	for cost, want := range map[float64][2]string{
		0.00002: {"$0.0005", "$0.0010"}, 0.0031: {"$0.002", "$0.004"}, 0.009: {"$0.005", "$0.010"},
		0.015: {"$0.01", "$0.02"}, 1: {"$0.50", "$1.00"}, 1.01: {"$1", "$2"}, 530: {"$300", "$600"},
	} {
		chart := chartOf([]catalog.DayCost{{CostUSD: cost / 3}, {CostUSD: cost}})
		if got := [2]string{chart.axisLabel(0.5), chart.axisLabel(1)}; got != want {
			t.Errorf("the axis for $%v has %q, want %q", cost, got, want)
		}
	}
}
