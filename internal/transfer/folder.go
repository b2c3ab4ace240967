package transfer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

// The limits of one import. Sizes are those of the files unpacked.
const (
	maxListed    = 50_000
	maxRead      = 10_000
	maxDepth     = 32
	maxFileBytes = 32 << 20
	maxBytes     = 256 << 20
	maxFaults    = 100
)

// wholeFolder is the key of a fault that lies in no one file.
const wholeFolder = "files"

// folder is the files' side.
type folder struct {
	side
	sums sums
	// texts has every file that was read, by path.
	texts map[string][]byte
	// settingsPath is empty if there is no project file.
	settingsPath string
	// lockPaths are by the path of their journey.
	lockPaths map[string]string
	warnings  []string
}

// Gather reads from a project's root the files that Import needs, and checks them as it does.
// Zipped, they stand for the project.
func Gather(root fs.FS) (map[string][]byte, error) {
	given, err := readFolder(root)
	if err != nil {
		return nil, err
	}
	if _, listed := given.texts[SumsName]; !listed {
		// With a file at the top, no folder below is taken for the root.
		given.texts[SumsName] = nil
	}
	return given.texts, nil
}

// passedOver adds the folder that macOS puts into zips.
func passedOver(name string) bool { return project.Unsearched(name) || name == "__MACOSX" }

func rootOf(files fs.FS) (fs.FS, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, faultAt(wholeFolder, "The files cannot be read: %v.", err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return passedOver(entry.Name()) })
	if len(entries) == 1 && entries[0].IsDir() && entries[0].Name() != "skills" {
		return fs.Sub(files, entries[0].Name())
	}
	return files, nil
}

// reader gathers a folder, and what is wrong with it.
type reader struct {
	*folder
	root   fs.FS
	faults catalog.Invalid
	// modes has the type of each file and link that was listed.
	modes map[string]fs.FileMode
	bytes int
}

func readFolder(root fs.FS) (*folder, error) {
	r := reader{root: root, faults: catalog.Invalid{}, modes: map[string]fs.FileMode{}, folder: &folder{
		side: newSide(), sums: sums{}, texts: map[string][]byte{}, lockPaths: map[string]string{},
	}}
	if err := r.list(); err != nil {
		return nil, err
	}
	if text, found := r.read(SumsName); found {
		var err error
		r.sums, err = parseSums(text)
		r.fault(SumsName, err)
		for _, file := range project.ExportedUploads(text) {
			r.readUpload(file)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(r.modes)) {
		if _, isUpload := r.uploads[file]; !isUpload {
			r.readByRole(file)
		}
	}
	if len(r.faults) == 0 {
		r.checkWhole()
		r.readUploads()
	}
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	return r.folder, nil
}

func (r *reader) list() error {
	listed := 0
	return fs.WalkDir(r.root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch listed++; {
		case err != nil:
			return faultAt(file, "It cannot be read: %v.", err)
		case listed > maxListed:
			return faultAt(wholeFolder, "There are more than 50,000 files. Import a folder that holds only the project.")
		case strings.Count(file, "/") >= maxDepth:
			return faultAt(wholeFolder, "The folders nest more than %d deep. Import a folder that holds only the project.", maxDepth)
		case !entry.IsDir():
			r.modes[file] = entry.Type()
		case file != "." && passedOver(entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
}

const noLinks = "It is a link or a device, which an import does not follow. Put what it stands for in its place."

// read returns false for a file that does not exist, or that has a fault.
func (r *reader) read(file string) ([]byte, bool) {
	mode, listed := r.modes[file]
	switch text, done := r.texts[file]; {
	case done:
		return text, true
	case !listed || r.faults[wholeFolder] != "" || len(r.faults) >= maxFaults:
		return nil, false
	case !mode.IsRegular():
		r.faults[file] = noLinks
		return nil, false
	}
	text, err := readWithin(r.root, file, maxFileBytes)
	switch r.bytes += len(text); {
	case r.bytes > maxBytes || len(r.texts) >= maxRead:
		r.faults[wholeFolder] = "The project has more than 10,000 files or 256 MiB. Split it into several apps."
	case err != nil:
		r.faults[file] = fmt.Sprintf("It cannot be read: %v.", err)
	case len(text) > maxFileBytes:
		r.faults[file] = "It is larger than 32 MiB. Check that it is the right file."
	default:
		r.texts[file] = text
		return text, true
	}
	return nil, false
}

// readWithin trusts no stated size, and stops one byte past most.
func readWithin(root fs.FS, file string, most int64) ([]byte, error) {
	opened, err := root.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, most+1))
}

// fault notes the problems joined in err, one to a line.
func (r *reader) fault(file string, err error) {
	if err == nil {
		return
	}
	var described []string
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if numbered, found := strings.CutPrefix(line, file+":"); found && !strings.HasPrefix(numbered, " ") {
			line = "line " + numbered
		}
		described = append(described, strings.TrimPrefix(line, file+": "))
	}
	r.faults[file] = strings.Join(described, "\n")
}

func (r *reader) readByRole(file string) {
	switch role := project.RoleOf(file); {
	case role == project.OtherFile && r.modes[file]&fs.ModeSymlink != 0 && !passedOver(path.Base(file)):
		// `approxima run` would find the journeys of a linked folder, so they must not be missed in silence.
		if info, err := fs.Stat(r.root, file); err != nil && !errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			r.faults[file] = noLinks
		}
	case role == project.SettingsFile && path.Dir(file) != ".":
		r.faults[file] = "This is another project inside the one that is imported. Import each by itself."
	case role == project.SettingsFile && r.settingsPath == "":
		if text, found := r.read(file); found {
			var err error
			r.settings, err = project.ReadSettings(file, text)
			r.settingsPath = file
			r.fault(file, err)
		}
	case role == project.SkillFile && !strings.HasPrefix(file, "skills/"):
		r.faults[file] = "An app has one folder of skills. Move this one into skills/ at the top of the project."
	case role == project.SkillFile:
		r.readDocument(file, r.skills)
	case role == project.JourneyFile:
		r.readDocument(file, r.journeys)
		r.readLock(file)
	}
}

func (r *reader) readDocument(file string, into map[string]catalog.Document) {
	if text, found := r.read(file); found {
		var err error
		into[file], err = project.ReadDocument(file, text)
		r.fault(file, err)
	}
}

func (r *reader) readLock(journeyFile string) {
	file := project.LockPathAmong(journeyFile, func(other string) bool { _, listed := r.modes[other]; return listed })
	if text, found := r.read(file); found {
		var err error
		r.recordings[journeyFile], err = project.ReadLock(file, text)
		r.lockPaths[journeyFile] = file
		r.fault(file, err)
	}
}

func (r *reader) checkWhole() {
	if r.settingsPath == "" && len(r.journeys)+len(r.skills) == 0 {
		r.faults[wholeFolder] = "There is no approxima.yaml and no journey. Import the folder that holds them."
	}
	for _, suite := range r.settings.Suites {
		for _, file := range suite.Journeys {
			if _, found := r.journeys[file]; !found {
				r.faults[r.settingsPath] = fmt.Sprintf("The suite %s lists %s, which is no journey's file. Give its path from the top of the project.",
					journey.Quote(suite.Name), journey.Quote(file))
			}
		}
	}
}
