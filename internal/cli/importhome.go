package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/transfer"
	"approxima/internal/workspace"
)

// transferFlags are those that import and export share.
type transferFlags struct {
	data, server, app string
	force             bool
}

func (f *transferFlags) register(flags *pflag.FlagSet, appUsage, forceUsage string) {
	flags.SortFlags = false
	flags.StringVar(&f.data, "data", "", dataUsage)
	flags.StringVar(&f.server, "server", "", "`URL` of an approxima serve, in place of --data")
	flags.StringVar(&f.app, "app", "", appUsage)
	flags.BoolVar(&f.force, "force", false, forceUsage)
}

// appHome is where apps are kept: a server, or a data folder. Projects pass as zips.
type appHome interface {
	Apps(ctx context.Context) ([]catalog.App, error)
	Import(ctx context.Context, archive []byte, options transfer.Options) (transfer.Report, error)
	Export(ctx context.Context, appID string) ([]byte, error)
}

func (p *program) withApps(command *cobra.Command, f *transferFlags, work func(appHome) error) error {
	typedData, typedServer := command.Flags().Changed("data"), command.Flags().Changed("server")
	if typedData && typedServer {
		return errors.New("--data and --server each say where the app is kept. Give one of them")
	}
	// APPROXIMA_URL is the address for a run, such as a preview's, and must not replace the stored one.
	if err := applyEnvironment(command.Flags(), "url", "force"); err != nil {
		return err
	}
	if f.server == "" || typedData {
		data, err := openData(command.Context(), f.data)
		if err != nil {
			return err
		}
		return errors.Join(work(localApps{data.workspace()}), data.close())
	}
	api, err := client.New(f.server)
	if err != nil {
		return err
	}
	if err = work(api); errors.Is(err, client.ErrUnreachable) {
		p.say("error", err)
		p.exitCode = exitNoVerdict
		return nil
	}
	return err
}

type localApps struct{ *workspace.Workspace }

func (l localApps) Import(ctx context.Context, archive []byte, options transfer.Options) (transfer.Report, error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return transfer.Report{}, catalog.Invalid{"files": "It is not a zip that can be read. Import the project's folder."}
	}
	return transfer.Import(ctx, l.Workspace, files, options)
}

func (l localApps) Export(ctx context.Context, appID string) ([]byte, error) {
	files, err := transfer.Export(ctx, l.Workspace, appID)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	err = transfer.Zip(files, &archive)
	return archive.Bytes(), err
}
