package headless

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

// Each limit is several times what a real archive needs.
const (
	maxArchiveSize  = 512 << 20
	maxUnpackedSize = 2 << 30
	maxEntries      = 5000
)

// unpack puts what the archive has under top into the new folder target. The zip
// reader checks each file against its checksum and its declared size.
func unpack(path, top, target string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := checkEntries(archive.File); err != nil {
		return err
	}
	contents, err := fs.Sub(archive, top)
	if err != nil {
		return err
	}
	if info, err := fs.Stat(contents, programName()); err != nil || info.IsDir() {
		return fmt.Errorf("it has no %s/%s", top, programName())
	}
	if err := os.CopyFS(target, contents); err != nil {
		return err
	}
	// An archive that was packed again on Windows has lost its modes.
	return os.Chmod(filepath.Join(target, programName()), 0o755)
}

func checkEntries(entries []*zip.File) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("it has more than %d files", maxEntries)
	}
	room := uint64(maxUnpackedSize)
	for _, entry := range entries {
		switch {
		case !filepath.IsLocal(strings.ReplaceAll(entry.Name, `\`, "/")):
			return fmt.Errorf("its entry %q leaves the folder", entry.Name)
		case entry.Mode().Type()&^fs.ModeDir != 0:
			return fmt.Errorf("its entry %q is a link or a device", entry.Name)
		case entry.UncompressedSize64 > room:
			return errors.New("it unpacks to more than " + humanize.IBytes(maxUnpackedSize))
		}
		room -= entry.UncompressedSize64
	}
	return nil
}
