package view

import "testing"

func TestNumbersReadAsPeopleSayThem(t *testing.T) {
	for _, pair := range [][2]string{
		{Count(1, "journey"), "1 journey"},
		{Count(1200, "journey"), "1,200 journeys"},
		{Duration(999), "999 ms"},
		{Duration(2500), "2.5 s"},
		{Duration(59_990), "1 min 0 s"},
		{Dollars(0), "$0.00"},
		{Dollars(0.00001), "under $0.0001"},
		{Dollars(0.0123), "$0.0123"},
		{Dollars(1234.5), "$1,234.50"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
