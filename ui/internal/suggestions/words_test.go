package suggestions

import (
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

func TestChangedWordsAreMarked(t *testing.T) {
	for _, c := range []struct {
		want   string
		others []string
	}{
		{`Click "[Add to cart]" in the  row`, []string{`Click "Buy" in the row`}},
		{`Log in [as $USER] and wait`, []string{"Log in", "Click and wait"}},
		{`[Größe] wählen`, []string{"Farbe wählen"}},
		{`Reload`, []string{"Reload the page"}},
	} {
		got := ""
		for _, part := range phrases(strings.NewReplacer("[", "", "]", "").Replace(c.want), c.others...) {
			if part.changed {
				part.text = "[" + part.text + "]"
			}
			got += part.text
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAReplayedStepIsPromisedNoSaving(t *testing.T) {
	advice := catalog.Advice{Suggestion: journey.Suggestion{Saves: journey.Saving{ModelCalls: 3, CostUSD: 0.25, DurationMS: 4200}}}
	if got := saving(advice); !strings.Contains(got, "saves the 3 model calls, $0.25 and 4.2 s") {
		t.Errorf("with no recording: %s", got)
	}
	advice.Replays = true
	if got := saving(advice); strings.Contains(got, "saves") || !strings.Contains(got, "Teaching it took 3 model calls, $0.25 and 4.2 s") {
		t.Errorf("with a recording: %s", got)
	}
}
