package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approxima/internal/assistant"
	"approxima/internal/journey"
	"approxima/internal/project"
)

func (p *program) mcpCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "mcp [flags] [DIR]",
		Short: "Let a coding assistant list, write, run and explore journeys",
		Long: `Mcp serves the project at DIR to a coding assistant, over the Model Context
Protocol on standard input and output. The assistant starts it, as with:

  {"mcpServers": {"approxima": {"command": "approxima", "args": ["mcp", "/path/to/project"]}}}

DIR defaults to APPROXIMA_PROJECT, or else to the project around the working folder.
The flags apply to every run that the assistant asks for.`,
		Example: `  approxima mcp
  approxima mcp --url http://localhost:3000 --mode offline tests`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, folders []string) error {
			if err := applyEnvironment(command.Flags()); err != nil {
				return err
			}
			_, unusable := f.options(p.redactor)
			faults := []error{unusable, f.engineFlags.complete()}
			if mode := journey.Mode(f.mode); mode != journey.ModeOffline {
				faults = append(faults, f.connect(command.Flags(), mode))
			}
			if err := errors.Join(faults...); err != nil {
				return err
			}
			return p.serveAssistant(command.Context(), f, cmp.Or(append(folders, f.project, project.Root("."), ".")...))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	f.variableFlags.register(flags)
	f.engineFlags.register(flags)
	f.series.register(new(pflag.FlagSet)) // Only for their defaults.
	return command
}

func (p *program) serveAssistant(ctx context.Context, f runFlags, folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder. Name that of the project, or make one with: approxima init", folder)
	}
	f.project = project.Identity(folder)
	f.fence = f.project
	data, err := p.openDataWithBucket(ctx, f.data, f.s3)
	if err != nil {
		return err
	}
	defer p.closeData(data)
	defer p.keepWarm(f)()
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	if err := assistant.Serve(ctx, os.Stdin, p.stdout, f.project, version(), engine{p, f, data}); ctx.Err() == nil {
		return err
	}
	return nil
}
