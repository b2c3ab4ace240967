package journey

import (
	"fmt"
	"testing"
	"time"
)

func TestFoldNeverHidesAFailureBehindAMissingVerdict(t *testing.T) {
	for want, all := range map[Status][][]Status{
		Passed:        {{Failed, Passed}, {Indeterminate, Failed, Passed}},
		Failed:        {{Failed, Indeterminate}, {Failed, Skipped}, {Indeterminate, Failed, Cancelled}},
		Indeterminate: {{Indeterminate, Indeterminate}},
		Queued:        {{Failed, Queued}},
	} {
		for _, statuses := range all {
			runs := []Result{{ID: "first", Status: statuses[0]}, {ID: "other"}}
			for i, status := range statuses[1:] {
				runs = append(runs, Result{ID: fmt.Sprint(i), RetryOf: "first", Status: status})
			}
			if got := Fold(runs); len(got) != 2 || got[0].Status != want || len(got[0].Attempts) != len(statuses)-1 {
				t.Errorf("%v: got %+v, want it %s", statuses, got, want)
			}
		}
	}
}

func TestWhatIsRetried(t *testing.T) {
	started := time.Unix(1, 0)
	for want, results := range map[bool][]Result{
		true: {{Status: Failed, StartedAt: started}, {Status: Indeterminate, StartedAt: started, Attempt: 2}},
		false: {
			{Status: Passed, StartedAt: started}, {Status: Cancelled, StartedAt: started}, {Status: Indeterminate},
			{Status: Failed, StartedAt: started, Attempt: 3}, {Status: Failed, StartedAt: started, Reason: "Login failed: the password is wrong."},
		},
	} {
		for _, result := range results {
			if result.MayRetry(2) != want {
				t.Errorf("%+v: want %t", result, want)
			}
		}
	}
}
