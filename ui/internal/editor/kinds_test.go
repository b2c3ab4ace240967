package editor

import (
	"encoding/json"
	"slices"
	"testing"

	"approxima/internal/catalog"
)

func documentOf(t *testing.T, written string) (d catalog.Document) {
	t.Helper()
	if err := json.Unmarshal([]byte(written), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestFieldsSayWhichControlsTheyNeed(t *testing.T) {
	fields := map[string]field{}
	for _, kind := range kinds() {
		for _, f := range kind.Fields {
			fields[kind.Key+"."+f.Key] = f
		}
	}
	if fields["if.if"].Type != conditionType || fields["repeat.until"].Type != conditionType {
		t.Error("a condition is not edited as one")
	}
	if !slices.Contains(fields["each.each"].Sources, "csv") {
		t.Error("a loop cannot go over a file")
	}
	if !fields["cookie.set"].KeepsZero || fields["cookie.save"].KeepsZero {
		t.Error("only a cookie's value means something when it is empty")
	}
}

func TestASkillNeedsWhatItUsesAndDoesNotSet(t *testing.T) {
	needed := needsAmong([]catalog.Entry{
		{Document: documentOf(t, `{"name":"Inner","steps":["Click $GIVEN","Click $PASSED_ON",{"skill":"Outer"}]}`)},
		{Document: documentOf(t, `{"name":"Outer","start":"/$PAGE","steps":["Store the heading as TITLE","Click $TITLE and $RANDOM_EMAIL",
			{"each":"$LIST","as":"ONE","steps":[{"skill":"inner","with":{"GIVEN":"$ONE of $ALL"}}]}]}`)},
	})
	if got, want := needed.of("Outer"), []string{"PAGE", "LIST", "ALL", "PASSED_ON"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheHistoryWordsEveryPartOfAForm(t *testing.T) {
	got := linesOf(documentOf(t, `{"steps":[{"if":"A","wait":"2s","else":[{"skill":"S","with":{"N":"1"}}]}],"after":[{"log":"a\nb"}]}`))
	want := []string{"If: A", "    Wait: 2s", "    Else:", "        Skill: S", "            N: 1", "Afterwards:", "    Log: a", "            b"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryKindCanBeDescribedBeforeItIsFilledIn(t *testing.T) {
	for _, kind := range kinds() {
		for _, more := range []string{"", `,"stray":1`} {
			readings := catalog.Readings{After: make([]catalog.Reading, 1)}
			readings.DescribeForms(documentOf(t, `{"after":[{"`+kind.Key+`":""`+more+`}]}`))
			if len(readings.After[0].Faults) == 0 {
				t.Errorf("a blank %s%s has no fault", kind.Key, more)
			}
		}
	}
}
