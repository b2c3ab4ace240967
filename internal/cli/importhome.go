package cli

import (
	"archive/zip"
	"bytes"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/transfer"
	"approxima/internal/workspace"
)

// transferFlags are those that import and export share.
type transferFlags struct {
	homeFlags
	app   string
	force bool
}

func (f *transferFlags) register(flags *pflag.FlagSet, appUsage, forceUsage string) {
	f.homeFlags.register(flags)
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
	return p.atHome(command, &f.homeFlags,
		func(data dataFolder) error { return work(localApps{data.workspace()}) },
		func(api *client.Client) error { return work(api) })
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
