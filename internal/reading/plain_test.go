package reading

import (
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestAJourneyHasTheSameProblemsEachTimeItIsChecked(t *testing.T) {
	job := journey.Job{Confined: true}
	for _, text := range []string{
		`Click "Shop"`, `Have a look around`, `Remember the text of the "Total" heading as TOTAL`, `The page shows "$TOTAL"`,
		`Enter $COUPON in the Coupon field`, `Ask around for $FRIEND`, `Upload "card.pdf" to the Card field`,
	} {
		job.Journey.Steps = append(job.Journey.Steps, journey.Step{Text: text})
	}
	for range 2 {
		err := CheckUse(job, true)
		if err == nil {
			t.Fatal("nothing was found")
		}
		for name, isWanted := range map[string]bool{"$COUPON": true, "$FRIEND": true, "card.pdf": true, "variable $TOTAL": false} {
			if strings.Contains(err.Error(), name) != isWanted {
				t.Errorf("%s is named: %t, in %v", name, !isWanted, err)
			}
		}
	}
	if plans, _ := readForUse(`Click "Shop"`); len(plans[0]) > 0 {
		t.Error("a plain step was read again")
	}
}
