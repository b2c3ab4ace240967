// Package script runs a journey's code through an interpreter of this machine.
//
// A wrapper for each language reads the variables from its input, compiles the code, creates the outcome
// file, runs the code, and writes the outcome. So what a script prints is never mistaken for its result.
package script

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"approxima/internal/journey"
)

// Script is code to run.
type Script struct {
	Language, Code string
	// File is where the code came from, if anywhere. What it imports is looked for beside it.
	File string
	// Folder is the working folder. Left out, it is an empty one.
	Folder    string
	Variables map[string]string
}

// Run returns how the script ended, or an error if that says nothing about the app. Either comes with the end of what it printed.
func Run(ctx context.Context, script Script) (ending journey.ScriptEnding, printed string, err error) {
	language := languages[script.Language]
	interpreter, err := language.find()
	if err != nil {
		return ending, "", err
	}
	folder, err := os.MkdirTemp("", "approxima-script-")
	if err != nil {
		return ending, "", err
	}
	defer func() { _ = os.RemoveAll(folder) }() // What is left lies in the system's temporary folder.
	source, err := language.source(script.Code)
	if err != nil {
		return ending, "", err
	}
	wrapper, code, outcome := filepath.Join(folder, language.wrapper), filepath.Join(folder, "code"), filepath.Join(folder, "outcome")
	script.Folder = cmp.Or(script.Folder, folder)
	name, err := filepath.Abs(cmp.Or(script.File, filepath.Join(script.Folder, "script")))
	if err := errors.Join(err, os.WriteFile(wrapper, []byte(source), 0o600), os.WriteFile(code, []byte(script.Code), 0o600)); err != nil {
		return ending, "", err
	}
	var output tail
	command := exec.CommandContext(ctx, interpreter, append(language.flags, wrapper, code, outcome, name)...)
	command.Dir, command.Env = script.Folder, environment()
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input(script.Variables)), &output, &output
	// A child that it leaves behind may hold the output open.
	command.WaitDelay = time.Second
	exit := runInGroup(command)
	if ctx.Err() != nil {
		return ending, output.String(), context.Cause(ctx)
	}
	if command.ProcessState == nil {
		return ending, "", fmt.Errorf("starting %s: %w", filepath.Base(interpreter), exit)
	}
	ending, err = conclude(outcome, command.ProcessState)
	return ending, output.String(), err
}

// ErrUnstarted is the error of code that does not compile. What was printed says why.
var ErrUnstarted = errors.New("the script could not start")

func conclude(outcome string, state *os.ProcessState) (ending journey.ScriptEnding, err error) {
	info, err := os.Stat(outcome)
	switch {
	case err != nil:
		return ending, ErrUnstarted
	case info.Size() > journey.MaxScriptResult:
		return ending, journey.ErrScriptResult
	}
	written, err := os.ReadFile(outcome)
	if err != nil {
		return ending, err
	}
	isComplete := json.Unmarshal(written, &ending) == nil
	switch {
	case ending.Thrown != "":
	case state.ExitCode() < 0:
		err = fmt.Errorf("the script was ended from outside (%s)", state)
	case !state.Success():
		ending.Thrown = fmt.Sprint("it exited with code ", state.ExitCode())
	case !isComplete:
		err = errors.New("the script stopped before its end, as when it exits or awaits what never comes. End it with return")
	}
	return ending, err
}

// tail keeps the last lines that were written to it. They are whole, since part of a secret would escape redaction.
type tail struct {
	kept  []byte
	isCut bool
}

const maxPrinted = 16 << 10

func (t *tail) Write(more []byte) (int, error) {
	if t.kept = append(t.kept, more...); len(t.kept) > maxPrinted {
		t.kept, t.isCut = t.kept[len(t.kept)-maxPrinted:], true
	}
	return len(more), nil
}

func (t *tail) String() string {
	kept := t.kept
	if t.isCut {
		_, whole, _ := bytes.Cut(kept, []byte("\n"))
		kept = append([]byte("…\n"), whole...)
	}
	return string(bytes.ToValidUTF8(bytes.TrimSpace(kept), []byte("?")))
}
