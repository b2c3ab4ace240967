package cli

import (
	"fmt"
	"slices"
	"strings"

	"approxima/internal/heal"
	"approxima/internal/report"
)

func whyNothing(offer *heal.Offer, runs []heal.Run, f healFlags) string {
	var fates []string
	for _, fate := range []struct {
		count int
		words string
	}{{offer.Applied, "already applied"}, {offer.Dismissed, "dismissed"}, {len(offer.Notes), "withdrawn"}} {
		if fate.count > 0 {
			fates = append(fates, fmt.Sprint(fate.count, " ", fate.words))
		}
	}
	switch {
	case len(fates) > 0:
		return strings.Join(fates, ", ") + "."
	case len(runs) > 0:
		return "no better steps came of " + report.Counted(len(runs), "run") + "."
	case f.report != "":
		return "the report has no run of these journeys."
	default:
		return "there is no run of these journeys in " + dataPath(f.data) + ". Run them, or name a report with --report."
	}
}

func (p *program) printChange(change *heal.Change) {
	labels := string(change.Kind)
	if !change.Reviewed {
		labels += ", unreviewed"
	}
	if change.ChangesExpectation {
		labels += ", CHANGES WHAT THE STEP EXPECTS"
	}
	p.print("Suggestion %s (%s)", change.ID(), labels)
	if change.Reason != "" {
		p.print("  reason  %s", change.Reason)
	}
	if saves := report.Savings(change.Saves); saves != "" {
		p.print("  saves   %s", saves)
	}
	for _, place := range change.Places {
		p.print("  at      %s", place)
		for _, rival := range place.Changes {
			if rival != change {
				p.print("  rival   %s is for the same step", rival.ID())
			}
		}
	}
	for _, line := range change.Diff {
		p.print("%s", line)
	}
	p.print("")
}

// printOutlook says what has been applied, and how to apply the rest.
func (p *program) printOutlook(open []*heal.Change, choice heal.Choice) {
	applied, plain := 0, 0
	for _, change := range open {
		left := slices.DeleteFunc(slices.Clone(change.Places), func(place *heal.Place) bool { return choice[place] != nil })
		if slices.ContainsFunc(change.Places, func(place *heal.Place) bool { return choice[place] == change }) {
			applied++
		}
		switch {
		case len(left) == 0:
		case change.ChangesExpectation:
			p.print("%s changes what a step expects. If the app is right, confirm it with --accept %[1]s", change.ID())
		case slices.ContainsFunc(left, func(place *heal.Place) bool { return len(place.Changes) > 1 }):
			p.print("%s has a rival. Choose it with --accept %[1]s", change.ID())
		default:
			plain++
		}
	}
	if applied > 0 {
		p.print("Applied %s. Run the journeys again before you commit them.", report.Counted(applied, "suggestion"))
	}
	if plain > 0 {
		p.print("%s to apply with --write, or to drop with --dismiss ID.", report.Counted(plain, "suggestion"))
	}
}
