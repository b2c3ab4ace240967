package report

import "approxima/internal/journey"

// detail is how much of a journey's text the HTML report shows.
type detail struct {
	steps    int
	logLines int
	values   int // of one list, and pieces of evidence of one step
	letters  int // of one text
}

var fullDetail = detail{steps: 2048, logLines: 200, values: 24, letters: 2000}

// less cuts long journeys and logs faster than long texts, and ends at a fixed point.
func (d detail) less() detail {
	return detail{
		steps:    max(1, d.steps*2/3),
		logLines: max(1, d.logLines*4/5),
		values:   max(2, d.values*9/10),
		letters:  max(120, d.letters*5/6),
	}
}

type journeyView struct {
	ID         int
	Open       bool
	Name, File string
	Status     journey.Status
	DurationMS int64
	StepCount  int
	Labels     []string
	Bill       string
	Healed     int
	// Deciding is the step that ended the journey, if one did.
	Deciding    *stepView
	Explanation Facts
	Suggested   Facts
	Steps       []stepView
	Logs        []Log
	Film        film
}

// stepView is a step, or with Hidden set, the note that stands for several.
type stepView struct {
	Hidden      int
	Number      int
	Text, Place string
	Status      journey.Status
	Doer        string
	Remarks     Facts
	DurationMS  int64
	Evidence    []evidenceView
	// Earlier counts the evidence that was left out.
	Earlier int
	// Steps ran inside it. A round has no Number.
	Steps []stepView
}

type evidenceView struct {
	Caption string
	Status  journey.Status
	Facts   Facts
}

func (d detail) journey(id int, result journey.Result, logs []Log) journeyView {
	view := journeyView{
		ID: id, Name: clip(result.Name, d.letters), File: clip(result.File, d.letters),
		Status: result.Status, DurationMS: result.DurationMS, StepCount: len(result.Steps), Labels: Labels(result),
		Bill: clip(bill(result), d.letters), Healed: tallyOf([]journey.Result{result}).Healed,
		Suggested: suggested(result, "").cut(d.values, d.letters),
	}
	if result.Status != journey.Passed {
		view.Explanation = Explain(result).cut(d.values, d.letters)
	}
	view.Explanation = append(view.Explanation, otherAttempts(result).cut(d.values, d.letters)...)
	view.Explanation = append(view.Explanation, discoveryFacts(result).cut(max(d.values, d.steps), d.letters)...)
	if index := DecidingStep(result); index >= 0 {
		step := d.step(index, result.Steps[index])
		view.Deciding = &step
	}

	// A journey that is too long keeps its opening, and the steps that led to its end.
	opening := d.steps / 4
	end := min(len(result.Steps), max(d.steps, reachedSteps(result)))
	closing := end - (d.steps - opening)
	for i, step := range result.Steps {
		switch last := len(view.Steps) - 1; {
		case i < opening || i >= closing && i < end:
			view.Steps = append(view.Steps, d.step(i, step))
		case last >= 0 && view.Steps[last].Hidden > 0:
			view.Steps[last].Hidden++
		default:
			view.Steps = append(view.Steps, stepView{Hidden: 1})
		}
	}
	for _, log := range logs {
		view.Logs = append(view.Logs, log.cut(d.logLines, d.letters))
	}
	return view
}

func (d detail) step(index int, step journey.StepResult) stepView {
	view := stepView{
		Number: index + 1, Text: clip(Title(step), d.letters), Place: clip(place(step.Origin), d.letters),
		Status: step.Status, Doer: doer(step), Remarks: Remarks(step).cut(d.values, d.letters),
		DurationMS: step.DurationMS, Earlier: max(0, len(step.Evidence)-d.values),
	}
	for _, evidence := range step.Evidence[view.Earlier:] {
		view.Evidence = append(view.Evidence, evidenceView{
			Caption: clip(evidence.Caption, d.letters),
			Status:  evidence.Status,
			Facts:   EvidenceFacts(evidence).with("page", evidence.URL).cut(d.values, d.letters),
		})
	}
	if step.Round > 0 {
		view.Number = 0
	}
	// A list that is too long keeps the steps that led to its end.
	end := max(min(len(step.Steps), d.steps), reachedSteps(journey.Result{Steps: step.Steps}))
	first := max(0, end-d.steps)
	if first > 0 {
		view.Steps = append(view.Steps, stepView{Hidden: first})
	}
	for i := first; i < end; i++ {
		view.Steps = append(view.Steps, d.step(i, step.Steps[i]))
	}
	if end < len(step.Steps) {
		view.Steps = append(view.Steps, stepView{Hidden: len(step.Steps) - end})
	}
	return view
}
