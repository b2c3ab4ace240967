package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

func TestAFileThatWasEditedDuringAnExplorationIsKept(t *testing.T) {
	f := exploreFlags{output: filepath.Join(t.TempDir(), "goal.yaml"), force: true}
	const edit = "steps: [Click \"Mine\"]\n"
	for _, err := range []error{os.WriteFile(f.output, []byte("goal: Sign up\n"), 0o600), f.checkOutput(), os.WriteFile(f.output, []byte(edit), 0o600)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var printed strings.Builder
	p := program{stdout: &printed, redactor: secret.NewRedactor()}
	found := finding{document: catalog.Document{Steps: []catalog.Step{{Text: `Click "Found"`}}}, validation: journey.Result{Status: journey.Passed}}
	err := p.deliver(f, found, io.Discard)
	if kept, _ := os.ReadFile(f.output); err == nil || string(kept) != edit || !strings.Contains(printed.String(), "Found") {
		t.Errorf("got %v, with the file %q and the output %q", err, kept, printed.String())
	}
}
