package workspace

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"approxima/internal/catalog"
)

const (
	pin     = "x7-4821-qz"
	typePin = `Type $PIN into "PIN"`
)

var pinSecret = catalog.Variable{Name: "PIN", Value: pin, Secret: true}

func TestVariablesHaveRanks(t *testing.T) {
	b := newBench(t)
	b.addStaging()
	b.options.Defaults.Variables = map[string]string{"C": "server", "D": "server"}
	for _, name := range []string{"A", "B", "C", "D"} {
		b.set(catalog.Variable{Name: name, Value: "app", Secret: name == "D"})
		if name != "A" {
			b.set(catalog.Variable{Name: name, Value: "staging", Environment: "staging"})
		}
	}
	job := got(b.jobOf(catalog.RunOptions{Environment: "staging", Variables: map[string]string{"D": "request"}}))(t)
	equal(t, job.Variables, map[string]string{"A": "app", "B": "staging", "C": "server", "D": "request"})
	equal(t, job.Secrets, []string{"D"})
	equal(t, got(b.jobOf(catalog.RunOptions{}))(t).Variables["B"], "app")

	invalid(t, b.SetVariable(t.Context(), b.app, catalog.Variable{Name: "$A"}), "name", "")
	invalid(t, b.SetVariable(t.Context(), b.app, catalog.Variable{Name: "A", Environment: "qa"}), "environment", "staging")
	invalid(t, b.SetVariable(t.Context(), b.app, catalog.Variable{Name: "A", Value: strings.Repeat("a", maxValueSize+1)}), "value", "64 KB")
}

func TestSecretsAreWriteOnly(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	must(t, b.KeyFault(ctx))
	invalid(t, b.SetVariable(ctx, b.app, catalog.Variable{Name: "PIN", Secret: true}), "value", "Give the secret a value")
	b.set(catalog.Variable{Name: "PIN", Secret: true, Unset: true})
	equal(t, b.keyIsMissing(), true)
	holds(t, b.selected(b.journey("Pay", typePin)).Fault, "PIN has no value")
	refused(t, errorOf(b.jobOf(catalog.RunOptions{}, typePin)), "PIN has no value")

	b.set(pinSecret, catalog.Variable{Name: "PIN", Secret: true, Unset: true})
	invalid(t, b.SetVariable(ctx, b.app, catalog.Variable{Name: "PIN"}), "value", "new value")
	equal(t, got(b.Variables(ctx, b.app))(t), []catalog.Variable{{Name: "PIN", Secret: true, UpdatedAt: b.clock}})
	equal(t, got(b.jobOf(catalog.RunOptions{}, typePin))(t).Variables["PIN"], pin)
	for _, file := range got(os.ReadDir(b.options.Folder))(t) {
		if bytes.Contains(got(os.ReadFile(filepath.Join(b.options.Folder, file.Name())))(t), []byte(pin)) {
			t.Errorf("%s holds the secret", file.Name())
		}
	}
}

func TestASealedValueOpensOnlyInItsPlace(t *testing.T) {
	b := newBench(t)
	b.set(pinSecret)
	moved := got(b.store.AnySealed(t.Context()))(t)
	moved.Name = "NOTE"
	must(t, b.store.PutVariable(t.Context(), moved))
	refused(t, errorOf(b.jobOf(catalog.RunOptions{}, "Go to /$NOTE")), "does not open")
}

func TestAFaultyKeyDestroysNothing(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*bench) error
		want  string
	}{
		"lost":               {func(b *bench) error { return os.Remove(b.keyPath()) }, "is missing"},
		"wrong":              {func(b *bench) error { return os.WriteFile(b.keyPath(), bytes.Repeat([]byte("ab"), 32), 0o600) }, "does not open"},
		"malformed":          {func(b *bench) error { return os.WriteFile(b.keyPath(), nil, 0o600) }, "does not hold a key"},
		"readable":           {func(b *bench) error { return os.Chmod(b.keyPath(), 0o644) }, "chmod 600"},
		"wrong variable":     {func(b *bench) error { b.env[keyVariable] = strings.Repeat("ab", 32); return nil }, keyVariable + " does not open"},
		"malformed variable": {func(b *bench) error { b.env[keyVariable] = "hunter2"; return nil }, keyVariable + " does not hold a key"},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "readable" && runtime.GOOS == "windows" {
				t.Skip("Windows has no permission bits")
			}
			b, ctx := newBench(t), t.Context()
			b.set(pinSecret)
			key := got(os.ReadFile(b.keyPath()))(t)
			must(t, c.spoil(b))

			refused(t, b.KeyFault(ctx), c.want)
			refused(t, b.SetVariable(ctx, b.app, catalog.Variable{Name: "OTHER", Value: "other", Secret: true}), c.want)
			refused(t, errorOf(b.SaveModel(ctx, catalog.ModelSettings{Model: "openai", Key: "other"})), c.want)
			refused(t, errorOf(b.jobOf(catalog.RunOptions{}, typePin)), c.want)
			holds(t, b.selected(b.journey("Pay", typePin)).Fault, c.want)
			equal(t, b.selected(b.journey("Look", "Go to /")).Fault, "")
			got(b.jobOf(catalog.RunOptions{}, "Go to /"))(t)
			equal(t, b.keyIsMissing(), name == "lost")

			b.env[keyVariable] = string(key)
			must(t, b.KeyFault(ctx))
			equal(t, got(b.jobOf(catalog.RunOptions{}, typePin))(t).Variables, map[string]string{"PIN": pin})
		})
	}
}

func TestAfterALostKeyOneCanStartAnew(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.set(pinSecret)
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "openai", Key: "sk-saved"}))(t)
	must(t, os.Remove(b.keyPath()))

	must(t, b.DeleteVariable(ctx, b.app, "", "PIN"))
	refused(t, b.SetVariable(ctx, b.app, pinSecret), "model's saved key")
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "openai", ForgetKey: true}))(t)
	b.set(pinSecret)
	equal(t, got(b.jobOf(catalog.RunOptions{}, typePin))(t).Variables["PIN"], pin)
}

func TestARequestCannotLeadSecretsToAnotherHost(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	b.addStaging()
	b.set(pinSecret)
	got(b.UpdateApp(ctx, b.app, catalog.AppFields{AllowedHosts: []string{"*.preview.test", "qa.test:8080"}}))(t)
	for _, url := range []string{"https://STAGING.test/app", "pr-1.preview.test", "qa.test:8080", "localhost:3000", "127.0.0.1:9", "http://[::1]:3000"} {
		equal(t, got(b.jobOf(catalog.RunOptions{URL: url}, typePin))(t).Variables["PIN"], pin)
	}
	pay := b.journey("Pay", typePin)
	for _, url := range []string{"other.test", "shop.test.other.test", "notpreview.test", "qa.test:81", "localhost.other.test"} {
		options := catalog.RunOptions{URL: url}
		invalid(t, errorOf(b.jobOf(options, typePin)), "url", "allowed hosts")
		invalid(t, errorOf(b.Select(ctx, catalog.Request{JourneyIDs: []string{pay.ID}, RunOptions: options})), "url", "allowed hosts")
		equal(t, got(b.jobOf(options, "Sign in"))(t).Variables, map[string]string{})
		options.Variables = map[string]string{"PIN": "their own"}
		equal(t, got(b.jobOf(options, typePin))(t).Variables, options.Variables)
	}
	steered := b.selected(pay).Expanded
	steered.Start = "$SITE/pay"
	invalid(t, errorOf(b.Job(ctx, b.app, steered, catalog.RunOptions{Variables: map[string]string{"SITE": "https://other.test"}})), "variables", "other.test")
	got(b.Job(ctx, b.app, steered, catalog.RunOptions{Variables: map[string]string{"SITE": "https://staging.test"}}))(t)
}
