package cli

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWorkersAndTheirServersRefuseBadFlags(t *testing.T) {
	t.Parallel()
	// Every line has a fault, so nothing is connected to.
	const nats = " --nats nats://ann:hunter%2Dtwo@127.0.0.1:1 "
	for line, wanted := range map[string][]string{
		"worker":                             {"needs --nats"},
		"worker journeys":                    {"takes only flags"},
		"worker --nats ann:hunter/two@host":  {"cannot be read"},
		"worker" + nats + "--name server":    {"inside the server"},
		"worker" + nats + "--nats-cert a":    {"--nats-key"},
		"worker" + nats + "--browser ./none": {"no browser can be started at ./none"},
		"worker" + nats + "--label eu,a.b --label hunter-two. --workers 0":                       {`"a.b" cannot be a label`, "$NATS_PASSWORD", "--workers 0 is out of range"},
		"worker" + nats + "--browser ws://127.0.0.1:1/?token=hunter-three --label hunter-three.": {"$BROWSER_KEY"},
		"serve" + nats + "--browser ./none":                                                      {"leave all runs to other machines"},
		"serve --workers 0":                                                                      {"0 to a server with --nats"},
		"serve --nats-ca a.pem --worker-timeout 5s":                                              {"--nats-ca does nothing", "--worker-timeout does nothing"},
		"serve" + nats + "--worker-timeout 10ms --workers -1 --nats-prefix a.b":                  {"10ms is out of range", "-1 is out of range", `prefix "a.b"`},
	} {
		var output strings.Builder
		code := Main(strings.Fields(line), &output, &output)
		for _, text := range wanted {
			if said := output.String(); code != exitBadInput || !strings.Contains(said, text) || strings.Contains(said, "hunter") {
				t.Errorf("%s: exit code %d, want %q in %s", line, code, text, said)
			}
		}
	}
}

func TestASpoolIsInheritedUntilNothingWaitsInIt(t *testing.T) {
	t.Parallel()
	data, log := t.TempDir(), slog.New(slog.DiscardHandler)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	first, err := claimSpool(data)
	must(err)
	second, err := claimSpool(data)
	must(err)
	picture := filepath.Join(first.path, "0001.jpg")
	must(os.WriteFile(picture, []byte("unsent"), 0o600))
	second.release(log)
	first.release(log)
	if _, err := os.Stat(second.path); err == nil {
		t.Error("an empty spool was left")
	}
	heir, err := claimSpool(data)
	must(err)
	if _, err := os.Stat(picture); err != nil || heir.path != first.path {
		t.Errorf("%s did not inherit %s: %v", heir.path, picture, err)
	}
	must(os.Chtimes(picture, time.Time{}, time.Now().Add(-spoolPatience-time.Hour)))
	heir.release(log)
	if _, err := os.Stat(heir.path); err == nil {
		t.Error("a spool with only an old file was left")
	}
}

func TestARunningWorkerDropsWhatHasWaitedTooLong(t *testing.T) {
	t.Parallel()
	s, ticks := spool{path: t.TempDir()}, make(chan time.Time)
	for name, age := range map[string]time.Duration{"old.jpg": spoolPatience + time.Hour, "new.jpg": time.Hour} {
		path := filepath.Join(s.path, name)
		if err := errors.Join(os.WriteFile(path, []byte("unsent"), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	go s.expireAt(t.Context(), ticks)
	ticks <- time.Now()
	ticks <- time.Now() // It is taken once the first is done with.
	if left, err := os.ReadDir(s.path); err != nil || len(left) != 1 || left[0].Name() != "new.jpg" {
		t.Errorf("it holds %v, %v", left, err)
	}
}
