package project

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gosimple/slug"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

// SecretName is what to call the variable for a secret that was typed as it is, such as CUSTOMER_PASSWORD.
func SecretName(parts ...string) string {
	name := strings.ToUpper(strings.ReplaceAll(slug.Make(strings.Join(parts, " ")), "-", "_"))
	// Of many words the last say what the secret is.
	if name = name[max(0, len(name)-80):]; !journey.ValidVariableName(name) {
		return "SECRET_" + name
	}
	return name
}

// filler fills a job's variables into one credential or connection.
type filler struct {
	job   *journey.Job
	owner string
	place place
	// standIns lets a secret with no value stand for itself, and stoodIn says that one did.
	standIns, stoodIn bool
	problems          []Problem
}

func newFiller(job *journey.Job, owner string, at place) *filler {
	// Jobs may share these.
	variables := map[string]string{}
	maps.Copy(variables, job.Variables)
	job.Variables, job.Secrets = variables, slices.Clone(job.Secrets)
	return &filler{job: job, owner: owner, place: at}
}

func (f *filler) report(key, fault, suggestion string) {
	origin := f.place.origin(key)
	f.problems = append(f.problems, Problem{origin.File, origin.Line, key + " of " + f.owner + " " + fault, suggestion})
}

func (f *filler) value(key, name string) (string, bool) {
	value, isSecret := f.job.Variables[name], slices.Contains(f.job.Secrets, name)
	switch {
	case f.standIns && isSecret && (value == "" || value == "$"+name):
		f.stoodIn = true
		return reference(name), true
	case value == "":
		f.report(key, "needs "+reference(name)+", which has no value", f.remedy(name))
	case !fitsLine(value):
		f.report(key, "needs "+reference(name)+", which holds a line break or an invisible character", "Give it a value of one line")
	default:
		return value, true
	}
	return "", false
}

func (f *filler) remedy(name string) string {
	if f.job.Confined {
		return "Give it one under Variables"
	}
	return "Set it with --var or --env-file, or set the environment variable " + name + " and name it with --secret or under secrets in approxima.yaml"
}

func (f *filler) text(key, typed string) string {
	return journey.Substitute(typed, func(name string) (string, bool) { return f.value(key, name) })
}

// secret reads a password. One that is not just a variable is taken as typed, dollar signs and all, and becomes a variable with a name like fallback.
func (f *filler) secret(key, typed, fallback string) string {
	name, named := journey.NamedVariable(typed)
	if !named {
		f.keep(fallback, typed)
		return typed
	}
	_, known := f.job.Variables[name]
	if !known && !slices.Contains(f.job.Secrets, name) && mayBePassword(name) {
		f.report(key, `begins with "$", so it is read as a variable, and there is none of that name`,
			"If it is the password itself, put it in a variable such as PASSWORD, and write $PASSWORD here")
		return ""
	}
	f.declare(name)
	value, _ := f.value(key, name)
	return value
}

// mayBePassword reports whether the name of a variable that nobody has set is more likely
// the rest of a password that begins with a dollar sign, and so is not to be shown.
func mayBePassword(name string) bool {
	if name == strings.ToUpper(name) || strings.ContainsAny(name, "_ ") {
		return false
	}
	return !secret.NamesPassword(name) || strings.ContainsAny(name, "0123456789")
}

func (f *filler) declare(name string) {
	if !slices.Contains(f.job.Secrets, name) {
		f.job.Secrets = append(f.job.Secrets, name)
		slices.Sort(f.job.Secrets)
	}
}

// keep makes value a secret, under the first name like base that is free.
func (f *filler) keep(base, value string) {
	if value == "" {
		return
	}
	name := base
	for n := 2; ; n++ {
		if held, taken := f.job.Variables[name]; held == value || !taken && !slices.Contains(f.job.Secrets, name) {
			break
		}
		name = base + "_" + strconv.Itoa(n)
	}
	f.job.Variables[name] = value
	f.declare(name)
}
