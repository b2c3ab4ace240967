package cases

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"approxima/internal/journey"
	"approxima/internal/literal"
)

// mostSteps bounds a file once its backgrounds and examples are multiplied out.
const mostSteps = 500_000

var (
	parserFault = regexp.MustCompile(`\((\d+):\d+\): (.*)`)
	unexpected  = regexp.MustCompile(`^expected: .*?, got '(.*)'$`)
	// idTag matches the tags by which test managers know a scenario.
	idTag = regexp.MustCompile(`^@(?:(?i:id|case|tc|qaseid|testcasekey)[:=](.+)|TEST_([A-Z][A-Z0-9]*-\d+)|(C\d+))$`)
	// stepLike matches a line that Gherkin takes for a description, though it was meant as a step.
	stepLike = regexp.MustCompile(`(?im)^\s*(given|when|then)\b.*`)
)

// feature has the parts of a document that its compiled scenarios point to, by id.
type feature struct {
	File
	english   bool
	steps     map[string]*messages.Step
	scenarios map[string]*messages.Scenario
	rows      map[string]*messages.TableRow
	size      int
}

func readGherkin(text, title string) (File, error) {
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(text), newID)
	if err != nil {
		return File{}, gherkinFault(err)
	}
	f := feature{
		File:  File{Format: "Gherkin", Labelled: true},
		steps: map[string]*messages.Step{}, scenarios: map[string]*messages.Scenario{}, rows: map[string]*messages.TableRow{},
	}
	top := document.Feature
	if top == nil {
		return f.File, nil
	}
	f.english = top.Language == "en"
	if err := f.index(top); err != nil {
		return File{}, err
	}
	for _, pickle := range gherkin.Pickles(*document, "", newID) {
		f.add(pickle, top, title)
	}
	return f.File, nil
}

// Script reads the Gherkin of one case, which may be no more than its steps. An outline gives several cases.
func Script(text, title string) (File, error) {
	switch has := func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) }; {
	case has(featureLine):
	case has(scenarioLine):
		text = "Feature:\n" + text
	default:
		text = "Feature:\nScenario:\n" + text
	}
	return readGherkin(text, title)
}

var featureLine, scenarioLine = regexp.MustCompile(`(?m)^\s*Feature:`), regexp.MustCompile(`(?m)^\s*Scenario( Outline)?:`)

func gherkinFault(err error) error {
	found := parserFault.FindStringSubmatch(err.Error())
	if found == nil {
		return Remark{Text: "this is not Gherkin: " + err.Error()}
	}
	line, _ := strconv.Atoi(found[1]) // The pattern takes only digits.
	if got := unexpected.FindStringSubmatch(found[2]); got != nil {
		return Remark{line, Excerpt(got[1]) + ` is not Gherkin in this place. A file opens with "Feature:", and a step with Given, When, Then, And or But`}
	}
	return Remark{line, "this is not Gherkin: " + found[2]}
}

func (f *feature) index(top *messages.Feature) error {
	var backgrounds []*messages.Background
	var scenarios []*messages.Scenario
	for _, child := range top.Children {
		backgrounds, scenarios = append(backgrounds, child.Background), append(scenarios, child.Scenario)
		if child.Rule != nil {
			for _, inner := range child.Rule.Children {
				backgrounds, scenarios = append(backgrounds, inner.Background), append(scenarios, inner.Scenario)
			}
		}
	}
	shared := 0
	for _, background := range backgrounds {
		if background != nil {
			f.indexSteps(background.Steps, background.Description, background.Location)
			shared += len(background.Steps)
		}
	}
	for _, scenario := range scenarios {
		if scenario == nil {
			continue
		}
		f.scenarios[scenario.Id] = scenario
		f.indexSteps(scenario.Steps, scenario.Description, scenario.Location)
		before := len(f.rows)
		for _, examples := range scenario.Examples {
			for _, row := range examples.TableBody {
				f.rows[row.Id] = row
			}
		}
		if len(scenario.Examples) > 0 && len(f.rows) == before {
			f.Warn(int(scenario.Location.Line), "the outline %s has no rows of examples, so it gives no journey", Excerpt(scenario.Name))
		}
		if f.size += max(1, len(f.rows)-before) * (shared + len(scenario.Steps)); f.size > mostSteps {
			return Remark{int(scenario.Location.Line), "the scenarios come to more than 500,000 steps. Split the file"}
		}
	}
	return nil
}

func (f *feature) indexSteps(steps []*messages.Step, description string, at *messages.Location) {
	for _, step := range steps {
		f.steps[step.Id] = step
	}
	if line := stepLike.FindString(description); line != "" {
		f.Warn(int(at.Line), "%s is read as a description and is not run. A step opens with Given, When or Then, spelt just so", Excerpt(line))
	}
}

func (f *feature) add(pickle *messages.Pickle, top *messages.Feature, title string) {
	scenario := f.scenarios[pickle.AstNodeIds[0]]
	c := Case{Title: cmp.Or(pickle.Name, top.Name, title), Group: top.Name, Line: int(pickle.Location.Line)}
	c.Description = Joined("", strings.Split(cmp.Or(scenario.Description, top.Description), "\n")...)
	for _, tag := range pickle.Tags {
		c.Tag(tag.Name)
	}
	for _, tag := range scenario.Tags {
		if found := idTag.FindStringSubmatch(tag.Name); found != nil {
			c.ID = cmp.Or(found[1:]...)
		}
	}
	if len(pickle.AstNodeIds) > 1 {
		var values []string
		for _, cell := range f.rows[pickle.AstNodeIds[1]].Cells {
			values = append(values, cell.Value)
		}
		example := " (" + strings.Join(values, ", ") + ")"
		if pickle.Name == scenario.Name {
			c.Title += example
		}
		if c.ID != "" {
			c.ID += example
		}
	}
	afterThen := false
	for _, step := range pickle.Steps {
		// The compiler gives no type to a "*", nor to the Ands after it. One that opens a scenario follows nothing.
		opens := len(scenario.Steps) > 0 && step.AstNodeIds[0] == scenario.Steps[0].Id
		if step.Type == messages.PickleStepType_UNKNOWN && afterThen && !opens {
			step.Type = messages.PickleStepType_OUTCOME
		}
		afterThen = step.Type == messages.PickleStepType_OUTCOME
		c.Steps = append(c.Steps, withArgument(f.step(step), step.Text, step.Argument)...)
	}
	f.Cases = append(f.Cases, c)
}

func (f *feature) step(compiled *messages.PickleStep) Step {
	written := f.steps[compiled.AstNodeIds[0]]
	step := Step{Text: written.Keyword + compiled.Text, Line: int(written.Location.Line)}
	switch isOutcome := compiled.Type == messages.PickleStepType_OUTCOME; {
	// People go on with And after a Then. Only what the literal reader takes for a plain action may act there.
	case isOutcome && (written.KeywordType == messages.StepKeywordType_OUTCOME || !isPlainAction(compiled.Text)):
		step.Text, step.Check = compiled.Text, true
	case compiled.Type == messages.PickleStepType_CONTEXT && (f.english || IsLiteral("Given "+compiled.Text)):
		// An And would hide that it may set things up.
		step.Text = "Given " + compiled.Text
	case written.Keyword == "* " || !f.english && IsLiteral(compiled.Text):
		step.Text = compiled.Text
	}
	return step
}

// IsLiteral reports whether a sentence needs no model.
func IsLiteral(sentence string) bool {
	_, err := literal.Read(sentence)
	return err == nil
}

func isPlainAction(sentence string) bool {
	readings, err := literal.Read(sentence)
	if err != nil || slices.ContainsFunc(slices.Concat(readings...), journey.Op.IsCheck) {
		return false
	}
	_, err = literal.ReadCheck(sentence)
	return err != nil
}
