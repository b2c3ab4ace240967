package catalog

import "time"

// Suite is a named selection of an app's journeys.
type Suite struct {
	ID    string `json:"id"`
	AppID string `json:"app_id"`
	SuiteFields
	// Next are the coming times of its schedule, in its time zone.
	Next []time.Time `json:"next,omitempty"`
	// ScheduledSince is when its schedule last changed or came due. No earlier time is run.
	ScheduledSince time.Time `json:"-"`
}

// SuiteFields are what can be set of a suite.
type SuiteFields struct {
	Name string `json:"name"`
	// The suite holds Journeys and those with any of Tags. With neither, it holds them all.
	Journeys []SuiteEntry `json:"journeys,omitempty"`
	Tags     []string     `json:"tags,omitempty"`
	// Environment is empty for the app's default.
	Environment string `json:"environment,omitempty"`
	// Schedule is a cron expression of five fields, or a descriptor such as @daily.
	Schedule string `json:"schedule,omitempty"`
	// Timezone is an IANA name. Empty means UTC.
	Timezone string `json:"timezone,omitempty"`
	// Paused keeps the schedule without running it.
	Paused bool `json:"paused,omitempty"`
	// Notify says who hears of its runs.
	Notify []Notification `json:"notify,omitempty"`
}

// Notification tells some addresses, or one webhook, how a suite's run ended.
type Notification struct {
	// When is "always", "failure" or "change". Left out, it is "failure".
	When  string   `json:"when,omitempty"`
	Email []string `json:"email,omitempty"`
	// Webhook is an address, and Secret signs what is sent there. Each may name a variable.
	Webhook string `json:"webhook,omitempty"`
	Secret  string `json:"secret,omitempty"`
}

// SuiteEntry is a journey's place in a suite.
type SuiteEntry struct {
	JourneyID string `json:"journey_id"`
	// Credential names one to use in place of the journey's own.
	Credential string `json:"credential,omitempty"`
}
