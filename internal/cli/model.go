package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/llm"
	"approxima/internal/project"
)

const defaultRunCostLimit = "20"

// modelFlags choose the model and bound what it may spend.
type modelFlags struct {
	// typed holds the flags' values until complete has read them.
	typed struct{ model, url, price, time, turns, cost, runCost string }

	flags *pflag.FlagSet

	config llm.Config
	// model is nil when there is none.
	model        llm.Model
	limits       journey.Limits
	runCostLimit float64
}

func (f *modelFlags) register(flags *pflag.FlagSet) {
	f.flags = flags
	typed, usual := &f.typed, journey.DefaultLimits
	registerModel(flags, &typed.model, &typed.url)
	flags.StringVar(&typed.price, "price", "", "the model's `INPUT/CACHED/OUTPUT` price in USD per million tokens, such as 2/0.10/10")
	flags.StringVar(&typed.time, "time-limit", fmt.Sprintf("%gm", usual.Time.Minutes()), "`TIME` that one journey may take, from 1m to 60m")
	flags.StringVar(&typed.turns, "turn-limit", fmt.Sprint(usual.Turns), "one journey may call the model `N` times")
	flags.StringVar(&typed.cost, "cost-limit", fmt.Sprint(usual.Cost), "`USD` that one journey may spend on the model")
	flags.StringVar(&typed.runCost, "run-cost-limit", defaultRunCostLimit, "`USD` that all journeys together may spend on the model")
}

func registerModel(flags *pflag.FlagSet, model, url *string) {
	flags.StringVar(model, "model", "", "`PROVIDER/NAME`, of openai, anthropic, gemini or local (default: that of the provider whose key is set)")
	flags.StringVar(url, "model-url", "", "the provider's base `URL`, such as http://127.0.0.1:8080/v1")
}

func (f *modelFlags) complete() error {
	f.config = llm.Config{Model: f.typed.model, BaseURL: f.typed.url, Getenv: os.Getenv}
	faults := []error{
		parseFlag("time-limit", f.typed.time, project.ParseTimeLimit, &f.limits.Time),
		parseFlag("turn-limit", f.typed.turns, project.ParseTurnLimit, &f.limits.Turns),
		parseFlag("cost-limit", f.typed.cost, project.ParseCostLimit, &f.limits.Cost),
		parseFlag("run-cost-limit", f.typed.runCost, project.ParseCostLimit, &f.runCostLimit),
	}
	if f.typed.price != "" {
		f.config.Price = &llm.Price{}
		faults = append(faults, parseFlag("price:", f.typed.price, llm.ParsePrice, f.config.Price))
	}
	return errors.Join(faults...)
}

// connect sets up the model, which sends nothing yet.
func (f *modelFlags) connect(flags *pflag.FlagSet, mode journey.Mode) error {
	// An unset shell variable must not send pages to whichever provider has a key.
	if err := refuseEmpty(flags, "model", "model-url"); err != nil {
		return err
	}
	model, err := llm.New(f.config)
	switch {
	case err == nil:
		f.model = model
	case !errors.Is(err, llm.ErrNoModel):
		return fmt.Errorf("the model cannot be used: %w", err)
	case mode == journey.ModeModel:
		return errors.New("--mode model needs a model, and none is configured. Set a provider's key, or pass --model")
	case f.config.BaseURL != "":
		return errors.New("--model-url names a server but no model. Add --model local/NAME")
	}
	return nil
}

// givenLimits leaves out the flags' defaults, which must not outrank a project's limits.
func (f *modelFlags) givenLimits() (given journey.Limits) {
	if isGiven(f.flags, "time-limit") {
		given.Time = f.limits.Time
	}
	if isGiven(f.flags, "turn-limit") {
		given.Turns = f.limits.Turns
	}
	if isGiven(f.flags, "cost-limit") {
		given.Cost = f.limits.Cost
	}
	return given
}

func (p *program) warnOfUnknownPrice(model llm.Model) {
	if model != nil && !model.Priced() && !strings.HasPrefix(model.Name(), "local/") {
		p.warn("the price of " + model.Name() + " is unknown, so no cost limit applies. Give it with --price INPUT/CACHED/OUTPUT")
	}
}
