// Package cli is the command line: flags and wiring.
package cli

import (
	"context"
	"io"

	"approxima/internal/journey"
	"approxima/internal/runner"
	"approxima/internal/secret"
)

// The exit codes, which users' scripts rely on.
const (
	exitPassed    = 0
	exitFailed    = 1
	exitNoVerdict = 2
	exitBadInput  = 3
)

// program is one invocation. A command that returns an error has run no journey.
type program struct {
	stdout, stderr io.Writer
	// redactor covers the program's own messages. The runner covers what journeys produce.
	redactor *secret.Redactor
	exitCode int
	// results are those that set the exit code.
	results []journey.Result
	// warm, if set, lends its browser to every run, and hear is told the events of each.
	warm *runner.Runner
	hear func(index int, event journey.Event)
}

// Main runs the command line args, without the program's name, and returns the exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	p := &program{stdout: stdout, stderr: stderr, redactor: secret.NewRedactor()}
	root := p.rootCommand()
	// Given nil, cobra would read the process's own arguments.
	root.SetArgs(append([]string{}, args...))
	execute := root.Execute
	if namesFile(root, args) {
		execute = func() error { return p.runFile(context.Background(), args[0]) }
	}
	if err := execute(); err != nil {
		p.say("error", err)
		return exitBadInput
	}
	return p.exitCode
}
