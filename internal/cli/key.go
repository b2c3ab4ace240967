package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/report"
	"approxima/internal/server"
	"approxima/internal/workspace"
)

func (p *program) keyCommand() *cobra.Command {
	f := homeFlags{mustExist: true}
	rotate := &cobra.Command{
		Use:   "rotate [flags]",
		Short: "Seal all secrets and saved logins with a new key",
		Long: `Rotate makes a new secret.key and seals everything with it, also while the folder is being served.
If the key is in APPROXIMA_SECRET_KEY, stop the server and give the new one in ` + workspace.NewKeyVariable + `.`,
		Example: `  approxima key rotate
  ` + workspace.NewKeyVariable + `=$NEW approxima key rotate --data ./approxima-data`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			return p.atHome(command, &f,
				func(data dataFolder) error { return p.rotateInFolder(ctx, data) },
				func(api *client.Client) error { return p.rotate(ctx, api.RotateKey, keepNewKey) })
		},
	}
	f.register(rotate.Flags())
	return group("key", "Look after the key that seals secrets", rotate)
}

const keepNewKey = "Keep a copy of the new secret.key."

func (p *program) rotateInFolder(ctx context.Context, data dataFolder) error {
	w := data.workspace()
	if !w.KeyIsInEnvironment() {
		return p.rotate(ctx, w.RotateKey, keepNewKey)
	}
	release, err := server.Hold(data.path)
	if err != nil {
		return fmt.Errorf("%w, and would keep the old key. Stop it first", err)
	}
	defer func() { _ = release() }()
	return p.rotate(ctx, w.RotateKey, "Now put the new key in APPROXIMA_SECRET_KEY.")
}

func (p *program) rotate(ctx context.Context, rotate func(context.Context) (catalog.Rotation, error), next string) error {
	rotation, err := rotate(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Sealed %s with the new key. %s\nThe secrets in older backups still need the old key.\n", report.Counted(rotation.Resealed, "value"), next)
	if rotation.Retired != "" {
		fmt.Fprintf(p.stdout, "That is now %s in the data folder. Move it to where you keep them.\n", rotation.Retired)
	}
	if rotation.Unreadable > 0 {
		p.warn(report.Counted(rotation.Unreadable, "value") + " that the old key did not open either stayed as it was")
	}
	return nil
}
