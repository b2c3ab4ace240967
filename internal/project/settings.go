package project

import (
	"cmp"
	"maps"
	"net"
	"os"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var projectKeys = []string{"name", "environments", "variables", "secrets", "allowed_hosts", "inbox", "time_limit", "turn_limit", "cost_limit", "worker_label", "credentials", "suites", "browsers"}

const hostExample = `Write it like example.com, localhost:3000 or "*.example.com"`

// settings are the contents of approxima.yaml. The zero value is a project without one.
type settings struct {
	file, name   string
	environments []environment
	variables    map[string]string
	secrets      []string
	allowedHosts []string
	inbox        string
	workerLabel  string
	limits       catalog.LimitFields
	credentials  []credential
	suites       []suite
	browsers     []namedBrowser
}

type environment struct {
	name, url  string
	variables  map[string]string
	secrets    []string
	connection journey.Connection
	place
}

func readSettings(files source, file string) (settings, []Problem) {
	d, s := &document{file: file, holdsSecrets: true}, settings{file: file}
	var suites []field
	for _, f := range d.fields(field{"a project file", 1, d.parse(files)}, "name: Shop") {
		switch f.key {
		case "name":
			s.name = oneLine(d.text(f))
		case "environments":
			for _, listed := range d.fields(f, `staging: {url: "https://staging.example.com"}`) {
				s.environments = append(s.environments, d.environment(listed))
			}
		case "variables":
			s.variables = d.variables(f)
		case "secrets":
			s.secrets = d.secrets(f)
		case "allowed_hosts":
			d.words(f, func(host string, line int) {
				if !ValidHost(host) {
					d.report(line, journey.Quote(host)+" is not a host", hostExample)
				}
				s.allowedHosts = appendNew(s.allowedHosts, strings.ToLower(host))
			})
		case "inbox":
			s.inbox = d.text(f)
			if host, _, err := net.SplitHostPort(s.inbox); err != nil || !journey.Loopback(host) {
				d.report(f.line, `"inbox" is not HOST:PORT on loopback`, "Write it like 127.0.0.1:1025")
			}
		case "time_limit":
			s.limits.TimeLimit = readAmount(d, f, ParseTimeLimit)
		case "turn_limit":
			s.limits.TurnLimit = readAmount(d, f, ParseTurnLimit)
		case "cost_limit":
			s.limits.CostLimit = readAmount(d, f, ParseCostLimit)
		case "worker_label":
			if s.workerLabel = d.text(f); s.workerLabel != "" && !catalog.ValidWorkerLabel(s.workerLabel) {
				d.report(f.line, journey.Quote(s.workerLabel)+" cannot be a label", catalog.WorkerLabelRule)
			}
		case "credentials":
			for _, listed := range d.fields(f, "customer: {login: /login, username: $EMAIL, password: $PASSWORD}") {
				s.credentials = append(s.credentials, d.credential(listed, s.credentials))
			}
		case "basic_auth", "headers", "proxy", "self_signed":
			d.report(f.line, journey.Quote(f.key)+" belongs in an environment", `Put it beside that environment's "url"`)
		case "browsers":
			s.browsers = d.browsers(f)
		case "suites":
			suites = d.fields(f, "Smoke: {tags: [smoke]}")
		case "url":
			d.report(f.line, `"url" belongs in an environment`, `Write: environments: {local: {url: "http://localhost:3000"}}`)
		default:
			d.unknownKey(f, projectKeys)
		}
	}
	for _, listed := range suites {
		s.suites = append(s.suites, d.suite(listed, s))
	}
	return s, byLine(d.problems)
}

func (d *document) environment(listed field) environment {
	e := environment{name: listed.key, place: d.place(listed)}
	for _, f := range d.fields(listed, listed.key+`: {url: "https://example.com"}`) {
		switch e.lines[f.key] = f.line; f.key {
		case "url":
			var valid bool
			if e.url, valid = BaseURL(d.text(f)); !valid {
				d.report(f.line, journey.Quote(d.text(f))+" cannot be a base URL", addressExample)
			}
		case "variables":
			e.variables = d.variables(f)
		case "secrets":
			e.secrets = d.secrets(f)
		case "basic_auth":
			e.connection.BasicAuth = d.basicAuth(f, e.place)
		case "headers":
			e.connection.Headers = d.headers(f, e.place)
		case "proxy":
			e.connection.Proxy = d.text(f)
		case "self_signed":
			e.connection.SelfSigned = d.boolean(f)
		default:
			d.strayKey(f, environmentKeys)
		}
	}
	var invalid catalog.Invalid
	e.connection, invalid = CheckConnection(e.connection)
	d.refuse(e.place, invalid)
	return e
}

func (d *document) variables(f field) map[string]string {
	variables := map[string]string{}
	for _, variable := range d.fields(f, "COUPON: SPRING10") {
		if !journey.ValidVariableName(variable.key) {
			d.report(variable.line, journey.Quote(variable.key)+" cannot name a variable", journey.VariableNameRule)
		}
		variables[variable.key] = d.exactText(variable)
	}
	return variables
}

// secrets echoes nothing that it refuses, which may be a secret's value.
func (d *document) secrets(f field) []string {
	var names []string
	for _, item := range items(f) {
		if _, single := scalar(item.value); !single {
			d.report(item.line, "secrets lists names, not values", "Write: secrets: [PASSWORD], and set PASSWORD in the environment")
		}
	}
	d.words(f, func(name string, line int) {
		if !journey.ValidVariableName(name) {
			d.report(line, "this cannot name a secret", journey.VariableNameRule)
		}
		names = append(names, name)
	})
	return names
}

// job returns what all journeys of the project share, once options have had their say.
func (s settings) job(options Options) (journey.Job, []Problem) {
	chosen, problems := s.environment(options.Environment)
	job := journey.Job{BaseURL: chosen.url, Inbox: s.inbox, Variables: map[string]string{}, AllowedHosts: slices.Clone(s.allowedHosts)}
	for _, host := range options.AllowedHosts {
		if !ValidHost(host) {
			problems = append(problems, Problem{Cause: "--allow-host " + journey.Quote(host) + " is not a host", Suggestion: hostExample})
		}
		job.AllowedHosts = append(job.AllowedHosts, strings.ToLower(host))
	}
	if options.URL != "" {
		var valid bool
		if job.BaseURL, valid = BaseURL(options.URL); !valid {
			problems = append(problems, Problem{Cause: journey.Quote(options.URL) + " cannot be a base URL", Suggestion: addressExample})
		}
	}
	maps.Copy(job.Variables, s.variables)
	maps.Copy(job.Variables, chosen.variables)
	for _, name := range chosen.secrets {
		// An environment's secret never falls back on the value that the other environments use.
		if _, own := chosen.variables[name]; !own {
			delete(job.Variables, name)
		}
	}
	secrets := slices.Concat(s.secrets, chosen.secrets)
	for _, name := range secrets {
		// One that is not set matters only to the journeys that use it, as CheckUse reports.
		if value := os.Getenv(name); value != "" {
			job.Variables[name] = value
		}
	}
	maps.Copy(job.Variables, options.Variables)
	for _, name := range options.Secrets {
		if before, _, hasValue := strings.Cut(name, "="); hasValue {
			problems = append(problems, Problem{Cause: "--secret takes a name, not a value", Suggestion: "Set " + before + " in the environment"})
		} else if job.Variables[name] = cmp.Or(os.Getenv(name), job.Variables[name]); job.Variables[name] == "" {
			problems = append(problems, unsetSecret(name))
		}
	}
	job.Secrets = slices.Compact(slices.Sorted(slices.Values(slices.Concat(secrets, options.Secrets))))
	return job, problems
}

func unsetSecret(name string) Problem {
	return Problem{Cause: "the secret " + name + " has no value", Suggestion: "Set the environment variable " + name + ", or give it in --env-file"}
}

func (s settings) environment(name string) (environment, []Problem) {
	var names []string
	for _, candidate := range s.environments {
		if name == "" || name == candidate.name {
			return candidate, nil
		}
		names = append(names, candidate.name)
	}
	if name == "" {
		return environment{}, nil
	}
	return environment{}, unlisted(s.file, "environment", name, names)
}
