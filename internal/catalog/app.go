// Package catalog holds the nouns of what a server stores: apps, their journeys,
// skills, variables and suites, and the runs made of them. It does no I/O.
package catalog

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"approxima/internal/journey"
)

// App is one thing under test, the stored counterpart of a project folder.
type App struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// URL is that of the first environment.
	URL string `json:"url"`
	// Environments is never empty, and its first is the default.
	Environments []Environment `json:"environments"`
	AllowedHosts []string      `json:"allowed_hosts"`
	Limits       LimitFields   `json:"limits,omitzero"`
	// WorkerLabel keeps its runs to the workers that have this label. Empty means any.
	WorkerLabel string `json:"worker_label,omitempty"`
	// Demo marks the built-in shop, whose addresses the server sets at each start.
	Demo      bool      `json:"demo,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// Environment is one deployment of an app.
type Environment struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	// Connection names variables for its secrets. One that is given as it is gets stored as a secret variable.
	Connection journey.Connection `json:"connection,omitzero"`
}

// AppFields are what can be set of an app. A field left out keeps its value.
type AppFields struct {
	Name string `json:"name,omitempty"`
	// URL sets the address of the first environment.
	URL          string   `json:"url,omitempty"`
	AllowedHosts []string `json:"allowed_hosts,omitempty"`
	// Limits replaces all three.
	Limits *LimitFields `json:"limits,omitempty"`
	// WorkerLabel, given empty, lets any worker have the app's runs.
	WorkerLabel *string `json:"worker_label,omitempty"`
}

// Variable is a value that steps name as $NAME. One of an environment outranks one of the whole app.
type Variable struct {
	Name string `json:"name"`
	// Environment is empty for a variable of the whole app.
	Environment string `json:"environment,omitempty"`
	// Value is always empty when a secret is read.
	Value  string `json:"value,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	// Unset marks a secret that was imported by name and awaits its value.
	Unset     bool      `json:"unset,omitempty"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

// File is something that an app's steps may upload.
type File struct {
	// Path is slash-separated, from the project's root.
	Path      string    `json:"path"`
	Size      int64     `json:"size"`
	UpdatedAt time.Time `json:"updated_at"`
}

// ModelSettings choose the model of a server.
type ModelSettings struct {
	// Model is PROVIDER/NAME or a provider alone. Empty means whichever provider has its key variable set.
	Model string `json:"model,omitempty"`
	URL   string `json:"url,omitempty"`
	// Price is INPUT/CACHED/OUTPUT in US dollars per million tokens.
	Price string `json:"price,omitempty"`
	// Key is write-only. Left empty, the stored one stays, unless the provider or URL changes.
	Key string `json:"key,omitempty"`
	// ForgetKey removes the stored key.
	ForgetKey bool `json:"forget_key,omitempty"`
}

// ModelState is the saved settings, and what comes of them.
type ModelState struct {
	ModelSettings
	HasKey bool `json:"has_key"`
	// InUse names the model that runs will call, if any.
	InUse string `json:"in_use,omitempty"`
	// Source is "flag", "settings" or "environment", in order of rank.
	Source string `json:"source,omitempty"`
	// Fault says why the chosen model cannot be used.
	Fault string `json:"fault,omitempty"`
}

// FindApp chooses the app with a name, in any case, or an id. Given neither, it chooses the only app.
func FindApp(apps []App, name string) (App, error) {
	var found []App
	var known []string
	tidy := norm.NFC.String(strings.Join(strings.Fields(name), " "))
	for _, app := range apps {
		if name == "" || app.ID == name || strings.EqualFold(norm.NFC.String(app.Name), tidy) {
			found = append(found, app)
		}
		known = append(known, fmt.Sprintf("%q (id %s)", app.Name, app.ID))
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(apps) == 0:
		return App{}, Missing("there are no apps yet. Add one in the dashboard, or with approxima import")
	case len(found) == 0:
		return App{}, Missing(fmt.Sprintf("there is no app %q. The apps are %s", name, strings.Join(known, ", ")))
	default:
		return App{}, fmt.Errorf("there are several apps. Choose with --app among %s", strings.Join(known, ", "))
	}
}
