package project

import (
	"strings"

	"approxima/internal/catalog"
)

// RenderSuite writes one suite as approxima.yaml lists it.
func RenderSuite(s Suite) string {
	var y yamlText
	y.suite(0, s)
	return y.text.String()
}

func (y *yamlText) suite(depth int, s Suite) {
	if len(s.Journeys)+len(s.Tags)+len(s.Notify) == 0 && s.Environment+s.Schedule+s.Timezone == "" && !s.Paused {
		y.line(depth, yamlLine(s.Name)+": {}")
		return
	}
	y.line(depth, yamlLine(s.Name)+":")
	y.entries(depth+1, s)
	y.list(depth+1, "tags", s.Tags)
	y.optional(depth+1, "environment", s.Environment)
	if s.Schedule != "" {
		y.line(depth+1, "schedule: "+yamlQuoted(s.Schedule))
	}
	y.optional(depth+1, "timezone", s.Timezone)
	y.flag(depth+1, "paused", s.Paused)
	y.notifications(depth+1, s.Notify)
}

func (y *yamlText) entries(depth int, s Suite) {
	if len(s.Credentials) == 0 {
		y.list(depth, "journeys", s.Journeys)
		return
	}
	y.line(depth, "journeys:")
	for _, file := range s.Journeys {
		if s.Credentials[file] == "" {
			y.line(depth+1, "- "+yamlLine(file))
			continue
		}
		y.line(depth+1, "- journey: "+yamlLine(file))
		y.optional(depth+2, "credential", s.Credentials[file])
	}
}

func (y *yamlText) notifications(depth int, notifications []catalog.Notification) {
	if len(notifications) > 0 {
		y.line(depth, "notify:")
	}
	for _, n := range notifications {
		var item yamlText
		item.optional(depth+2, "when", n.When)
		item.list(depth+2, "email", n.Email)
		item.optional(depth+2, "webhook", n.Webhook)
		item.optional(depth+2, "secret", n.Secret)
		y.line(depth+1, "- "+strings.TrimSpace(item.text.String()))
	}
}
