package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/script"
	"approxima/internal/secret"
)

const (
	scriptTime    = time.Minute
	maxScriptFile = 1 << 20
)

var _ = leaf((*step).script)

func (s *step) script(ctx context.Context, fields *form.Script) error {
	code, err := s.scriptOf(fields)
	if err != nil {
		return err
	}
	if err := s.letPageFinish(ctx); err != nil {
		return err
	}
	if err := s.act(ctx); err != nil {
		return err
	}
	run := s.runOnHost
	if fields.Script == form.PageLanguage {
		run = s.runInPage
	}
	ending, err := run(ctx, code, fields)
	switch {
	case err != nil:
		return err
	case ending.Thrown != "":
		return failure("the script failed: %s", s.cut(ending.Thrown, 1000))
	case string(ending.Result) == "false" && len(fields.Expect)+len(fields.Save) == 0:
		return failure("the script's result is false")
	}
	// Each language escapes in its own way, which could hide a secret from the redactor.
	result, err := datacheck.Decode(ending.Result)
	if err != nil {
		return fmt.Errorf("the script's result is not JSON: %w", err)
	}
	found := s.inspect(datacheck.Subject{Body: ending.Result}, fields.Expect, fields.Save)
	s.note(journey.Evidence{Seen: s.shown(datacheck.Text(result))})
	return s.accept(found)
}

func (s *step) scriptOf(fields *form.Script) (code script.Script, err error) {
	code = script.Script{Language: fields.Script, Code: fields.Code, Folder: s.projectFolder(), Variables: map[string]string{}}
	if fields.File != "" {
		if code.File, code.Code, err = s.readScript(fields.File); err != nil {
			return code, err
		}
	}
	for _, name := range fields.Secrets {
		if _, known := s.lookup(name); !known {
			return code, fmt.Errorf("the secret %s has no value", name)
		}
	}
	for name, value := range s.variables {
		if slices.Contains(fields.Secrets, name) || !s.holdsSecret(name, value) {
			code.Variables[name] = value
		} else if regexp.MustCompile(`\bvars(\.|\[|\.get\()["']?` + regexp.QuoteMeta(name) + `\b`).MatchString(code.Code) {
			return code, fmt.Errorf("%s is a secret, which a script gets only if the step names it. Add secrets: [%[1]s]", name)
		}
	}
	return code, nil
}

func (s *step) readScript(name string) (path, code string, err error) {
	file, err := s.openFile(name)
	if err != nil {
		return "", "", err
	}
	defer func() { _ = file.Close() }() // It was only read.
	content, err := io.ReadAll(io.LimitReader(file, maxScriptFile+1))
	if len(content) > maxScriptFile {
		err = fmt.Errorf("%s is over the limit of 1 MB for a script", name)
	}
	return file.Name(), strings.TrimPrefix(string(content), "\uFEFF"), err
}

func (s *step) holdsSecret(name, value string) bool {
	return slices.Contains(s.job.Secrets, name) || secret.NamesPassword(name) || slices.ContainsFunc(s.options.Redactor.Values(), func(hidden string) bool {
		return value == hidden || !secret.Ordinary(hidden) && strings.Contains(value, hidden)
	})
}

func (s *step) runInPage(ctx context.Context, code script.Script, fields *form.Script) (journey.ScriptEnding, error) {
	vet := func(address string) error {
		if len(fields.Secrets) > 0 && !s.allows(address) {
			return errors.New(hostRefusal("a secret may not be given to a script on", address))
		}
		return nil
	}
	s.acted, s.actedAt = true, time.Now()
	return s.page.RunScript(ctx, journey.PageScript{Code: code.Code, Variables: code.Variables, Vet: vet}, form.TimeOr(fields.Timeout, scriptTime))
}

func (s *step) runOnHost(ctx context.Context, code script.Script, fields *form.Script) (journey.ScriptEnding, error) {
	limit := form.TimeOr(fields.Timeout, scriptTime)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the script was ended at its time limit of %s", limit))
	defer cancel()
	ending, printed, err := script.Run(ctx, code)
	if printed != "" {
		s.note(journey.Evidence{Caption: "What the script printed", Seen: printed})
	}
	if errors.Is(err, script.ErrUnstarted) {
		err = fmt.Errorf("%w: %s", err, s.cut(printed, 500))
	}
	return ending, err
}
