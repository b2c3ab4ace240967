package workspace

import (
	"strings"
	"time"
	_ "time/tzdata" // Schedules keep their zone on machines that have no database of them.

	"github.com/robfig/cron/v3"

	"approxima/internal/journey"
)

const (
	timesShown        = 3
	maxScheduleLength = 500
	everyHour         = 1<<24 - 1
	scheduleExample   = `Write minute, hour, day, month and weekday, such as "0 6 * * 1-5", or @hourly, @daily or @weekly`
)

type schedule struct {
	cron.Schedule
	zone *time.Location
}

func (f faults) zone(name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		f.add("timezone", "The time zone %s is unknown. Use an IANA name such as Europe/Paris or UTC.", journey.Quote(name))
		return time.UTC
	}
	return zone
}

// parseSchedule's error is a catalog.Invalid.
func parseSchedule(text, timezone string, now time.Time) (schedule, error) {
	f := faults{}
	s := schedule{zone: f.zone(timezone)}
	var err error
	switch {
	case strings.Contains(text, "="):
		f.add("schedule", "Leave TZ= out of the schedule, and choose the time zone beside it.")
	case text == "" || len(text) > maxScheduleLength:
		f.add("schedule", "%s.", scheduleExample)
	default:
		if s.Schedule, err = cron.ParseStandard(text); err != nil {
			f.add("schedule", "The schedule cannot be read. %s. Minutes run from 0 to 59, hours from 0 to 23, and weekdays from 0 (Sunday) to 6.", scheduleExample)
		}
	}
	switch parsed := s.Schedule.(type) {
	case cron.ConstantDelaySchedule:
		if parsed.Delay < time.Minute {
			f.add("schedule", "A schedule may run at most once a minute. Give a longer time, such as @every 15m.")
		}
	case *cron.SpecSchedule:
		if parsed.Minute == 0 || parsed.Hour == 0 || s.next(now).IsZero() {
			f.add("schedule", "This schedule never comes due. Check its day and month.")
		}
	}
	return s, f.err()
}

// next is the first time later than after, or zero. When the clocks change, cron alone runs a time of the
// repeated hour twice and one of the skipped hour never. So it is asked about one offset from UTC at a time.
func (s schedule) next(after time.Time) time.Time {
	spec, ok := s.Schedule.(*cron.SpecSchedule)
	if !ok {
		return s.Next(after).In(s.zone)
	}
	// What runs in every hour keeps its rhythm instead.
	byTheClock := spec.Hour&everyHour != everyHour
	for at := after.In(s.zone); ; {
		_, offset := at.Zone()
		start, end := at.ZoneBounds()
		if repeatedUntil := start.Add(-clockChange(start) - time.Second); byTheClock && !start.IsZero() && after.Before(repeatedUntil) {
			after = repeatedUntil
		}
		// On the last day of a leap year, ZoneBounds may give an end that has passed.
		if !end.IsZero() && !end.After(at) {
			end = at.Add(24 * time.Hour)
		}
		found := spec.Next(after.In(time.FixedZone("", offset)))
		switch {
		case found.IsZero():
			return found
		case end.IsZero() || found.Before(end):
			return found.In(s.zone)
		case byTheClock && found.Before(end.Add(clockChange(end))):
			return end
		}
		at, after = end, end.Add(-time.Second)
	}
}

// clockChange is how far the clocks go forward at a moment.
func clockChange(at time.Time) time.Duration {
	_, before := at.Add(-time.Second).Zone()
	_, after := at.Zone()
	return time.Duration(after-before) * time.Second
}

func (s schedule) coming(after time.Time) []time.Time {
	var times []time.Time
	for range timesShown {
		if after = s.next(after); after.IsZero() {
			break
		}
		times = append(times, after)
	}
	return times
}

// NextTimes gives the coming times of a schedule that need not be saved.
func (w *Workspace) NextTimes(schedule, timezone string) ([]time.Time, error) {
	parsed, err := parseSchedule(strings.TrimSpace(schedule), strings.TrimSpace(timezone), w.now())
	if err != nil {
		return nil, err
	}
	return parsed.coming(w.now()), nil
}
