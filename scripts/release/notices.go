package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesHead = `Approxima contains the Go modules below, unchanged, under the terms that follow each.
The source of each is published under its name and version: go mod download NAME@VERSION fetches it.
`

var noticeName = regexp.MustCompile(`(?i)^([\w.]+-)?(licen[cs]e|copying|copyright|notice|patents|unlicense)([-_.].*)?$`)

// module is one that is linked in, with the folders of its linked packages.
type module struct {
	name, root string
	packages   []string
}

// gatherNotices covers what is linked for one target, Go's own library included.
func gatherNotices(goFor func(arguments ...string) (string, error)) (string, error) {
	listing, err := goFor("list", "-deps", "-f", "{{if and .Module (not .Module.Main)}}{{.Module.Path}}@{{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}", ".")
	if err != nil {
		return "", err
	}
	toolchain, err := goFor("env", "GOVERSION", "GOROOT")
	if err != nil {
		return "", err
	}
	goVersion, goRoot, _ := strings.Cut(toolchain, "\n")
	modules := map[string]module{"": {name: "The Go standard library, " + goVersion, root: goRoot}}
	for line := range strings.SplitSeq(listing, "\n") {
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			modules[fields[0]] = module{fields[0], fields[1], append(modules[fields[0]].packages, fields[2])}
		}
	}
	notices := noticesHead
	for _, key := range slices.Sorted(maps.Keys(modules)) {
		text, err := modules[key].notices()
		if err != nil {
			return "", err
		}
		notices += text
	}
	return notices, nil
}

// notices also looks from each package up to the root, since borrowed code keeps its own licence beside it.
func (m module) notices() (string, error) {
	folders := map[string]bool{m.root: true}
	for _, folder := range m.packages {
		for ; len(folder) > len(m.root); folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	var all strings.Builder
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			text, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&all, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 80), m.name, filepath.ToSlash(path[len(m.root)+1:]), text)
		}
	}
	if all.Len() == 0 {
		return "", fmt.Errorf("%s has no licence file in %s, so it may not be passed on", m.name, m.root)
	}
	return all.String(), nil
}
