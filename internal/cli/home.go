package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/client"
)

// homeFlags say whether a command works on a data folder or through a server.
type homeFlags struct {
	data, server string
	// mustExist refuses a folder with no data, which is then a mistyped one.
	mustExist bool
}

func (f *homeFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&f.data, "data", "", dataUsage)
	flags.StringVar(&f.server, "server", "", "`URL` of an approxima serve, in place of --data")
}

// atHome does whichever of local and remote the flags ask for. A server that does not answer gives exit code 2.
func (p *program) atHome(command *cobra.Command, f *homeFlags, local func(dataFolder) error, remote func(*client.Client) error) error {
	typedData, typedServer := command.Flags().Changed("data"), command.Flags().Changed("server")
	if typedData && typedServer {
		return errors.New("--data and --server each say where the data is kept. Give one of them")
	}
	// APPROXIMA_URL is the address for a run, such as a preview's, and must not replace the stored one.
	if err := applyEnvironment(command.Flags(), "url", "force"); err != nil {
		return err
	}
	if f.server == "" || typedData {
		if f.mustExist && lacksDatabase(f.data) {
			return fmt.Errorf("there is no data in %s. Name the data folder with --data", dataPath(f.data))
		}
		data, err := openData(command.Context(), f.data)
		if err != nil {
			return err
		}
		return errors.Join(local(data), data.close())
	}
	api, err := p.client(f.server)
	if err != nil {
		return err
	}
	return p.unlessUnreachable(remote(api))
}
