package docs

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

type page struct{ anchors, links []string }

var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

// readPages gives each page by its path, with its anchors as GitHub makes them.
func readPages(t *testing.T) map[string]page {
	files, _ := filepath.Glob("*.md")
	pages := map[string]page{}
	for _, file := range append(files, filepath.Join("..", "README.md")) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var p page
		seen := map[string]int{}
		document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
		_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			switch node := node.(type) {
			case *ast.Link:
				p.links = append(p.links, string(node.Destination))
			case *ast.Image:
				p.links = append(p.links, string(node.Destination))
			case *ast.Heading:
				anchor := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), ""), " ", "-")
				if seen[anchor]++; seen[anchor] > 1 {
					anchor = fmt.Sprintf("%s-%d", anchor, seen[anchor]-1)
				}
				p.anchors = append(p.anchors, anchor)
			}
			return ast.WalkContinue, nil
		})
		pages[file] = p
	}
	return pages
}

// follow says why a link from a file in this folder, or from the README, leads nowhere.
func follow(pages map[string]page, file, link string) error {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return err
	}
	target := file
	if address.Path != "" {
		target = strings.TrimPrefix(filepath.Join(filepath.Dir(file), address.Path), filepath.FromSlash("../docs/"))
	}
	if _, err := os.Stat(target); err != nil {
		return fmt.Errorf("%s is no file", link)
	} else if address.Fragment != "" && !slices.Contains(pages[target].anchors, address.Fragment) {
		return fmt.Errorf("%s is no heading", link)
	}
	return nil
}

func TestLinksAndAnchorsResolve(t *testing.T) {
	pages := readPages(t)
	for file, p := range pages {
		for _, link := range p.links {
			if err := follow(pages, file, link); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestTheIndexHasEveryPage(t *testing.T) {
	pages := readPages(t)
	for file := range pages {
		if filepath.Base(file) != "README.md" && !slices.Contains(pages["README.md"].links, file) {
			t.Errorf("docs/README.md does not list %s", file)
		}
	}
}

// mention is how code, templates and messages name a page.
var mention = regexp.MustCompile(`(?:\bdocs/|manual's )([a-z][\w-]*\.md(?:#[\w-]+)?)`)

func TestPagesThatTheCodeNamesExist(t *testing.T) {
	pages, mentions := readPages(t), 0
	sources := []string{".go", ".templ", ".tmpl", ".js", ".mjs", ".ts", ".html", ".sh", ".yaml", ".yml", ".md", "Dockerfile", "Makefile"}
	err := filepath.WalkDir("..", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", ".tools", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(sources, cmp.Or(filepath.Ext(file), entry.Name())):
			return nil
		}
		source, err := os.ReadFile(file)
		if !bytes.Contains(source, []byte(".md")) {
			return err
		}
		for _, found := range mention.FindAllSubmatch(source, -1) {
			mentions++
			if err := follow(pages, "README.md", string(found[1])); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		return nil
	})
	if err != nil || mentions == 0 {
		t.Errorf("found %d mentions: %v", mentions, err)
	}
}
