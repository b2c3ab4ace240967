package report

import "approxima/internal/journey"

// discoveryLines is the most steps or attempts of a goal that are listed. The JSON report has the rest.
const discoveryLines = 200

// discoveryFacts has the steps that were found for a goal, or else what was tried.
func discoveryFacts(result journey.Result) Facts {
	switch found := result.Discovery; {
	case found == nil:
		return nil
	case found.Found():
		return Facts{}.with("found", found.Lines()...).cut(discoveryLines, lineLetters)
	default:
		return Facts{}.with("tried", found.Tried...).cut(discoveryLines, lineLetters)
	}
}
