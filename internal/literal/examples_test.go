package literal

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/steps.md from testdata/examples.txt")

const (
	referencePath = "../../docs/steps.md"
	refused       = "refused: "
)

// topic is a "## title", an optional "> note", and lines of "step ⇒ first reading".
type topic struct {
	title, note string
	examples    []example
}

type example struct{ step, want string }

func loadTopics(t testing.TB, path string) []topic {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var topics []topic
	for line := range strings.Lines(string(content)) {
		line = strings.TrimRight(line, "\r\n")
		step, want, isExample := strings.Cut(line, " ⇒ ")
		switch last := len(topics) - 1; {
		case line == "":
		case isExample:
			topics[last].examples = append(topics[last].examples, example{step, want})
		case strings.HasPrefix(line, "## "):
			topics = append(topics, topic{title: line[3:]})
		case strings.HasPrefix(line, "> "):
			topics[last].note = line[2:]
		default:
			t.Fatalf("%s: %q is not a title, a note or an example", path, line)
		}
	}
	return topics
}

func TestExamples(t *testing.T) {
	for _, topic := range slices.Concat(loadTopics(t, "testdata/examples.txt"), loadTopics(t, "testdata/wordings.txt")) {
		t.Run(topic.title, func(t *testing.T) {
			for _, example := range topic.examples {
				if got := allReadings(Read(example.step))[0]; got != example.want {
					t.Errorf("%s\n got %s\nwant %s", example.step, got, example.want)
				}
			}
		})
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	want := reference(loadTopics(t, "testdata/examples.txt"))
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Error("docs/steps.md is stale; run: go test ./internal/literal -update")
	}
}

const preface = `# Steps that need no model

Approxima reads a step by itself when it can account for every word. Any other step needs a model, and 'approxima check' says which and why. The reader knows English only; names and values may be in any language. A step may have %d words and punctuation marks, a quoted text counting as one, and %d bytes. An action may be repeated %d times.

Each example below is a test. This page is generated from 'internal/literal/testdata/examples.txt' by 'go test ./internal/literal -update'.

| Notation | Meaning |
| --- | --- |
| '[button "Pay"]' | A kind of element and its quoted name |
| '[item (card) ‹Lamp› #2]' | The noun as written, an unquoted name, and a position; '#-1' is the last |
| '[… in […]]', '[… near […]]' | The place that holds the element, or its neighbour |
| '~top,right', '@640,20' | Hints, which only break ties |
`

func reference(topics []topic) string {
	var page strings.Builder
	fmt.Fprintf(&page, strings.NewReplacer("'", "`", "‹", "'", "›", "'").Replace(preface), maxTokens, maxBytes, maxRepeats)
	for _, topic := range topics {
		fmt.Fprintf(&page, "\n## %s\n\n", topic.title)
		if topic.note != "" {
			page.WriteString(topic.note + "\n\n")
		}
		column := "Read as"
		if strings.HasPrefix(topic.examples[0].want, refused) {
			column = "Reason"
		}
		fmt.Fprintf(&page, "| Step | %s |\n| --- | --- |\n", column)
		for _, example := range topic.examples {
			reason, isRefused := strings.CutPrefix(example.want, refused)
			if !isRefused {
				reason = code(example.want)
			}
			fmt.Fprintf(&page, "| %s | %s |\n", code(example.step), reason)
		}
	}
	page.WriteString("\n## Nouns\n\nBeside a quoted name, any other noun works too, and only breaks ties.\n\n| Kind | Words |\n| --- | --- |\n")
	for _, role := range slices.Sorted(maps.Keys(nounsByRole)) {
		if role != "" {
			fmt.Fprintf(&page, "| %s | %s |\n", role, strings.Join(strings.Fields(nounsByRole[role]), " "))
		}
	}
	return page.String()
}

func code(text string) string {
	text = strings.ReplaceAll(text, "|", `\|`)
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}
