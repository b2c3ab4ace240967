package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/pflag"

	"approxima/internal/demo"
	"approxima/internal/journey"
)

type runFlags struct {
	engineFlags
	remote            remoteFlags
	series            seriesFlags
	wait              waitFlags
	agent             agentFlag
	shard             shardFlag
	lock, fresh       bool
	json, junit, html string
	demo              bool
	shop              demo.Options
	// isExploring says that the journeys are not yet those of their files.
	isExploring bool
	// isSingle says that a test manager asked for this one file.
	isSingle bool
	watch    bool
	// unread are the flags whose variables do not apply.
	unread []string
}

func (f *runFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	f.variableFlags.register(flags)
	f.engineFlags.register(flags)
	flags.StringVar(&f.agent.typed, "agent", "", "`VERSION` of the journey agent, such as v2, or a folder of prompts (default: the built-in stable one)")
	flags.BoolVar(&f.lock, "lock", false, "write the recordings of each journey that passes to NAME.lock.yaml beside it")
	flags.BoolVar(&f.fresh, "fresh", false, "ignore recordings")
	f.registerReports(flags)
	flags.BoolVar(&f.demo, "demo", false, "run the built-in shop's journeys, in place of PATH and --url")
	flags.BoolVar(&f.shop.Redesign, "demo-redesign", false, "--demo, with the shop redesigned")
	flags.BoolVar(&f.shop.Bugs, "demo-bugs", false, "--demo, with bugs planted in the shop")
	f.remote.register(flags)
}

// registerSeries adds the flags that explore does not share.
func (f *runFlags) registerSeries(flags *pflag.FlagSet) {
	f.series.register(flags)
	flags.StringVar(&f.shard.typed, "shard", "", "run only one `PART` of the journeys, such as 2/8; merge joins the reports")
	f.wait.register(flags)
	flags.BoolVar(&f.watch, "watch", false, "keep running: rerun a journey when it, or a file that it uses, is saved")
}

// complete fills in what the flags imply, and reports all that is wrong with them. It returns the arguments that are paths.
func (f *runFlags) complete(ctx context.Context, flags *pflag.FlagSet, arguments []string) ([]string, error) {
	if err := applyEnvironment(flags, f.unread...); err != nil {
		return nil, err
	}
	paths, err := f.wait.complete(flags, arguments)
	faults := []error{err, f.engineFlags.complete(), f.series.complete()}
	refuse := func(message string) { faults = append(faults, errors.New(message)) }

	f.demo = f.demo || f.shop.Redesign || f.shop.Bugs
	namesNothing := len(paths) == 0 && !f.demo
	narrowsProject := len(f.series.tags) > 0 || f.series.failed
	// APPROXIMA_SERVER alone does not take over a run of files.
	f.remote.wanted = flags.Changed("server") || flags.Changed("app") || f.remote.server != "" && namesNothing && (f.remote.suite != "" || !narrowsProject)
	switch {
	case f.demo && !f.remote.wanted && (len(paths) > 0 || flags.Changed("url") || flags.Changed("env")):
		refuse("--demo brings its own app and journeys. Leave out PATH, --url and --env")
	case namesNothing && !f.remote.wanted && f.remote.suite == "" && !narrowsProject:
		refuse("nothing to run. Name a journey file or a folder of them, or try: approxima run --demo")
	case flags.Changed("url") && f.url == "":
		// An unset shell variable must not send the run to the default environment.
		refuse("--url is empty. Give the app's address, such as http://localhost:3000")
	case flags.Changed("env") && f.environment == "":
		refuse("--env is empty. Name an environment of approxima.yaml")
	case flags.Changed("suite") && f.remote.suite == "":
		refuse("--suite is empty. Name a suite, or leave it out")
	case f.lock && f.series.Repeat > 1 && !f.remote.wanted:
		refuse("--lock writes what one run recorded, so it does not go with --repeat. Leave out one of them")
	case flags.Changed("agent") && f.agent.typed == "":
		refuse("--agent is empty. Name a version, such as v2, or leave it out")
	}
	faults = append(faults, f.refuseBesideWatch(), f.completeShard(flags))
	if f.remote.wanted {
		return paths, errors.Join(append(faults, f.completeRemote(flags, paths))...)
	}
	faults = append(faults, f.agent.find(ctx, f.data))
	f.config.Model = cmp.Or(f.config.Model, f.agent.version.Model)
	if mode := journey.Mode(f.mode); mode != journey.ModeOffline {
		faults = append(faults, f.connect(flags, mode))
	}
	if f.demo && f.lock && flags.Changed("lock") {
		refuse("--lock writes beside journey files, and those of --demo are built in")
	}
	f.lock = f.lock && !f.demo
	return paths, errors.Join(faults...)
}
