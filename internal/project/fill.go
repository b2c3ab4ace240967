package project

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gosimple/slug"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// SecretName is what to call the variable for a secret that was typed as it is, such as CUSTOMER_PASSWORD.
func SecretName(parts ...string) string {
	name := strings.ToUpper(strings.ReplaceAll(slug.Make(strings.Join(parts, " ")), "-", "_"))
	// Of many words the last say what the secret is.
	if name = name[max(0, len(name)-80):]; !ValidName(name) {
		return "SECRET_" + name
	}
	return name
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (f faults) invalid() catalog.Invalid {
	if len(f) == 0 {
		return nil
	}
	return catalog.Invalid(f)
}

func fitsLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\t' })
}

func (f faults) line(key, text string) string {
	if !fitsLine(text) {
		f[key] = "This holds a line break or an invisible character. Write it on one line."
	} else if len(text) > maxValueBytes {
		f[key] = "This is longer than 8 KiB. Shorten it."
	}
	return text
}

var bracedPattern = regexp.MustCompile(`\$\{[\pL_][\pL\pN_ .-]*\}|\{\{\s*[\pL_][\pL\pN_ .-]*\}\}`)

// password refuses what could be meant either way, since a wrong guess may lock the account.
func (f faults) password(key, text string) string {
	if _, named := journey.NamedVariable(strings.TrimSpace(text)); named {
		return strings.TrimSpace(text)
	}
	if bracedPattern.MatchString(text) {
		f[key] = "A password is one variable, or is typed as it is, and this mixes the two. Put all of it in one variable."
	}
	return f.line(key, text)
}

// place is where something was written: its own line under "", and those of its fields by JSON path.
type place struct {
	file  string
	lines map[string]int
}

func (p place) origin(key string) journey.Origin {
	outer, _, _ := strings.Cut(key, ".")
	return journey.Origin{File: p.file, Line: cmp.Or(p.lines[key], p.lines[outer], p.lines[""])}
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
