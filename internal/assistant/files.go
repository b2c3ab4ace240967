package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"approxima/docs"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/report"
)

type fileInput struct {
	Path string `json:"path" jsonschema:"The file, from the project's folder, such as journeys/buy.yaml"`
}

type pathsInput struct {
	Paths []string `json:"paths,omitempty" jsonschema:"Journey files or folders, from the project's folder. Left out, all journeys"`
}

type writeInput struct {
	Path    string `json:"path" jsonschema:"A .yaml file, from the project's folder, such as journeys/buy.yaml. One under skills/ is a skill"`
	Content string `json:"content" jsonschema:"The whole YAML text: name, start (a path under the app's address) and steps (a list of sentences)"`
	Replace bool   `json:"replace,omitempty" jsonschema:"True to replace a file that exists. Read it first"`
}

type manualInput struct {
	Page string `json:"page,omitempty" jsonschema:"The name of a page. Left out, steps"`
}

func (s *server) addFileTools(protocol *mcp.Server) {
	onlyReads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	add(s, protocol, &mcp.Tool{Name: "list_journeys", Annotations: onlyReads,
		Description: "List the project's journeys and skills with their paths, and the names of its environments, variables, secrets and credentials. Start here.",
	}, s.list)
	add(s, protocol, &mcp.Tool{Name: "read_journey", Annotations: onlyReads,
		Description: "Return the text of a journey's or a skill's file.",
	}, s.read)
	add(s, protocol, &mcp.Tool{Name: "read_manual", Annotations: onlyReads,
		Description: `Return a page of the manual. "steps" has every wording of an action or a check that needs no model: read it before writing steps. ` +
			`"files" has the keys of a journey, skills and variables. The pages are: ` + strings.Join(pages(), ", ") + ".",
	}, readManual)
	add(s, protocol, &mcp.Tool{Name: "check_journeys", Annotations: onlyReads,
		Description: "Validate journeys with no browser, and say how each step will be read or why it needs a model. Reword such a step to make it fast and free.",
	}, s.check)
	add(s, protocol, &mcp.Tool{Name: "write_journey", Annotations: &mcp.ToolAnnotations{IdempotentHint: true, OpenWorldHint: new(false)},
		Description: "Validate a journey or a skill and save it, and say how each step will be read. A faulty one is not saved, and its faults are returned by line. " +
			`Steps are sentences such as: Click "Sign in"; Enter $EMAIL in the Email field; I should see "Welcome". End with a check. ` +
			"It cannot add or change a sql or script step, nor write approxima.yaml or any other file.",
	}, s.write)
}

func pages() []string {
	names, _ := fs.Glob(docs.Pages, "*.md") // The pattern is valid.
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".md")
	}
	return names
}

func readManual(_ context.Context, in manualInput, _ Listener) (reply, error) {
	text, err := docs.Pages.ReadFile(strings.TrimSuffix(cmp.Or(in.Page, "steps"), ".md") + ".md")
	if err != nil {
		return reply{}, fmt.Errorf("there is no page %q. The pages are: %s", in.Page, strings.Join(pages(), ", "))
	}
	return reply{text: string(text)}, nil
}

func (s *server) list(context.Context, struct{}, Listener) (reply, error) {
	var out, journeys, skills strings.Builder
	fmt.Fprintf(&out, "Project: %s\n", s.folder)
	describeSettings(&out, string(s.folder))
	entries, others := s.folder.list(".")
	for _, e := range entries {
		list := &journeys
		if e.isSkill {
			list = &skills
		}
		fmt.Fprintln(list, "  "+report.OneLine(e.path+s.describe(e)))
	}
	fmt.Fprintf(&out, "Journeys:\n%sSkills:\n%s", cmp.Or(journeys.String(), "  none\n"), cmp.Or(skills.String(), "  none\n"))
	return reply{text: out.String() + passedOver(others)}, nil
}

func (s *server) describe(e entry) string {
	if !project.IsYAML(e.path) {
		return ""
	}
	text, unread := s.folder.read(e)
	document, faulty := project.ReadDocument(e.path, text)
	notes := []string{fmt.Sprintf(": %q", document.Name), fmt.Sprint("steps: ", len(document.Steps))}
	for _, mark := range []struct {
		holds bool
		note  string
	}{
		{document.Goal != "", "a goal"}, {len(document.Tags) > 0, "tags: " + strings.Join(document.Tags, " ")},
		{document.Disabled, "disabled"}, {document.Quarantined, "quarantined"}, {unread != nil || faulty != nil, "faulty: see check_journeys"},
	} {
		if mark.holds {
			notes = append(notes, mark.note)
		}
	}
	return strings.Join(notes, ", ")
}

// describeSettings gives names and no values, and no fault's text, which may quote one.
func describeSettings(out *strings.Builder, folder string) {
	settings, err := project.SettingsAt(folder)
	if err != nil {
		out.WriteString("approxima.yaml is faulty. Its owner can see why with: approxima check\n")
	}
	for _, environment := range settings.Environments {
		fmt.Fprintf(out, "Environment: %s %s\n", environment.Name, environment.URL)
	}
	for _, variable := range settings.Variables {
		kind := "Variable"
		if variable.Secret {
			kind = "Secret"
		}
		fmt.Fprintln(out, strings.TrimSuffix(kind+": $"+variable.Name+" in "+variable.Environment, " in "))
	}
	for _, credential := range settings.Credentials {
		fmt.Fprintf(out, "Credential: %s\n", credential.Name)
	}
}

func (s *server) read(_ context.Context, in fileInput, _ Listener) (reply, error) {
	e, err := s.folder.entry(in.Path)
	if err != nil {
		return reply{}, err
	}
	text, err := s.folder.read(e)
	if len(text) > maxAnswer {
		// Part of a file, written back, would lose the rest.
		return reply{}, fmt.Errorf("%s is too long to return. Open it as a file", e.path)
	}
	return reply{text: string(text)}, err
}

func (s *server) check(_ context.Context, in pathsInput, _ Listener) (reply, error) {
	paths, others, err := s.folder.journeys(in.Paths)
	if err != nil {
		return reply{}, err
	}
	text, err := s.engine.Check(paths)
	return reply{text: text + passedOver(others)}, err
}

func (s *server) write(_ context.Context, in writeInput, _ Listener) (reply, error) {
	e, err := s.save(in)
	if err != nil {
		return reply{text: "Nothing was written."}, err
	}
	if e.isSkill {
		return reply{text: "Saved the skill " + e.path + ". Check a journey that uses it to see how its steps are read."}, nil
	}
	readings, err := s.engine.Check([]string{s.folder.full(e.path)})
	if err != nil {
		readings = err.Error()
	}
	return reply{text: "Saved " + e.path + ".\n\n" + readings}, nil
}

func (s *server) save(in writeInput) (entry, error) {
	e, err := s.folder.entry(in.Path)
	if err != nil {
		return e, err
	}
	if !project.IsYAML(e.path) {
		return e, errors.New("only YAML is written. Give a name such as journeys/buy.yaml")
	}
	before, err := s.folder.read(e)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return e, err
	case err == nil && !in.Replace && string(before) != in.Content:
		return e, fmt.Errorf("%s exists. Give another path, or read it and pass replace: true", e.path)
	}
	text := []byte(in.Content)
	kept, _ := codeSteps(e.path, before) // A faulty file vouches for no step.
	wanted, err := codeSteps(e.path, text)
	if err != nil {
		return e, err
	}
	for step, count := range wanted {
		if count > kept[step] {
			return e, errors.New("an assistant cannot add or change a sql or script step, nor read any file but a .csv named from the project's folder. Leave it out, and ask a person to write it")
		}
	}
	if !journeyPattern.Match(text) {
		return e, errors.New(`write each key of the journey at the start of a line, as in "steps:"`)
	}
	if err := s.engine.Validate(s.folder.full(e.path), text, e.isSkill); err != nil {
		return e, err
	}
	return e, s.folder.write(e, text)
}

// codeSteps counts the steps of a file that only a person may write, wherever they are nested.
func codeSteps(file string, text []byte) (map[string]int, error) {
	document, err := project.ReadDocument(file, text)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(document)
	var tree any
	if err = cmp.Or(err, json.Unmarshal(encoded, &tree)); err != nil {
		return nil, err
	}
	counts := map[string]int{}
	countCode(tree, counts)
	return counts, nil
}

func countCode(node any, counts map[string]int) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			countCode(item, counts)
		}
	case map[string]any:
		for key, value := range node {
			switch key {
			case "sql", "script":
				step, _ := json.Marshal(node) // It came from JSON.
				counts[string(step)]++
			case "csv":
				// Any other file would come back row by row.
				if name, _ := value.(string); !filepath.IsLocal(name) || !strings.EqualFold(filepath.Ext(name), ".csv") || len(journey.VariablesIn(name)) > 0 {
					counts["csv "+name]++
				}
			case "json", "form", "headers", "with", "expect", "save":
				// These hold data, whose keys are the app's.
			default:
				countCode(value, counts)
			}
		}
	}
}
