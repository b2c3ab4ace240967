package project

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/skills"
)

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

// CredentialNames lists the credentials of the project that a file or folder belongs to.
func CredentialNames(path string) ([]string, error) {
	l := newLoader(disk, Options{})
	file := l.projectAt(path)
	if file == "" {
		return nil, noProject(path, "credentials")
	}
	project := l.project(file)
	var names []string
	for _, c := range project.settings.credentials {
		names = append(names, c.Name)
	}
	if len(names) == 0 {
		return nil, join(project.problems)
	}
	return names, nil
}
