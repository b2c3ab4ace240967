package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/agent"
	"approxima/internal/headless"
	"approxima/internal/journey"
	"approxima/internal/project"
)

var (
	anyFile      = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	anyFolder    = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	journeyFiles = filesEndingIn("yaml", "yml", "feature", "md", "markdown", "txt")
)

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func filesEndingIn(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// offering works its values out only when the shell asks.
func offering(values func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	}
}

// flagValues are offered for the flags of these names. Another flag gets files or folders if its help says FILE or DIR.
var flagValues = map[string]cobra.CompletionFunc{
	"mode":       oneOf("auto\ta recording, then the literal reading, then a model", "offline\tnever a model", "model\ta model for every step"),
	"viewport":   oneOf("desktop", "mobile"),
	"log-format": oneOf("text", "json"),
	"log-level":  oneOf("debug", "info", "warn", "error"),
	"version":    oneOf(headless.Channels...),
	"model":      cobra.FixedCompletions([]string{"openai", "anthropic", "gemini", "local/"}, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
	"browser":    anyFile,
	"env": offering(func() (names []string) {
		for _, environment := range settingsHere().Environments {
			names = append(names, environment.Name)
		}
		return names
	}),
	"suite": offering(func() (names []string) {
		for _, suite := range settingsHere().Suites {
			names = append(names, suite.Name)
		}
		return names
	}),
	"secret": offering(func() (names []string) {
		for _, variable := range os.Environ() {
			name, _, _ := strings.Cut(variable, "=")
			names = append(names, name)
		}
		return names
	}),
	"agent": offering(func() (names []string) {
		for _, built := range agent.Versions(journey.JourneyAgent) {
			names = append(names, built.Version)
		}
		return names
	}),
}

var credentialNames = offering(func() []string {
	names, _ := project.CredentialNames(".") // A faulty project offers none.
	return names
})

// argumentValues are offered for the arguments of the commands of these names. The others take no files.
var argumentValues = map[string]cobra.CompletionFunc{
	"run": journeyFiles, "check": journeyFiles, "heal": journeyFiles, "explore": journeyFiles,
	"compare": filesEndingIn("json"), "merge": filesEndingIn("json"),
	"import": anyFile, "backup": anyFile, "restore": anyFile,
	"init": anyFolder, "export": anyFolder, "mcp": anyFolder,
	"capture": credentialNames, "forget": credentialNames,
}

// addCompletion needs root's commands and its output to be in place.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short, completion.RunE = "Print a script that completes commands, flags and files in a shell", showHelp
	for _, each := range completion.Commands() {
		each.Example = fmt.Sprintf("  "+map[string]string{
			"bash":       "source <(%s)",
			"zsh":        `%s > "${fpath[1]}/_approxima"`,
			"fish":       "%s > ~/.config/fish/completions/approxima.fish",
			"powershell": "%s | Out-String | Invoke-Expression",
		}[each.Name()], each.CommandPath())
	}
	completion.Example = firstExamples(completion.Commands())
	offerValues(root)
}

func offerValues(command *cobra.Command) {
	if command.HasParent() && command.ValidArgs == nil {
		if command.ValidArgsFunction = argumentValues[command.Name()]; command.ValidArgsFunction == nil {
			command.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		values := flagValues[flag.Name]
		switch placeholder, _ := pflag.UnquoteUsage(flag); {
		case values != nil:
		case placeholder == "FILE":
			values = anyFile
		case placeholder == "DIR":
			values = anyFolder
		default:
			values = cobra.NoFileCompletions
		}
		_ = command.RegisterFlagCompletionFunc(flag.Name, values) // It fails only for a flag that is unknown or has values already.
	})
	for _, each := range command.Commands() {
		offerValues(each)
	}
}

// settingsHere are those of the working folder's project, as far as they can be read.
func settingsHere() project.Settings {
	settings, _ := project.SettingsAt(".")
	return settings
}
