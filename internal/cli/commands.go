package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func init() {
	// The help lists commands in the order in which they are needed.
	cobra.EnableCommandSorting = false
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "approxima",
		Short: "Test web apps from journeys written in plain English",
		Long: `Approxima tests web apps from journeys written in plain English.
A journey is a YAML file:

  name: Buy a lamp
  start: /products
  steps:
    - Click "Add to cart" in the "Desk lamp" row
    - The total should be "$18.00"

For test managers, "approxima FILE" runs one journey and writes its report beside it.`,
		Example: `  approxima serve --demo
  approxima run --demo
  approxima init --url http://localhost:3000
  approxima check journeys
  approxima run --url http://localhost:3000 journeys
  approxima doctor`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Journeys", p.initCommand(), p.checkCommand(), p.runCommand(), p.credentialCommand(), p.mergeCommand(), p.schemaCommand(), p.mcpCommand())
	section("With a model", p.exploreCommand(), p.healCommand(), p.compareCommand())
	section("A server", p.serveCommand(), p.workerCommand(), p.importCommand(), p.exportCommand(), p.secretCommand(), p.tokenCommand(), p.loginCommand(), p.logoutCommand())
	section("The data folder", p.backupCommand(), p.restoreCommand(), p.pruneCommand(), p.keyCommand())
	section("This machine", p.doctorCommand(), p.browserCommand())
	root.SetVersionTemplate(versionLine() + "\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w. See %s --help", err, command.CommandPath())
	})
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	addCompletion(root)
	return root
}

// group is a command that only holds others. Unlike cobra's own, it fails on one that it does not have.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: summary, Example: firstExamples(commands), Args: cobra.NoArgs, RunE: showHelp}
	parent.AddCommand(commands...)
	return parent
}

func showHelp(command *cobra.Command, _ []string) error { return command.Help() }

func firstExamples(commands []*cobra.Command) string {
	lines := make([]string, len(commands))
	for i, command := range commands {
		lines[i], _, _ = strings.Cut(command.Example, "\n")
	}
	return strings.Join(lines, "\n")
}
