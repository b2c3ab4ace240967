package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"approxima/internal/project"
	"approxima/internal/starter"
)

func (p *program) initCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:   "init [--url URL] [DIR]",
		Short: "Write a starter project and a GitHub Actions workflow",
		Long: `Init writes approxima.yaml, a first journey, a skill and the schema that editors
complete from into DIR, by default the working folder. It writes a GitHub Actions
workflow at the root of the repository around DIR. It replaces no file.`,
		Example: `  approxima init --url http://localhost:3000 tests`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, folders []string) error {
			if err := applyEnvironment(command.Flags()); err != nil {
				return err
			}
			return p.initialize(cmp.Or(append(folders, ".")...), address)
		},
	}
	command.Flags().StringVar(&address, "url", "http://localhost:3000", "`BASE` address of the app under test")
	return command
}

func (p *program) initialize(folder, typed string) error {
	address, valid := project.BaseURL(typed)
	if parsed, err := url.Parse(address); !valid || err != nil || address == "" {
		return errors.New("--url is not the address of an app. Give one such as http://localhost:3000")
	} else if parsed.User != nil {
		return errors.New("--url holds a user name, and would be written to a file. Leave it out, and see basic_auth in the manual's credentials.md")
	}
	files, err := starter.Write(folder, address)
	for _, file := range files {
		note := "wrote"
		if file.Existed {
			note = "kept "
		}
		fmt.Fprintln(p.stdout, note, p.line(file.Path))
	}
	if err != nil {
		return err
	}
	journeys := filepath.Join(folder, "journeys")
	if strings.ContainsAny(journeys, " &()';") {
		journeys = `"` + journeys + `"`
	}
	fmt.Fprintf(p.stdout, `
Next:
  1. Start your app, and run: approxima run %[1]s
  2. Add steps to home.yaml while this reruns it: approxima run --watch %[1]s
  3. For GitHub, set the repository variable APPROXIMA_REPOSITORY to the OWNER/NAME of
     the repository that holds Approxima's source, and have the workflow start your app.
`, p.line(journeys))
	return nil
}
