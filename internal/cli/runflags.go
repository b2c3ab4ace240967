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
	agent             agentFlag
	lock, fresh       bool
	json, junit, html string
	demo              bool
	shop              demo.Options
	// isExploring says that the journeys are not yet those of their files.
	isExploring bool
}

func (f *runFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	f.variableFlags.register(flags)
	f.engineFlags.register(flags)
	flags.StringVar(&f.agent.typed, "agent", "", "`VERSION` of the journey agent, such as v2, or a folder of prompts (default: the built-in stable one)")
	flags.BoolVar(&f.lock, "lock", false, "write the recordings of each journey that passes to NAME.lock.yaml beside it")
	flags.BoolVar(&f.fresh, "fresh", false, "ignore recordings")
	flags.StringVar(&f.json, "json", "", "write a JSON report to `FILE`")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit report to `FILE`")
	flags.StringVar(&f.html, "html", "", "write a self-contained HTML report to `FILE`")
	flags.BoolVar(&f.demo, "demo", false, "run the built-in shop's journeys, in place of PATH and --url")
	flags.BoolVar(&f.shop.Redesign, "demo-redesign", false, "--demo, with the shop redesigned")
	flags.BoolVar(&f.shop.Bugs, "demo-bugs", false, "--demo, with bugs planted in the shop")
	f.remote.register(flags)
}

// complete fills in what the flags imply, and reports all that is wrong with them.
func (f *runFlags) complete(ctx context.Context, flags *pflag.FlagSet, paths []string) error {
	if err := applyEnvironment(flags); err != nil {
		return err
	}
	faults := []error{f.engineFlags.complete()}
	refuse := func(message string) { faults = append(faults, errors.New(message)) }

	f.demo = f.demo || f.shop.Redesign || f.shop.Bugs
	// APPROXIMA_SERVER alone does not take over a run of files.
	f.remote.wanted = flags.Changed("server") || flags.Changed("suite") || flags.Changed("app") || f.remote.server != "" && len(paths) == 0 && !f.demo
	switch {
	case f.demo && !f.remote.wanted && (len(paths) > 0 || flags.Changed("url") || flags.Changed("env")):
		refuse("--demo brings its own app and journeys. Leave out PATH, --url and --env")
	case !f.demo && !f.remote.wanted && len(paths) == 0:
		refuse("nothing to run. Name a journey file or a folder of them, or try: approxima run --demo")
	case flags.Changed("url") && f.url == "":
		// An unset shell variable must not send the run to the default environment.
		refuse("--url is empty. Give the app's address, such as http://localhost:3000")
	case flags.Changed("env") && f.environment == "":
		refuse("--env is empty. Name an environment of approxima.yaml")
	case flags.Changed("agent") && f.agent.typed == "":
		refuse("--agent is empty. Name a version, such as v2, or leave it out")
	}
	if f.remote.wanted {
		return errors.Join(append(faults, f.completeRemote(flags, paths))...)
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
	return errors.Join(faults...)
}
