package manage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

type preset struct{ name, schedule string }

var presets = []preset{
	{"Only when I run it", ""},
	{"Hourly", "0 * * * *"},
	{"Nightly", "0 2 * * *"},
	{"Weekday mornings", "0 8 * * 1-5"},
	{"Weekly", "0 8 * * 1"},
}

var descriptors = map[string]string{
	"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
}

// scheduleInWords says the common schedules in English, and gives "" for the rest.
func scheduleInWords(schedule string) string {
	if expanded, is := descriptors[schedule]; is {
		schedule = expanded
	}
	fields := strings.Fields(schedule)
	if len(fields) != 5 || fields[2] != "*" || fields[3] != "*" {
		return ""
	}
	if fields[1] == "*" && fields[4] == "*" {
		return withinTheHour(fields[0])
	}
	minute, minuteFault := strconv.Atoi(fields[0])
	hour, hourFault := strconv.Atoi(fields[1])
	if days := daysInWords(fields[4]); days != "" && minuteFault == nil && hourFault == nil {
		return fmt.Sprintf("%s at %02d:%02d", days, hour, minute)
	}
	return ""
}

func withinTheHour(minutes string) string {
	switch _, fault := strconv.Atoi(minutes); {
	case minutes == "*":
		return "Every minute"
	case minutes == "0":
		return "Every hour"
	case fault == nil:
		return "Every hour at minute " + minutes
	// Any other step starts anew on the hour, so its gaps are uneven.
	case slices.Contains([]string{"*/2", "*/5", "*/10", "*/15", "*/20", "*/30"}, minutes):
		return "Every " + minutes[2:] + " minutes"
	}
	return ""
}

func daysInWords(days string) string {
	switch day, fault := strconv.Atoi(days); {
	case days == "*":
		return "Every day"
	case days == "1-5":
		return "Weekdays"
	case fault == nil:
		return "Every " + time.Weekday(day%7).String()
	}
	return ""
}
