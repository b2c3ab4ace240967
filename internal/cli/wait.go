package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/deployment"
	"approxima/internal/journey"
	"approxima/internal/report"
)

const (
	defaultWait = 5 * time.Minute
	maxWait     = 2 * time.Hour
	// The pauses between requests double from the first to the longest.
	firstProbePause   = 100 * time.Millisecond
	longestProbePause = 2 * time.Second
)

// waitFlags have run await a deployment.
type waitFlags struct {
	// target is a full address, a path under the base address, or empty for that itself.
	target   string
	wanted   bool
	patience time.Duration
}

// errUnready is a deployment that did not come, which leaves the run with no verdict.
var errUnready = errors.New("the app was not ready")

func (f *waitFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.target, "wait-for-url", "", "wait until the base address answers, or the given `URL` or /path")
	flags.Lookup("wait-for-url").NoOptDefVal = "true"
	flags.DurationVar(&f.patience, "wait-timeout", defaultWait, "`TIME` that --wait-for-url waits")
}

func isAddress(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Hostname() != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// complete returns paths without the address that followed the flag, since a flag whose value may be left out takes none after a space.
func (f *waitFlags) complete(flags *pflag.FlagSet, paths []string) ([]string, error) {
	isOn, notBoolean := strconv.ParseBool(f.target)
	if f.wanted = isOn || notBoolean != nil && f.target != ""; notBoolean == nil {
		f.target = ""
	}
	if at := slices.IndexFunc(paths, isAddress); isOn && at >= 0 {
		f.target, paths = paths[at], slices.Delete(slices.Clone(paths), at, at+1)
	}
	switch {
	case flags.Changed("wait-for-url") && notBoolean != nil && f.target == "":
		return paths, errors.New("--wait-for-url= is empty. Give an address, or leave out the = to wait for the base address")
	case f.target != "" && !isAddress(f.target) && !strings.HasPrefix(f.target, "/"):
		return paths, errors.New("--wait-for-url takes an http or https address, or a path such as /healthz. For how long it waits, use --wait-timeout")
	case f.patience <= 0 || f.patience > maxWait:
		return paths, fmt.Errorf("--wait-timeout %s is out of range. Give a time above zero and up to 2h, such as 10m", f.patience)
	case flags.Changed("wait-timeout") && !f.wanted:
		return paths, errors.New("--wait-timeout goes with --wait-for-url. Add that, or leave this out")
	}
	return paths, nil
}

// awaited is an address, with the job whose connection leads there.
type awaited struct {
	address string
	job     journey.Job
}

// addresses has each one once, though several projects may have several.
func (f *waitFlags) addresses(jobs []journey.Job) ([]awaited, error) {
	var all []awaited
	for _, job := range jobs {
		address := f.target
		if !isAddress(address) {
			address = deployment.Under(job.BaseURL, f.target)
		}
		if f.wanted && isAddress(address) && !slices.ContainsFunc(all, func(a awaited) bool { return a.address == address }) {
			all = append(all, awaited{address, job})
		}
	}
	if f.wanted && len(all) == 0 {
		return nil, errors.New("--wait-for-url has no address to wait for. Give one with --url, or as in --wait-for-url=https://example.com")
	}
	return all, nil
}

// awaitAll gives all of the addresses one patience together.
func (p *program) awaitAll(ctx context.Context, patience time.Duration, all []awaited) error {
	start := time.Now()
	for _, each := range all {
		shown, _ := url.Parse(each.address)
		shown.User, shown.RawQuery = nil, ""
		err := p.await(ctx, shown.String(), start, patience, func(ctx context.Context) (deployment.Readiness, error) {
			return deployment.Probe(ctx, each.address, each.job.BaseURL, each.job.Connection), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// awaitRemotely has the server ask, since its browser is the one that must reach the app, and it alone has the
// environment's connection. Only an address that is not under --url is asked from here.
func (p *program) awaitRemotely(ctx context.Context, f runFlags, api *client.Client, suite catalog.Suite) error {
	path, base := f.wait.target, strings.TrimRight(f.url, "/")
	if isAddress(path) {
		if base == "" || path != base && !strings.HasPrefix(path, base+"/") {
			return p.awaitAll(ctx, f.wait.patience, []awaited{{address: path}})
		}
		if path == base {
			path = ""
		}
		path = journey.PathOf(base, path)
	}
	return p.await(ctx, "the app to answer the server", time.Now(), f.wait.patience, func(ctx context.Context) (deployment.Readiness, error) {
		found, err := api.Probe(ctx, suite.ID, catalog.Probe{RunOptions: f.remote.options, Path: path})
		if errors.Is(err, client.ErrUnreachable) {
			return deployment.Readiness{Seen: err.Error()}, nil
		}
		return found, err
	})
}

func (p *program) await(interrupted context.Context, what string, start time.Time, patience time.Duration, probe func(context.Context) (deployment.Readiness, error)) error {
	ctx, cancel := context.WithDeadline(interrupted, start.Add(patience))
	defer cancel()
	fmt.Fprintf(p.stdout, "Waiting up to %s for %s\n", patience, p.line(what))
	seen := "no answer"
	for pause := firstProbePause; ; pause = min(2*pause, longestProbePause) {
		found, err := probe(ctx)
		switch {
		case err != nil:
			return err
		case found.Ready:
			fmt.Fprintf(p.stdout, "Ready after %s: %s\n\n", time.Since(start).Round(100*time.Millisecond), report.OneLine(found.Seen))
			return nil
		case ctx.Err() == nil:
			seen = p.redactor.Redact(found.Seen)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			if interrupted.Err() != nil {
				return fmt.Errorf("%w when the run was interrupted. Last seen: %s", errUnready, seen)
			}
			return fmt.Errorf("%w after %s. Last seen: %s. If it needs longer, raise --wait-timeout", errUnready, patience, seen)
		}
	}
}
