package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

// smallProject stands in for Approxima, whose build takes minutes.
var smallProject = fstest.MapFS{
	"go.mod":                  {Data: []byte("module approxima\ngo 1.26\nrequire example.com/lamp v1.0.0\nreplace example.com/lamp => ./lamp\n")},
	"main.go":                 {Data: []byte(`package main; import ("approxima/internal/cli"; _ "example.com/lamp/bulb"); func main() { cli.Main() }`)},
	"internal/cli/cli.go":     {Data: []byte(`package cli; var release string; func Main() { print(release) }`)},
	"README.md":               {},
	"LICENSE":                 {},
	"docs/install.md":         {},
	"lamp/go.mod":             {Data: []byte("module example.com/lamp\n")},
	"lamp/LICENSE.txt":        {Data: []byte("The lamp's terms")},
	"lamp/bulb/bulb.go":       {Data: []byte("package bulb")},
	"lamp/bulb/NOTICE":        {Data: []byte("The bulb's notice")},
	"lamp/unlinked/COPYRIGHT": {Data: []byte("Unlinked")},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnArchiveHoldsAStampedProgramAndItsNotices(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it unpacks a tar file")
	}
	t.Chdir(t.TempDir())
	must(t, os.CopyFS(".", smallProject))
	target := runtime.GOOS + "/" + runtime.GOARCH
	must(t, release(target, "v1.2.3", "dist"))

	name := "approxima_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	read := func(path ...string) string {
		text, err := os.ReadFile(filepath.Join(path...))
		must(t, err)
		return string(text)
	}
	if sums := read("dist/SHA256SUMS"); sums != fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read("dist", name+".tar.gz"))), name) {
		t.Errorf("the checksums are %q", sums)
	}
	must(t, exec.Command("tar", "-xzf", "dist/"+name+".tar.gz").Run())
	if printed, err := exec.Command(filepath.Join(name, "approxima")).CombinedOutput(); string(printed) != "v1.2.3" {
		t.Errorf("the program printed %q, %v", printed, err)
	}
	must(t, fstest.TestFS(os.DirFS(name), "README.md", "LICENSE", "docs/install.md"))
	notices := read(name, "THIRD-PARTY-NOTICES.txt")
	for text, wanted := range map[string]bool{"The Go Authors": true, "lamp@v1.0.0": true, "The lamp's terms": true, "The bulb's notice": true, "Unlinked": false} {
		if strings.Contains(notices, text) != wanted {
			t.Errorf("%q in the notices: want %v", text, wanted)
		}
	}

	must(t, os.Remove("lamp/LICENSE.txt"))
	must(t, os.Remove("lamp/bulb/NOTICE"))
	if err := release(target, "v1.2.4", "dist"); !strings.Contains(fmt.Sprint(err), "has no licence file") {
		t.Errorf("a module with no licence: %v", err)
	}
}

func TestAZipHoldsItsFiles(t *testing.T) {
	var packed bytes.Buffer
	must(t, writeZip(&packed, smallProject))
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	must(t, err)
	if text, err := fs.ReadFile(archive, "lamp/bulb/NOTICE"); string(text) != "The bulb's notice" {
		t.Errorf("%q, %v", text, err)
	}
}
