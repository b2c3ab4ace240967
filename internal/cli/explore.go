package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
)

type exploreFlags struct {
	runFlags
	output, name, start, expect string
	force                       bool
	// replaced is what the output held at the start.
	replaced []byte
}

func (p *program) exploreCommand() *cobra.Command {
	var f exploreFlags
	command := &cobra.Command{
		Use:   "explore [flags] GOAL",
		Short: "Have a model find the steps to a goal, and write them as a journey",
		Long: `Explore has a model pursue a goal in a real browser, and writes its way down as
steps. It then validates them in a fresh browser, with no help from the model.
So it acts on the app twice.

GOAL is a sentence in quotes, or the file of a journey that has a goal. Skills,
variables and environments come from the project around the file that is written,
or else around that journey's file or the working folder.

Exit codes:
  0  the steps were found, and passed their validation
  1  the goal was not reached and nothing is written, or the steps did not pass
     and are written as a disabled draft
  2  no verdict: there is no model, a limit was reached, or the app is unreachable
  3  bad flags or files; nothing ran`,
		Example: `  approxima explore --url http://localhost:3000 "Sign up and create a project" -o journeys/first-project.yaml
  approxima explore --env staging --start /shop --expect 'The cart shows "1 item"' "Put a lamp in the cart"
  approxima explore --force journeys/invite.yaml -o journeys/invite.yaml`,
		RunE: func(command *cobra.Command, goals []string) error {
			if err := f.complete(command.Flags(), goals); err != nil {
				return err
			}
			return p.explore(command.Context(), f, goals[0])
		},
	}
	f.register(command.Flags())
	return command
}

func (f *exploreFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write the journey to `FILE` (default: print it)")
	flags.BoolVar(&f.force, "force", false, "replace the file if it exists")
	flags.StringVar(&f.name, "name", "", "the journey's `NAME` (default: that of its file)")
	flags.StringVar(&f.start, "start", "", "`PATH` of the first page (default: the base address)")
	flags.StringVar(&f.expect, "expect", "", "a closing `CHECK` of your own, which must hold too")
	var all pflag.FlagSet
	f.runFlags.register(&all)
	all.VisitAll(func(flag *pflag.Flag) {
		isUnfit := slices.Contains([]string{"mode", "strict", "inbox", "workers", "lock", "fresh", "server", "suite", "app"}, flag.Name)
		if !isUnfit && !strings.HasPrefix(flag.Name, "demo") {
			flags.AddFlag(flag)
		}
	})
}

func (f *exploreFlags) complete(flags *pflag.FlagSet, goals []string) error {
	if len(goals) != 1 || strings.TrimSpace(goals[0]) == "" {
		return errors.New(`give one goal, in quotes, as in: approxima explore --url http://localhost:3000 "Sign up and create a project" -o first-project.yaml`)
	}
	if err := applyEnvironment(flags, "output", "force", "name", "start", "expect"); err != nil {
		return err
	}
	faults := []error{f.engineFlags.complete(), f.connect(flags, journey.ModeAuto), refuseEmpty(flags, "url", "env", "output")}
	f.fresh, f.isExploring = true, true
	return errors.Join(faults...)
}

// document is the journey to explore, and the file whose project it belongs to.
func (f *exploreFlags) document(goal string) (document catalog.Document, file string, err error) {
	document, file = catalog.Document{Goal: goal}, cmp.Or(f.output, "journey.yaml")
	text, unread := os.ReadFile(goal)
	if project.IsYAML(goal) && (unread == nil || !strings.Contains(goal, " ")) {
		if unread != nil {
			return document, file, unread
		}
		if document, err = project.ReadDocument(goal, text); err != nil {
			return document, file, err
		}
		if file, document.Disabled = cmp.Or(f.output, goal), false; document.Goal == "" {
			return document, file, fmt.Errorf("%s has no goal to explore. Run it with: approxima run", goal)
		}
	}
	document.Name, document.Start, document.Expect = cmp.Or(f.name, document.Name), cmp.Or(f.start, document.Start), cmp.Or(f.expect, document.Expect)
	document, invalid := project.CheckDocument(document)
	if invalid != nil {
		return document, file, invalid
	}
	return document, file, nil
}

// jobOf loads a document as if it lay in file. passwords are further secrets.
func (p *program) jobOf(f exploreFlags, document catalog.Document, file string, passwords map[string]string) (journey.Job, error) {
	options, err := f.loadOptions(p.redactor)
	if err != nil {
		return journey.Job{}, err
	}
	job, err := project.LoadText(file, project.RenderDocument(document), options)
	if err != nil {
		return job, err
	}
	maps.Copy(job.Variables, passwords)
	job.Secrets = slices.AppendSeq(job.Secrets, maps.Keys(passwords))
	p.learnSecrets([]journey.Job{job})
	if f.configure(&job); project.NeedsBaseURL(job) {
		return job, errors.New("the app's address is not known. Give it with --url, or as an environment in approxima.yaml")
	}
	return job, reading.CheckUse(job, true)
}

func (p *program) explore(ctx context.Context, f exploreFlags, goal string) error {
	document, file, err := f.document(goal)
	if err == nil {
		err = f.checkOutput()
	}
	if err != nil {
		return err
	}
	job, err := p.jobOf(f, document, file, nil)
	if problem, isPlaced := errors.AsType[project.Problem](err); isPlaced && problem.File == file && goal != file {
		// There is no such file yet to point into.
		problem.File, problem.Line = "", 0
		return problem
	} else if err != nil {
		return err
	}
	if f.model == nil {
		p.conclude(nil, errors.New("a goal needs a model, and none is configured. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or pass --model local/NAME --model-url URL"))
		return nil
	}
	data, err := p.openDataWithBucket(ctx, f.data, f.s3)
	if err != nil {
		return err
	}
	defer p.closeData(data)
	ctx, stop := untilInterrupted(ctx)
	defer stop()

	var results []journey.Result
	outputs, err := openOutputs(f.reports(&results, data.artifacts.Path, data.artifacts.Read), f.envFiles)
	if err != nil {
		return err
	}
	p.warnOfOrdinarySecrets([]journey.Job{job})
	p.warnOfUnknownPrice(f.model)
	// A journey that is printed has the standard output to itself.
	teller := *p
	if f.output == "" {
		teller.stdout = p.stderr
	}
	results, _ = teller.runJobs(ctx, f.runFlags, data, []journey.Job{job})
	if !results[0].Discovery.Found() {
		fmt.Fprintln(teller.stdout, "\nThe goal was not reached, so nothing is written.")
		p.conclude(results, writeOutputs(outputs))
		return nil
	}

	fmt.Fprint(teller.stdout, "\nValidating these steps in a fresh browser, with no help from the model.\n\n")
	found := teller.validate(ctx, f, data, document, file, results[0])
	results = append(results, found.validation)
	unwritten := errors.Join(writeOutputs(outputs), p.deliver(f, found, teller.stdout))
	if p.conclude(results, unwritten); found.validation.Status != journey.Passed {
		p.exitCode = exitFailed
	}
	return nil
}

func (p *program) validate(ctx context.Context, f exploreFlags, data dataFolder, goal catalog.Document, file string, exploration journey.Result) finding {
	passwords := map[string]string{}
	for name, span := range exploration.Discovery.Passwords {
		passwords[name] = goal.Goal[span[0]:span[1]]
	}
	found := finding{document: goal.WithStepsOf(exploration), passwords: slices.Sorted(maps.Keys(passwords))}
	job, err := p.jobOf(f, found.document, file, passwords)
	job = job.ToValidate(exploration.Discovery.Recordings)
	found.job = job
	job.Journey.Name = exploration.Name + " (validation)"
	if err != nil {
		found.validation = journey.Unstarted(job.Journey, journey.Indeterminate, "The validation could not start: "+p.redactor.Redact(err.Error()))
		return found
	}
	results, _ := p.runJobs(ctx, f.runFlags, data, []journey.Job{job})
	found.validation = results[0]
	return found
}
