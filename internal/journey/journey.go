// Package journey holds the nouns that every other package shares: journeys,
// plans, targets, events and verdicts. It does no I/O.
package journey

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Journey is a test as its author wrote it. A skill has the same shape.
type Journey struct {
	Name string `json:"name"`
	// Description is kept only for the skills of a job, which the explorer chooses among.
	Description string `json:"description,omitempty"`
	// File is the path as the user gave it.
	File string `json:"file,omitempty"`
	// Case tells it from the other journeys of a file of Gherkin, Markdown or text.
	Case string `json:"case,omitempty"`
	// Start is an address, or a path under the base URL.
	Start string `json:"start,omitempty"`
	Goal  string `json:"goal,omitempty"`
	Steps []Step `json:"steps,omitempty"`
	// Expect is the closing check. Its Text is empty when there is none.
	Expect Step `json:"expect,omitzero"`
	// After clean up, whatever the verdict.
	After  []Step   `json:"after,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	Device Device   `json:"device,omitzero"`
	// AsTask gives the model the name, all steps and the expectation as one task.
	AsTask bool   `json:"as_task,omitempty"`
	Limits Limits `json:"limits,omitzero"`
	// Disabled has it skipped wherever it is selected.
	Disabled bool `json:"disabled,omitempty"`
	// ShouldFail tells comparisons that failing is the correct verdict. It changes no verdict.
	ShouldFail bool `json:"should_fail,omitempty"`
	// NoShadow keeps it from being run again to compare agents.
	NoShadow bool `json:"no_shadow,omitempty"`
	// Credential names the account that it runs as. A suite may have put its own in place of the author's.
	Credential string `json:"credential,omitempty"`
	// Quarantined has it run and reported without counting towards a combined verdict.
	Quarantined bool `json:"quarantined,omitempty"`
}

// Skip says why the journey is not to be run, or is empty.
func (j Journey) Skip() string {
	switch {
	case j.Disabled:
		return "The journey is disabled."
	case len(j.Sentences()) == 0:
		return "The journey has no steps."
	default:
		return ""
	}
}

// Limits bound one run of a journey. A zero field means its default.
type Limits struct {
	Time time.Duration `json:"time,omitempty"`
	// Turns counts calls to the model.
	Turns int `json:"turns,omitempty"`
	// Cost is in US dollars.
	Cost float64 `json:"cost,omitempty"`
}

// DefaultLimits apply where neither the journey nor the run sets one.
var DefaultLimits = Limits{Time: 15 * time.Minute, Turns: 100, Cost: 2}

// Or fills the limits that are not set from others.
func (l Limits) Or(others Limits) Limits {
	return Limits{cmp.Or(l.Time, others.Time), cmp.Or(l.Turns, others.Turns), cmp.Or(l.Cost, others.Cost)}
}

// Step is one sentence, a reference to a skill, or a Form.
type Step struct {
	// Text keeps its variables unresolved.
	Text string `json:"text,omitempty"`
	// Skill names the skill that stands in this place until it is expanded.
	Skill string `json:"skill,omitempty"`
	// With has the arguments of a skill.
	With   map[string]string `json:"with,omitempty"`
	Form   *Form             `json:"form,omitempty"`
	Origin Origin            `json:"origin,omitzero"`
	// Uses are those of skills with arguments that put the step into its list, the outermost first.
	// Their arguments are variables in it, and in all that it holds.
	Uses []Use `json:"uses,omitempty"`
	// Implied says that it was made from a skill's start or goal, and stands in no list of steps.
	Implied bool `json:"implied,omitempty"`
	// Closing says that it is a skill's expect, where only one sentence can stand.
	Closing bool `json:"closing,omitempty"`
}

// Origin says where a step was written. Files that a step uploads lie beside File.
type Origin struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Skill is the innermost skill that the step was expanded from.
	Skill string `json:"skill,omitempty"`
}

// Device is what the browser pretends to be. Its zero value is a 1280×720
// desktop in the browser's own locale and time zone.
type Device struct {
	// Mobile is a 390×844 screen with touch. Desktop says that the other was asked for by name.
	Mobile   bool   `json:"mobile,omitempty"`
	Desktop  bool   `json:"desktop,omitempty"`
	Locale   string `json:"locale,omitempty"`
	Timezone string `json:"timezone,omitempty"`
}

// Job is all that is needed to run one journey.
type Job struct {
	// ID is that of the run. Left empty, the runner makes one.
	ID string `json:"id,omitempty"`
	// Repeat says which of its journey's repeats this is, from 1. It is 0 for a journey that runs once.
	Repeat int `json:"repeat,omitempty"`
	// Journey has its skills expanded.
	Journey Journey `json:"journey"`
	BaseURL string  `json:"base_url,omitempty"`
	// Variables includes the values of the secrets.
	Variables map[string]string `json:"variables,omitempty"`
	// Secrets names the variables whose values must reach no sink.
	Secrets []string `json:"secrets,omitempty"`
	// AllowedHosts are the project's allowed_hosts, in lower case: "host",
	// "host:port" or "*.domain".
	AllowedHosts []string `json:"allowed_hosts,omitempty"`
	// Credential is the one that the journey names. With a Login the job starts signed in, and without one it signs in first.
	Credential *Credential `json:"credential,omitempty"`
	Login      *Login      `json:"login,omitempty"`
	Connection Connection  `json:"connection,omitzero"`
	// Browser, if set, is used in place of the runner's own.
	Browser RemoteBrowser `json:"browser,omitzero"`
	// Timeout is how long one step waits for its element or its expectation.
	Timeout time.Duration `json:"timeout"`
	Mode    Mode          `json:"mode,omitempty"`
	// Recordings are those of the journey's steps, by key.
	Recordings map[string]Recording `json:"recordings,omitempty"`
	// Strict fails a step that would need healing.
	Strict bool `json:"strict,omitempty"`
	// Root is the project's folder on disk, where a file to upload is looked for if it is not beside its step.
	Root string `json:"root,omitempty"`
	// Agent does the steps that need a model, and Explorer a goal. Left out, each is the built-in stable one.
	Agent    Agent `json:"agent,omitzero"`
	Explorer Agent `json:"explorer,omitzero"`
	// Skills, each expanded, are what the explorer may use. Only a goal's job has them.
	Skills []Journey `json:"skills,omitempty"`
	// NoSuggestions spares a run whose suggestions nobody would see the cost of reviewing them.
	NoSuggestions bool `json:"no_suggestions,omitempty"`
	// Validating marks the run that tests a discovery. A model only judges its checks of looks.
	Validating bool `json:"validating,omitempty"`
	// Dismissed are the IDs of suggestions that are not to be made again.
	Dismissed []string `json:"dismissed,omitempty"`
	// Fence, if set, is the folder outside which no step may upload or read a file, even with AllowScripts. Its path has no links.
	Fence string `json:"fence,omitempty"`
	// AllowScripts permits the steps that run on this machine or open its files.
	AllowScripts bool `json:"allow_scripts,omitempty"`
	// Inbox is the address on which this process catches email, if it does.
	Inbox string `json:"inbox,omitempty"`
	// Confined keeps the job away from this machine's files, since whoever wrote
	// it may have no right to them: it uploads only Files, and opens only http and https.
	Confined bool `json:"confined,omitempty"`
	// Files are what a confined job may upload, by slash-separated path from the project's root.
	Files map[string][]byte `json:"files,omitempty"`
}

// Mode says when a model may be called.
type Mode string

// The modes of a run.
const (
	ModeAuto    Mode = "auto"
	ModeOffline Mode = "offline"
	ModeModel   Mode = "model"
)

// Sentences returns the steps in the order that they are run and reported:
// the journey's steps, or its goal or task, and then the closing check.
func (j Journey) Sentences() []Step {
	steps := append([]Step(nil), j.Steps...)
	if j.isOneTask() {
		task := j.Name + ":"
		for index, step := range steps {
			task += fmt.Sprintf("\n%d. %s", index+1, step.Text)
		}
		steps = []Step{{Text: task, Origin: steps[0].Origin}}
	}
	if j.Goal != "" && len(steps) == 0 {
		steps = append(steps, Step{Text: j.Goal, Origin: Origin{File: j.File}})
	}
	if j.Expect.Text != "" {
		steps = append(steps, j.Expect)
	}
	return steps
}

// OnlyGoal reports whether the journey has a goal and no steps yet, and so is the explorer's to run.
func (j Journey) OnlyGoal() bool { return j.Goal != "" && len(j.Steps) == 0 }

// IsTask reports whether the sentence at index is a goal or a whole task, which only a model can do.
func (j Journey) IsTask(index int) bool {
	return index == 0 && (j.isOneTask() || j.OnlyGoal())
}

// isOneTask is false where a model would have to do what only the engine may: a Form, or binding arguments.
func (j Journey) isOneTask() bool {
	return j.AsTask && len(j.Steps) > 0 && !slices.ContainsFunc(j.Steps, func(step Step) bool { return step.Form != nil || len(step.Uses)+len(step.With) > 0 })
}

// Reported returns the steps that each have an entry in a result: Sentences, and then After.
func (j Journey) Reported() []Step { return append(j.Sentences(), j.After...) }
