package notify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/report"
	"approxima/store"
)

// A message stays small, however large its batch.
const (
	listedFailures = 50
	listedOthers   = 20
	nameLetters    = 120
	textLetters    = 400
)

// summary is what a message says, and the data of a webhook. Each of its texts is one short line.
type summary struct {
	Test        bool           `json:"test,omitempty"`
	App         named          `json:"app"`
	Suite       named          `json:"suite"`
	Environment string         `json:"environment"`
	BatchID     string         `json:"batch_id,omitempty"`
	URL         string         `json:"url"`
	Status      journey.Status `json:"status,omitempty"`
	Reason      string         `json:"reason,omitempty"`
	// Previous is the status of the run that it is compared with, if any.
	Previous    journey.Status         `json:"previous_status,omitempty"`
	Changed     bool                   `json:"changed"`
	Preview     bool                   `json:"preview,omitempty"`
	Partial     bool                   `json:"partial,omitempty"`
	Trigger     catalog.Trigger        `json:"trigger,omitempty"`
	Counts      map[journey.Status]int `json:"counts,omitempty"`
	EndedAt     time.Time              `json:"ended_at"`
	DurationMS  int64                  `json:"duration_ms"`
	NewFailures int                    `json:"new_failures"`
	Failures    listing                `json:"failures"`
	Fixed       listing                `json:"fixed"`
	Quarantined listing                `json:"quarantined"`
}

type named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// listing has the first of Total runs.
type listing struct {
	Total int      `json:"total"`
	Runs  []listed `json:"runs,omitempty"`
}

type listed struct {
	ID        string         `json:"id"`
	JourneyID string         `json:"journey_id"`
	Name      string         `json:"name"`
	Status    journey.Status `json:"status"`
	New       bool           `json:"new,omitempty"`
	// Step is the one that ended it, and StepNumber counts from 1.
	StepNumber int    `json:"step_number,omitempty"`
	Step       string `json:"step,omitempty"`
	Reason     string `json:"reason,omitempty"`
	URL        string `json:"url"`
}

func (n *Notifier) summarize(ctx context.Context, s *store.Store, app catalog.App, e ending) (summary, error) {
	batch := e.batch
	told := summary{
		App: named{app.ID, short(app.Name, nameLetters)}, Suite: named{batch.SuiteID, short(batch.Name, nameLetters)},
		Environment: batch.Options.Environment, BatchID: batch.ID, URL: n.options.URL + "/batches/" + batch.ID,
		Status: batch.Status, Reason: short(batch.Reason, textLetters), Previous: e.before.Status, Changed: e.changed(),
		Preview: batch.Preview, Trigger: batch.Trigger, Partial: batch.Partial, Counts: batch.Deciding, NewFailures: len(e.newlyFailing),
		EndedAt: batch.EndedAt, DurationMS: batch.EndedAt.Sub(batch.CreatedAt).Milliseconds(),
	}
	var err error
	if told.Failures, err = n.list(ctx, s, slices.Concat(e.newlyFailing, e.stillFailing), listedFailures); err != nil {
		return told, err
	}
	for i := range told.Failures.Runs {
		told.Failures.Runs[i].New = i < told.NewFailures
	}
	if told.Fixed, err = n.list(ctx, s, e.fixed, listedOthers); err != nil {
		return told, err
	}
	told.Quarantined, err = n.list(ctx, s, e.quarantined, listedOthers)
	return told, err
}

func (n *Notifier) list(ctx context.Context, s *store.Store, runs []catalog.Run, most int) (listing, error) {
	list := listing{Total: len(runs)}
	for _, run := range runs[:min(len(runs), most)] {
		line := listed{ID: run.ID, JourneyID: run.JourneyID, Name: short(run.Name, nameLetters), Status: run.Status, URL: n.options.URL + "/runs/" + run.ID}
		if report.Troubled(run.Status) {
			result, err := s.Run(ctx, run.ID)
			if err != nil {
				return list, err
			}
			if i := report.DecidingStep(result); i >= 0 {
				line.StepNumber, line.Step = i+1, short(result.Steps[i].Text, textLetters)
			}
			line.Reason = short(strings.TrimPrefix(result.Reason, fmt.Sprintf("Step %d: ", line.StepNumber)), textLetters)
		}
		list.Runs = append(list.Runs, line)
	}
	return list, nil
}

// short makes one line of text, with no control characters and about so many letters at most.
func short(text string, letters int) string {
	return journey.Shorten(report.OneLine(fmt.Sprintf("%.*s", letters+1, text)), letters)
}

var statusWords = map[journey.Status]string{
	journey.Passed: "Passed", journey.Failed: "Failed", journey.Indeterminate: "No verdict", journey.Skipped: "Skipped", journey.Cancelled: "Cancelled",
}

// Verdict is the first word of every message.
func (s summary) Verdict() string {
	switch {
	case s.Test:
		return "Test"
	case s.Status == journey.Passed && s.Previous != "" && s.Previous != journey.Passed:
		return "Recovered"
	case s.Status == journey.Skipped:
		return "Did not run"
	default:
		return statusWords[s.Status]
	}
}

// Title names the suite and where it ran.
func (s summary) Title() string {
	if s.Suite.ID == "" {
		return "Email from Approxima"
	}
	place := short(s.Environment, nameLetters)
	if s.Preview {
		place = "a preview"
	}
	if s.Partial {
		place += ", in part"
	}
	return s.Suite.Name + " (" + s.App.Name + ", " + place + ")"
}

// Subject is the verdict and the title.
func (s summary) Subject() string { return s.Verdict() + ": " + s.Title() }

// Lead is the counts, or why there are none.
func (s summary) Lead() string {
	if s.Test {
		return "This is a test. Reports of suite runs can reach you here."
	}
	var counts []string
	for _, status := range []journey.Status{journey.Failed, journey.Indeterminate, journey.Passed, journey.Cancelled, journey.Skipped} {
		if count := s.Counts[status]; count > 0 {
			counts = append(counts, humanize.Comma(int64(count))+" "+strings.Replace(strings.ToLower(statusWords[status]), "no ", "with no ", 1))
		}
	}
	if s.Quarantined.Total > 0 {
		counts = append(counts, humanize.Comma(int64(s.Quarantined.Total))+" quarantined")
	}
	if len(counts) == 0 {
		return s.Reason
	}
	return strings.TrimSpace(strings.Join(counts, ", ") + ". " + s.Reason)
}

// When says when it ended, and after how long.
func (s summary) When() string {
	when := s.EndedAt.UTC().Format("Mon 2 Jan 2006, 15:04 MST")
	if took := (time.Duration(s.DurationMS) * time.Millisecond).Round(time.Second); took > 0 {
		when += ", after " + took.String()
	}
	return when
}

// section is a list under its heading.
type section struct {
	Heading string
	listing
}

// More counts the runs that are not listed.
func (s section) More() int { return s.Total - len(s.Runs) }

// Sections are the lists that are not empty, the most urgent first.
func (s summary) Sections() []section {
	split, rest := min(s.NewFailures, len(s.Failures.Runs)), "Still failing"
	if s.Previous == "" {
		rest = "Failing"
	}
	return slices.DeleteFunc([]section{
		{"Newly failing", listing{s.NewFailures, s.Failures.Runs[:split]}},
		{rest, listing{s.Failures.Total - s.NewFailures, s.Failures.Runs[split:]}},
		{"Passing again", s.Fixed},
		{"Quarantined", s.Quarantined},
	}, func(s section) bool { return s.Total == 0 })
}

// Word is the run's status for people.
func (l listed) Word() string { return strings.ToLower(statusWords[l.Status]) }
