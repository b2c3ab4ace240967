package project

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
)

type files map[string]string

func (f files) load(options Options) ([]journey.Job, error) {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return LoadFS(fsys, options)
}

func (f files) job(t *testing.T, options Options) journey.Job {
	t.Helper()
	jobs, err := f.load(options)
	if err != nil || len(jobs) != 1 {
		t.Fatalf("%q gave %d jobs and: %v", f, len(jobs), err)
	}
	return jobs[0]
}

func texts(job journey.Job) []string {
	var all []string
	for _, step := range job.Journey.Sentences() {
		all = append(all, step.Text)
	}
	return all
}

// wantProblems takes one pattern for each problem, in which "…" stands for any text.
func wantProblems(t *testing.T, err error, patterns ...string) {
	t.Helper()
	var lines []string
	if err != nil {
		lines = strings.Split(err.Error(), "\n")
	}
	if !slices.EqualFunc(lines, patterns, func(line, pattern string) (found bool) {
		for part := range strings.SplitSeq(pattern, "…") {
			if _, line, found = strings.Cut(line, part); !found {
				break
			}
		}
		return found
	}) {
		t.Errorf("got:\n%v\nwant:\n%s", err, strings.Join(patterns, "\n"))
	}
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestHoweverItIsSaved(t *testing.T) {
	const clean = `name: 'Café: 1'
start: /menu#top
tags: [smoke, cart]
viewport: mobile
locale: fr_FR
timezone: Europe/Paris
steps:
  - Click "Thé" # a comment
  - 'Open Order #8'
expect: Paid is shown
`
	want := journey.Journey{Name: "Café: 1", File: "j.yaml", Start: "/menu#top", Tags: []string{"smoke", "cart"},
		Device: journey.Device{Mobile: true, Locale: "fr-FR", Timezone: "Europe/Paris"},
		Steps: []journey.Step{{Text: `Click "Thé"`, Origin: journey.Origin{File: "j.yaml", Line: 8}},
			{Text: "Open Order #8", Origin: journey.Origin{File: "j.yaml", Line: 9}}},
		Expect: journey.Step{Text: "Paid is shown", Origin: journey.Origin{File: "j.yaml", Line: 10}}}
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM":             "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":        utf16(clean, unicode.LittleEndian),
		"UTF-16BE":        utf16(clean, unicode.BigEndian),
		"trailing space":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"no last newline": strings.TrimSpace(clean),
		"closing marker":  clean + "---\n# end\n",
		"flush list":      strings.ReplaceAll(clean, "  - ", "- "),
		"no-break spaces": strings.NewReplacer("  - ", "\u00a0\u00a0-\u00a0", "start: ", "start:\u00a0").Replace(clean),
		"curly quotes":    strings.NewReplacer("'Café: 1'", "“Café: 1”", "'Open Order #8'", "‘Open Order #8’", "smoke", "“smoke”").Replace(clean),
	} {
		if got := (files{"j.yaml": text}).job(t, Options{}).Journey; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSentencesAreKept(t *testing.T) {
	for text, want := range map[string][]string{
		"expect: Saved is shown":                              {"Saved is shown"},
		"%YAML 1.2\n---\ngoal: Buy a lamp.\n  Pay by card.":   {"Buy a lamp. Pay by card."},
		"goal: |\n  Note: order #8\n  - then pay\n":           {"Note: order #8\n- then pay"},
		"steps: #all\n- >-\n  Open Order #8\n  now\n- Reload": {"Open Order #8 now", "Reload"},
		"steps:\n- “Saved” is beside “Draft”":                 {"“Saved” is beside “Draft”"},
		"steps:\n- “Click “Save””\n- ‘It’s shown’ # yes":      {"Click “Save”", "It’s shown"},
		"steps:\n- Click Ann's row # it's: \"first\"":         {"Click Ann's row"},
		"steps:\n- Type 5\" in Size # the \"inch\" mark":      {`Type 5" in Size`},
		"steps:\n- Enter 10:30\n    in the Time field":        {"Enter 10:30 in the Time field"},
		"steps:\n- Click \"Add to\n    My bag\"":              {`Click "Add to My bag"`},
		"steps:\n- \"Type a: b\n  #c\"\n-\n  Reload":          {"Type a: b #c", "Reload"},
		"steps:\n- Type \"a\tb\"\n#- Reload\n- Go to /#/a":    {"Type \"a\tb\"", "Go to /#/a"},
		`steps: [Click "Add", 'Type a, b'] # two`:             {`Click "Add"`, "Type a, b"},
		"{\n\t\"steps\": [\n\t\t\"Open #8: now\"\n\t]\n}":     {"Open #8: now"},
	} {
		if got := texts(files{"j.yaml": text}.job(t, Options{})); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestBadJourneys(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "j.yaml:1: the file is empty",
		"---\n# nothing\n":      ":1: the file is empty",
		"name: A\nsteps:":       ":1: the journey has no steps",
		"- Reload":              `:1: a journey must hold keys…"steps:"`,
		"stpes:\n- Reload":      `:1: unknown key "stpes". Did you mean "steps"?`,
		"goal: A\ngoal: B":      `:2: the key "goal" is already set on line 1`,
		"goal: A\n---\ngoal: B": ":3: …more than one YAML document",
		"goal:Buy it":           ":1: …Write: goal: Buy it",
		"goal: A\nsteps: [B]":   ":1: …either a goal or steps",
		"steps:\n\t- Reload":    ":2: …tab",
		"steps: Reload":         ":1: steps must be a list",
		"goal: A\nname: \xe9":   ":2: …not valid UTF-8",
		"g\x00o\x00":            ":1: …control character",
		"goal: \"C:\\path\"":    ":1: this is not valid YAML",

		"steps:\n- Open Order #8 # why":      ":2: …comment. Put the whole text in quotes: - 'Open Order #8'",
		"steps:\n- Click \"Order #8\"":       `:2: …- 'Click "Order #8"'`,
		"steps:\n- Click “a # b” # why":      `:2: …- 'Click “a # b”'`,
		"steps:\n- Click 'a # b'":            `:2: …- "Click 'a # b'"`,
		"steps:\n- Press #":                  ":2: …- 'Press #'",
		"steps:\n- #total is shown":          ":2: …- '#total is shown'",
		"steps:\n- Type Note: milk":          ":2: …colon…- 'Type Note: milk'",
		"steps:\n- Click Name:":              ":2: …- 'Click Name:'",
		"steps:\n- \"Saved\" is shown":       `:2: …- '"Saved" is shown'`,
		"steps:\n- \"Click \"Save\" now\"":   `:2: …- 'Click "Save" now'`,
		"steps:\n- \"Click Save\n- Reload":   ":2: …never closed",
		"steps:\n- {{Name}} is shown":        ":2: …- '{{Name}} is shown'",
		"steps:\n- [Draft] is shown":         ":2: …- '[Draft] is shown'",
		"steps:\n- *Required is shown":       ":2: …- '*Required is shown'",
		"steps:\n- 404":                      ":2: …bare value 404",
		"steps:\n- true":                     ":2: …bare value true",
		"steps:\n- null":                     ":2: …bare value null",
		"steps:\n- Reload\n-\n- Reload":      ":3: the step is empty",
		"steps:\n- Click A\n  Click B":       `:3: …"Click A Click B"…"- Click B"`,
		"steps:\n- click a\n  click b":       ":3: YAML joins",
		"steps:\n- Sign in\n  Click B":       ":3: YAML joins",
		"steps:\n- Click A\n  - Click B":     ":3: YAML joins",
		"steps:\n  - Click A\n  Click B":     ":3: …Write: - Click B",
		"steps:\n  - Click A\n  –Click B":    ":3: …Write: - Click B",
		"steps:\n- Click A\n  expect: B":     ":3: …Line a key up",
		`steps: [Type "a, b" in Note]`:       ":1: …at each comma",
		"steps: [Open Order #8,\n  Reload]":  ":1: …comment",
		`steps: ["Saved" is shown]`:          ":1: …not followed by a comma",
		"steps:\n- skil: A":                  `:2: …Did you mean "skill"?`,
		"steps:\n- skill:A":                  ":2: …- skill: A",
		"steps:\n- skill:":                   ":2: …names no skill",
		"goal: A\nname: Order #8":            ":2: …name: 'Order #8'",
		"goal: A\nstart: /a #b":              ":2: …start: '/a #b'",
		"goal: Note: milk":                   ":1: …goal: 'Note: milk'",
		"goal: A\nexpect: \"Paid\" is shown": `:2: …expect: '"Paid" is shown'`,
		"goal: A\nexpect: #paid is shown":    ":2: …expect: '#paid is shown'",
		"goal: A\nexpect:":                   ":2: expect is empty",
		"goal: A\nexpect:\n- B\n- C":         ":2: expect must be one sentence",

		"goal: A\nviewport: mobil":      `:2: …Did you mean "mobile"?`,
		"goal: A\nlocale: English":      ":2: unknown locale",
		"goal: A\ntimezone: Paris":      ":2: unknown time zone",
		"goal: A\nstart: file:///a":     ":2: …not an http",
		"goal: A\ncredential: customer": `:2: unknown credential "customer"`,

		"tags: [&a [x, x], &b [*a, *a], [*b, *b]]":                       ":1: …aliases",
		"tags: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000): ":1: …more than 32 levels",
		"tags:\n" + strings.Repeat("- ", 5000) + "a":                     ":2: …more than 32 levels",
		"tags:\n" + strings.Repeat("- a\n", maxEntries):                  "more than 10,000 keys and items",
		"steps:\n" + strings.Repeat("- Reload\n", 2001):                  ":2002: …more than 2,000 steps",
		strings.Repeat("k", maxKeyLength+1) + ": a":                      ":1: a key is longer",
		"goal: A\n" + strings.Repeat("#", maxFileSize):                   "j.yaml: the file is larger than 1 MiB",
	} {
		_, err := files{"j.yaml": text}.load(Options{})
		wantProblems(t, err, want)
	}
}

func TestAllProblemsAreListed(t *testing.T) {
	jobs, err := files{"a.yaml": "nme: A\nsteps:\n- Open #8\n- \"B\" is shown\n- 7", "b.yaml": "", "c.yaml": "goal: C"}.load(Options{})
	wantProblems(t, err, "a.yaml:1:", "a.yaml:3:", "a.yaml:4:", "a.yaml:5:", "b.yaml:1:")
	if len(jobs) != 1 || jobs[0].Journey.Name != "c" {
		t.Errorf("got %+v", jobs)
	}
}

func TestTabsInQuotesCostNothingAfterThem(t *testing.T) {
	for count := range 14 {
		step := "Type" + strings.Repeat("\t", count+1) + "Ann's name"
		for _, text := range []string{
			"steps:\n  - @\n  - Reload\n", "steps:\n  - \"@\"\n  - Reload\n", "steps: [\"@\", Reload]\n",
			"steps:\n  - \"@\" # why\n  - Reload\nafter:\n  - request: POST /\n    json:\n      \"@\": 1\n      b: 2\n",
		} {
			text = strings.ReplaceAll(text, "@", step)
			document, err := ReadDocument("a.yaml", []byte(text))
			if err != nil || len(document.Steps) != 2 || document.Steps[0].Text != step || document.Steps[1].Text != "Reload" ||
				document.After != nil && !strings.HasSuffix(string(document.After[0].Form.Fields), `name":1,"b":2}}`) {
				t.Errorf("%q is read as %s, %v", text, RenderDocument(document), err)
			}
		}
	}
}

func TestAStepIsKeptOrItsRemedyWorks(t *testing.T) {
	pieces := strings.Split("Click| | a |b|é|#8|:|: |\"|'|[|]|{|}|,|-|*|&|!|%|@|?|>|<<|\\|\t|~|=|...", "|")
	proptest.Check(t, 100, func(t *rapid.T) {
		step := strings.TrimSpace(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), "")) + "x"
		jobs, err := files{"j.yaml": "steps:\n  - " + step}.load(Options{})
		if problem, refused := errors.AsType[Problem](err); refused {
			_, remedy, shown := strings.Cut(problem.Suggestion, "in quotes: ")
			if !shown || step[0] == '-' || step[0] == '"' || step[0] == '\'' {
				return
			}
			jobs, err = files{"j.yaml": "steps:\n  " + remedy}.load(Options{})
		}
		if err != nil || !slices.Equal(texts(jobs[0]), []string{step}) {
			t.Fatalf("%q gave %+v, %v", step, jobs, err)
		}
	})
}
