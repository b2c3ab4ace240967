package project

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"approxima/internal/journey"
)

// enter writes the files to a new folder and makes it the working folder.
func (f files) enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPaths(t *testing.T) {
	files{"a.yaml": "goal: A", "sub/b.YML": "goal: B", "approxima.yaml": "", "a.lock.yaml": "version: 1", "notes/c.txt": "?",
		"skills/s.yaml": "?", ".git/x.yaml": "?", ".lint.yml": "?", "sub/node_modules/x.yaml": "?"}.enter(t)
	if err := os.Symlink("..", "sub/loop"); err != nil {
		t.Fatal(err)
	}
	absolute, _ := filepath.Abs("a.yaml")
	jobs, err := Load([]string{"./a.yaml", ".", absolute, "approxima.yaml"}, Options{})
	if err != nil || len(jobs) != 2 || jobs[0].Journey.File != "./a.yaml" || jobs[1].Journey.File != filepath.Join("sub", "b.YML") {
		t.Errorf("got %+v, %v", jobs, err)
	}
	_, err = Load([]string{"gone.yaml", "notes"}, Options{})
	wantProblems(t, err, "gone.yaml: there is no such file", "notes: the folder holds no journeys")
	_, err = Load(nil, Options{})
	wantProblems(t, err, "no journey was given")
}

func TestSkillsAreFoundAbove(t *testing.T) {
	tree := files{"skills/s.yaml": "goal: far", "a/skills/s.yaml": "goal: near", "a/b/j.yaml": "steps:\n- skill: s"}
	for _, want := range []string{"near", "far"} {
		tree.enter(t)
		t.Chdir("a/b")
		jobs, err := Load([]string{"j.yaml"}, Options{})
		if err != nil || !slices.Equal(texts(jobs[0]), []string{want}) {
			t.Fatalf("want %s, got %+v, %v", want, jobs, err)
		}
		if _, err := os.Stat(jobs[0].Journey.Steps[0].Origin.File); err != nil {
			t.Error(err)
		}
		tree["approxima.yaml"] = "name: Shop"
	}
}

func TestSkills(t *testing.T) {
	tree := files{
		"skills/log-on.yaml": "name: Sign in\nstart: login\nsteps: [Click Go]\nexpect: Hello is shown",
		"skills/loop.yaml":   "steps:\n- skill: Loop",
		"skills/broken.yaml": "steps:\n- Open #8",
		"skills/t/one.yaml":  "name: Twin\ngoal: A",
		"skills/t/two.yaml":  "name: twin\ngoal: B",
		"j.yaml":             "steps:\n- skill: sign IN\n- {skill: Log on}",
	}
	job := tree.job(t, Options{})
	if !slices.Equal(texts(job), slices.Repeat([]string{"Go to /login", "Click Go", "Hello is shown"}, 2)) ||
		job.Journey.Steps[1].Origin != (journey.Origin{File: "skills/log-on.yaml", Line: 3, Skill: "Sign in"}) {
		t.Errorf("got %+v", job.Journey.Steps)
	}
	for name, want := range map[string]string{
		"Sing in": `j.yaml:2: unknown skill "Sing in". Did you mean "Sign in"?…skills/broken.yaml:2`,
		"broken":  "skills/broken.yaml:2: …'Open #8'",
		"loop":    "skills/loop.yaml:2: …loop → loop",
		"Twin":    "skills/t/two.yaml:1: …skills/t/one.yaml",
	} {
		tree["j.yaml"] = "steps:\n- skill: " + name
		_, err := tree.load(Options{})
		wantProblems(t, err, want)
	}
}

func TestSettings(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "from the process")
	t.Setenv("SHOP_TOKEN", "token")
	t.Setenv("SHOP_UNSET", "")
	tree := files{"sub/j.yaml": "goal: A", "approxima.yaml": `
environments:
  staging: {url: "https://staging.example.com", variables: {B: staging, C: staging}}
  local:
    url: localhost:3000
variables:
  A: project
  B: project
  Agent code: 007
  VERSION: 1.10
  AGREE: yes
  NONE: null
  HEX: 0x1F
  BLANK:
  PADDED: " a "
secrets: [SHOP_PASSWORD, SHOP_UNSET]
allowed_hosts: ["*.Example.com", "localhost:3000"]
`}
	job := tree.job(t, Options{Variables: map[string]string{"C": "option"}, Secrets: []string{"SHOP_TOKEN", "C"}})
	want := map[string]string{"A": "project", "B": "staging", "C": "option", "Agent code": "007", "VERSION": "1.10", "AGREE": "yes",
		"NONE": "null", "HEX": "0x1F", "BLANK": "", "PADDED": " a ", "SHOP_PASSWORD": "from the process", "SHOP_TOKEN": "token"}
	if !maps.Equal(job.Variables, want) || job.BaseURL != "https://staging.example.com" ||
		!slices.Equal(job.Secrets, []string{"C", "SHOP_PASSWORD", "SHOP_TOKEN", "SHOP_UNSET"}) ||
		!slices.Equal(job.AllowedHosts, []string{"*.example.com", "localhost:3000"}) {
		t.Errorf("got %+v", job)
	}
	if job = tree.job(t, Options{Environment: "local"}); job.BaseURL != "http://localhost:3000" || job.Variables["B"] != "project" {
		t.Errorf("got %+v", job)
	}
	if job = tree.job(t, Options{URL: "[::1]:80/app/"}); job.BaseURL != "http://[::1]:80/app/" {
		t.Errorf("got %q", job.BaseURL)
	}
	_, err := tree.load(Options{Environment: "locl", Secrets: []string{"SHOP_UNSET"}})
	wantProblems(t, err, `approxima.yaml: unknown environment "locl". Did you mean "local"?`, "the secret SHOP_UNSET has no value")
	for _, address := range []string{"ftp://a", "file:///a", "javascript:go()", "http:/a", "http//a", "3000", "a b", "a:99999", "/a"} {
		_, err := tree.load(Options{URL: address})
		wantProblems(t, err, "cannot be a base URL")
	}
}

func TestBadSettings(t *testing.T) {
	for text, want := range map[string]string{
		"variabels: {}":                       `:1: …Did you mean "variables"?`,
		"suites: {A: {tag: x}}":               `:1: …Did you mean "tags"`,
		"suites: {A: {schedule: often}}":      ":1: …is not a schedule",
		"suites: {A: {schedule: TZ=UTC}}":     ":1: …is not a schedule",
		"suites: {A: {timezone: Mars}}":       ":1: unknown time zone",
		"suites: {A: {environment: live}}":    ":1: unknown environment",
		"suites: {A: {journeys: []}}":         ":1: the suite lists no journeys",
		"environments:\n  a: https://a":       ":2: a must hold keys",
		"environments:\n  a: {url: ftp://a}":  ":2: …cannot be a base URL",
		"variables:\n  COLOUR: #fff":          ":2: …COLOUR: '#fff'",
		"variables:\n  A: !x":                 ":2: …A: '!x'",
		"variables:\n  $A: b":                 ":2: …cannot name a variable",
		"variables:\n  A: [b]":                ":2: A must be one text",
		"secrets:\n  A: b":                    ":1: secrets lists names, not values",
		"allowed_hosts:\n- https://a.example": ":2: …is not a host",
	} {
		_, err := files{"a.yaml": "goal: A", "b.yaml": "goal: B", "approxima.yaml": text}.load(Options{})
		wantProblems(t, err, "approxima.yaml"+want)
	}
}

func TestNeedsBaseURL(t *testing.T) {
	for start, want := range map[string]bool{"": true, "/a": true, "https://a.example": false, "localhost:80/a": false, "$HOME/a": false} {
		tree := files{"j.yaml": "goal: A\nstart: " + start}
		if NeedsBaseURL(tree.job(t, Options{Variables: map[string]string{"HOME": "http://a"}})) != want ||
			NeedsBaseURL(tree.job(t, Options{URL: "a.example"})) {
			t.Errorf("wrong for the start %q", start)
		}
	}
}

func TestCheckUse(t *testing.T) {
	t.Setenv("SHOP_KEY", "")
	files{"approxima.yaml": "variables: {COUPON: a, DOC: receipt.txt}\nsecrets: SHOP_KEY",
		"skills/attach.yaml": "steps:\n- Upload $DOC\n- Upload reciept.txt\n- Upload $ORDER", "skills/receipt.txt": "",
		"j.yaml": `start: /$PAGE
steps:
- Use $ORDER
- Store ORDER
- Use $ORDER, $UUID, $18.00, $$FREE and $CUOPON
- Remember the total as {{Grand total}} and compare it with {{Grand total}}
- Sign in as $NOBODY
- skill: attach
- Upload receipt.txt
expect: The page shows $SHOP_KEY and {{Grand total}}`}.enter(t)
	plans := func(text string) []journey.Plan {
		verb, value, _ := strings.Cut(text, " ")
		if kind, known := map[string]journey.Kind{"Use": journey.Fill, "Store": journey.Store, "Upload": journey.Upload}[verb]; known {
			return []journey.Plan{{{Kind: kind, Values: []string{value}}}}
		}
		return nil
	}
	jobs, err := Load([]string{"j.yaml"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"j.yaml:1: unknown variable $PAGE", "j.yaml:3: unknown variable $ORDER", "j.yaml:5: …Did you mean $COUPON?",
		"j.yaml:7: unknown variable $NOBODY", "j.yaml:10: the secret SHOP_KEY has no value"}
	wantProblems(t, CheckUse(jobs[0], plans, false), want...)
	wantProblems(t, CheckUse(jobs[0], plans, true),
		slices.Insert(want, 4, `attach.yaml:3: …Did you mean "receipt.txt"?`, `j.yaml:9: there is no file "receipt.txt"`)...)
}

func TestEnvFile(t *testing.T) {
	const text = `# logins
BARE=pa$WORD#1\n$
export SPACED = two words # one # two
DOUBLE="pa$WORD #1 \d \"x\"" # why
SINGLE='${BARE} "#1" \'
COLOUR=#fff
CURLY=“a #1”
EMPTY= # none
LINES="a\nb
c"
`
	want := map[string]string{"BARE": `pa$WORD#1\n$`, "SPACED": "two words", "DOUBLE": `pa$WORD #1 \d "x"`,
		"SINGLE": `${BARE} "#1" \`, "COLOUR": "#fff", "CURLY": "a #1", "EMPTY": "", "LINES": "a\nb\nc"}
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16(text, unicode.LittleEndian)} {
		files{".env": saved}.enter(t)
		if got, err := ReadEnvFile(".env"); err != nil || !maps.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	files{".env": "A=hunter #2\nhunter2\nB=\"hunter\"2\nC=${A}/hunter\nD='hunter2\n"}.enter(t)
	_, err := ReadEnvFile(".env")
	wantProblems(t, err, ".env:1: …comment", ".env:2: …NAME=value", ".env:3: …quote", ".env:4: …not expanded", ".env:5: …quote")
	if strings.Contains(err.Error(), "hunter") {
		t.Errorf("a value is repeated in: %v", err)
	}
}

func TestACaseWithTooManyTagsIsRefused(t *testing.T) {
	var tags strings.Builder
	for number := range 1001 {
		fmt.Fprintf(&tags, "t%d,", number)
	}
	files{"a.md": "Tags: " + tags.String() + "\n\n1. Reload\n"}.enter(t)
	_, err := Load([]string{"a.md"}, Options{})
	wantProblems(t, err, "a.md:1: …1,000 tags")
}
