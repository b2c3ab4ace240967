package suggestions

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/dustin/go-humanize/english"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/ui/internal/view"
)

var kindNames = map[journey.SuggestionKind]string{journey.Renamed: "Renamed", journey.Precise: "More precise", journey.Reworded: "Reworded"}

// phrase is a stretch of a sentence. A changed one is missing from the other side of the difference.
type phrase struct {
	text    string
	changed bool
}

// wordPattern takes a word or a sign, with the space before it.
var wordPattern = regexp.MustCompile(`\s*(?:[\p{L}\p{M}\p{N}$_]+|\S)`)

// phrases marks the words of a sentence that none of the others has in that order.
func phrases(sentence string, others ...string) []phrase {
	words := wordPattern.FindAllString(sentence, -1)
	missedBy := make([]int, len(words))
	for _, other := range others {
		for _, edit := range lcs.DiffLines(trimmed(words), trimmed(wordPattern.FindAllString(other, -1))) {
			for i := edit.Start; i < edit.End; i++ {
				missedBy[i]++
			}
		}
	}
	var parts []phrase
	for start, end := 0, 1; start < len(words); end++ {
		changed := missedBy[start] == len(others)
		if end < len(words) && (missedBy[end] == len(others)) == changed {
			continue
		}
		text := strings.Join(words[start:end], "")
		if bare := strings.TrimSpace(text); changed && bare != text {
			parts, text = append(parts, phrase{text: strings.TrimSuffix(text, bare)}), bare
		}
		parts, start = append(parts, phrase{text, changed}), end
	}
	return parts
}

func trimmed(words []string) []string {
	bare := make([]string, len(words))
	for i, word := range words {
		bare[i] = strings.TrimSpace(word)
	}
	return bare
}

// saving promises no more than accepting brings: a step that replays already costs nothing here.
func saving(advice catalog.Advice) string {
	saves := advice.Saves
	paid := []string{view.Count(saves.ModelCalls, "model call"), view.Duration(saves.DurationMS)}
	if saves.CostUSD > 0 {
		paid = slices.Insert(paid, 1, view.Dollars(saves.CostUSD))
	}
	const replays = "It replays from a recording now. Accepted, it needs no recording, no model on a fresh machine, and no healing."
	switch {
	case advice.Replays && saves.ModelCalls > 0:
		return replays + " Teaching it took " + english.WordSeries(paid, "and") + "."
	case advice.Replays && saves.DurationMS > 0:
		return replays + " Healing it took " + view.Duration(saves.DurationMS) + "."
	case advice.Replays:
		return replays
	case saves.ModelCalls > 0:
		return "Accepted, it needs no model. That saves the " + english.WordSeries(paid, "and") + " that it took."
	case saves.DurationMS > 0:
		return "Accepted, it saves the " + view.Duration(saves.DurationMS) + " that went on looking for the old words."
	default:
		return ""
	}
}

// sighting warns that the app may have changed in only some of its environments.
func sighting(app catalog.App, suggestions ...catalog.OpenSuggestion) string {
	var seen, unseen []string
	for _, suggestion := range suggestions {
		if suggestion.Kind != journey.Precise {
			seen = append(seen, suggestion.Environments...)
		}
	}
	seen = slices.Compact(slices.Sorted(slices.Values(seen)))
	for _, environment := range app.Environments {
		if !slices.Contains(seen, environment.Name) {
			unseen = append(unseen, environment.Name)
		}
	}
	switch {
	case len(seen) == 0 || len(seen) == 1 && len(unseen) == 0:
		return ""
	case len(unseen) == 0:
		return "Seen in " + english.WordSeries(seen, "and") + "."
	default:
		return "Seen in " + english.WordSeries(seen, "and") + " only: " + english.WordSeries(unseen, "and") + " may still have the old words."
	}
}

func expectationQuestion(s catalog.OpenSuggestion) string {
	return "This changes what " + journey.Quote(s.Entry.Name) + " expects. If the app is wrong, accepting hides the bug.\n\nFrom: " +
		s.Step + "\nTo: " + strings.Join(s.Steps, "\n")
}

func rowName(s catalog.OpenSuggestion) string {
	if s.Row == catalog.ClosingCheckRow {
		return "closing check"
	}
	if s.Row >= catalog.FirstInnerRow {
		return "a nested or clean-up step"
	}
	return "step " + strconv.Itoa(s.Number)
}

// summary is the suggestion that speaks for a change: the costliest, and unreviewed if any is.
func summary(change catalog.SuggestedChange) catalog.OpenSuggestion {
	chosen := slices.MaxFunc(change.Suggestions, func(a, b catalog.OpenSuggestion) int { return a.Saves.ModelCalls - b.Saves.ModelCalls })
	chosen.Reviewed = !slices.ContainsFunc(change.Suggestions, func(s catalog.OpenSuggestion) bool { return !s.Reviewed })
	return chosen
}
