package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/journey"
	"approxima/internal/report"
)

// remoteFlags have run ask a server for one of its suites.
type remoteFlags struct {
	server, suite, app string
	wanted             bool
	// options leave out what was not given, for which the server has its own flags.
	options catalog.RunOptions
}

// remoteFlagNames are the flags of run that go with --server.
var remoteFlagNames = []string{"server", "suite", "app", "url", "env", "var", "mode", "agent", "strict", "fresh", "timeout", "json", "junit", "html", "data", "project",
	"tag", "failed", "fail-fast", "repeat", "retries", "wait-for-url", "wait-timeout", "browser"}

func (f *remoteFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.server, "server", "", "`URL` of an approxima serve, which runs --suite in place of PATH")
	flags.StringVar(&f.suite, "suite", "", "`NAME` of a suite in approxima.yaml, or on --server")
	flags.StringVar(&f.app, "app", "", "`NAME` of the suite's app, if several have such a suite")
}

func (f *runFlags) completeRemote(flags *pflag.FlagSet, paths []string) error {
	var faults []error
	if f.remote.server == "" || f.remote.suite == "" || len(paths) > 0 {
		faults = append(faults, errors.New("--server and --suite go together, in place of PATH, as in: approxima run --server http://127.0.0.1:8787 --suite Smoke"))
	}
	flags.Visit(func(flag *pflag.Flag) {
		if f.remote.server != "" && !slices.Contains(remoteFlagNames, flag.Name) {
			faults = append(faults, fmt.Errorf("--%s does not go with --server, which runs the suite with its own settings. Leave it out", flag.Name))
		}
	})
	f.remote.options = catalog.RunOptions{
		Environment: f.environment, URL: f.url, Fresh: f.fresh, Strict: f.strict, Agent: f.agent.typed,
		OnlyTags: f.series.tags, Failed: f.series.failed, FailFast: f.series.FailFast, Retries: f.series.Retries,
	}
	var err error
	f.remote.options.Browser, err = browserOnServer(f.browser.Path, flags.Changed("browser"))
	faults = append(faults, err)
	if f.series.Repeat > 1 {
		f.remote.options.Repeat = f.series.Repeat
	}
	if isGiven(flags, "mode") {
		f.remote.options.Mode = journey.Mode(f.mode)
	}
	if isGiven(flags, "timeout") {
		f.remote.options.Timeout = f.timeout.String()
	}
	// The server keeps a batch's variables in plain text, and env files tend to hold secrets.
	f.envFiles = nil
	return errors.Join(faults...)
}

func (p *program) runRemotely(ctx context.Context, f runFlags) error {
	given, err := f.options(p.redactor)
	api, unusable := p.client(f.remote.server)
	if err := errors.Join(err, unusable); err != nil {
		return err
	}
	f.remote.options.Variables = given.Variables
	suite, lost := findSuite(ctx, api, f.remote)
	if lost != nil && !errors.Is(lost, client.ErrUnreachable) {
		return lost
	}
	folder, err := openArtifacts(dataPath(f.data))
	if err != nil {
		return err
	}
	defer folder.Close()
	fetched := &fetchedArtifacts{api: api, folder: folder}
	var results []journey.Result
	outputs, err := openOutputs(f.reports(&results, fetched.locate, fetched.read), nil)
	if err != nil {
		return err
	}

	interrupted, stop := untilInterrupted(ctx)
	defer stop()
	var batch catalog.Batch
	if lost == nil && f.wait.wanted {
		lost = p.awaitRemotely(interrupted, f, api, suite)
	}
	if lost == nil {
		// This is not tried again, which could queue the suite twice.
		batch, lost = api.RunSuite(ctx, suite.ID, f.remote.options)
	}
	switch {
	case errors.Is(lost, errUnready):
		results = []journey.Result{{Name: suite.Name, Status: journey.Indeterminate, Reason: sentence(lost)}}
	case lost != nil && !errors.Is(lost, client.ErrUnreachable):
		return errors.Join(lost, writeOutputs(outputs))
	case batch.Status == journey.Skipped:
		return errors.Join(fmt.Errorf("nothing to run in the suite %q. %s", suite.Name, batch.Reason), writeOutputs(outputs))
	case lost == nil:
		fmt.Fprintf(p.stdout, "Queued %s: %s\n\n", report.OneLine(suite.Name), report.OneLine(api.Page("/batches/"+batch.ID)))
		results, lost = p.follow(interrupted, api, batch, fetched.locate, restartPatience)
	}
	if lost != nil {
		fetched.lost = lost
	}
	p.conclude(results, errors.Join(lost, writeOutputs(outputs)))
	return nil
}

func findSuite(ctx context.Context, api *client.Client, f remoteFlags) (catalog.Suite, error) {
	apps, err := api.Apps(ctx)
	if err != nil {
		return catalog.Suite{}, err
	}
	suites, err := api.Suites(ctx)
	if err != nil {
		return catalog.Suite{}, err
	}
	if f.app != "" {
		app, err := catalog.FindApp(apps, f.app)
		if err != nil {
			return catalog.Suite{}, err
		}
		suites = slices.DeleteFunc(suites, func(suite catalog.Suite) bool { return suite.AppID != app.ID })
	}
	var known []string
	named := map[string]catalog.Suite{}
	for _, suite := range suites {
		if known = append(known, fmt.Sprintf("%q", suite.Name)); strings.EqualFold(suite.Name, f.suite) || suite.ID == f.suite {
			named[suite.AppID] = suite
		}
	}
	if len(suites) == 0 {
		return catalog.Suite{}, fmt.Errorf("there is no suite %q, nor any other. Add one in the dashboard", f.suite)
	}
	if len(named) == 0 {
		return catalog.Suite{}, fmt.Errorf("there is no suite %q. The suites are %s", f.suite, strings.Join(slices.Compact(known), ", "))
	}
	app, err := catalog.FindApp(slices.DeleteFunc(apps, func(app catalog.App) bool { return named[app.ID].ID == "" }), "")
	return named[app.ID], err
}

// fetchedArtifacts copies a server's pictures and logs into the data folder as they are needed,
// so that reports can point at files as they do after a local run.
type fetchedArtifacts struct {
	api    *client.Client
	folder *artifact.Folder
	// lost spares each artifact its own wait for a server that has gone.
	lost error
}

func (a *fetchedArtifacts) read(key string) ([]byte, error) {
	content, err := a.folder.Read(key)
	if !errors.Is(err, fs.ErrNotExist) || a.lost != nil {
		return content, err
	}
	if content, err = a.api.Artifact(context.Background(), key); err != nil {
		return nil, err
	}
	return content, a.folder.Put(key, content)
}

func (a *fetchedArtifacts) locate(key string) string {
	if _, err := a.read(key); err != nil {
		return ""
	}
	return a.folder.Path(key)
}
