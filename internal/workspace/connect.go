package workspace

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

func (f faults) connection(typed journey.Connection) journey.Connection {
	connection, invalid := project.CheckConnection(typed)
	for field, fault := range invalid {
		f.add("connection."+field, "%s", fault)
	}
	return connection
}

// authScheme stays outside a header's secret, since a page that shows a token leaves it out.
var authScheme = regexp.MustCompile(`^(?i:bearer|basic|token) +`)

// keepConnectionSecrets gives a checked environment's connection with variables in place of its secrets.
func (w *Workspace) keepConnectionSecrets(ctx context.Context, appID string, e catalog.Environment, former journey.Connection) (c journey.Connection, err error) {
	c = e.Connection
	c.BasicAuth.Password, err = w.KeepSecret(ctx, appID, TypedSecret{
		Field: "connection.basic_auth.password", Name: e.Name + " basic auth password", Text: c.BasicAuth.Password, Former: former.BasicAuth.Password,
	})
	if err != nil {
		return c, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		if !project.SecretHeader(name) {
			continue
		}
		scheme := authScheme.FindString(c.Headers[name])
		kept, err := w.KeepSecret(ctx, appID, TypedSecret{
			Field: "connection.headers." + name, Name: e.Name + " " + name, Mixed: true,
			Text: c.Headers[name][len(scheme):], Former: authScheme.ReplaceAllString(former.Headers[name], ""),
		})
		if err != nil {
			return c, err
		}
		c.Headers[name] = scheme + kept
	}
	before, password, after := project.CutProxyPassword(c.Proxy)
	_, formerPassword, _ := project.CutProxyPassword(former.Proxy)
	password, err = w.KeepSecret(ctx, appID, TypedSecret{
		Field: "connection.proxy", Name: e.Name + " proxy password", Text: project.ProxyPassword(password), Former: formerPassword,
	})
	c.Proxy = before + password + after
	return c, err
}

func (w *Workspace) loadCredentials(ctx context.Context, s *scope) (err error) {
	s.credentials, err = w.store.Credentials(ctx, s.app.ID)
	if err != nil || !slices.ContainsFunc(s.credentials, func(c catalog.Credential) bool { return c.Skill != "" }) {
		return err
	}
	skills, err := w.store.Entries(ctx, s.app.ID, catalog.Skill)
	s.skills = newLibrary(skills).toRun()
	return err
}

// signInSkill is the credential's, expanded, or nil if it names none.
func (s scope) signInSkill(c catalog.Credential) (*journey.Journey, error) {
	if c.Skill == "" {
		return nil, nil
	}
	steps, err := s.skills.expandSteps([]journey.Step{{Skill: c.Skill}})
	if err != nil {
		return nil, cannotSignIn(c, explainExpansion(err))
	}
	skill, _ := s.skills.find(c.Skill)
	return &journey.Journey{Name: skill.Name, File: skill.Path, Steps: steps}, nil
}

func cannotSignIn(c catalog.Credential, why string) error {
	return catalog.Refused("The credential " + journey.Quote(c.Name) + " cannot sign in. " + why)
}

// namesToConnect lists the variables that the environment's connection and the journey's credential refer to.
func (s scope) namesToConnect(j journey.Journey) []string {
	c, _ := s.credentials.toRun(j.Credential)
	var names []string
	for _, text := range append(slices.Sorted(maps.Values(s.connection.Headers)),
		s.connection.BasicAuth.Username, s.connection.BasicAuth.Password, s.connection.Proxy, c.Login, c.Username, c.Password, c.TOTP, c.Check) {
		names = append(names, journey.VariablesIn(text)...)
	}
	if skill, _ := s.signInSkill(c); skill != nil {
		names = append(names, slices.DeleteFunc(namesUsed(*skill), func(name string) bool { return slices.Contains(project.SignInVariables, name) })...)
	}
	return names
}

// connect gives a job its connection and its credential. Its error is a catalog.Refused.
func (s scope) connect(job journey.Job) (journey.Job, error) {
	if err := s.keyFault(s.namesToConnect(job.Journey)); err != nil {
		return job, err
	}
	if err := project.FillConnection(&job, s.connection); err != nil || job.Journey.Credential == "" {
		return job, firstProblem(err)
	}
	credential, found := s.credentials.toRun(job.Journey.Credential)
	if !found {
		return job, catalog.Refused(s.credentials.unknown(job.Journey.Credential))
	}
	skill, err := s.signInSkill(credential)
	if err != nil {
		return job, err
	}
	err = project.FillCredential(&job, credential.ID, credential.CredentialFields, skill)
	return job, firstProblem(err)
}

func firstProblem(err error) error {
	if found, ok := errors.AsType[project.Problem](err); ok {
		return catalog.Refused(sentence(found.Cause, found.Suggestion))
	}
	return err
}
