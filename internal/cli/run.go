package cli

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"approxima/agent"
	"approxima/internal/demo"
	"approxima/internal/heal"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
	"approxima/internal/report"
	"approxima/internal/runner"
)

func (p *program) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run [flags] PATH...",
		Short: "Run journeys in a real browser",
		Long: `Run runs journey files, or every journey under a folder, in a real browser.
With --server it has an approxima serve run one of its suites instead.

Each flag has a variable, such as APPROXIMA_URL for --url and APPROXIMA_ENV_FILE
for --env-file. A flag wins over its variable, and a journey's own locale, time
zone, viewport and limits win over both.

Exit codes:
  0  every journey passed, apart from any in quarantine
  1  at least one failed: the app did not do what a step says
  2  none failed, but one has no verdict, as when the app is unreachable
  3  bad flags or files, or nothing to run; no journey ran`,
		Example: `  approxima run --demo
  approxima run --demo-bugs --html report.html
  approxima run --url http://localhost:3000 journeys
  approxima run --url http://localhost:3000 --model anthropic --lock journeys
  approxima run --env staging --secret PASSWORD --junit junit.xml journeys
  approxima run --url http://localhost:3000 --headed --var COUPON=SPRING buy.yaml
  approxima run --suite Smoke --url "$PREVIEW" --wait-for-url --retries 1
  approxima run --failed --repeat 10
  approxima run --shard 2/8 --json shard-2.json journeys
  approxima run --watch journeys
  approxima run --server http://127.0.0.1:8787 --suite Smoke --junit junit.xml`,
		RunE: func(command *cobra.Command, arguments []string) error {
			paths, err := f.complete(command.Context(), command.Flags(), arguments)
			switch {
			case err != nil:
			case f.watch:
				return p.watch(command.Context(), f, paths)
			case f.remote.wanted:
				err = p.runRemotely(command.Context(), f)
			default:
				err = p.run(command.Context(), f, paths)
			}
			if onGitHub() {
				p.tellGitHub(f, err)
			}
			return err
		},
	}
	f.register(command.Flags())
	f.registerSeries(command.Flags())
	return command
}

func (p *program) run(ctx context.Context, f runFlags, paths []string) error {
	if f.demo {
		url, stop, err := demo.Serve(f.shop)
		if err != nil {
			return err
		}
		defer stop()
		f.url, f.environment, f.project = url, "", ""
	}
	if err := p.noteCopies(f.variableFlags, paths, f.lock); err != nil {
		return err
	}
	jobs, err := p.chosenJobs(ctx, f, paths)
	if err != nil {
		return err
	}
	if f.shard.part != nil {
		return p.runShard(ctx, f, jobs, paths)
	}
	return p.runChosen(ctx, f, jobs, paths)
}

// runChosen runs the jobs that were read from paths.
func (p *program) runChosen(ctx context.Context, f runFlags, jobs []journey.Job, paths []string) error {
	addresses, err := f.wait.addresses(jobs)
	if err != nil {
		return err
	}
	stopCatching, err := catchMail(inboxesOf(jobs)...)
	if err != nil {
		return err
	}
	defer stopCatching()
	data, err := p.openDataWithBucket(ctx, f.data, f.s3)
	if err != nil {
		return err
	}
	defer p.closeData(data)

	ctx, stop := untilInterrupted(ctx)
	defer stop()

	var results []journey.Result
	outputs, err := openOutputs(f.reports(&results, data.artifacts.Path, data.artifacts.Read), slices.Concat(paths, f.envFiles))
	if err != nil {
		return err
	}
	if err := f.agent.take(ctx, data, jobs); err != nil {
		return errors.Join(err, writeOutputs(outputs))
	}
	p.warnOfOrdinarySecrets(jobs)
	p.warnOfUnknownPrice(f.model)
	if err := heal.LoadDismissed(ctx, jobs, data.store); err != nil {
		p.say("warning", err)
	}
	p.noteUnsettled(ctx, f, data, jobs, nil)
	jobs = f.series.Repeated(jobs)
	if err := p.awaitAll(ctx, f.wait.patience, addresses); err != nil {
		results = unstarted(jobs, err)
		p.conclude(results, errors.Join(err, writeOutputs(outputs)))
		return nil
	}
	results, changes := p.runJobs(ctx, f, data, jobs)
	p.noteUnsettled(ctx, f, data, jobs, results)
	p.markLatest(ctx, f, data, jobs, results)

	unwritten := writeOutputs(outputs)
	if f.lock {
		unwritten = errors.Join(unwritten, p.writeLocks(ctx, f, data, jobs, results, changes))
	}
	p.conclude(results, unwritten)
	return nil
}

// conclude sets the exit code, which a fault keeps from being a pass.
func (p *program) conclude(results []journey.Result, fault error) {
	if p.results = results; fault != nil {
		p.say("error", fault)
	}
	switch overall := journey.Overall(results); {
	case overall == journey.Failed:
		p.exitCode = exitFailed
	case overall == journey.Passed && fault == nil:
		p.exitCode = exitPassed
	default:
		p.exitCode = exitNoVerdict
	}
}

// loadJobs reports every problem of every file at once.
func (p *program) loadJobs(f runFlags, paths []string) ([]journey.Job, error) {
	options, err := f.loadOptions(p.redactor)
	if err != nil {
		return nil, err
	}
	options.Suite, options.Tags = f.remote.suite, f.series.tags
	var jobs []journey.Job
	if f.demo {
		jobs, err = project.LoadFS(demo.Journeys(), options)
	} else {
		options.Warn = p.warn
		jobs, err = project.Load(paths, options)
	}
	p.learnSecrets(jobs)
	if err == nil && !slices.ContainsFunc(jobs, func(job journey.Job) bool { return job.Journey.Skip() == "" }) {
		err = errors.New("nothing to run: every journey is disabled or has no steps")
	}
	faults := []error{err}
	for i, job := range jobs {
		faults = append(faults, reading.CheckUse(job, true))
		f.configure(&jobs[i])
		faults = append(faults, reading.CheckScripts(jobs[i]))
		// Quarantine would report a failure to a test manager as exit code 0.
		jobs[i].Journey.Quarantined = job.Journey.Quarantined && !f.isSingle
	}
	if i := slices.IndexFunc(jobs, project.NeedsBaseURL); i >= 0 {
		faults = append(faults, project.Problem{
			File: jobs[i].Journey.File, Cause: "the app's address is not known",
			Suggestion: "Give it with --url, as an environment in approxima.yaml, or as the journey's start",
		})
	}
	return jobs, errors.Join(faults...)
}

// runJobs shows progress, and returns once a browser of its own has closed. With the
// results come the changes that each journey made to its recordings.
func (p *program) runJobs(ctx context.Context, f runFlags, data dataFolder, jobs []journey.Job) ([]journey.Result, []journey.Recorded) {
	// Warnings wait until the end, where live progress cannot draw over them.
	var mutex sync.Mutex
	var warnings []string
	progress := report.NewProgress(p.stdout, isTerminal(p.stdout), len(jobs), data.artifacts.Path)
	host := p.warm
	if host == nil {
		host = runner.New(runner.Options{Browser: f.browser, Workers: f.workers})
		defer host.Close()
	}
	r := host.With(runner.Options{
		Workers: f.workers, Store: data.store, Artifacts: data.artifacts,
		Workspace: data.workspace(), Owner: f.owner, Fresh: f.fresh, Series: f.series.Series, Model: f.model, Budget: agent.NewBudget(f.runCostLimit),
		OnWait: progress.Waiting,
		Warn: func(message string) {
			mutex.Lock()
			defer mutex.Unlock()
			warnings = append(warnings, message)
		},
	})

	start := time.Now()
	progress.NameData(f.data)
	changes := make([]journey.Recorded, len(jobs))
	results := r.Run(ctx, jobs, func(index int, event journey.Event) {
		if recorded, ok := event.(journey.Recorded); ok {
			changes[index] = recorded
		}
		progress.Event(index, event)
		if p.hear != nil {
			p.hear(index, event)
		}
	})
	progress.Finish(results, time.Since(start))
	for _, message := range warnings {
		p.warn(message)
	}
	if ctx.Err() != nil {
		p.warn("the run was interrupted")
	}
	return results, changes
}
