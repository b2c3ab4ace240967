// Package shadow pairs the runs of two agents and says what may be concluded from them. It does no I/O.
package shadow

import (
	"approxima/internal/journey"
)

// Pair is one journey run once by each agent.
type Pair struct {
	// Journey is the same for all repeats of one journey, and for no other.
	Journey    string `json:"journey"`
	Name       string `json:"name"`
	ShouldFail bool   `json:"should_fail,omitempty"`
	A          Arm    `json:"a"`
	B          Arm    `json:"b"`
}

// Arm is one run of a pair.
type Arm struct {
	RunID      string         `json:"run_id,omitempty"`
	Status     journey.Status `json:"status"`
	Reason     string         `json:"reason,omitempty"`
	DurationMS int64          `json:"duration_ms"`
	ModelCalls int            `json:"model_calls"`
	Tokens     int            `json:"tokens"`
	CostUSD    float64        `json:"cost_usd"`
}

// ArmOf keeps what a comparison needs of a result.
func ArmOf(result journey.Result) Arm {
	return Arm{
		RunID: result.ID, Status: result.Status, Reason: result.Reason, DurationMS: result.DurationMS, ModelCalls: result.ModelCalls,
		Tokens: result.Usage.InputTokens + result.Usage.OutputTokens, CostUSD: result.Usage.CostUSD,
	}
}

func (a Arm) passed() bool     { return a.Status == journey.Passed }
func (a Arm) hasVerdict() bool { return a.Status == journey.Passed || a.Status == journey.Failed }

// HasVerdicts reports whether each run passed or failed.
func (p Pair) HasVerdicts() bool { return p.A.hasVerdict() && p.B.hasVerdict() }

// Correct reports whether the verdict of one of its runs is the right one.
func (p Pair) Correct(a Arm) bool { return a.passed() != p.ShouldFail }

type identity struct{ file, name string }

// PairReports matches the journeys of two reports, and their repeats in order.
// A journey is known by its file and name. Since it may have been renamed, or run from
// another folder, either one will do where it belongs to a single journey of each report.
// It also returns the runs of each report that have no partner.
func PairReports(a, b []journey.Result) (pairs []Pair, onlyA, onlyB []journey.Result) {
	inA, inB := journeysByHalf(a), journeysByHalf(b)
	identify := func(result journey.Result) identity {
		for _, half := range halvesOf(result) {
			if half != (identity{}) && len(inA[half]) == 1 && len(inB[half]) == 1 {
				return half
			}
		}
		return identity{result.File, result.Name}
	}
	waiting, taken := map[identity][]int{}, make([]bool, len(b))
	for index, result := range b {
		waiting[identify(result)] = append(waiting[identify(result)], index)
	}
	for _, result := range a {
		id := identify(result)
		if len(waiting[id]) == 0 {
			onlyA = append(onlyA, result)
			continue
		}
		index := waiting[id][0]
		waiting[id], taken[index] = waiting[id][1:], true
		pairs = append(pairs, Pair{
			Journey: result.File + ": " + result.Name, Name: result.Name,
			ShouldFail: result.ShouldFail || b[index].ShouldFail, A: ArmOf(result), B: ArmOf(b[index]),
		})
	}
	for index, result := range b {
		if !taken[index] {
			onlyB = append(onlyB, result)
		}
	}
	return pairs, onlyA, onlyB
}

func halvesOf(result journey.Result) [2]identity {
	return [2]identity{{file: result.File}, {name: result.Name}}
}

// journeysByHalf has the journeys of each file, and those of each name.
func journeysByHalf(results []journey.Result) map[identity]map[identity]bool {
	journeys := map[identity]map[identity]bool{}
	for _, result := range results {
		for _, half := range halvesOf(result) {
			if journeys[half] == nil {
				journeys[half] = map[identity]bool{}
			}
			journeys[half][identity{result.File, result.Name}] = true
		}
	}
	return journeys
}

// byJourney groups pairs, in the order in which their journeys first appear.
func byJourney(pairs []Pair) [][]Pair {
	var groups [][]Pair
	places := map[string]int{}
	for _, pair := range pairs {
		place, seen := places[pair.Journey]
		if !seen {
			place, groups = len(groups), append(groups, nil)
			places[pair.Journey] = place
		}
		groups[place] = append(groups[place], pair)
	}
	return groups
}
