package project

import (
	"cmp"
	"slices"
	"strings"
	_ "time/tzdata" // Time zones are checked alike on machines that have no database of them.

	"github.com/goccy/go-yaml/ast"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var (
	journeyKeys = []string{
		"name", "description", "start", "steps", "goal", "expect", "tags", "viewport", "locale", "timezone",
		"as_task", "time_limit", "turn_limit", "cost_limit", "disabled", "should_fail", "shadow", "credential", "quarantined",
		"after", "case_id", "preconditions",
	}
)

// written is a journey or a skill as its file has it.
type written struct {
	journey.Journey
	startLine, goalLine, credentialLine int
	problems                            []Problem
	// typed has what a journey does not keep: the description, and the limits as they were written.
	typed catalog.Document
	// meantEmpty says that the file has "steps: []", which is no slip as a bare "steps:" is.
	meantEmpty bool
}

func readJourney(files source, file string) written {
	d := &document{file: file}
	w := written{Journey: journey.Journey{File: file}}
	top := d.parse(files)
	if top == nil && len(d.problems) == 0 {
		d.report(1, "the file is empty", `Add "steps:" and a line such as: - Click "Sign in"`)
	}
	for _, f := range d.fields(field{"a journey", 1, top}, `"steps:" on a line above the list of steps`) {
		w.set(d, f)
	}
	if w.Goal != "" && len(w.Steps) > 0 {
		d.report(w.goalLine, "a journey has either a goal or steps, not both", "Remove one, or keep the goal as the description")
	}
	if at := slices.IndexFunc(w.Steps, isForm); w.AsTask && at >= 0 {
		d.report(w.Steps[at].Origin.Line, formInTask, "Remove as_task, or this step")
	}
	if len(d.problems) == 0 && w.isEmpty() && !w.meantEmpty {
		d.report(1, "the journey has no steps", `Add steps, a goal or an expect, or write "steps: []" to have it skipped`)
	}
	w.Name, w.problems = cmp.Or(w.Name, stem(file)), byLine(d.problems)
	return w
}

func (w written) isEmpty() bool { return len(w.Steps) == 0 && w.Goal == "" && w.Expect.Text == "" }

func (w *written) set(d *document, f field) {
	switch f.key {
	case "name":
		w.Name = oneLine(d.text(f))
	case "description":
		w.typed.Description = d.text(f)
	case "case_id":
		w.typed.CaseID = oneLine(d.text(f))
	case "preconditions":
		w.typed.Preconditions = d.text(f)
	case "start":
		w.Start, w.startLine = d.start(f), f.line
	case "steps":
		w.Steps = d.steps(f, 0)
		_, w.meantEmpty = f.value.(*ast.SequenceNode)
	case "after":
		w.After = d.steps(f, 0)
	case "goal":
		w.Goal, w.goalLine = d.sentence(f, "goal"), f.line
	case "expect":
		w.Expect = journey.Step{Text: d.sentence(f, "expect"), Origin: journey.Origin{File: d.file, Line: f.line}}
	case "tags":
		d.words(f, func(tag string, _ int) { w.Tags = append(w.Tags, tag) })
	case "viewport":
		viewport := strings.ToLower(d.text(f))
		if w.Device.Mobile, w.Device.Desktop = viewport == "mobile", viewport == "desktop"; !w.Device.Mobile && !w.Device.Desktop {
			d.report(f.line, "unknown viewport "+journey.Quote(viewport), suggest(viewport, viewports, "viewports"))
		}
	case "locale":
		var valid bool
		if w.Device.Locale, valid = localeTag(d.text(f)); !valid {
			d.report(f.line, "unknown locale "+journey.Quote(d.text(f)), "Use a language tag such as en-GB or de")
		}
	case "timezone":
		w.Device.Timezone = d.timezone(f)
	case "as_task":
		w.AsTask = d.boolean(f)
	case "disabled":
		w.Disabled = d.boolean(f)
	case "should_fail":
		w.ShouldFail = d.boolean(f)
	case "shadow":
		w.NoShadow = !d.boolean(f)
	case "time_limit":
		w.Limits.Time, w.typed.TimeLimit = readLimit(d, f, ParseTimeLimit), catalog.Amount(d.text(f))
	case "turn_limit":
		w.Limits.Turns, w.typed.TurnLimit = readLimit(d, f, ParseTurnLimit), catalog.Amount(d.text(f))
	case "cost_limit":
		w.Limits.Cost, w.typed.CostLimit = readLimit(d, f, ParseCostLimit), catalog.Amount(d.text(f))
	case "quarantined":
		w.Quarantined = d.boolean(f)
	case "credential":
		if w.Credential, w.credentialLine = oneLine(d.text(f)), f.line; w.Credential == "" {
			d.report(f.line, "credential is empty", "Name one of the credentials in approxima.yaml, or remove the line")
		}
	case "credentials":
		d.report(f.line, `unknown key "credentials"`, `A journey names one as "credential: NAME", and approxima.yaml lists them`)
	case "url":
		d.report(f.line, `unknown key "url"`, `Use "start" for the first page, and --url or approxima.yaml for the app's address`)
	case "variables", "secrets", "environments":
		d.report(f.line, "unknown key "+journey.Quote(f.key), "It belongs in approxima.yaml")
	default:
		d.unknownKey(f, journeyKeys)
	}
}

func (d *document) start(f field) string {
	if _, null := f.value.(*ast.NullNode); null {
		return ""
	}
	start, valid := startAddress(d.text(f))
	if !valid {
		d.report(f.line, "start is not an http or https address", "Give such an address, or a path such as /products")
	}
	return start
}

// sentence reads a text that will be acted on, and so may not be left out or be a bare value.
func (d *document) sentence(f field, subject string) string {
	text, single := scalar(f.value)
	text = strings.TrimSpace(text)
	switch f.value.(type) {
	case *ast.StringNode, *ast.LiteralNode:
	default:
		if !single {
			d.report(f.line, subject+" must be one sentence, not a list or a mapping",
				"Put it in quotes if it holds brackets, and list several sentences under steps")
		} else if text != "" {
			d.report(f.line, subject+" is the bare value "+text+", not a sentence", "Say what to do with it, as in: The page shows "+journey.Quote(text))
		}
	}
	if text == "" {
		d.report(f.line, subject+" is empty", "Write a sentence, or remove the line")
	}
	return text
}
