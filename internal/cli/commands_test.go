package cli

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	// exampleCall is the part of a shell's line that approxima gets.
	exampleCall = regexp.MustCompile(`\bapproxima ([^|>)]*)`)
	shellWord   = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

func newRoot() *cobra.Command {
	return (&program{stdout: io.Discard, stderr: io.Discard}).rootCommand()
}

func eachCommand(command *cobra.Command, visit func(*cobra.Command)) {
	visit(command)
	for _, each := range command.Commands() {
		eachCommand(each, visit)
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	eachCommand(newRoot(), func(command *cobra.Command) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example of itself", command.CommandPath())
		}
		for line := range strings.Lines(command.Example) {
			call := exampleCall.FindStringSubmatch(line)
			if call == nil {
				t.Errorf("%q calls no command", line)
				continue
			}
			words := shellWord.FindAllString(call[1], -1)
			for i, word := range words {
				words[i] = strings.Trim(word, `"'`)
			}
			if err := parse(t, words); err != nil {
				t.Errorf("%q: %v", line, err)
			}
		}
	})
}

// parse runs nothing. It counts the arguments against the command's line of usage.
func parse(t *testing.T, words []string) error {
	called, rest, err := newRoot().Find(words)
	if err == nil {
		err = called.ParseFlags(rest)
	}
	if err != nil {
		return err
	}
	arguments := called.Flags().Args()
	usage := regexp.MustCompile(`\[flags]|\[?--\S+ \S+`).ReplaceAllString(called.Use, "")
	most := len(strings.Fields(usage)) - 1
	least := most - strings.Count(usage, "[")
	// run also takes its journeys from flags.
	if len(arguments) < least && called.Name() != "run" || len(arguments) > most && !strings.Contains(usage, "...") {
		t.Errorf("%q does not fit %q", words, called.Use)
	}
	return called.ValidateArgs(arguments)
}

func TestCompletionNamesOnlyWhatExists(t *testing.T) {
	flags, commands := map[string]bool{}, map[string]bool{}
	eachCommand(newRoot(), func(command *cobra.Command) {
		commands[command.Name()] = true
		for name := range flagValues {
			flags[name] = flags[name] || command.Flags().Lookup(name) != nil
		}
	})
	for name, exists := range flags {
		if !exists {
			t.Errorf("no command has --%s", name)
		}
	}
	for name := range argumentValues {
		if !commands[name] {
			t.Errorf("there is no command %s", name)
		}
	}
}

func TestAReleaseShowsItsStampedVersion(t *testing.T) {
	release = "v1.2.3"
	defer func() { release = "" }()
	var printed bytes.Buffer
	if code := Main([]string{"--version"}, &printed, &printed); code != 0 || !strings.HasPrefix(printed.String(), "approxima version v1.2.3 ") {
		t.Errorf("exit code %d, %q", code, &printed)
	}
}
