//go:build services && unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"
)

// soonLost leaves a busy machine some room for late heartbeats.
const soonLost = "--worker-timeout=3s"

func TestServiceAKilledWorkersRunStartsAgainOnlyIfItHadNotActed(t *testing.T) {
	f := newFarm(t)
	f.startServer(soonLost)
	doomed := f.startWorker("doomed")
	early, _ := f.orderHeldAt("open", "early")
	late, _ := f.orderHeldAt("buy", "late")
	f.startWorker("heir")
	doomed.end(os.Kill)

	f.hasPictures(f.ends(early, "passed"))
	if reason := f.ends(late, "indeterminate").Get("reason").Str; !strings.Contains(reason, "worker") {
		t.Errorf("the reason is %q", reason)
	}
	f.ends(f.order("next"), "passed")
	f.received("early", 2, 1, 1)
	f.received("late", 1, 1, 0)
}

func TestServiceAWorkerThatWakesTooLateChangesNothing(t *testing.T) {
	f := newFarm(t)
	f.startServer(soonLost)
	sleeper := f.startWorker("sleeper")
	early, releaseEarly := f.orderHeldAt("open", "early")
	late, releaseLate := f.orderHeldAt("buy", "late")
	heir := f.startWorker("heir")
	sleeper.signal(syscall.SIGSTOP)
	// Its browser is awake, so both pages stand ready for their next click.
	releaseEarly()
	releaseLate()
	results := map[string]string{early: f.ends(early, "passed").Raw, late: f.ends(late, "indeterminate").Raw}
	heir.end(syscall.SIGTERM)

	sleeper.signal(syscall.SIGCONT)
	f.ends(f.order("next"), "passed")
	sleeper.signal(syscall.SIGTERM)
	sleeper.exits(exitPassed, "worker stopped")
	f.received("early", 2, 1, 1)
	f.received("late", 1, 1, 0)
	for run, before := range results {
		if after := f.server.call("GET "+run, "").Raw; after != before {
			t.Errorf("the result was\n%s\nand is now\n%s", before, after)
		}
	}
}

// outlasts has one run held before its first action, one after it and one queued, while outage takes something away.
func (f *farm) outlasts(outage func(meanwhile func())) {
	f.startServer(soonLost)
	f.startWorker("steady")
	early, releaseEarly := f.orderHeldAt("open", "early")
	late, releaseLate := f.orderHeldAt("confirm", "late")
	queued := f.order("queued")
	outage(func() {
		releaseEarly()
		releaseLate()
		f.eventually("the pages", func() bool { return f.till.count("/seen/early") > 0 && f.till.count("/seen/late") > 2 })
		f.received("early", 1, 0, 0)
	})
	for name, run := range map[string]string{"early": early, "late": late, "queued": queued} {
		f.hasPictures(f.ends(run, "passed"))
		f.received(name, 1, 1, 1)
	}
	f.wantJSON(f.server.call("GET /runs", "").Raw, "total", "3")
}

func TestServiceRunsOutlastAKilledNATS(t *testing.T) {
	f := newFarm(t)
	f.outlasts(func(meanwhile func()) {
		f.nats.end(os.Kill)
		meanwhile()
		f.eventually("the server to miss NATS", func() bool { return !f.server.call("GET /workers", "").Get("connected").Bool() })
		f.startNATS()
	})
}

func TestServiceRunsOutlastAKilledServer(t *testing.T) {
	f := newFarm(t)
	f.outlasts(func(meanwhile func()) {
		f.server.end(os.Kill)
		meanwhile()
		f.startServer()
	})
}

func TestServiceAWorkerThatCouldOnlySpoilRunsExits(t *testing.T) {
	f := newFarm(t)
	if err := os.WriteFile(filepath.Join(f.folder, "broken"), []byte("#!/bin/sh\necho libnss3.so is missing >&2\nexit 127\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	f.start("worker", "--nats", f.natsURL(), "--data", "broken-data", "--browser", "./broken").exits(exitBadInput, "libnss3.so is missing")

	// Every release refuses another in this way.
	laterServer, err := nats.Connect(f.natsURL())
	if err != nil {
		t.Fatal(err)
	}
	defer laterServer.Close()
	if _, err := laterServer.Subscribe("approxima.server.beats", func(beat *nats.Msg) {
		_ = beat.Respond(fmt.Appendf(nil, `{"refused": "%s is too old", "leases": 7}`, gjson.GetBytes(beat.Data, "name").Str))
	}); err != nil {
		t.Fatal(err)
	}
	f.start("worker", "--nats", f.natsURL(), "--data", "elder", "--name", "elder").exits(exitBadInput, "refused this worker: elder is too old")
}
