package docs

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers are those of architecture.md, from the bottom. No package reaches one of a higher layer, even through others.
var layers = [][]string{
	{"journey", "secret", "clock", "crew"},
	{"literal", "compare", "datacheck", "form", "cases", "llm", "skills", "shadow", "catalog", "script", "database", "inbox", "live", "deployment"},
	{"browser", "agent", "project", "reading", "intake", "report", "artifact"},
	{"store"},
	{"workspace", "access", "retention", "heal"},
	{"runner", "transfer", "notify", "monitor", "backup"},
	{"ui"},
	{"server"},
	{"cli"},
}

// heavy packages link large libraries, and so only cli imports them.
var heavy = []string{"database/drivers", "inbox/imap", "intake/workbook", "fleet"}

// readImports has what each package imports of this module, outside its tests. Names lack "internal/" at their start.
func readImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(folder string, found fs.DirEntry, err error) error {
		if err != nil || !found.IsDir() || folder == "." {
			return err
		}
		if name := found.Name(); name[0] == '.' || name == "testdata" || name == "node_modules" {
			return fs.SkipDir
		}
		// A folder with no Go files imports nothing.
		read, _ := build.ImportDir(filepath.Join("..", folder), 0)
		own := []string{}
		for _, imported := range read.Imports {
			if inner, isOwn := strings.CutPrefix(imported, "approxima/"); isOwn {
				own = append(own, strings.TrimPrefix(inner, "internal/"))
			}
		}
		if read.Name != "" {
			imports[strings.TrimPrefix(folder, "internal/")] = own
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestImportsRunOneWay(t *testing.T) {
	imports := readImports(t)
	reached := func(from string) []string {
		all := []string{from}
		for at := 0; at < len(all); at++ {
			for _, next := range imports[all[at]] {
				if !slices.Contains(all, next) {
					all = append(all, next)
				}
			}
		}
		return all
	}
	for height, layer := range layers {
		above := slices.Concat(layers[height+1:]...)
		for _, name := range layer {
			if imports[name] == nil {
				t.Errorf("there is no package %s", name)
			}
			for _, other := range reached(name) {
				if slices.Contains(above, other) {
					t.Errorf("%s reaches %s, which lies above it", name, other)
				}
			}
		}
	}
	if slices.Contains(reached("agent"), "browser") {
		t.Error("agent reaches browser, and not through its own Page")
	}
	if slices.Contains(reached("browser"), "catalog") {
		t.Error("browser reaches catalog, the nouns of a server")
	}
	for name, imported := range imports {
		for _, other := range imported {
			if name != "cli" && slices.Contains(heavy, other) {
				t.Errorf("%s imports %s, which only cli may link", name, other)
			}
		}
	}
}
