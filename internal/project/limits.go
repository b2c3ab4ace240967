package project

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

const (
	maxTurns   = 10_000
	maxDollars = 100_000
)

// ParseTimeLimit reads a number of minutes, or a duration such as "90s".
// Its error, like those of the other limits, follows the setting's name.
func ParseTimeLimit(text string) (time.Duration, error) {
	duration := strings.TrimSpace(text)
	if _, err := strconv.ParseFloat(duration, 64); err == nil {
		duration += "m"
	}
	limit, err := time.ParseDuration(duration)
	if err != nil || limit < time.Minute || limit > time.Hour {
		return 0, fmt.Errorf("%q is not a time from 1 to 60 minutes, such as 5 or 90s", text)
	}
	return limit, nil
}

// ParseTurnLimit reads a number of model calls.
func ParseTurnLimit(text string) (int, error) {
	limit, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || limit < 1 || limit > maxTurns {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, maxTurns)
	}
	return limit, nil
}

// ParseCostLimit reads US dollars, with or without their sign.
func ParseCostLimit(text string) (float64, error) {
	limit, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(text), "$"), 64)
	if inRange := limit > 0 && limit <= maxDollars; err != nil || !inRange {
		return 0, fmt.Errorf("%q is not an amount of US dollars above 0 and up to %d, such as 0.50", text, maxDollars)
	}
	return limit, nil
}

// LimitsOf reads checked limits.
func LimitsOf(fields catalog.LimitFields) (limits journey.Limits) {
	// A limit that is left out does not parse, and gives the zero that means its default.
	limits.Time, _ = ParseTimeLimit(string(fields.TimeLimit))
	limits.Turns, _ = ParseTurnLimit(string(fields.TurnLimit))
	limits.Cost, _ = ParseCostLimit(string(fields.CostLimit))
	return limits
}

func readAmount[T any](d *document, f field, parse func(string) (T, error)) catalog.Amount {
	readLimit(d, f, parse)
	return catalog.Amount(d.text(f))
}

func readLimit[T any](d *document, f field, parse func(string) (T, error)) T {
	limit, err := parse(d.text(f))
	if err != nil {
		d.report(f.line, f.key+" "+err.Error(), "")
	}
	return limit
}
