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

func TestANestedStepIsFoundByItsLineOnlyAmongTwins(t *testing.T) {
	at := func(text string, line int) journey.Step {
		return journey.Step{Text: text, Origin: journey.Origin{Line: line}}
	}
	loop := journey.Step{Text: "Repeat once", Form: &journey.Form{Steps: []journey.Step{at("Click A", 4), at("Click A", 5), at("Click B", 6)}}}
	now := stepsOf(Run{Job: journey.Job{Journey: journey.Journey{Steps: []journey.Step{at("Click B", 1), loop}}}})
	for ran, want := range map[*journey.Step]int{new(at("Click A", 5)): 5, new(at("Click A", 9)): 0, new(at("Click B", 9)): 6, new(at("Click C", 4)): 0} {
		if step, _ := now.find(journey.Suggestion{Index: 1, Inner: 2, Step: ran.Text, Origin: ran.Origin, Steps: []string{"Click D"}}); step.Origin.Line != want {
			t.Errorf("%v was found on line %d, want %d", *ran, step.Origin.Line, want)
		}
	}
}
