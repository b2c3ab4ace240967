package cli

import (
	"github.com/spf13/cobra"

	"approxima/internal/project"
)

func (p *program) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema [journey|project]",
		Short: "Print the JSON Schema of journey files, or of approxima.yaml",
		Long: `Schema prints the JSON Schema of journey and skill files, or that of
approxima.yaml. An editor completes and checks a file whose first line is

  # yaml-language-server: $schema=PATH

where PATH leads from the file's folder to the saved schema.`,
		Example: `  approxima schema > journey.schema.json
  approxima schema project > project.schema.json`,
		ValidArgs: []string{"journey", "project"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, which []string) error {
			schema := project.JourneySchema
			if len(which) == 1 && which[0] == "project" {
				schema = project.ProjectSchema
			}
			_, err := p.stdout.Write(schema())
			return err
		},
	}
}
