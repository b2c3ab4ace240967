package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"
	_ "time/tzdata" // --timezone is checked alike on machines that have no database of zones.

	"github.com/spf13/pflag"
	"golang.org/x/text/language"

	"approxima/browser"
	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/secret"
)

const (
	maxWorkers = 64
	maxTimeout = time.Hour
)

// engineFlags are the flags that run and serve share.
type engineFlags struct {
	variableFlags
	modelFlags
	strict       bool
	allowedHosts []string
	allowScripts bool
	fence        string
	inbox        string
	data, s3     string
	mode         string
	timeout      time.Duration
	workers      int
	// hasFleet says that other machines run journeys, so that this one need not.
	hasFleet bool
	browser  browser.Options
	viewport string
	device   journey.Device
}

// register leaves the variableFlags to the command.
func (f *engineFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.mode, "mode", string(journey.ModeAuto), "`MODE` is auto, offline (never call a model) or model (the model does every step)")
	f.modelFlags.register(flags)
	flags.BoolVar(&f.strict, "strict", false, "fail a step that would need healing")
	flags.StringArrayVar(&f.allowedHosts, "allow-host", nil, "another `HOST` that the model may open and secrets may be typed on; repeatable")
	flags.BoolVar(&f.allowScripts, "allow-scripts", false, "let journeys run scripts on this machine and open its files")
	flags.StringVar(&f.inbox, "inbox", "", "catch the app's email on a loopback `HOST:PORT`, such as 127.0.0.1:1025")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Second, "`TIME` that one step waits for its element or its expectation")
	flags.IntVar(&f.workers, "workers", min(runtime.GOMAXPROCS(0), 4), "run `N` journeys at once")
	registerBrowser(flags, &f.browser)
	flags.StringVar(&f.viewport, "viewport", "desktop", "`SCREEN` is desktop (1280×720) or mobile (390×844, with touch)")
	flags.StringVar(&f.device.Locale, "locale", "", "the browser's language `TAG`, such as de-DE")
	flags.StringVar(&f.device.Timezone, "timezone", "", "the browser's time `ZONE`, such as Europe/Paris")
	flags.StringVar(&f.data, "data", "", dataUsage)
	flags.StringVar(&f.s3, "s3", "", s3Usage)
}

// complete reports all that is wrong with the flags. It sets up no model.
func (f *engineFlags) complete() error {
	faults := []error{f.modelFlags.complete(), checkBrowser(f.browser), checkMode(f.mode), checkTime("timeout", f.timeout)}
	refuse := func(format string, values ...any) { faults = append(faults, fmt.Errorf(format, values...)) }
	if f.inbox != "" {
		faults = append(faults, inbox.CheckAddress(f.inbox))
	}
	if f.workers < 0 || f.workers == 0 && !f.hasFleet || f.workers > maxWorkers {
		refuse("--workers %d is out of range. Give a number from 1 to %d, or 0 to a server with --nats", f.workers, maxWorkers)
	}
	if f.device.Mobile = f.viewport == "mobile"; !f.device.Mobile && f.viewport != "desktop" {
		refuse("--viewport %q is not desktop or mobile", f.viewport)
	}
	if typed := f.device.Locale; typed != "" {
		tag, err := language.Parse(typed)
		if f.device.Locale = tag.String(); err != nil || tag == language.Und {
			refuse("--locale %q is unknown. Use a language tag such as en-GB or de", typed)
		}
	}
	if _, err := time.LoadLocation(f.device.Timezone); err != nil || f.device.Timezone == "Local" {
		refuse("--timezone %q is unknown. Use an IANA name such as Europe/Paris or UTC", f.device.Timezone)
	}
	return errors.Join(faults...)
}

func checkMode(typed string) error {
	switch journey.Mode(typed) {
	case journey.ModeAuto, journey.ModeOffline, journey.ModeModel:
		return nil
	}
	return fmt.Errorf("--mode %q is not auto, offline or model", typed)
}

// configure gives job the settings of this run, where its journey has none of its own.
func (f *engineFlags) configure(job *journey.Job) {
	job.Timeout, job.Mode, job.Strict = f.timeout, journey.Mode(f.mode), f.strict
	job.AllowScripts, job.Inbox = f.allowScripts, cmp.Or(f.inbox, job.Inbox)
	job.Fence = f.fence
	job.Journey.Limits = job.Journey.Limits.Or(f.limits)
	device := &job.Journey.Device
	device.Mobile = device.Mobile || f.device.Mobile && !device.Desktop
	device.Locale = cmp.Or(device.Locale, f.device.Locale)
	device.Timezone = cmp.Or(device.Timezone, f.device.Timezone)
}

// loadOptions are those with which journeys are read to be run.
func (f *engineFlags) loadOptions(redactor *secret.Redactor) (project.Options, error) {
	options, err := f.options(redactor)
	options.AllowedHosts, options.Limits, options.Browser = commaLists(f.allowedHosts), f.givenLimits(), f.browser.Path
	return options, err
}
