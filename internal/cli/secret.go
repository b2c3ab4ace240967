package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/journey"
	"approxima/internal/report"
	"approxima/internal/transfer"
)

// mostSecretBytes is enough of an input to tell that it is too large for a value.
const mostSecretBytes = 1 << 20

type secretFlags struct {
	homeFlags
	app, environment string
}

// secretHome is where an app's secrets are kept: a server, or a data folder.
type secretHome interface {
	Apps(ctx context.Context) ([]catalog.App, error)
	Variables(ctx context.Context, appID string) ([]catalog.Variable, error)
	SetVariable(ctx context.Context, appID string, variable catalog.Variable) error
}

func (p *program) secretCommand() *cobra.Command {
	f := secretFlags{homeFlags: homeFlags{mustExist: true}}
	set := &cobra.Command{
		Use:   "set [flags] NAME",
		Short: "Give a secret of an app in the dashboard its value",
		Long: `Set asks for the value, or reads it from standard input without the last line end.
It adds the secret or replaces its value, and lists those that still await one.`,
		Example: `  approxima secret set PASSWORD
  printenv API_KEY | approxima secret set --server https://qa.example.com --app Shop --env staging API_KEY`,
		RunE: func(command *cobra.Command, names []string) error {
			if len(names) != 1 || !journey.ValidVariableName(names[0]) {
				return errors.New("give the secret's name alone: its value is asked for, or read from standard input. " + journey.VariableNameRule)
			}
			if err := refuseEmpty(command.Flags(), "app", "env"); err != nil {
				return err
			}
			setIn := func(home secretHome) error { return p.setSecret(command.Context(), home, f, names[0]) }
			return p.atHome(command, &f.homeFlags,
				func(data dataFolder) error { return setIn(data.workspace()) }, func(api *client.Client) error { return setIn(api) })
		},
	}
	f.register(set.Flags())
	set.Flags().StringVar(&f.app, "app", "", "`NAME` of the app, if there are several")
	set.Flags().StringVar(&f.environment, "env", "", "`NAME` of the one environment that the value is for (default: the whole app)")
	return group("secret", "Set the secrets of an app in the dashboard", set)
}

func (p *program) setSecret(ctx context.Context, home secretHome, f secretFlags, name string) error {
	apps, err := home.Apps(ctx)
	if err != nil {
		return err
	}
	app, err := catalog.FindApp(apps, f.app)
	if err != nil {
		return err
	}
	variable := catalog.Variable{Name: name, Environment: f.environment, Secret: true}
	if variable.Value, err = p.readSecret(name); err != nil {
		return fmt.Errorf("%s was not set: %w", name, err)
	}
	if err := home.SetVariable(ctx, app.ID, variable); err != nil {
		return fmt.Errorf("%s was not set: %w", name, err)
	}
	p.print("Set the secret %s of %s.", transfer.VariableName(variable), app.Name)
	variables, err := home.Variables(ctx, app.ID)
	printUnset(p.stdout, transfer.Unset(variables))
	return err
}

func (p *program) readSecret(name string) (string, error) {
	text, err := p.askUnseen("Value of "+name, func(input io.Reader) ([]byte, error) {
		return io.ReadAll(io.LimitReader(input, mostSecretBytes))
	})
	value := strings.TrimSuffix(strings.TrimSuffix(string(bytes.TrimPrefix(text, []byte("\uFEFF"))), "\n"), "\r")
	switch {
	case err != nil:
		return "", err
	case value == "":
		return "", errors.New("the value is empty")
	case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
		return "", errors.New("the value is not UTF-8 text. Save it as that")
	}
	return value, nil
}

func printUnset(w io.Writer, names []string) {
	if len(names) > 0 {
		fmt.Fprintf(w, "These secrets await a value, from approxima secret set or under Variables in the dashboard: %s\n", report.OneLine(strings.Join(names, ", ")))
	}
}
