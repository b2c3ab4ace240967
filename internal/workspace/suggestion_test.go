package workspace

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// finding is a literal pass of a journey as it is now, with suggestions.
func (b *bench) finding(entry catalog.Entry, environment string, suggestions ...journey.Suggestion) Finding {
	b.t.Helper()
	current := got(b.Entry(b.t.Context(), entry.ID))(b.t)
	ran := got(b.Expand(b.t.Context(), catalog.Draft{AppID: b.app, EntryID: entry.ID, Document: current.Document}))(b.t)
	result := journey.Unstarted(ran, journey.Passed, "")
	for i := range result.Steps {
		result.Steps[i].Status, result.Steps[i].By = journey.Passed, journey.ByLiteral
	}
	for _, suggestion := range suggestions {
		step := &result.Steps[suggestion.Index]
		step.Healed, suggestion.Step, suggestion.Origin = "it was renamed", step.Text, step.Origin
		result.Suggestions = append(result.Suggestions, suggestion)
	}
	return Finding{JourneyID: entry.ID, Options: catalog.RunOptions{Environment: environment}, Journey: ran, Result: result}
}

func (b *bench) suggest(entry catalog.Entry, suggestions ...journey.Suggestion) {
	b.t.Helper()
	must(b.t, b.TakeSuggestions(b.t.Context(), b.finding(entry, "default", suggestions...)))
}

func rename(index int, steps ...string) journey.Suggestion {
	return journey.Suggestion{Index: index, Steps: steps, Kind: journey.Renamed}
}

func (b *bench) openOn(entry catalog.Entry) []catalog.OpenSuggestion {
	b.t.Helper()
	return got(b.store.SuggestionsOn(b.t.Context(), entry.ID))(b.t)
}

// wantOpen takes each suggestion as "ROW STEPS".
func (b *bench) wantOpen(entry catalog.Entry, want ...string) {
	b.t.Helper()
	var open []string
	for _, suggestion := range b.openOn(entry) {
		open = append(open, fmt.Sprint(suggestion.Row, " ", strings.Join(suggestion.Steps, ", ")))
	}
	if !slices.Equal(open, want) {
		b.t.Fatalf("%s has the suggestions %q, want %q", entry.Name, open, want)
	}
}

func (b *bench) edit(entry catalog.Entry, steps ...string) {
	b.t.Helper()
	current := got(b.Entry(b.t.Context(), entry.ID))(b.t)
	got(b.SaveEntry(b.t.Context(), entry.ID, current.Revision, document(entry.Name, steps...), ""))(b.t)
}

func (b *bench) wantSteps(entry catalog.Entry, revision int, steps ...string) {
	b.t.Helper()
	if current := got(b.Entry(b.t.Context(), entry.ID))(b.t); current.Revision != revision || !reflect.DeepEqual(current.Steps, document("", steps...).Steps) {
		b.t.Errorf("%s is at revision %d with %v, want %d with %q", entry.Name, current.Revision, current.Steps, revision, steps)
	}
}

func TestFollowingLines(t *testing.T) {
	// Each digit is where that line went, and a dash says that it is gone.
	for _, c := range []struct{ before, after, want string }{
		{"abc", "xabc", "123"}, {"abc", "cab", "120"}, {"abc", "axc", "0-2"}, {"abc", "", "---"},
		{"anbn", "abn", "0-12"}, {"anbn", "anb", "012-"}, {"nanb", "anbn", "3012"},
		{"nn", "xn", "-1"}, {"nn", "nx", "0-"}, {"nn", "nxn", "02"}, {"nn", "xnn", "12"},
		{"ann", "an", "0--"}, {"an", "ann", "0-"},
	} {
		moved, places := follow(strings.Split(c.before, ""), strings.Split(c.after, "")), ""
		for from := range len(c.before) {
			if to, stays := moved[from]; stays {
				places += fmt.Sprint(to)
			} else {
				places += "-"
			}
		}
		if places != c.want {
			t.Errorf("from %s to %s, lines went to %s, want %s", c.before, c.after, places, c.want)
		}
	}
}

func TestASuggestionStaysOnItsStepUntilThatChanges(t *testing.T) {
	b := newBench(t)
	entry := b.journey("Wizard", "Click Next", "Reload", "Click Next")
	finding := b.finding(entry, "default", rename(2, "Click Finish"))
	b.edit(entry, "Go back", "Click Next", "Reload", "Click Next")
	must(t, b.TakeSuggestions(t.Context(), finding))
	b.wantOpen(entry, "3 Click Finish")
	b.edit(entry, "Go back", "Reload", "Click Next")
	b.wantOpen(entry, "2 Click Finish")
	b.edit(entry, "Go back", "Reload", "Click Done")
	b.wantOpen(entry)
	must(t, b.TakeSuggestions(t.Context(), finding))
	b.wantOpen(entry)
}

func TestRunsAddUpToOneSuggestion(t *testing.T) {
	b := newBench(t)
	entry := b.journey("Buy", "Click Buy")
	taught := rename(0, "Click Order")
	taught.Reviewed, taught.Saves = true, journey.Saving{ModelCalls: 2, CostUSD: 0.01}
	b.suggest(entry, taught)
	first := b.openOn(entry)[0]
	replay := b.finding(entry, "staging", rename(0, "Click Order"))
	replay.Result.Steps[0].By = journey.ByReplay
	must(t, b.TakeSuggestions(t.Context(), replay))
	if open := b.openOn(entry); len(open) != 1 || open[0].ID != first.ID || first.Replays || !open[0].Replays || !open[0].Reviewed ||
		open[0].Saves != taught.Saves || !slices.Equal(open[0].Environments, []string{"default", "staging"}) {
		t.Fatalf("two runs left %+v", open)
	}

	b.suggest(entry, rename(0, "Click Purchase"))
	b.wantOpen(entry, "0 Click Purchase")
	if _, err := b.AcceptSuggestion(t.Context(), first.ID, catalog.Accepting{}); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("accepting the one that was replaced gave %v", err)
	}
}

func TestARenameIsWithdrawnWhereTheOldNameWorks(t *testing.T) {
	b := newBench(t)
	entry := b.journey("Buy", "Click Buy", "Pay somehow")
	vague := journey.Suggestion{Index: 1, Steps: []string{"Click Pay"}, Kind: journey.Precise}
	b.suggest(entry, rename(0, "Click Order"), vague)
	got(b.SaveEnvironment(t.Context(), b.app, "default", catalog.Environment{Name: "staging", URL: "https://shop.test"}, false))(t)

	elsewhere, preview, byModel := b.finding(entry, "production"), b.finding(entry, "staging"), b.finding(entry, "staging")
	preview.Options.URL, byModel.Result.Steps[0].By = "https://preview.test", journey.ByModel
	for _, finding := range []Finding{elsewhere, preview, byModel} {
		must(t, b.TakeSuggestions(t.Context(), finding))
		b.wantOpen(entry, "0 Click Order", "1 Click Pay")
	}
	must(t, b.TakeSuggestions(t.Context(), b.finding(entry, "staging")))
	b.wantOpen(entry, "1 Click Pay")
}

func TestADismissalOutlastsRunsAndEdits(t *testing.T) {
	b := newBench(t)
	entry, other := b.journey("Buy", "Click Buy"), b.journey("Gift", "Click Buy")
	b.suggest(entry, rename(0, "Click Order"))
	must(t, b.DismissSuggestion(t.Context(), b.openOn(entry)[0].ID, false))
	b.edit(entry, "Reload")
	b.edit(entry, "Reload", "Click Buy")
	b.suggest(entry, rename(1, "Click Order"))
	b.suggest(other, rename(0, "Click Order"))
	b.wantOpen(entry)
	b.wantOpen(other, "0 Click Order")
	b.suggest(entry, rename(1, "Click Purchase"))
	b.wantOpen(entry, "1 Click Purchase")
}

func TestSuggestionsGoWhereTheStepWasWritten(t *testing.T) {
	b := newBench(t)
	written := document("Inner", "Reload", "Click Next")
	written.Start, written.Expect = "/in", "I see Hello"
	inner := b.create(catalog.Skill, written)
	outer := b.skill("Outer", "Click Next", "@Inner")
	entry := b.journey("Twice", "Click Next", "@Outer", "@Inner")
	masked := b.finding(entry, "default", rename(0, "Click $KEY"))
	masked.Result.Suggestions[0].Step = "Click $PASSWORD"
	must(t, b.TakeSuggestions(t.Context(), masked))
	b.suggest(entry, rename(2, "Go to /start"), rename(5, "I see Hi"), rename(8, "Click On"))
	b.wantOpen(entry)
	b.wantOpen(outer)
	b.wantOpen(inner, "-1 I see Hi", "1 Click On")

	rows := got(b.Read(t.Context(), catalog.Draft{AppID: b.app, Document: entry.Document}))(t).Steps
	if rows[0].Suggestions != 0 || rows[1].Suggestions != 2 || rows[2].Suggestions != 2 {
		t.Errorf("the rows are %+v", rows)
	}
	got(b.AcceptSuggestion(t.Context(), b.openOn(inner)[0].ID, catalog.Accepting{}))(t)
	if now := got(b.Entry(t.Context(), inner.ID))(t); now.Expect != "I see Hi" || now.Suggestions != 1 {
		t.Errorf("the skill is %+v", now)
	}
}

func TestAcceptingLeavesTwinsTheirRecordingsAndSuggestions(t *testing.T) {
	b := newBench(t)
	skill := b.skill("Pages", "Go on", "Go on", "Click B")
	entry := b.journey("Wizard", "@Pages", "Go on")
	recordings := map[string]journey.Recording{}
	for index, key := range b.finding(entry, "").Journey.RecordingKeys() {
		recordings[key] = journey.Recording{Key: key, Step: fmt.Sprint("was ", index)}
	}
	must(t, b.putRecordings(t.Context(), entry.ID, recordings))
	b.suggest(entry, rename(0, "Click A", "Click B"), rename(1, "Click C"))

	got(b.AcceptSuggestion(t.Context(), b.openOn(skill)[0].ID, catalog.Accepting{}))(t)
	b.wantSteps(skill, 2, "Click A", "Click B", "Go on", "Click B")
	b.wantSteps(entry, 1, "@Pages", "Go on")
	b.wantOpen(skill, "2 Click C")
	recordings = got(b.store.Recordings(t.Context(), entry.ID))(t)
	var found []string
	for _, key := range b.finding(entry, "").Journey.RecordingKeys() {
		found = append(found, recordings[key].Step)
	}
	if want := []string{"", "", "was 1", "was 2", "was 3"}; !slices.Equal(found, want) {
		t.Errorf("the steps have the recordings %q, want %q", found, want)
	}
	if note := got(b.store.LastRevision(t.Context(), skill.ID))(t).Note; note != "Accepted a suggestion" {
		t.Errorf("the revision's note is %q", note)
	}
}

func TestAcceptingEverywhereIsWholeAndLeavesExpectations(t *testing.T) {
	b := newBench(t)
	twice, expecting := b.journey("A", "Click Buy", "Click Buy"), b.journey("B", "Click Buy")
	full := b.journey("Full", append(slices.Repeat([]string{"Reload"}, 1999), "Click Buy")...)
	flagged := rename(0, "Click Cart", "Click Order")
	flagged.ChangesExpectation = true
	b.suggest(twice, rename(0, flagged.Steps...), rename(1, flagged.Steps...))
	b.suggest(full, rename(1999, flagged.Steps...))
	b.suggest(expecting, flagged)
	places := map[bool]int{}
	for _, change := range got(b.Suggestions(t.Context(), catalog.SuggestionFilter{AppID: b.app}))(t).Items {
		places[change.ChangesExpectation] = len(change.Suggestions)
	}
	if !maps.Equal(places, map[bool]int{false: 3, true: 1}) {
		t.Errorf("the changes have %v places", places)
	}

	before := b.openOn(twice)
	_, err := b.AcceptSuggestion(t.Context(), before[0].ID, catalog.Accepting{Everywhere: true})
	if refused, _ := errors.AsType[catalog.Refused](err); !strings.Contains(string(refused), `"Full"`) || !reflect.DeepEqual(b.openOn(twice), before) {
		t.Fatalf("with no room in one journey, accepting gave %v", err)
	}
	b.wantSteps(twice, 1, "Click Buy", "Click Buy")
	b.edit(full, "Reload", "Click Buy")
	got(b.AcceptSuggestion(t.Context(), before[0].ID, catalog.Accepting{Everywhere: true, ConfirmExpectation: true}))(t)
	b.wantSteps(twice, 2, "Click Cart", "Click Order", "Click Cart", "Click Order")
	b.wantSteps(full, 3, "Reload", "Click Cart", "Click Order")

	id := b.openOn(expecting)[0].ID
	for _, how := range []catalog.Accepting{{}, {Everywhere: true, ConfirmExpectation: true}} {
		if _, err := b.AcceptSuggestion(t.Context(), id, how); !errors.As(err, new(catalog.Refused)) {
			t.Errorf("accepting a change of expectation with %+v gave %v", how, err)
		}
	}
	got(b.AcceptSuggestion(t.Context(), id, catalog.Accepting{ConfirmExpectation: true}))(t)
	b.wantSteps(expecting, 2, "Click Cart", "Click Order")
}

func TestASuggestionIsNumberedAsItsStepIsInARun(t *testing.T) {
	b := newBench(t)
	b.skill("Browse", "Click One", "Click Two", "Click Three")
	entry := b.journey("Buy", "@Browse", "Click Save")
	b.suggest(entry, rename(3, "Click Keep"))
	suggestion := got(b.SuggestedChanges(t.Context(), b.app, ""))(t)[0].Suggestions[0]
	equal(t, []int{suggestion.Row, suggestion.Number}, []int{1, 4})
}
