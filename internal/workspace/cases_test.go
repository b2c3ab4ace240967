package workspace

import (
	"fmt"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/intake"
	"approxima/store"
)

func TestImportingAgainMakesNoDuplicatesAndKeepsEdits(t *testing.T) {
	b := newBench(t)
	imports := func(file, rows string, options intake.Options, want string) []catalog.Entry {
		t.Helper()
		source := intake.Source{Name: file, Data: []byte("ID,Title,Steps\n" + rows)}
		var actions []string
		for _, c := range got(b.ImportCases(t.Context(), b.app, source, options))(t).Cases {
			actions = append(actions, c.Action)
		}
		if strings.Join(actions, " ") != want {
			t.Fatalf("got %v, want %s", actions, want)
		}
		return got(b.store.Entries(t.Context(), b.app, catalog.Journey))(t)
	}
	const first, second = "C1,Buy,Pay\n,Leave,Go\n1,Buy,Order\n", "C1,Buy now,Pay\n,Leave,Run\n1,Buy,Order\n"
	if entries := imports("a.csv", first, intake.Options{DryRun: true}, "new new new"); len(entries) > 0 {
		t.Errorf("a dry run made %v", entries)
	}
	entries := imports("a.csv", first, intake.Options{}, "new new new")
	imports("a.csv", first, intake.Options{}, "unchanged unchanged unchanged")

	entries[0].Quarantined, entries[1].Name = true, "Leave at once"
	for _, entry := range entries[:2] {
		got(b.SaveEntry(t.Context(), entry.ID, 1, entry.Document, ""))(t)
	}
	imports("a.csv", first, intake.Options{}, "unchanged kept unchanged")
	if entries = imports("a.csv", second, intake.Options{}, "changed conflict unchanged"); !entries[0].Quarantined || entries[0].Name != "Buy now" || entries[1].Name != "Leave at once" {
		t.Errorf("got %+v", entries)
	}
	if entries = imports("a.csv", second, intake.Options{Force: true}, "unchanged changed unchanged"); len(entries) != 3 || entries[1].Steps[0].Text != "Run" || entries[1].Revision != 3 {
		t.Errorf("got %+v", entries)
	}
	// Another file that also counts from 1 holds other cases.
	imports("b.csv", "1,Return,Send it back\n", intake.Options{}, "new")
}

func BenchmarkImportOf10000Cases(b *testing.B) {
	rows := []byte("ID,Title,Preconditions,Folder,Action,Expected\n")
	for row := range 50_000 {
		rows = fmt.Appendf(rows, "C%d,Buy a lamp,The shop is open,Shop/Cart,Click the button number %d,The cart has %[2]d items\n", row/5, row)
	}
	for b.Loop() {
		s, err := store.Open(b.Context(), b.TempDir())
		if err != nil {
			b.Fatal(err)
		}
		w := New(Options{Store: s})
		app, err := w.CreateApp(b.Context(), catalog.AppFields{Name: "Shop", URL: "https://shop.test"})
		if err != nil {
			b.Fatal(err)
		}
		report, err := w.ImportCases(b.Context(), app.ID, intake.Source{Name: "cases.csv", Data: rows}, intake.Options{})
		if closing := s.Close(); err != nil || closing != nil || report.Counts[intake.New] != 10_000 {
			b.Fatal(report.Counts, err, closing)
		}
	}
}
