package workspace

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

func (b *bench) wantSecrets(want ...string) {
	b.t.Helper()
	job := got(b.Job(b.t.Context(), b.app, journey.Journey{Steps: []journey.Step{{Text: "Type $FIRST"}}}, catalog.RunOptions{}))(b.t)
	if have := strings.TrimSpace(job.Variables["FIRST"] + " " + job.Variables["SECOND"]); have != strings.Join(want, " ") {
		b.t.Errorf("the secrets are %q, want %q", have, want)
	}
	if state := got(b.ModelState(b.t.Context()))(b.t); state.Fault != "" {
		b.t.Error(state.Fault)
	}
}

func TestARotationLeavesNothingThatTheOldKeyOpens(t *testing.T) {
	b := newBench(t)
	ctx := t.Context()
	b.set(catalog.Variable{Name: "FIRST", Value: "first-value", Secret: true})
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "openai", Key: "sk-model"}))(t)
	oldKey, oldValue := got(os.ReadFile(b.keyPath()))(t), got(b.store.AnySealed(ctx))(t).Sealed

	rotation := got(b.RotateKey(ctx))(t)
	if rotation.Resealed != 2 || rotation.Unreadable != 0 {
		t.Errorf("got %+v", rotation)
	}
	b.wantSecrets("first-value")
	for _, file := range got(filepath.Glob(filepath.Join(b.options.Folder, "*")))(t) {
		if content := got(os.ReadFile(file))(t); bytes.Contains(content, oldValue) || bytes.Contains(content, oldKey) != (filepath.Base(file) == rotation.Retired) {
			t.Errorf("%s holds the old key, or what that sealed", file)
		}
	}
	must(t, os.Rename(filepath.Join(b.options.Folder, rotation.Retired), b.keyPath()))
	if b.KeyFault(ctx) == nil {
		t.Error("the old key still opens the secrets")
	}
	if _, err := b.RotateKey(ctx); err == nil {
		t.Error("a key that opens nothing was rotated")
	}
}

func TestAnInterruptedRotationLosesNothing(t *testing.T) {
	b := newBench(t)
	ctx := t.Context()
	b.set(catalog.Variable{Name: "FIRST", Value: "first-value", Secret: true})
	must(t, secret.CreateKey(b.nextKeyPath()))
	b.set(catalog.Variable{Name: "SECOND", Value: "second-value", Secret: true})
	b.wantSecrets("first-value", "second-value")
	got(b.reseal(ctx, got(b.key())(t)))(t)
	b.wantSecrets("first-value", "second-value")
	got(b.RotateKey(ctx))(t)
	b.wantSecrets("first-value", "second-value")
	if _, err := os.Stat(b.nextKeyPath()); err == nil {
		t.Error("the rotation is still unfinished")
	}
}

func TestAKeyFromTheEnvironmentIsRotatedToAGivenOne(t *testing.T) {
	b := newBench(t)
	b.env[keyVariable] = strings.Repeat("ab", 32)
	b.set(catalog.Variable{Name: "FIRST", Value: "first-value", Secret: true})
	if _, err := b.RotateKey(t.Context()); err == nil || !strings.Contains(err.Error(), NewKeyVariable) {
		t.Errorf("got %v", err)
	}
	b.env[NewKeyVariable] = strings.Repeat("cd", 32)
	got(b.RotateKey(t.Context()))(t)
	if b.KeyFault(t.Context()) == nil {
		t.Error("the old key still opens the secrets")
	}
	b.env[keyVariable] = b.env[NewKeyVariable]
	b.wantSecrets("first-value")
}
