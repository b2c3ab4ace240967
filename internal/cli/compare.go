package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
	"approxima/shadow"
)

func (p *program) compareCommand() *cobra.Command {
	var jsonPath string
	command := &cobra.Command{
		Use:   "compare [flags] A.json B.json",
		Short: "Compare two agents by the reports of their runs",
		Long: `Compare pairs the journeys of two JSON reports and says whether one side is right
more often. A run is right if it passed or, for a journey marked should_fail, if
it failed.

It exits with 0 whatever it concludes, and with 3 for bad input.`,
		Example: `  approxima run --fresh --agent v1 --json v1.json journeys
  approxima run --fresh --agent v2 --json v2.json journeys
  approxima compare v1.json v2.json --json comparison.json`,
		RunE: func(_ *cobra.Command, paths []string) error { return p.compare(paths, jsonPath) },
	}
	command.Flags().StringVar(&jsonPath, "json", "", "write the comparison to `FILE` as JSON")
	return command
}

func (p *program) compare(paths []string, jsonPath string) error {
	if len(paths) != 2 {
		return errors.New("compare takes two JSON reports, as in: approxima compare A.json B.json")
	}
	if project.Identity(paths[0]) == project.Identity(paths[1]) {
		p.warn("both reports are the same file")
	}
	a, faultA := readReport(paths[0], report.ReadJSON)
	b, faultB := readReport(paths[1], report.ReadJSON)
	if err := errors.Join(faultA, faultB); err != nil {
		return err
	}
	pairs, onlyA, onlyB := shadow.PairReports(a, b)
	if len(pairs) == 0 {
		return fmt.Errorf("%s and %s have no journey in common. Run the same journeys for both", paths[0], paths[1])
	}
	nameA, nameB := agentOf(a), agentOf(b)
	if nameA == nameB || nameA == "" || nameB == "" {
		nameA, nameB = paths[0], paths[1]
	}
	comparison := struct {
		shadow.Comparison
		Unpaired shadow.Tally `json:"unpaired"`
	}{shadow.Compare(nameA, nameB, pairs, shadow.Fixed), shadow.Tally{A: len(onlyA), B: len(onlyB)}}

	outputs, err := openOutputs(jsonOutput(jsonPath, comparison), paths)
	if err != nil {
		return err
	}
	for side, unpaired := range [][]journey.Result{onlyA, onlyB} {
		if len(unpaired) > 0 {
			p.warn(fmt.Sprintf("left out: %d of the runs in %s, such as %s, since the other report has none to pair with", len(unpaired), paths[side], journey.Quote(unpaired[0].Name)))
		}
	}
	return errors.Join(writeOutputs(outputs), report.WriteComparison(p.stdout, comparison.Comparison))
}

// agentOf names the agent and model of a report's first run that called one.
func agentOf(results []journey.Result) string {
	for _, result := range results {
		if result.ModelCalls > 0 && result.Agent != "" {
			return result.Agent + " on " + result.Model
		}
	}
	return ""
}
