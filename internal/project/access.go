package project

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/skills"
)

var (
	credentialKeys  = []string{"login", "skill", "username", "password", "totp", "check", "hosts", "max_sessions"}
	environmentKeys = []string{"url", "variables", "secrets", "basic_auth", "headers", "proxy", "self_signed"}
)

// credential is one as approxima.yaml lists it.
type credential struct {
	catalog.CredentialFields
	place
}

func (d *document) place(listed field) place { return place{d.file, map[string]int{"": listed.line}} }

// refuse reports the faults that a check found in what was written at a place.
func (d *document) refuse(at place, invalid catalog.Invalid) {
	for _, key := range slices.Sorted(maps.Keys(invalid)) {
		d.report(at.origin(key).Line, key+": "+strings.TrimSuffix(invalid[key], "."), "")
	}
}

// strayKey is unknownKey among secrets. Between braces, a key with no value may be the end of one.
func (d *document) strayKey(f field, known []string) {
	if blank(f.value) && nearest(f.key, known) == "" {
		d.report(f.line, "a key is unknown and has no value", "Between braces, put a text that holds a comma in quotes")
		return
	}
	d.unknownKey(f, known)
}

func (d *document) credential(listed field, others []credential) credential {
	c := credential{catalog.CredentialFields{Name: listed.key}, d.place(listed)}
	texts := map[string]*string{"login": &c.Login, "skill": &c.Skill, "username": &c.Username, "password": &c.Password, "totp": &c.TOTP, "check": &c.Check}
	known := len(d.problems)
	for _, f := range d.fields(listed, "customer: {login: /login, username: $EMAIL, password: $PASSWORD}") {
		switch c.lines[f.key] = f.line; {
		case texts[f.key] != nil:
			*texts[f.key] = d.exactText(f)
		case f.key == "hosts":
			d.words(f, func(host string, _ int) { c.Hosts = append(c.Hosts, host) })
		case f.key == "max_sessions":
			var err error
			if c.MaxSessions, err = strconv.Atoi(d.text(f)); err != nil || c.MaxSessions == 0 {
				d.refuse(c.place, catalog.Invalid{f.key: sessionsRule})
			}
		default:
			d.strayKey(f, credentialKeys)
		}
	}
	var invalid catalog.Invalid
	// A misspelt key would also be reported as one that is missing.
	if c.CredentialFields, invalid = CheckCredential(c.CredentialFields); len(d.problems) == known {
		d.refuse(c.place, invalid)
	}
	if slices.ContainsFunc(others, func(other credential) bool { return strings.EqualFold(other.Name, c.Name) }) {
		d.report(listed.line, "another credential is also called "+journey.Quote(c.Name), "Rename one of them")
	}
	return c
}

func (d *document) basicAuth(listed field, at place) journey.BasicAuth {
	var auth journey.BasicAuth
	for _, f := range d.fields(listed, "basic_auth: {username: preview, password: $PREVIEW_PASSWORD}") {
		switch at.lines[listed.key+"."+f.key] = f.line; f.key {
		case "username":
			auth.Username = d.exactText(f)
		case "password":
			auth.Password = d.exactText(f)
		default:
			d.strayKey(f, []string{"username", "password"})
		}
	}
	return auth
}

func (d *document) headers(listed field, at place) map[string]string {
	headers := map[string]string{}
	for _, f := range d.fields(listed, "headers: {X-Preview-Token: $PREVIEW_TOKEN}") {
		if blank(f.value) {
			d.report(f.line, "a header has no value", "Write its name, a colon, a space and its value, in quotes if that holds a comma")
			continue
		}
		name := f.key
		f.key = "a header's value"
		at.lines["headers."+name], headers[name] = f.line, d.exactText(f)
		if _, invalid := CheckConnection(journey.Connection{Headers: map[string]string{name: ""}}); invalid["headers"] != "" {
			at.lines["headers"] = f.line
		}
	}
	return headers
}

var (
	secretLinePattern  = regexp.MustCompile(`(?i)pass|totp|secret|proxy|webhook|auth|headers`)
	secretBlockPattern = regexp.MustCompile(`^[\s-]*["']?(?:credentials|basic_auth|headers|proxy|notify)["']?\s*:`)
	echoPattern        = regexp.MustCompile(`^(?:YAML joins|YAML reads ..+ as syntax, and|this is not valid YAML)`)
)

// hush takes the text of lines that may hold a secret out of the problems of parsing, which quote it.
func (d *document) hush(lines []string) {
	confidential, block := make([]bool, len(lines)+1), -1
	for i, line := range lines {
		if isContent(line) && indentation(line) <= block && !strings.HasPrefix(strings.TrimSpace(line), "-") {
			block = -1
		}
		if block < 0 && secretBlockPattern.MatchString(line) {
			block = indentation(line)
		}
		confidential[i+1] = block >= 0 || secretLinePattern.MatchString(line)
	}
	for i := range d.problems {
		p := &d.problems[i]
		if p.Line >= len(confidential) || !confidential[p.Line] {
			continue
		}
		switch {
		case echoPattern.MatchString(p.Cause) && !strings.Contains(p.Cause, "a leading"):
			p.Cause, p.Suggestion = "YAML reads a part of this line as syntax", "Line up the keys, and put the whole value in single quotes"
		case strings.HasPrefix(p.Suggestion, "Write: "):
			p.Suggestion = "Add one"
		case strings.HasPrefix(p.Suggestion, "Put the whole text in quotes: "):
			p.Suggestion = "Put the whole value in single quotes"
		}
	}
}

func (s settings) credential(name string) (credential, []Problem) {
	var names []string
	for _, candidate := range s.credentials {
		if strings.EqualFold(candidate.Name, name) {
			return candidate, nil
		}
		names = append(names, candidate.Name)
	}
	return credential{}, unlisted("", "credential", name, names)
}

// account is what tells a credential from others, apart from its name. It holds no secret.
func (c credential) account() [3]string {
	password, _ := journey.NamedVariable(c.Password)
	if c.Username != "" {
		return [3]string{c.Username, password}
	}
	return [3]string{c.Login, password, skills.Key(c.Skill)}
}

// credentialID is made of the project's folder and the account, since a file has nowhere to keep an id.
// The name counts only where nothing else tells two credentials apart.
func (s settings) credentialID(root string, c credential) string {
	name := ""
	if slices.ContainsFunc(s.credentials, func(other credential) bool { return other.Name != c.Name && other.account() == c.account() }) {
		name = strings.ToLower(c.Name)
	}
	return fmt.Sprintf("file-%.10x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", root, c.account(), name)))
}

// equip gives job its connection, and the credential that its journey names at origin.
func (l *loader) equip(job *journey.Job, project shared, origin journey.Origin) []Problem {
	if l.options.JourneysOnly || len(project.problems) > 0 {
		return nil
	}
	chosen := project.environment
	f := newFiller(job, "the environment "+journey.Quote(chosen.name), chosen.place)
	f.standIns = l.options.StandIns
	f.problems = project.settings.chooseBrowser(job, l.options.Browser)
	if f.connection(chosen.connection); job.Journey.Credential == "" {
		return f.problems
	}
	c, unknown := project.settings.credential(job.Journey.Credential)
	if len(unknown) > 0 {
		unknown[0].File, unknown[0].Line = origin.File, origin.Line
		return append(f.problems, unknown...)
	}
	skill, problems := l.signIn(project, c)
	f.owner, f.place = "the credential "+journey.Quote(c.Name), c.place
	f.credential(project.settings.credentialID(l.files.identity(job.Root), c), c.CredentialFields, skill)
	return append(f.problems, problems...)
}

func (l *loader) signIn(project shared, c credential) (*journey.Journey, []Problem) {
	if c.Skill == "" {
		return nil, nil
	}
	return l.library("", project.settings.file).signIn(c.Skill, c.origin("skill"))
}

// LoadCredential gives a job with no steps for a credential of the project that a file or folder
// belongs to. Its BaseURL is empty if neither options nor the project have one.
func LoadCredential(path, name string, options Options) (journey.Job, error) {
	l := newLoader(disk, options)
	file := l.projectAt(path)
	if file == "" {
		return journey.Job{}, noProject(path, "credentials")
	}
	project := l.project(file)
	job := project.job
	job.Journey = journey.Journey{Name: "Sign in as " + name, File: file, Credential: name}
	problems := l.equip(&job, project, journey.Origin{File: file})
	return job, join(slices.Concat(project.problems, problems))
}

// CheckProject reports the faults of a project file that no journey has to meet: those of
// the skills that its credentials name, and of the paths that its suites list.
func CheckProject(root string) error {
	l := newLoader(disk, Options{})
	file := l.projectAt(root)
	if file == "" {
		return nil
	}
	project := l.project(file)
	problems := project.problems
	for _, c := range project.settings.credentials {
		_, faults := l.signIn(project, c)
		problems = append(problems, faults...)
	}
	for _, s := range project.settings.suites {
		problems = append(problems, l.missingJourneys(s)...)
	}
	return join(problems)
}
