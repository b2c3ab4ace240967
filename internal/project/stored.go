package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"approxima/internal/cases"
	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// CheckDocument tidies a journey or skill and holds it to the rules and limits of a file, except that
// it may be empty or have no name. Faults are keyed by JSON path, with steps in their positions as
// given. With none, the second result is nil.
func CheckDocument(given catalog.Document) (catalog.Document, catalog.Invalid) {
	f, d := faults{}, given
	d.Name = oneLine(f.text("name", d.Name))
	d.Description, d.Goal, d.Expect = f.text("description", d.Description), f.text("goal", d.Goal), f.text("expect", d.Expect)
	d.CaseID, d.Preconditions = oneLine(f.text("case_id", d.CaseID)), f.text("preconditions", d.Preconditions)
	d.Credential = oneLine(f.text("credential", d.Credential))
	tidy := stepTidier{faults: f}
	d.Steps, d.After, d.Tags = tidy.steps("steps", d.Steps, 0), tidy.steps("after", d.After, 0), f.tags(d.Tags)
	if d.AsTask && slices.ContainsFunc(d.Steps, func(step catalog.Step) bool { return step.Form != nil }) {
		f["as_task"] = "As one task, a journey can have only sentences and skills. Turn this off, or remove the other steps."
	}
	if d.Goal != "" && len(d.Steps) > 0 {
		f["goal"] = "A journey has either a goal or steps, not both. Remove one, or keep the goal as the description."
	}
	if !d.NoShadow() {
		d.Shadow = nil
	}

	var valid bool
	if d.Start, valid = startAddress(f.text("start", d.Start)); !valid {
		f["start"] = "Give a path such as /products, or an http or https address."
	}
	if d.Viewport = strings.ToLower(strings.TrimSpace(d.Viewport)); d.Viewport != "" && !slices.Contains(viewports, d.Viewport) {
		f["viewport"] = "Choose desktop or mobile."
	}
	if d.Locale = strings.TrimSpace(d.Locale); d.Locale != "" {
		if d.Locale, valid = localeTag(d.Locale); !valid {
			f["locale"] = "This language is not known. Use a tag such as en-GB or de."
		}
	}
	if d.Timezone = strings.TrimSpace(d.Timezone); d.Timezone != "" && !validZone(d.Timezone) {
		f["timezone"] = "This time zone is not known. Use a name such as Europe/Paris or UTC."
	}
	d.TimeLimit = checkLimit(f, "time_limit", d.TimeLimit, ParseTimeLimit)
	d.TurnLimit = checkLimit(f, "turn_limit", d.TurnLimit, ParseTurnLimit)
	d.CostLimit = checkLimit(f, "cost_limit", d.CostLimit, ParseCostLimit)

	if len(f) == 0 && len(RenderDocument(d)) > maxFileSize {
		f[longestField(d)] = "The journey is larger than 1 MiB. Shorten it, or split it into several."
	}
	if len(f) == 0 && tidy.hasData {
		// Only reading tells whether the keys and values inside steps are within the limits of a file.
		if problems := readJourney(content(RenderDocument(d)), "").problems; len(problems) > 0 {
			f["steps"] = "These steps could not be kept as a file: " + problems[0].Cause + "."
		}
	}
	return d, f.invalid()
}

func (f faults) tags(given []string) []string {
	var tags []string
	for _, list := range given {
		for tag := range strings.SplitSeq(f.text("tags", list), ",") {
			if tag = strings.TrimSpace(tag); tag == "" || slices.Contains(tags, tag) {
				continue
			}
			if len(tags) == cases.MaxTags {
				f["tags"] = "A journey may have 1,000 tags. Remove some."
				return tags
			}
			tags = append(tags, tag)
		}
	}
	return tags
}

func checkLimit[T any](f faults, key string, typed catalog.Amount, parse func(string) (T, error)) catalog.Amount {
	text := strings.TrimSpace(string(typed))
	if _, err := parse(text); text != "" && err != nil {
		f[key] = clip(fmt.Sprintf("%s.", err))
	}
	return catalog.Amount(text)
}

// longestField names the field to shorten in a document that is too large.
func longestField(d catalog.Document) string {
	key, most := "steps", maxFileSize/3
	for _, field := range [][2]string{{"name", d.Name}, {"description", d.Description}, {"case_id", d.CaseID}, {"preconditions", d.Preconditions}, {"start", d.Start}, {"goal", d.Goal}, {"expect", d.Expect}} {
		if len(field[1]) > most {
			key, most = field[0], len(field[1])
		}
	}
	return key
}

var viewports = []string{"desktop", "mobile"}

func startAddress(start string) (string, bool) {
	if hostWithPortPattern.MatchString(start) {
		return "http://" + start, true
	}
	return start, !schemePattern.MatchString(start) || webPattern.MatchString(start)
}

func localeTag(typed string) (string, bool) {
	tag, err := language.Parse(typed)
	if err != nil || tag == language.Und {
		return typed, false
	}
	return tag.String(), true
}

func validZone(zone string) bool {
	_, err := time.LoadLocation(zone)
	return err == nil && zone != "" && zone != "Local"
}

// JourneyOf gives the journey that a checked document is when it lies in the file at path,
// with its skills not expanded. Its steps have no lines.
func JourneyOf(document catalog.Document, path string) journey.Journey {
	origin := journey.Origin{File: path}
	j := journey.Journey{
		Name: cmp.Or(document.Name, stem(path)), File: path, Start: document.Start, Goal: document.Goal,
		Tags: slices.Clone(document.Tags), AsTask: document.AsTask, Disabled: document.Disabled,
		ShouldFail: document.ShouldFail, NoShadow: document.NoShadow(),
		Credential: document.Credential, Quarantined: document.Quarantined,
		Limits: LimitsOf(catalog.LimitFields{TimeLimit: document.TimeLimit, TurnLimit: document.TurnLimit, CostLimit: document.CostLimit}),
		Device: journey.Device{
			Mobile: document.Viewport == "mobile", Desktop: document.Viewport == "desktop",
			Locale: document.Locale, Timezone: document.Timezone,
		},
	}
	j.Steps, j.After = runnableSteps(document.Steps, origin), runnableSteps(document.After, origin)
	if document.Expect != "" {
		j.Expect = journey.Step{Text: document.Expect, Origin: origin}
	}
	return j
}

// SkillOf is JourneyOf for a skill, whose start and goal become steps, ready for skills.Expand.
func SkillOf(document catalog.Document, path string) journey.Journey {
	return written{Journey: JourneyOf(document, path)}.asSkill()
}

// ReadDocument reads the text of a journey's or skill's file as a checked document.
func ReadDocument(file string, text []byte) (catalog.Document, error) {
	w := readJourney(content(text), file)
	d := w.typed
	d.Name, d.Start, d.Goal, d.Expect, d.Tags = w.Name, w.Start, w.Goal, w.Expect.Text, w.Tags
	d.Locale, d.Timezone, d.AsTask, d.Disabled = w.Device.Locale, w.Device.Timezone, w.AsTask, w.Disabled
	d.ShouldFail, d.Credential, d.Quarantined = w.ShouldFail, w.Credential, w.Quarantined
	if w.NoShadow {
		d.Shadow = new(false)
	}
	if w.Device.Mobile {
		d.Viewport = "mobile"
	} else if w.Device.Desktop {
		d.Viewport = "desktop"
	}
	d.Steps, d.After = storedSteps(w.Steps), storedSteps(w.After)
	if len(w.problems) > 0 {
		return d, join(w.problems)
	}
	d, invalid := CheckDocument(d)
	if invalid != nil {
		return d, Problem{File: file, Cause: invalid.Error()}
	}
	return d, nil
}
