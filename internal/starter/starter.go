// Package starter writes the first files of a project.
package starter

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"

	"approxima/internal/project"
)

//go:embed files
var files embed.FS

const (
	journeySchema = "journey.schema.json"
	projectSchema = "project.schema.json"
)

// render panics on a fault, which can only be in the templates. Their delimiters leave GitHub's own expressions alone.
func render(heading, name string, values any) []byte {
	parsed := template.Must(template.New(name).Delims("<<", ">>").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(files, "files/"+name))
	text := bytes.NewBufferString(heading)
	if err := parsed.Execute(text, values); err != nil {
		panic(err)
	}
	return text.Bytes()
}

// File is one of the project's.
type File struct {
	Path string
	// Existed says that it was left as it was.
	Existed bool
}

// Write makes a project in folder for the app at address, and a workflow at the root of
// its repository. It replaces nothing. With an error, the files are those dealt with so far.
func Write(folder, address string) ([]File, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, fmt.Errorf("the project cannot be written there: %w", err)
	}
	repository := repositoryOf(folder)
	inner, _ := project.Within(repository, folder)
	if strings.Contains(inner, "${{") {
		return nil, errors.New(`GitHub would read the "${{" in the folder's name as an expression. Name another folder`)
	}
	values := struct{ Name, URL, Folder string }{filepath.Base(project.Identity(folder)), address, inner}
	settings := filepath.Join(folder, project.SettingsName)
	if other := filepath.Join(folder, "approxima.yml"); exists(other) {
		// A new approxima.yaml would hide it.
		settings = other
	}
	var written []File
	for _, wanted := range []struct {
		path string
		text []byte
	}{
		{settings, render(project.SchemaComment(projectSchema), "settings.tmpl", values)},
		{filepath.Join(folder, "journeys", "home.yaml"), render(project.SchemaComment("../"+journeySchema), "journey.tmpl", values)},
		{filepath.Join(folder, "skills", "check-for-errors.yaml"), render(project.SchemaComment("../"+journeySchema), "skill.tmpl", values)},
		{filepath.Join(folder, journeySchema), project.JourneySchema()},
		{filepath.Join(folder, projectSchema), project.ProjectSchema()},
		{filepath.Join(repository, ".github", "workflows", "approxima.yml"), render("", "workflow.tmpl", values)},
	} {
		file, err := create(wanted.path, wanted.text)
		if err != nil {
			return written, err
		}
		written = append(written, file)
	}
	return written, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// repositoryOf is the root of the Git repository around folder or, with none, folder itself.
func repositoryOf(folder string) string {
	for above := project.Identity(folder); ; above = filepath.Dir(above) {
		if exists(filepath.Join(above, ".git")) {
			if near, err := filepath.Rel(project.Identity("."), above); err == nil && !filepath.IsAbs(folder) {
				return near
			}
			return above
		}
		if above == filepath.Dir(above) {
			return folder
		}
	}
}

func create(path string, text []byte) (File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return File{}, fmt.Errorf("%s cannot be written: %w", path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return File{path, true}, nil
	} else if err != nil {
		return File{}, err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		// The next try would keep half a file.
		return File{}, errors.Join(err, os.Remove(path))
	}
	return File{Path: path}, nil
}
