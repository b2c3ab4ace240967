package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approxima/internal/journey"
)

const maxFileSize = 1 << 20

// tree is where files come from: the disk, or an embedded project.
type tree struct {
	fs.FS
	join func(...string) string
	// identity is equal for all the paths that lead to one file.
	identity func(name string) string
}

var disk = tree{FS: anyPath{}, join: filepath.Join, identity: func(name string) string {
	if !filepath.IsAbs(name) {
		// The links of the working folder are resolved first, so that ".." means what it does to the system.
		here, _ := os.Getwd()
		name = filepath.Join(withoutLinks(here), name)
	}
	return withoutLinks(name)
}}

func withoutLinks(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func embedded(fsys fs.FS) tree { return tree{FS: fsys, join: path.Join, identity: path.Clean} }

// anyPath takes paths as users give them, which os.DirFS does not.
type anyPath struct{}

func (anyPath) Open(name string) (fs.File, error)     { return os.Open(name) }
func (anyPath) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// lines reads a text file.
func (t tree) lines(file string) ([]string, []Problem) { return t.linesWithin(file, maxFileSize) }

func (t tree) linesWithin(file string, most int64) ([]string, []Problem) {
	info, err := fs.Stat(t.FS, file)
	if err != nil {
		return nil, []Problem{unreadable(file, err)}
	}
	if info.Size() > most {
		return nil, tooLarge(file, most)
	}
	opened, err := t.Open(file)
	if err != nil {
		return nil, []Problem{unreadable(file, err)}
	}
	defer opened.Close()
	// A pipe has no size until it is read.
	data, err := io.ReadAll(io.LimitReader(opened, most+1))
	if err != nil {
		return nil, []Problem{unreadable(file, err)}
	}
	return content(data).linesWithin(file, most)
}

func tooLarge(file string, most int64) []Problem {
	return []Problem{{File: file, Cause: fmt.Sprintf("the file is larger than %d MiB", most>>20), Suggestion: "Check that it is the right file, or split it"}}
}

// source is a tree, or the content of one file.
type source interface {
	lines(file string) ([]string, []Problem)
}

// content is a file that is already in memory.
type content []byte

func (c content) lines(file string) ([]string, []Problem) { return c.linesWithin(file, maxFileSize) }

func (c content) linesWithin(file string, most int64) ([]string, []Problem) {
	if int64(len(c)) > most {
		return nil, tooLarge(file, most)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), c)
	if err != nil {
		return nil, []Problem{unreadable(file, err)}
	}
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) {
			return nil, []Problem{{file, i + 1, "the text is not valid UTF-8", "Save the file as UTF-8"}}
		}
		if strings.ContainsFunc(line, func(c rune) bool { return c < ' ' && c != '\t' }) {
			return nil, []Problem{{file, i + 1, "the line holds a control character", "Remove it, and save the file as UTF-8 text"}}
		}
	}
	return lines, nil
}

// AddressAsPath does not repeat the address, which may hold a token.
var AddressAsPath = Problem{Cause: "an address stands where the path of a file or folder belongs",
	Suggestion: "An app's address goes after --url, and a remote browser's after --browser"}

func unreadable(name string, err error) Problem {
	if journey.IsBrowserAddress(name) && !errors.Is(err, fs.ErrPermission) {
		return AddressAsPath
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Problem{File: name, Cause: "there is no such file or folder", Suggestion: "Check the path"}
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Problem{File: name, Cause: "cannot be read: " + err.Error()}
}

// walk lists the YAML files under folder that may be journeys, by name.
func (t tree) walk(folder string, visited map[string]bool) ([]string, []Problem) {
	return t.walkFor(folder, visited, IsYAML)
}

func (t tree) walkFor(folder string, visited map[string]bool, wanted func(name string) bool) (files []string, problems []Problem) {
	identity := t.identity(folder)
	if visited[identity] {
		return nil, nil
	}
	visited[identity] = true
	entries, err := fs.ReadDir(t.FS, folder)
	if err != nil {
		return nil, []Problem{unreadable(folder, err)}
	}
	for _, entry := range entries {
		name, full := entry.Name(), t.join(folder, entry.Name())
		if Unsearched(name) || name == skillsFolder {
			continue
		}
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && t.isFolder(full) {
			inside, faults := t.walkFor(full, visited, wanted)
			files, problems = append(files, inside...), append(problems, faults...)
		} else if wanted(name) && !companion(name) && entry.Type()&^fs.ModeSymlink == 0 {
			files = append(files, full)
		}
	}
	return files, problems
}

func (t tree) isFolder(name string) bool {
	info, err := fs.Stat(t.FS, name)
	return err == nil && info.IsDir()
}

// above returns the nearest path in folder or over it that has one of names, or "".
func (t tree) above(folder string, wantFolder bool, names ...string) string {
	for {
		for _, name := range names {
			if info, err := fs.Stat(t.FS, t.join(folder, name)); err == nil && info.IsDir() == wantFolder {
				return t.join(folder, name)
			}
		}
		parent := t.join(folder, "..")
		if !t.isFolder(parent) || t.identity(parent) == t.identity(folder) {
			return ""
		}
		folder = parent
	}
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }
