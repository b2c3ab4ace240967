package heal

import (
	"testing"

	"approxima/internal/journey"
)

func TestAReportsPathsAreMatchedByTheirEnds(t *testing.T) {
	var jobs []journey.Job
	for _, file := range []string{"a/buy.yaml", "b/buy.yaml", "sell.yaml"} {
		jobs = append(jobs, journey.Job{Root: "/home/shop", Journey: journey.Journey{File: "/home/shop/" + file, Name: file, Steps: []journey.Step{{Text: "Go back"}}}})
	}
	for _, c := range []struct{ file, name, want string }{
		{"/ci/work/e2e/b/buy.yaml", "", "b/buy.yaml"},
		{`D:\a\shop\a\buy.yaml`, "", "a/buy.yaml"},
		{"../../sell.yaml", "", "sell.yaml"},
		{"buy.yaml", "b/buy.yaml", "b/buy.yaml"},
		{"buy.yaml", "", ""},
		{"c/buy.yaml", "a/buy.yaml", ""},
		{"", "", ""},
	} {
		runs, strays := Match(jobs, []journey.Result{{File: c.file, Name: c.name}})
		if got := append(runs, Run{})[0].Job.Journey.Name; got != c.want || len(runs)+len(strays) != 1 {
			t.Errorf("%s was taken for %q, want %q", c.file, got, c.want)
		}
	}
}
