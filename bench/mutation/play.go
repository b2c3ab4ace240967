package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/goccy/go-yaml"
)

// player runs trials through the built program, as a user would.
type player struct {
	program, folder string
	workers         int
	timeout         time.Duration
}

// reported is a journey of the JSON report.
type reported struct {
	Name, Status, Reason string
	Steps                []reportedStep
}

type reportedStep struct{ By, Status string }

// played is a trial with Approxima's word on it, and the server's.
type played struct {
	trial
	reported
	seen   sighting
	folder string
}

func (p played) finding() finding {
	seen := p.seen
	// A journey that ended before the broken step gets no credit for catching it.
	if p.Breaks && p.ofRequest() == nil && p.Steps[p.course.sentenceOf(p.Place, p.form)].Status == "skipped" {
		seen.tookEffect = false
	}
	return judge(p.Breaks, p.Status, p.course.unchanged, seen)
}

// play runs the trials in one process. Each has an app, a port and a project of its own.
func (p player) play(ctx context.Context, trials []trial, flags ...string) ([]played, error) {
	folder, err := os.MkdirTemp(p.folder, "run")
	if err != nil {
		return nil, err
	}
	results, stages := make([]played, len(trials)), make([]*stage, len(trials))
	for i, t := range trials {
		isRedesign := t.Variant == redesign.Variant
		site, err := newSite(t.course.Site, isRedesign)
		if err != nil {
			return nil, err
		}
		stages[i] = &stage{course: t.course, mutation: t.mutation, site: site, seen: sighting{tookEffect: isRedesign}}
		server := httptest.NewServer(stages[i])
		defer server.Close()
		results[i] = played{trial: t, folder: filepath.Join(folder, "journeys", fmt.Sprintf("%04d", i))}
		if err := t.write(results[i].folder, server.URL); err != nil {
			return nil, err
		}
	}
	reportFile := filepath.Join(folder, "report.json")
	output, runErr := exec.CommandContext(ctx, p.program, slices.Concat([]string{
		"run", filepath.Join(folder, "journeys"), "--data", filepath.Join(folder, "data"), "--json", reportFile,
		"--workers", strconv.Itoa(p.workers), "--timeout", p.timeout.String(),
	}, flags)...).CombinedOutput()
	var report struct{ Journeys []reported }
	content, err := os.ReadFile(reportFile)
	if err := cmp.Or(ctx.Err(), err, json.Unmarshal(content, &report)); err != nil || len(report.Journeys) != len(trials) {
		return nil, fmt.Errorf("approxima run gave no full report: %w\n%s", errors.Join(runErr, err), output)
	}
	for i := range results {
		results[i].reported, results[i].seen = report.Journeys[i], stages[i].sighting()
		if results[i].Name != trials[i].id() {
			return nil, fmt.Errorf("the report has %s in place of %s", results[i].Name, trials[i].id())
		}
	}
	return results, nil
}

const lockFile = "journey.lock.yaml"

func (t trial) write(folder, address string) error {
	project, projectErr := yaml.Marshal(object{"environments": object{"local": object{"url": address}}, "variables": object{"PASSWORD": "warm-light-42"}})
	journey, journeyErr := yaml.Marshal(object{"name": t.id(), "start": cmp.Or(t.course.Start, "/"), "steps": t.course.sentences(t.form)})
	files := map[string][]byte{"approxima.yaml": project, "journey.yaml": journey}
	if t.form == recorded && t.course.lock != nil {
		files[lockFile] = t.course.lock
	}
	err := errors.Join(projectErr, journeyErr, os.MkdirAll(folder, 0o700))
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	return err
}
