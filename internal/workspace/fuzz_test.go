package workspace

import (
	"testing"
	"time"
)

func FuzzSchedule(f *testing.F) {
	f.Add("30 2 * * 1-5", uint8(1), uint32(1_711_800_000))
	f.Add("*/15 1,2 29 feb ?", uint8(2), uint32(1_730_590_000))
	f.Add("@every 90m", uint8(3), uint32(0))
	zones := []string{"UTC", "Europe/Paris", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia"}
	f.Fuzz(func(t *testing.T, text string, zone uint8, seconds uint32) {
		now := time.Unix(int64(seconds), 0)
		parsed, err := parseSchedule(text, zones[int(zone)%len(zones)], now)
		if err != nil {
			return
		}
		times := parsed.coming(now)
		if len(times) == 0 {
			t.Fatalf("%q is accepted, and never comes due", text)
		}
		for _, next := range times {
			if !next.After(now) {
				t.Fatalf("after %v, %q comes due at %v", now, text, next)
			}
			now = next
		}
	})
}
