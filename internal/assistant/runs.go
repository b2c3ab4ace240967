package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
)

const (
	keptFailures = 200
	shownLogRows = 20
)

// Target says which copy of the app is tested.
type Target struct {
	Environment string `json:"environment,omitempty" jsonschema:"An environment of the project. Left out, the default one"`
	URL         string `json:"url,omitempty" jsonschema:"The app's address, such as http://localhost:3000. Left out, the environment's"`
}

// Goal is what to explore.
type Goal struct {
	Goal   string `json:"goal" jsonschema:"What a user wants to get done, in a sentence, such as: Sign up and create a project"`
	Path   string `json:"path" jsonschema:"A new .yaml file for the journey, from the project's folder"`
	Start  string `json:"start,omitempty" jsonschema:"The path of the first page. Left out, the app's address"`
	Expect string `json:"expect,omitempty" jsonschema:"A closing check that must hold too"`
	Target
}

type runInput struct {
	Paths []string `json:"paths,omitempty" jsonschema:"Journey files or folders, from the project's folder. Left out, all journeys"`
	Target
}

type failureInput struct {
	Run  string `json:"run,omitempty" jsonschema:"The id of a run, as run_journeys or explore_goal gave it"`
	Path string `json:"path,omitempty" jsonschema:"A journey's file, for its last run, also one made in a terminal"`
}

func (s *server) addRunTools(protocol *mcp.Server) {
	add(s, protocol, &mcp.Tool{Name: "run_journeys",
		Description: "Run journeys in a real browser against the app, which must be running. The steps really act on it. " +
			"The first line is the verdict: passed, failed (the app did not do what a step says) or indeterminate (no verdict, as when the app is unreachable). " +
			"Each step follows, with the reason for a failure. Then call read_failure to see the page.",
	}, s.run)
	add(s, protocol, &mcp.Tool{Name: "read_failure", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		Description: "Explain a run that did not pass: the step with its file and line, what was expected and seen, the nearest elements, " +
			"console errors, failed requests, and a screenshot of the page at that moment. With no argument, the latest such run of this session.",
	}, s.readFailure)
	add(s, protocol, &mcp.Tool{Name: "explore_goal",
		Description: "Have Approxima's own model find the steps to a goal in a real browser, validate them in a fresh one, and save them as a new journey. " +
			"It acts on the app twice, may take minutes, and needs a model to be configured, which costs money. If you know the pages, use write_journey.",
	}, s.explore)
}

func (s *server) run(ctx context.Context, in runInput, hear Listener) (reply, error) {
	paths, others, err := s.folder.journeys(in.Paths)
	if err != nil {
		return reply{}, err
	}
	answer, err := s.tell(s.engine.Run(ctx, paths, in.Target, hear))
	answer.text += passedOver(others)
	return answer, err
}

func (s *server) explore(ctx context.Context, goal Goal, hear Listener) (reply, error) {
	e, err := s.folder.entry(goal.Path)
	switch {
	case err != nil:
		return reply{}, err
	case e.isSkill || !project.IsYAML(e.path):
		return reply{}, errors.New("the steps are saved as a journey. Give a path such as journeys/sign-up.yaml")
	case strings.TrimSpace(goal.Goal) == "" || project.IsYAML(goal.Goal):
		// The command would read such a goal as a file, wherever it lies.
		return reply{}, errors.New("the goal must be a sentence that does not end in the name of a YAML file")
	}
	if _, err := s.folder.read(e); err == nil {
		return reply{}, fmt.Errorf("%s exists. Give another path", e.path)
	}
	goal.Path = s.folder.full(e.path)
	return s.tell(s.engine.Explore(ctx, goal, hear))
}

func (s *server) tell(outcome Outcome, err error) (reply, error) {
	if err != nil {
		return reply{text: "Nothing was run.\n" + outcome.Transcript}, err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Verdict: %s\n\n%s", outcome.Verdict, outcome.Transcript)
	for _, result := range outcome.Results {
		if report.Troubled(result.Status) && result.ID != "" {
			s.troubled = append(s.troubled, result)
			fmt.Fprintf(&out, "\nFor %q, call read_failure with run: %s", result.Name, result.ID)
		}
	}
	s.troubled = slices.Delete(s.troubled, 0, max(0, len(s.troubled)-keptFailures))
	return reply{text: out.String()}, nil
}

func (s *server) failure(ctx context.Context, in failureInput) (journey.Result, error) {
	if in.Run == "" && in.Path != "" {
		e, err := s.folder.entry(in.Path)
		if err != nil {
			return journey.Result{}, err
		}
		result, found, err := s.engine.Latest(ctx, s.folder.full(e.path))
		// The data folder notes neither a run that reached no step, nor more than one of a file's scenarios.
		for _, own := range slices.Backward(s.troubled) {
			if project.Identity(own.File) == s.folder.full(e.path) && (!found || own.ID >= result.ID || own.Name != result.Name) {
				return own, nil
			}
		}
		if err == nil && !found {
			err = fmt.Errorf("%s has not been run. Call run_journeys", e.path)
		}
		return result, err
	}
	for _, result := range slices.Backward(s.troubled) {
		if in.Run == "" || in.Run == result.ID {
			return result, nil
		}
	}
	return journey.Result{}, errors.New("no such run has failed in this session. Call run_journeys, or give the journey's path")
}

func (s *server) readFailure(ctx context.Context, in failureInput, _ Listener) (reply, error) {
	result, err := s.failure(ctx, in)
	if err != nil {
		return reply{}, err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s): %s\n", report.OneLine(result.Name), report.OneLine(result.File), result.Status)
	if !report.Troubled(result.Status) {
		return reply{text: out.String() + "Its last run has no failure to read."}, nil
	}
	fmt.Fprintln(&out, strings.Join(report.Explanation(result), "\n"))
	for _, log := range report.ReadLogs(result, s.engine.Artifact) {
		problems := slices.DeleteFunc(log.Rows, func(row report.LogRow) bool { return !row.Problem })
		for _, row := range problems[max(0, len(problems)-shownLogRows):] {
			fmt.Fprintln(&out, report.OneLine(fmt.Sprintf("%s: %s %.500s %s", log.Title, row.Kind, row.Text, row.Note)))
		}
	}
	if result.Screenshot == "" {
		return reply{text: out.String() + "There is no screenshot of it."}, nil
	}
	screenshot, err := s.engine.Artifact(result.Screenshot)
	if err != nil {
		return reply{text: out.String() + "Its screenshot cannot be read: " + err.Error()}, nil
	}
	return reply{text: out.String(), screenshot: screenshot}, nil
}
