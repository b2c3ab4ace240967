package project

import (
	"path"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"

	"approxima/internal/journey"
)

// Suite is a named selection of journeys, which a server runs.
type Suite struct {
	Name string `json:"name"`
	// Journeys are slash-separated paths from the project's root.
	Journeys    []string `json:"journeys,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Environment string   `json:"environment,omitempty"`
	Schedule    string   `json:"schedule,omitempty"`
	Timezone    string   `json:"timezone,omitempty"`
	Paused      bool     `json:"paused,omitempty"`
}

var suiteKeys = []string{"journeys", "tags", "environment", "schedule", "timezone", "paused"}

func (d *document) suite(listed field, project settings) Suite {
	s := Suite{Name: strings.Join(strings.Fields(listed.key), " ")}
	selects := false
	for _, f := range d.fields(listed, listed.key+": {tags: [smoke]}") {
		switch f.key {
		case "journeys":
			for _, item := range items(f) {
				s.Journeys = appendNew(s.Journeys, path.Clean(strings.ReplaceAll(d.text(item), `\`, "/")))
			}
			selects = true
		case "tags":
			d.words(f, func(tag string, _ int) { s.Tags = appendNew(s.Tags, tag) })
			selects = true
		case "environment":
			s.Environment = d.text(f)
			if _, problems := project.environment(s.Environment); len(problems) > 0 {
				d.report(f.line, problems[0].Cause, problems[0].Suggestion)
			}
		case "schedule":
			if s.Schedule = strings.Join(strings.Fields(d.text(f)), " "); !validSchedule(s.Schedule) {
				d.report(f.line, journey.Quote(s.Schedule)+" is not a schedule", `Write five cron fields such as "0 6 * * 1-5", or "@daily"`)
			}
		case "timezone":
			s.Timezone = d.timezone(f)
		case "paused":
			s.Paused = d.boolean(f)
		default:
			d.unknownKey(f, suiteKeys)
		}
	}
	if selects && len(s.Journeys)+len(s.Tags) == 0 {
		d.report(listed.line, "the suite lists no journeys and no tags", "List some, or leave both keys out to select every journey")
	}
	return s
}

// appendNew drops a repetition in any case, as a server does.
func appendNew(list []string, text string) []string {
	if slices.ContainsFunc(list, func(listed string) bool { return strings.EqualFold(listed, text) }) {
		return list
	}
	return append(list, text)
}

func validSchedule(schedule string) bool {
	// The zone has a key of its own, and the parser panics on some ways of giving it here.
	if strings.Contains(schedule, "TZ=") {
		return false
	}
	_, err := cron.ParseStandard(schedule)
	return err == nil
}
