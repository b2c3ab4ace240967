package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/watch"
)

// save writes a file as many editors do: under another name, which then replaces it.
func (m machine) save(name, text string) {
	m.Helper()
	path := filepath.Join(m.folder, name)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path+".tmp", []byte(text), 0o600)
	}
	if err == nil {
		err = os.Rename(path+".tmp", path)
	}
	if err != nil {
		m.Fatal(err)
	}
}

func TestWatchRerunsWhatUsesASavedFile(t *testing.T) {
	m := newMachine(t)
	m.save("p/approxima.yaml", "name: Desk")
	m.save("p/skills/look.yaml", `expect: I should see "Front desk"`)
	m.save("p/a.yaml", "steps:\n  - skill: look")
	m.save("p/b.yaml", "steps: []")
	p := m.start("run", "--watch", "--url", m.app, "--html", "p/report.html", "--data", "p/data", "p")
	rounds := 0
	// ran awaits the next round, so a round too many is taken for the next and fails there.
	ran := func(want ...string) string {
		t.Helper()
		var parts []string
		m.eventually("a round", func() bool { parts = strings.Split(m.read(p.log), "Watching for"); return len(parts) > rounds+1 })
		var names []string
		for _, found := range regexp.MustCompile(`(?m)^✓ (\w+)  passed`).FindAllStringSubmatch(parts[rounds], -1) {
			names = append(names, found[1])
		}
		if slices.Sort(names); !slices.Equal(names, want) {
			t.Fatalf("round %d ran %v, want %v:\n%s", rounds, names, want, m.read(p.log))
		}
		rounds++
		return parts[rounds-1]
	}
	ran("a")
	m.save("p/b.yaml", "stpes: []")
	if output := ran(); !strings.Contains(output, `b.yaml:1: unknown key "stpes"`) {
		t.Fatalf("got %s", output)
	}

	m.save("p/b.yaml", "start: /mark\nsteps:\n  - Go to /held")
	m.awaitVisit()
	m.save("p/skills/look.yaml", `expect: I should see "Front desk"`)
	m.save("release", "")
	ran("b")
	ran("a")

	m.save("p/b.yaml", "steps: []")
	m.save("p/new/deep/card.png", "1")
	m.save("p/new/deep/c.yaml", "start: /attach\nsteps:\n  - Upload \"card.png\" to the Card field")
	ran("c")
	m.save("p/new/deep/card.png", "2")
	ran("c")
	m.save("p/approxima.yaml", "name: Desk")
	ran("a", "c")
	p.end(os.Interrupt).exits(0, "Ctrl-C")
}

func TestWatchKnowsTheFilesOfNestedSteps(t *testing.T) {
	m := machine{T: t, folder: project.Identity(t.TempDir())}
	m.save("skills/seed.yaml", "steps:\n  - script: python\n    file: seed.py")
	m.save("a.yaml", "steps:\n  - each: {csv: data/rows.csv}\n    steps:\n      - skill: seed")
	jobs, err := project.Load([]string{m.folder}, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files := watch.FilesOf(jobs[0], nil)
	for _, name := range []string{"data/rows.csv", "skills/seed.yaml", "skills/seed.py"} {
		if !slices.Contains(files, filepath.Join(m.folder, name)) {
			t.Errorf("%s is not among %v", name, files)
		}
	}
}

func TestAServersStepsArePlacedInTheCheckout(t *testing.T) {
	m := machine{T: t, folder: t.TempDir()}
	m.save("docker-compose.yaml", "services: {}")
	m.save("tests/buy.yaml", "name: Buy\nsteps:\n  - Click Next\n  - Click Next")
	stored := journey.StepResult{Text: "Click Next", Origin: journey.Origin{File: "buy.yaml", Line: 1}}
	steps := []journey.StepResult{stored, stored}
	placed := placedInCheckout([]journey.Result{{Name: "Buy", Steps: steps}, {Name: "Other", File: "buy.yaml", Steps: steps}}, m.folder)
	if placed[0].Steps[1].Origin != (journey.Origin{File: filepath.Join(m.folder, "tests", "buy.yaml"), Line: 4}) ||
		placed[1].File != "" || placed[1].Steps[0].Origin.File != "" {
		t.Errorf("got %+v", placed)
	}
}
