package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
)

// credentialFlags say whose credentials are meant: a project's, or those of an app on a server.
type credentialFlags struct {
	homeFlags
	variableFlags
	app, browser, path string
}

// keptCredential is a credential, wherever it is kept.
type keptCredential struct {
	name   string
	logins []catalog.SavedLogin
	// job has the address, the connection and the credential's login page.
	job    func() (journey.Job, error)
	save   func(journey.Job, journey.Login) error
	forget func() error
}

func (p *program) credentialCommand() *cobra.Command {
	var f credentialFlags
	sub := func(use, summary string, names int, work func(*cobra.Command, []keptCredential) error) *cobra.Command {
		command := &cobra.Command{Use: use, Short: summary, RunE: func(command *cobra.Command, args []string) error {
			if len(args) < names || len(args) > names+1 {
				return fmt.Errorf("write it as: approxima credential %s", use)
			}
			f.path = strings.Join(args[names:], "")
			return p.withCredentials(command, &f, func(all []keptCredential) (err error) {
				if names > 0 {
					if all, err = credentialNamed(all, args[0]); err != nil {
						return err
					}
				}
				return work(command, all)
			})
		}}
		f.homeFlags.register(command.Flags())
		command.Flags().StringVar(&f.app, "app", "", "`NAME` of the app on --server, if it has several")
		return command
	}
	capture := sub("capture NAME [PATH]", "Sign in by hand in a window, and save the login", 1, func(command *cobra.Command, named []keptCredential) error {
		return p.capture(command, f.browser, named[0])
	})
	f.variableFlags.register(capture.Flags())
	capture.Flags().StringVar(&f.browser, "browser", "", "`PATH` of the Chrome, Chromium or Edge to start (default: found on the machine)")
	list := sub("list [PATH]", "List credentials and their saved logins", 0, func(_ *cobra.Command, all []keptCredential) error { return p.listCredentials(all) })
	forget := sub("forget NAME [PATH]", "Remove a credential's saved logins", 1, func(_ *cobra.Command, named []keptCredential) error {
		if err := named[0].forget(); err != nil {
			return err
		}
		fmt.Fprintf(p.stdout, "Forgot %s of %s.\n", report.Counted(len(named[0].logins), "saved login"), report.OneLine(named[0].name))
		return nil
	})
	capture.Example = `  approxima credential capture customer
  approxima credential capture --env staging --server https://qa.example.com customer`
	list.Example = "  approxima credential list"
	forget.Example = "  approxima credential forget customer"
	return group("credential", "Capture, list and forget saved logins", capture, list, forget)
}

func credentialNamed(all []keptCredential, name string) ([]keptCredential, error) {
	var known []string
	for i, c := range all {
		if strings.EqualFold(c.name, name) {
			return all[i : i+1], nil
		}
		known = append(known, fmt.Sprintf("%q", c.name))
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("there is no credential %q, nor any other. Add one under credentials in approxima.yaml, or in the dashboard", name)
	}
	return nil, fmt.Errorf("there is no credential %q. The credentials are %s", name, strings.Join(known, ", "))
}

func (p *program) withCredentials(command *cobra.Command, f *credentialFlags, work func([]keptCredential) error) error {
	then := func(all []keptCredential, err error) error {
		if err != nil {
			return err
		}
		return work(all)
	}
	return p.atHome(command, &f.homeFlags,
		func(data dataFolder) error { return then(p.projectCredentials(command.Context(), f, data)) },
		func(api *client.Client) error { return then(serverCredentials(command.Context(), f, api)) })
}

func (p *program) projectCredentials(ctx context.Context, f *credentialFlags, data dataFolder) ([]keptCredential, error) {
	if f.app != "" {
		return nil, errors.New("--app goes with --server. For a project's files, give its PATH")
	}
	path, saved := cmp.Or(f.path, "."), data.workspace()
	names, unread := project.CredentialNames(path)
	options, err := f.options(p.redactor)
	if err := errors.Join(unread, err); err != nil {
		return nil, err
	}
	var all []keptCredential
	for _, name := range names {
		// Listing and forgetting need none of the variables that may be missing.
		job, fault := project.LoadCredential(path, name, options)
		p.learnSecrets([]journey.Job{job})
		if job.Credential == nil {
			return nil, fault
		}
		logins, err := saved.SavedLogins(ctx, job.Credential.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, keptCredential{
			name: name, logins: logins,
			job: func() (journey.Job, error) { return job, fault },
			save: func(job journey.Job, login journey.Login) error {
				return saved.SaveLogin(ctx, *job.Credential, job.BaseURL, login, true)
			},
			forget: func() error { return saved.ForgetLogins(ctx, job.Credential.ID) },
		})
	}
	return all, nil
}

func serverCredentials(ctx context.Context, f *credentialFlags, api *client.Client) ([]keptCredential, error) {
	if f.path != "" {
		return nil, errors.New("a PATH does not go with --server. Name the app with --app")
	}
	apps, err := api.Apps(ctx)
	if err != nil {
		return nil, err
	}
	app, err := catalog.FindApp(apps, f.app)
	if err != nil {
		return nil, err
	}
	credentials, err := api.Credentials(ctx, app.ID)
	var all []keptCredential
	for _, c := range credentials {
		all = append(all, keptCredential{
			name: c.Name, logins: c.Logins,
			job: func() (journey.Job, error) { return jobOnServer(app, c, f) },
			save: func(_ journey.Job, login journey.Login) error {
				_, err := api.SaveLogin(ctx, c.ID, catalog.CapturedLogin{Login: login, Environment: f.environment, URL: f.url})
				return err
			},
			forget: func() error { return api.ForgetLogins(ctx, c.ID) },
		})
	}
	return all, err
}

// jobOnServer has nothing that needs the server's variables, which it does not give out.
func jobOnServer(app catalog.App, c catalog.Credential, f *credentialFlags) (journey.Job, error) {
	for _, environment := range app.Environments {
		if f.environment != "" && !strings.EqualFold(environment.Name, f.environment) {
			continue
		}
		base, isAddress := project.BaseURL(cmp.Or(f.url, environment.URL))
		if !isAddress {
			return journey.Job{}, errors.New("the app needs an http or https address. Give one with --url")
		}
		job := journey.Job{BaseURL: base, Credential: &journey.Credential{}, Connection: journey.Connection{SelfSigned: environment.Connection.SelfSigned}}
		if len(journey.VariablesIn(c.Login)) == 0 {
			job.Credential.Login = c.Login
		}
		return job, nil
	}
	return journey.Job{}, fmt.Errorf("%s has no environment %q. Its dashboard lists them", app.Name, f.environment)
}

func (p *program) listCredentials(all []keptCredential) error {
	if len(all) == 0 {
		fmt.Fprintln(p.stdout, "There are no credentials.")
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	for _, c := range all {
		if len(c.logins) == 0 {
			fmt.Fprintf(table, "%s\tno saved login\n", report.OneLine(c.name))
		}
		for _, login := range c.logins {
			how := map[bool]string{true: "captured", false: "signed in"}[login.Captured]
			fmt.Fprintf(table, "%s\t%s\t%s %s\n", report.OneLine(c.name), report.OneLine(login.Origin), how, login.SavedAt.Local().Format(time.DateTime))
		}
	}
	return table.Flush()
}
