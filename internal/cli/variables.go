package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/internal/secret"
)

// variableFlags are the flags that run, check and serve share.
type variableFlags struct {
	url, environment, project      string
	assignments, secrets, envFiles []string
}

func (f *variableFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.url, "url", "", "`BASE` address of the app under test; overrides the environment's")
	flags.StringVar(&f.environment, "env", "", "`NAME` of an environment in approxima.yaml (default: its first)")
	flags.StringVar(&f.project, "project", "", "`DIR` of the project that journeys outside it belong to (default: found above each)")
	f.registerValues(flags)
}

// registerValues leaves out the flags that choose an app's address.
func (f *variableFlags) registerValues(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.assignments, "var", nil, "a variable, as `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&f.secrets, "secret", nil, "a secret, read from the environment variable `NAME` and masked everywhere; repeatable")
	flags.StringArrayVar(&f.envFiles, "env-file", nil, "read variables from a dotenv `FILE`; repeatable")
}

// options lets --var override the env files, and a later file an earlier one.
// No error repeats what may be a value.
func (f *variableFlags) options(redactor *secret.Redactor) (project.Options, error) {
	options := project.Options{URL: f.url, Environment: f.environment, Project: f.project, Variables: map[string]string{}}
	var faults []error
	for _, file := range f.envFiles {
		variables, err := project.ReadEnvFile(file)
		faults = append(faults, err)
		maps.Copy(options.Variables, variables)
	}
	for i, assignment := range f.assignments {
		name, value, found := strings.Cut(assignment, "=")
		if name = strings.TrimSpace(name); !found || !journey.ValidVariableName(name) {
			faults = append(faults, fmt.Errorf("--var number %d is not NAME=VALUE. %s", i+1, journey.VariableNameRule))
		}
		options.Variables[name] = value
	}
	for _, list := range f.secrets {
		if strings.Contains(list, "=") {
			faults = append(faults, errors.New("--secret takes a name, not a value. Set the environment variable of that name"))
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); !journey.ValidVariableName(name) {
				faults = append(faults, fmt.Errorf("--secret takes the name of an environment variable. %s", journey.VariableNameRule))
			}
			options.Secrets = append(options.Secrets, name)
			redactor.Add(name, os.Getenv(name))
			redactor.Add(name, options.Variables[name])
		}
	}
	return options, errors.Join(faults...)
}

// learnSecrets adds those that only the projects' files name.
func (p *program) learnSecrets(jobs []journey.Job) {
	for _, job := range jobs {
		for _, name := range job.Secrets {
			p.redactor.Add(name, job.Variables[name])
		}
	}
}

func (p *program) warnOfOrdinarySecrets(jobs []journey.Job) {
	warned := map[string]bool{}
	for _, job := range jobs {
		for _, name := range job.Secrets {
			if value := job.Variables[name]; value != "" && secret.Ordinary(value) && !warned[name] {
				warned[name] = true
				// Not through the redactor, which would give the value away if it is one of these words.
				fmt.Fprintf(p.stderr, "warning: the secret %s is short or an everyday word, so it is masked only as a whole word, "+
					"and also where a page uses that word for something else. Give it a longer, random value\n", report.OneLine(name))
			}
		}
	}
}
