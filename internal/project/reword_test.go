package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"approxima/internal/journey"
)

// rewordFile gives the step of a file that says `Click "Save"` other texts.
func rewordFile(t *testing.T, text string, steps ...string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "j.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sentences := file.read.Recordable()
	step := sentences[slices.IndexFunc(sentences, func(step journey.Step) bool { return strings.Join(strings.Fields(step.Text), " ") == `Click "Save"` })]
	data, err := file.Reworded([]Rewording{{step.Origin.Line, step.Text, steps}})
	return string(data), err
}

func TestRewordingKeepsTheLayout(t *testing.T) {
	const keep, see = `Click "Keep"`, `I see "a, b"`
	for name, c := range map[string]struct{ before, one, two string }{
		"comments":        {"# top\nsteps:\n\n  -   @   # why\n  # next\n  - Go back\n", "", "# top\nsteps:\n\n  -   Click \"Keep\"   # why\n  -   I see \"a, b\"\n  # next\n  - Go back\n"},
		"no last newline": {"steps:\n- @", "", "steps:\n- Click \"Keep\"\n- I see \"a, b\""},
		"single quotes":   {"steps:\n  - '@'\n", "", "steps:\n  - 'Click \"Keep\"'\n  - 'I see \"a, b\"'\n"},
		"double quotes":   {`steps: ["Click \"Save\""]`, `steps: ["Click \"Keep\""]`, `steps: ["Click \"Keep\"", "I see \"a, b\""]`},
		"curly quotes":    {"steps:\n  - ‘@’ # why\n", "steps:\n  - Click \"Keep\" # why\n", "steps:\n  - Click \"Keep\" # why\n  - I see \"a, b\"\n"},
		"brackets":        {"steps: [Go back, @, Reload]\n", "", "steps: [Go back, Click \"Keep\", 'I see \"a, b\"', Reload]\n"},
		"open brackets":   {"steps: [\n  '@',\n  'Reload'\n]\n", "", "steps: [\n  'Click \"Keep\"', 'I see \"a, b\"',\n  'Reload'\n]\n"},
		"a block":         {"steps:\n  - >- # why\n    Click\n    \"Save\"\n", "steps:\n  - >- # why\n    Click \"Keep\"\n", "steps:\n  - >- # why\n    Click \"Keep\"\n  - I see \"a, b\"\n"},
		"wrapped quotes":  {"steps:\n  - 'Click\n    \"Save\"'\n", "steps:\n  - 'Click \"Keep\"'\n", "steps:\n  - 'Click \"Keep\"'\n  - 'I see \"a, b\"'\n"},
		"below its dash":  {"steps:\n  -\n    @\n", "", "steps:\n  -\n    Click \"Keep\"\n  - I see \"a, b\"\n"},
		"a twin":          {"name: Click \"Save\"\nsteps:\n  - @\n  - Click \"Save\"\n", "", "name: Click \"Save\"\nsteps:\n  - Click \"Keep\"\n  - I see \"a, b\"\n  - Click \"Save\"\n"},
		"an expect":       {"expect:  @ # why\nsteps: [Go back]\n", "", ""},
		"an expect below": {"expect:\n  # why\n  @\n", "", ""},
		"twins on a line": {"steps: [@, @]\n", "refused", ""},
	} {
		if c.one == "" {
			c.one = strings.ReplaceAll(c.before, "@", keep)
		}
		for _, form := range []struct {
			newline  string
			encoding encoding.Encoding
		}{{"\n", encoding.Nop}, {"\r\n", unicode.UTF8BOM}, {"\r", encoding.Nop}, {"\r\n", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}} {
			saved := func(text string) string {
				encoded, _ := form.encoding.NewEncoder().String(strings.NewReplacer("\n", form.newline, "@", `Click "Save"`).Replace(text))
				return encoded
			}
			for i, want := range []string{c.one, c.two} {
				got, err := rewordFile(t, saved(c.before), []string{keep, see}[:i+1]...)
				if isRefused := want == "" || want == "refused"; isRefused != (err != nil) || !isRefused && got != saved(want) {
					t.Errorf("%s, to %d steps: got %q, %v\nwant %q", name, i+1, got, err, saved(want))
				}
			}
		}
	}
}

func TestRewordingQuotesWhatYAMLWouldMisread(t *testing.T) {
	for _, step := range []string{`I see "Total: 3"`, `Click "Item #2"`, `"Saved" is shown`, `Click "It's C:\new"`} {
		for _, old := range []string{`Click "Save"`, `'Click "Save"'`, `"Click \"Save\""`} {
			text, err := rewordFile(t, "steps:\n  - "+old+"\n", step)
			if read := readJourney(content(text), "j.yaml"); err != nil || read.Steps[0].Text != step {
				t.Errorf("%s became %q, %v", step, text, err)
			}
		}
	}
	if text, err := rewordFile(t, "steps:\n  - Click \"Save\"\n", "skill: Other"); err == nil {
		t.Errorf("a file that does not load was made: %q", text)
	}
}

func TestReplaceKeepsModeAndLinkAndOthersEdits(t *testing.T) {
	real, link := filepath.Join(t.TempDir(), "real.yaml"), filepath.Join(t.TempDir(), "link.yaml")
	if err := os.WriteFile(real, []byte("steps: [Go back]"), 0o600); err != nil || os.Chmod(real, 0o664) != nil || os.Symlink(real, link) != nil {
		t.Fatal("no file and link to it", err)
	}
	file, err := OpenFile(link)
	if err != nil || file.Replace([]byte("steps: [Reload]")) != nil {
		t.Fatal("not replaced", err)
	}
	if err := file.Replace([]byte("steps: [Go forward]")); err == nil {
		t.Error("a file that had changed since it was read was replaced")
	}
	data, _ := os.ReadFile(real)
	if info, err := os.Stat(real); err != nil || info.Mode().Perm() != 0o664 || string(data) != "steps: [Reload]" {
		t.Errorf("got %v, %q, %v", info, data, err)
	}
}
