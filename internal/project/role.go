package project

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Role is what a file is to its project.
type Role int

// The roles of files.
const (
	OtherFile Role = iota
	SettingsFile
	JourneyFile
	SkillFile
)

// SettingsName is the name of the project file that is written.
const SettingsName = "approxima.yaml"

// SumsName is the file in which an export lists what it wrote.
const SumsName = "approxima.sum"

var exportedUploadPattern = regexp.MustCompile(`(?m)^file (".*") \w+\s*$`)

// ExportedUploads lists the files that the text of a sums file has as ones to upload. Whatever
// their names, they are no journeys.
func ExportedUploads(sums []byte) []string {
	var paths []string
	for _, found := range exportedUploadPattern.FindAllSubmatch(sums, -1) {
		if file, err := strconv.Unquote(string(found[1])); err == nil {
			paths = append(paths, file)
		}
	}
	return paths
}

// Unsearched reports whether a file or folder of this name is passed over in the search for journeys.
func Unsearched(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// RoleOf tells by its slash-separated path what a file is.
func RoleOf(file string) Role {
	name, parts := path.Base(file), strings.Split(file, "/")
	switch {
	case slices.ContainsFunc(parts, Unsearched):
		return OtherFile
	case slices.Contains(projectFiles, name):
		return SettingsFile
	case companion(name), !IsYAML(name):
		return OtherFile
	case slices.Contains(parts, skillsFolder):
		return SkillFile
	default:
		return JourneyFile
	}
}

// Root returns the folder of the project that a file or folder on disk belongs to: that of the nearest
// project file, or else the one that holds both it and skills/. With neither it is "".
func Root(name string) string {
	if !disk.isFolder(name) {
		name = disk.join(name, "..")
	}
	if file := disk.above(name, false, projectFiles...); file != "" {
		return disk.join(file, "..")
	}
	for _, folder := range []string{name, disk.join(name, "..")} {
		if disk.isFolder(disk.join(folder, skillsFolder)) {
			return folder
		}
	}
	return ""
}

// formats are the extensions that say how a journey's file is read.
var formats = []string{".yaml", ".yml", ".feature", ".md", ".markdown", ".txt"}

// HasFormat reports whether the extension of file is one that journeys have.
func HasFormat(file string) bool {
	return slices.Contains(formats, strings.ToLower(filepath.Ext(file)))
}

const skillsFolder = "skills"

var projectFiles = []string{"approxima.yaml", "approxima.yml"}

// companion reports whether a file of this name lives among journeys without being one.
func companion(name string) bool {
	return slices.Contains(projectFiles, name) || strings.HasSuffix(strings.ToLower(name), lockSuffix)
}

// IsYAML goes by a name's extension, in any case.
func IsYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}
