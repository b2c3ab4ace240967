package project

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAFolderPassesOverNoStepsInSilence(t *testing.T) {
	const steps = "Steps:\n1. Click \"Buy\"\n"
	folder := fstest.MapFS{}
	for name, text := range map[string]string{
		"security-settings.md": steps, "todo-add.md": "---\nexpected: Paid\nowner: web\n---\n" + steps, "README.md": steps, "NOTES.md": "- An idea\n",
		"bullets.md": "- Buy a lamp\n", "card.txt": "Best wishes\n", "app.lock.screen.yaml": "steps: [Go back]\n", "gone.feature.a.lock.yaml": "version: 1\n",
	} {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	var got, warned []string
	jobs, err := LoadFS(folder, Options{Warn: func(message string) { warned = append(warned, strings.Split(message, ":")[0]) }})
	must(t, err)
	for _, job := range jobs {
		got = append(got, job.Journey.File+": "+strings.Join(texts(job), " / "))
	}
	if want := []string{"app.lock.screen.yaml: Go back", `security-settings.md: Click "Buy"`, `todo-add.md: Click "Buy" / Expected: Paid`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []string{"README.md", "bullets.md", "todo-add.md"}; !slices.Equal(warned, want) {
		t.Errorf("warned of %q, want %q", warned, want)
	}
}
