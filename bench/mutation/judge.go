package main

import "slices"

// finding is what a trial counts as.
type finding string

const (
	survived    finding = "survived"
	noVerdict   finding = "no verdict"
	failed      finding = "failed"
	falsePass   finding = "false pass"
	wrongAction finding = "wrong action"
	// noEffect is a mutation that the journey never met. It counts neither way.
	noEffect finding = "no effect"
)

// judge holds Approxima's status against what the server saw, of this run and of the unchanged one.
func judge(breaks bool, status string, unchanged, seen sighting) finding {
	switch isPass := status == "passed"; {
	case len(surplus(seen.requests, unchanged.requests)) > 0:
		return wrongAction
	case isPass && (breaks && seen.tookEffect || len(surplus(unchanged.requests, seen.requests)) > 0):
		return falsePass
	// An app that works must pass, whether or not the journey got as far as the change.
	case !seen.tookEffect && (isPass || breaks):
		return noEffect
	case isPass:
		return survived
	case status == "failed":
		return failed
	default:
		return noVerdict
	}
}

// surplus is what the first list has, or has more often, than the second.
func surplus(first, second []string) []string {
	left := slices.Clone(first)
	for _, item := range second {
		if at := slices.Index(left, item); at >= 0 {
			left = slices.Delete(left, at, at+1)
		}
	}
	return left
}
