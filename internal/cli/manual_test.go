package cli

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// The examples of docs/PAGE.md are run by testdata/manual/PAGE.txtar or PAGE.TOPIC.txtar, and those of the
// repository's README by front.txtar. A script names an example by WORDS that no other on the page has:
//
//	save 'WORDS' FILE      adds it to the end of a file, for the script to use
//	shell 'WORDS' [CODE]   runs it with sh -e, which must exit with 0 or CODE
//	start 'WORDS'          starts each of its commands as a server
//	shows 'WORDS' FILE     finds it in a file or in stdout, with "…" for anything
//	unrun 'WORDS'          checks only its syntax, make's targets and Approxima's flags
//
// manualcommands_test.go has these and the commands that set the scene. Scripts that need more than a browser
// lie in testdata/manual/services. So do those of the later pages that start one, which costs a second or two each time.
const manualScripts = "testdata/manual"

var (
	exampleUse = regexp.MustCompile(`(?m)^(save|shell|start|shows|unrun) '([^']+)'`)
	// programUse is a line that could read a saved example.
	programUse = regexp.MustCompile(`(?m)^(shell|start|daemon|approxima|exits|assistant) `)
)

// example is a block of code in the manual.
type example struct{ place, language, text string }

// manual has each page's examples.
type manual map[string][]example

func readManual(t *testing.T) manual {
	files, _ := filepath.Glob("../../docs/*.md")
	paths := map[string]string{"front": "../../README.md"}
	for _, file := range files {
		paths[pageOf(file)] = file
	}
	pages := manual{}
	for page, file := range paths {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if kind := node.Kind(); entering && (kind == ast.KindFencedCodeBlock || kind == ast.KindCodeBlock) && node.Lines().Len() > 0 {
				line := bytes.Count(source[:node.Lines().At(0).Start], []byte("\n")) + 1
				found := example{place: fmt.Sprintf("%s:%d", file, line), text: string(node.Lines().Value(source))}
				if fenced, is := node.(*ast.FencedCodeBlock); is {
					found.language = string(fenced.Language(source))
				}
				pages[page] = append(pages[page], found)
			}
			return ast.WalkContinue, nil
		})
	}
	return pages
}

func pageOf(file string) string {
	page, _, _ := strings.Cut(filepath.Base(file), ".")
	return page
}

func (m manual) find(page, words string) (example, error) {
	found := slices.DeleteFunc(slices.Clone(m[page]), func(e example) bool { return !strings.Contains(e.text, words) })
	if len(found) != 1 {
		return example{}, fmt.Errorf("%d examples of the page %s have %q, want one", len(found), page, words)
	}
	return found[0], nil
}

// It reads the scripts and does not run them, so that it also counts those that need services.
func TestTheManualHasNoExampleWithoutATest(t *testing.T) {
	pages, used, withUnrun := readManual(t), map[string]bool{}, map[string]bool{}
	quick, _ := filepath.Glob(manualScripts + "/*.txtar")
	others, _ := filepath.Glob(manualScripts + "/services/*.txtar")
	for _, file := range append(quick, others...) {
		script, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if regexp.MustCompile(`(?m)^(\[.*\] )?(skip|stop)\b`).Match(script.Comment) {
			t.Errorf("%s can end before its examples have run", file)
		}
		if last := bytes.LastIndex(append([]byte("\n"), script.Comment...), []byte("\nsave ")); last >= 0 && !programUse.Match(script.Comment[last:]) {
			t.Errorf("%s saves an example, and runs nothing after that", file)
		}
		for _, use := range exampleUse.FindAllStringSubmatch(string(script.Comment), -1) {
			found, err := pages.find(pageOf(file), use[2])
			if err != nil {
				t.Errorf("%s: %v", file, err)
			}
			used[found.place] = true
			if use[1] == "unrun" {
				withUnrun[pageOf(file)] = true
			}
		}
	}
	for page, examples := range pages {
		for _, e := range examples {
			if !used[e.place] {
				t.Errorf("%s: nothing runs this example. Use it in internal/cli/%s/%s.txtar, as manual_test.go describes", e.place, manualScripts, page)
			}
		}
	}

	architecture, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(strings.ReplaceAll(string(architecture), "(../README.md)", "(front.md)"), "| Not run |")
	listed := map[string]bool{}
	for _, link := range regexp.MustCompile(`\]\(([\w-]+)\.md`).FindAllStringSubmatch(strings.Split(table, "\n\n")[0], -1) {
		listed[link[1]] = true
	}
	if !maps.Equal(listed, withUnrun) {
		t.Errorf("docs/architecture.md says that %q have examples that are not run, but %q do", slices.Sorted(maps.Keys(listed)), slices.Sorted(maps.Keys(withUnrun)))
	}
}

func TestTheManualsExamples(t *testing.T) { runExamples(t, manualScripts, nil) }

type scriptCommands = map[string]func(*testscript.TestScript, bool, []string)

// runExamples runs a folder's scripts. Each has an app at $APP, and $SERVER is where a server of its own would listen.
func runExamples(t *testing.T, folder string, more scriptCommands) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a Unix shell")
	}
	t.Parallel()
	pages := readManual(t)
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	commands := scriptCommands{"json": jsonIs, "xml": parsesAsXML, "anywhere": anywhere, "await": await, "model": fakeModel, "mirror": browserMirror}
	for name, command := range readerCommands {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("%s cannot be negated", name)
			}
			command(ts.Value(readerKey{}).(*reader).in(ts), args)
		}
	}
	maps.Copy(commands, more)
	testscript.Run(t, testscript.Params{Dir: folder, Cmds: commands, Setup: func(env *testscript.Env) error {
		env.Setenv("REPOSITORY", repository)
		return newReader(t, env, pages)
	}})
}

func TestAShownOutputMustBeTheRealOne(t *testing.T) {
	const printed, written = "✓ Buy  passed  312ms\n  ✓ 1 Click\n  ✓ 2 Look\n", `{"status": "passed", "took_ms": 7, "runs": [{"id": "a1", "steps": 2}]}`
	for _, c := range []struct {
		language, shown string
		holds           bool
	}{
		{"text", "✓ Buy  passed  1.2s\n  …\n  ✓ 2 Look\n", true},
		{"text", "✓ Buy  passed  1.2s\n  ✓ 2 Look\n", false},
		{"text", "✓ Buy  failed  1.2s\n", false},
		{"text", "  ✓ 1 Cli\n", false},
		{"json", `{"took_ms": 900, "runs": [{"id": "…"}]}`, true},
		{"json", `{"runs": [{"steps": "2"}]}`, false},
		{"json", `{"runs": []}`, false},
		{"json", `{"status": "failed"}`, false},
		{"json", `{"waited_ms": 7}`, false},
		{"json", `{"status": `, false},
	} {
		actual := map[string]string{"text": printed, "json": written}[c.language]
		if err := resembles(c.language, c.shown, actual); (err == nil) != c.holds {
			t.Errorf("%q: %v", c.shown, err)
		}
	}
}

func TestAnExampleReachesNoHostThatItNames(t *testing.T) {
	r := reader{standIns: []string{"http://localhost:3000", "http://127.0.0.1:1"}}
	if local, err := r.localise("run --url http://localhost:3000/a --var TO=qa@example.com"); err != nil || local != "run --url http://127.0.0.1:1/a --var TO=qa@example.com" {
		t.Errorf("got %q, %v", local, err)
	}
	for _, named := range []string{"curl http://grid:4444", "url: localhost:4000", "--inbox 127.0.0.1:25", "Visit example.com", "smtp://me@mail"} {
		if _, err := r.localise(named); err == nil {
			t.Errorf("%q would be run", named)
		}
	}
}
