package journey

import "time"

// Status is a verdict.
type Status string

// The verdicts. Failed is about the app; Indeterminate is about everything else.
const (
	Passed        Status = "passed"
	Failed        Status = "failed"
	Indeterminate Status = "indeterminate"
	Skipped       Status = "skipped"
)

// The states of a queued run that are not verdicts.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Cancelled Status = "cancelled"
)

// Open reports whether the run has yet to end.
func (s Status) Open() bool { return s == Queued || s == Running }

// Source says where a step's plan came from.
type Source string

// The sources of a plan.
const (
	ByReplay  Source = "replay"
	ByLiteral Source = "literal"
	ByModel   Source = "model"
)

// Result is one run of one journey, as the JSON report lists it.
type Result struct {
	ID         string    `json:"id,omitempty"`
	Name       string    `json:"name"`
	File       string    `json:"file"`
	Status     Status    `json:"status"`
	Reason     string    `json:"reason,omitempty"`
	StartedAt  time.Time `json:"started_at,omitzero"`
	DurationMS int64     `json:"duration_ms"`
	ModelCalls int       `json:"model_calls"`
	// Model and Agent say who stood ready, and ModelCalls whether they were called.
	// A goal has two agents, as in "explore/v1+journey/v1".
	Model string `json:"model,omitempty"`
	Agent string `json:"agent,omitempty"`
	Usage Usage  `json:"usage,omitzero"`
	// Browser is the name, or else the origin, of the remote browser that it ran in.
	Browser string `json:"browser,omitempty"`
	// PromptHash identifies the prompts of Agent. Two are joined in the same way.
	PromptHash string `json:"prompt_hash,omitempty"`
	// Suggestions are better steps, and Discovery is what came of a goal.
	Suggestions []Suggestion `json:"suggestions,omitempty"`
	Discovery   *Discovery   `json:"discovery,omitempty"`
	// ReviewMS is the part of the duration that went on reviewing Suggestions, which comparisons leave out.
	ReviewMS int64 `json:"-"`
	// ShouldFail repeats the journey's mark, for comparisons.
	ShouldFail bool         `json:"should_fail,omitempty"`
	Steps      []StepResult `json:"steps"`
	// Screenshot, ConsoleLog and NetworkLog are artifact keys. The screenshot is
	// of the moment at which a journey ended without passing.
	Screenshot string `json:"screenshot,omitempty"`
	ConsoleLog string `json:"console_log,omitempty"`
	NetworkLog string `json:"network_log,omitempty"`
	// Pruned says that its pictures and logs were removed to save room. It then has no artifact keys.
	Pruned bool `json:"pruned,omitempty"`
	// LeftOut marks a journey that was skipped for being disabled or empty, and not for being stopped.
	LeftOut bool `json:"left_out,omitempty"`
	// Quarantined repeats the journey's mark. Such a result is no part of a combined verdict.
	Quarantined bool `json:"quarantined,omitempty"`
	// Repeat says which of a journey's repeats this is, from 1.
	Repeat int `json:"repeat,omitempty"`
	// Attempt counts from 2 for a retry, whose RetryOf is the id of the first attempt. Flaky marks a retry that passed.
	Attempt int    `json:"attempt,omitempty"`
	RetryOf string `json:"retry_of,omitempty"`
	Flaky   bool   `json:"flaky,omitempty"`
	// Attempts are the journey's other attempts, once they have been folded into this one.
	Attempts []Result `json:"attempts,omitempty"`
}

// StepResult is what became of one step.
type StepResult struct {
	Text       string     `json:"text"`
	Status     Status     `json:"status"`
	By         Source     `json:"by,omitempty"`
	Reason     string     `json:"reason,omitempty"`
	Origin     Origin     `json:"origin,omitzero"`
	DurationMS int64      `json:"duration_ms"`
	Evidence   []Evidence `json:"evidence,omitempty"`
	ModelCalls int        `json:"model_calls,omitempty"`
	Usage      Usage      `json:"usage,omitzero"`
	// Healed says how the step's target was found again. It is empty for a step that was not healed.
	Healed string `json:"healed,omitempty"`
	// Miss says why a recording or a literal reading did not do the step. It begins with a MissKind.
	Miss string `json:"miss,omitempty"`
	// Suggestion is the model's wording for a step that failed.
	Suggestion string `json:"suggestion,omitempty"`
	// Steps are those inside an if or a loop, as they ran. A loop has one for each round, which holds that round's.
	Steps []StepResult `json:"steps,omitempty"`
	// Branch is the one that an if took: "then" or "else".
	Branch string `json:"branch,omitempty"`
	// Round marks a loop's round, and counts from 1.
	Round int `json:"round,omitempty"`
	// After marks a step that cleans up.
	After bool `json:"after,omitempty"`
}

// Usage is what model calls were billed.
type Usage struct {
	// InputTokens includes CachedTokens.
	InputTokens  int     `json:"input_tokens"`
	CachedTokens int     `json:"cached_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`
}

// Plus returns the sum of both.
func (u Usage) Plus(other Usage) Usage {
	return Usage{u.InputTokens + other.InputTokens, u.CachedTokens + other.CachedTokens, u.OutputTokens + other.OutputTokens, u.CostUSD + other.CostUSD}
}

// Evidence is the record of one op.
type Evidence struct {
	Op Kind `json:"op"`
	// Caption says in one line what was done or checked.
	Caption  string `json:"caption"`
	Status   Status `json:"status"`
	Expected string `json:"expected,omitempty"`
	Seen     string `json:"seen,omitempty"`
	// Where describes the element that was used or read.
	Where string `json:"where,omitempty"`
	URL   string `json:"url,omitempty"`
	// Waited lists what the op waited for, in order.
	Waited []string `json:"waited,omitempty"`
	// Candidates are the nearest elements when the target was missing or tied.
	Candidates []string `json:"candidates,omitempty"`
	// Judged says that a model judged it from a screenshot.
	Judged bool `json:"judged,omitempty"`
	// Picture is the artifact key of a JPEG of the op's result.
	Picture string `json:"picture,omitempty"`
	// Before is the artifact key of a JPEG of the page as an action found it.
	Before string `json:"before,omitempty"`
	// Box is where the element lay: in Before for an action, in Picture for a check.
	Box *Rect `json:"box,omitempty"`
}

// Rect is a rectangle in fractions of the viewport, so that it fits a picture of any size.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Overall is the verdict of several results: a failure outweighs a missing verdict.
// Those that were left out do not count, unless there are no others. Those in quarantine never do.
func Overall(results []Result) Status {
	overall, leftOut := Passed, 0
	for _, result := range results {
		switch {
		case result.LeftOut:
			leftOut++
		case result.Quarantined:
		case result.Status == Failed:
			return Failed
		case result.Status != Passed:
			overall = Indeterminate
		}
	}
	if leftOut > 0 && leftOut == len(results) {
		return Skipped
	}
	return overall
}

// Unstarted is the result of a journey that ended before its first step.
func Unstarted(j Journey, status Status, reason string) Result {
	result := Result{Name: j.Name, File: j.File, Status: status, Reason: reason, ShouldFail: j.ShouldFail, Quarantined: j.Quarantined, Steps: []StepResult{}}
	result.LeftOut = status == Skipped && j.Skip() != ""
	result.Steps = append(result.Steps, Unreached(j.Reported())...)
	for at := len(result.Steps) - len(j.After); at < len(result.Steps); at++ {
		result.Steps[at].After = true
	}
	return result
}

// Unreached are the results of steps that have not run.
func Unreached(steps []Step) []StepResult {
	var results []StepResult
	for _, step := range steps {
		results = append(results, StepResult{Text: step.Text, Status: Skipped, Origin: step.Origin})
	}
	return results
}
