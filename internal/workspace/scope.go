package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/secret"
	"approxima/store"
)

const (
	defaultTimeout = 10 * time.Second
	maxTimeout     = time.Hour
)

// scope is what the jobs of one request have in common.
type scope struct {
	app         catalog.App
	environment string
	options     catalog.RunOptions
	// shared has the paths of the app's files, without their contents.
	shared journey.Job
	// connection and credentials have their variables yet to be filled in.
	connection  journey.Connection
	credentials accounts
	// skills is loaded only if a credential signs in with one.
	skills library
	// unreadable says, for each secret that the key does not open, why.
	unreadable map[string]error
}

func (w *Workspace) scope(ctx context.Context, appID string, options catalog.RunOptions) (scope, error) {
	app, err := w.App(ctx, appID)
	if err != nil {
		return scope{}, err
	}
	f, defaults := faults{}, w.options.Defaults
	environment := f.environment(app, options.Environment)
	s := scope{app: app, environment: environment.Name, options: options, unreadable: map[string]error{}, shared: journey.Job{
		Journey: defaults.Journey, BaseURL: environment.URL, AllowedHosts: slices.Concat(app.AllowedHosts, defaults.AllowedHosts),
		Timeout: cmp.Or(defaults.Timeout, defaultTimeout), Mode: cmp.Or(options.Mode, defaults.Mode, journey.ModeAuto),
		Strict: options.Strict || defaults.Strict, Confined: true, Variables: map[string]string{}, Files: map[string][]byte{},
	}}
	s.connection = environment.Connection
	s.shared.AllowScripts, s.shared.Inbox = defaults.AllowScripts, defaults.Inbox
	s.shared.Journey.Limits = project.LimitsOf(app.Limits).Or(defaults.Journey.Limits)
	if err := s.applyOptions(f); err != nil {
		return s, err
	}
	if err := w.checkAgent(ctx, options.Agent); err != nil {
		return s, err
	}
	if s.shared.Browser, err = w.chosenBrowser(ctx, options.Browser); err != nil {
		return s, err
	}
	files, err := w.store.Files(ctx, appID)
	if err != nil {
		return s, err
	}
	for _, file := range files {
		s.shared.Files[file.Path] = nil
	}
	if err := w.loadCredentials(ctx, &s); err != nil {
		return s, err
	}
	return s, w.loadVariables(ctx, &s)
}

func (s *scope) applyOptions(f faults) error {
	if s.options.URL != "" {
		s.shared.BaseURL = f.url("url", s.options.URL)
	}
	if !slices.Contains([]journey.Mode{journey.ModeAuto, journey.ModeOffline, journey.ModeModel}, s.shared.Mode) {
		f.add("mode", "The mode is auto, offline or model.")
	}
	if s.options.Timeout != "" {
		var err error
		if s.shared.Timeout, err = time.ParseDuration(s.options.Timeout); err != nil || s.shared.Timeout <= 0 || s.shared.Timeout > maxTimeout {
			f.add("timeout", "Give a time above zero and up to 1h, such as 10s.")
		}
	}
	if len(s.options.Variables) > maxVariables {
		f.add("variables", "A request may set up to %d variables.", maxVariables)
	}
	for name, value := range s.options.Variables {
		f.variable("variables", "variables", name, value)
	}
	return f.err()
}

// loadVariables ranks the app's below the environment's, those below the server's, and those below the request's.
// A name that is a secret anywhere in the app is masked, wherever its value comes from.
func (w *Workspace) loadVariables(ctx context.Context, s *scope) error {
	stored, err := w.store.Variables(ctx, s.app.ID)
	if err != nil {
		return err
	}
	inForce, secrets := map[string]store.Variable{}, slices.Clone(w.options.Defaults.Secrets)
	for _, variable := range stored {
		if variable.Environment == "" || variable.Environment == s.environment {
			inForce[variable.Name] = variable
		}
		if variable.Secret {
			secrets = append(secrets, variable.Name)
		}
	}
	s.shared.Secrets = slices.Compact(slices.Sorted(slices.Values(secrets)))
	maps.Copy(s.shared.Variables, w.options.Defaults.Variables)
	maps.Copy(s.shared.Variables, s.options.Variables)

	var key secret.Key
	var keyFault error
	if len(secrets) > 0 {
		key, keyFault = w.key()
	}
	for name, variable := range inForce {
		if _, outranked := s.shared.Variables[name]; outranked || variable.Unset {
			continue
		}
		value, fault := variable.Value, error(nil)
		if variable.Secret {
			if fault = keyFault; fault == nil {
				value, fault = w.open(key, variableLabel(variable), variable.Sealed)
			}
		}
		if fault != nil {
			s.unreadable[name] = fault
		} else {
			s.shared.Variables[name] = value
		}
	}
	return nil
}

// job has the paths of all files, and the contents of none.
func (s scope) job(expanded journey.Journey) (journey.Job, error) {
	job, defaults := s.shared, s.shared.Journey
	job.Journey = expanded
	job.Journey.Limits = expanded.Limits.Or(defaults.Limits)
	device := &job.Journey.Device
	device.Mobile = device.Mobile || defaults.Device.Mobile && !device.Desktop
	device.Locale, device.Timezone = cmp.Or(device.Locale, defaults.Device.Locale), cmp.Or(device.Timezone, defaults.Device.Timezone)
	return s.guardSecrets(job)
}

// namesUsed lists the variables that a journey's texts refer to.
func namesUsed(j journey.Journey) []string {
	names := journey.VariablesIn(j.Start)
	for step := range j.AllSteps() {
		names = append(names, project.VariablesOf(*step)...)
	}
	return names
}

// keyFault is why a secret among names cannot be read, or nil.
func (s scope) keyFault(names []string) error {
	for _, name := range names {
		if fault := s.unreadable[name]; fault != nil {
			return fault
		}
	}
	return nil
}
