package browser

import (
	"cmp"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// pickerLayouts are the forms in which a step may give the value of a picker; the first is the browser's.
var pickerLayouts = map[string][]string{
	"date":           {"2006-01-02", "2006/01/02", "2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006", "January 2 2006", "2.1.2006"},
	"time":           {"15:04", "3:04 PM", "3:04PM", "3:04 pm", "3:04pm", "3 PM", "3PM", "3 pm", "3pm"},
	"month":          {"2006-01", "January 2006", "Jan 2006"},
	"datetime-local": {"2006-01-02T15:04", "2006-01-02 15:04", "2 January 2006 15:04", "January 2, 2006 3:04 PM"},
}

func pickerValue(kind, text string) (string, error) {
	layouts := pickerLayouts[kind]
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.Format(layouts[0]), nil
		}
	}
	dayFirst, dayErr := time.Parse("2/1/2006", text)
	monthFirst, monthErr := time.Parse("1/2/2006", text)
	switch {
	case kind == "range":
		return strings.TrimSuffix(text, "%"), nil
	case kind != "date" || dayErr != nil && monthErr != nil:
		return text, nil
	case dayErr == nil && monthErr == nil && !dayFirst.Equal(monthFirst):
		return "", finalFault(journey.Unsure, "%s could be %s or %s; write it that way", text, dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
	case dayErr == nil:
		return dayFirst.Format(time.DateOnly), nil
	default:
		return monthFirst.Format(time.DateOnly), nil
	}
}

// pick sets a date, time, colour or range input.
func (a *attempt) pick(field control, text string) error {
	value, err := pickerValue(field.Kind, text)
	if err != nil {
		return err
	}
	if field.ReadOnly {
		return finalFault(journey.Blocked, "%s is read-only", field.Where)
	}
	if err := a.nudge(field, value, 0); err != nil {
		return err
	}
	return a.mustKeep(field, value)
}

// nudge gives a picker or a native dropdown a value by real key presses; page/fields.js says how.
func (a *attempt) nudge(field control, value string, index int) error {
	if err := a.begin(); err != nil {
		return err
	}
	plan, err := call[struct {
		Refused bool
		Keys    []string
	}](a, field.view.world, "beginNudge", field.Ref, value, index)
	if err != nil {
		return err
	}
	if plan.Refused && field.Kind == "range" {
		return finalFault(journey.Rejected, "%s cannot be set to %s", field.Where, journey.Quote(value))
	} else if plan.Refused {
		return finalFault(journey.Unsure, "%s is no value for a %s field; write it like %s", journey.Quote(value), field.Kind, pickerExample(field.Kind))
	}
	// On macOS an arrow key opens a dropdown's list instead of moving in it.
	if field.Kind != "select" || runtime.GOOS != "darwin" {
		if err := a.pressKeys(plan.Keys...); err != nil {
			return err
		}
	}
	return ignoreInterruption(a.tell(field.view.world, "endNudge"))
}

func pickerExample(kind string) string {
	if layouts := pickerLayouts[kind]; layouts != nil {
		return time.Date(2031, 3, 14, 17, 30, 0, 0, time.UTC).Format(layouts[0])
	}
	return "2031-W11"
}

// stepSlider moves an ARIA slider with the arrow keys until it is at a value or would pass it.
func (a *attempt) stepSlider(field control, text string) error {
	wanted := compare.Numbers(text)
	if len(wanted) != 1 {
		return finalFault(journey.Unsure, "%s takes a number, not %s", field.Where, journey.Quote(text))
	}
	if err := cmp.Or(a.begin(), a.tell(field.view.world, "focus", field.Ref)); err != nil {
		return err
	}
	for visited := map[string]bool{}; !visited[field.Value]; {
		visited[field.Value] = true
		at, _ := strconv.ParseFloat(field.Value, 64) // Without a number it does not move, and fails below.
		if at == wanted[0] {
			return nil
		}
		keys := map[bool]string{true: "ArrowUp", false: "ArrowDown"}
		if field.Role == "slider" {
			keys = map[bool]string{true: "ArrowRight", false: "ArrowLeft"}
		}
		err := a.pressKeys(keys[at < wanted[0]])
		if err == nil {
			field, err = a.inspect(field.element)
		}
		if err == nil && visited[field.Value] {
			if err = a.tell(field.view.world, "afterPaint"); err == nil {
				field, err = a.inspect(field.element)
			}
		}
		if err != nil {
			return fmt.Errorf("moving %s: %w", field.Where, err)
		}
	}
	return finalFault(journey.Rejected, "%s stops at %s and cannot be set to %s", field.Where, field.Value, text)
}
