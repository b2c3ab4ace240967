package project

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/robfig/cron/v3"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// Suite is a named selection of journeys.
type Suite struct {
	Name string `json:"name"`
	// Journeys are slash-separated paths from the project's root.
	Journeys    []string `json:"journeys,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Environment string   `json:"environment,omitempty"`
	Schedule    string   `json:"schedule,omitempty"`
	Timezone    string   `json:"timezone,omitempty"`
	Paused      bool     `json:"paused,omitempty"`
	// Credentials names, by a journey's path, the one that it runs with in place of its own.
	Credentials map[string]string      `json:"credentials,omitempty"`
	Notify      []catalog.Notification `json:"notify,omitempty"`
}

// suite is one as approxima.yaml lists it.
type suite struct {
	Suite
	place
}

var suiteKeys = []string{"journeys", "tags", "environment", "schedule", "timezone", "paused", "notify"}

func (d *document) suite(listed field, project settings) suite {
	s := suite{Suite{Name: oneLine(listed.key)}, d.place(listed)}
	selects := false
	for _, f := range d.fields(listed, listed.key+": {tags: [smoke]}") {
		switch f.key {
		case "journeys":
			for _, item := range items(f) {
				s.add(d, item, project)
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
			if s.Schedule = oneLine(d.text(f)); !validSchedule(s.Schedule) {
				d.report(f.line, journey.Quote(s.Schedule)+" is not a schedule", `Write five cron fields such as "0 6 * * 1-5", or "@daily"`)
			}
		case "timezone":
			s.Timezone = d.timezone(f)
		case "paused":
			s.Paused = d.boolean(f)
		case "notify":
			for _, item := range items(f) {
				s.Notify = append(s.Notify, d.notification(item))
			}
			if len(s.Notify) > catalog.MaxNotifications {
				d.report(f.line, fmt.Sprintf("a suite may have %d notifications", catalog.MaxNotifications), "Remove some")
			}
		default:
			d.unknownKey(f, suiteKeys)
		}
	}
	if selects && len(s.Journeys)+len(s.Tags) == 0 {
		d.report(listed.line, "the suite lists no journeys and no tags", "List some, or leave both keys out to select every journey")
	}
	return s
}

// add reads an entry, which is a path, or a path with a credential.
func (s *suite) add(d *document, item field, project settings) {
	const example = "- {journey: journeys/buy.yaml, credential: admin}"
	entry, file, override := []field{{"journey", item.line, item.value}}, "", ""
	if _, isMapping := item.value.(*ast.MappingNode); isMapping {
		entry = d.fields(item, example)
	}
	for _, f := range entry {
		switch f.key {
		case "journey":
			file = d.text(f)
		case "credential":
			found, problems := project.credential(oneLine(d.text(f)))
			if override = found.Name; len(problems) > 0 {
				d.report(f.line, problems[0].Cause, problems[0].Suggestion)
			}
		default:
			d.unknownKey(f, []string{"journey", "credential"})
		}
	}
	if file == "" {
		d.report(item.line, "the entry names no journey", "Write its path, or: "+example)
	}
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	if i := slices.IndexFunc(s.Journeys, func(listed string) bool { return strings.EqualFold(listed, file) }); i >= 0 {
		if s.Credentials[s.Journeys[i]] != override {
			d.report(item.line, "the suite already lists "+journey.Quote(file)+" with another credential", "A suite runs a journey once, so make a suite for each credential")
		}
		return
	}
	s.Journeys, s.lines["journeys."+file] = append(s.Journeys, file), item.line
	if override != "" {
		if s.Credentials == nil {
			s.Credentials = map[string]string{}
		}
		s.Credentials[file] = override
	}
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
