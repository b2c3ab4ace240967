package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gosimple/slug"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
)

const maxSlugLength = 60

var (
	// unportable matches a part of a path that some system cannot hold, mostly Windows.
	unportable = regexp.MustCompile(`(?i)^$|[\\<>:"|?*\pC]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)
	yamlFile   = regexp.MustCompile(`(?i)\.ya?ml$`)
	// ownFile matches the project's settings and lock files.
	ownFile = regexp.MustCompile(`(?i)((^|/)approxima|\.lock)\.ya?ml$`)
)

func folderOf(kind catalog.Kind) string { return string(kind) + "s/" }

func folderAbove(file string) string {
	folder, _ := path.Split(file)
	return folder
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func invalidPath(format string, values ...any) error {
	return catalog.Invalid{"path": fmt.Sprintf(format, values...)}
}

// checkPath refuses a path that an export could not write on every system.
func checkPath(file string) error {
	switch {
	case len(file) > maxPathLength:
		return invalidPath("A path may have up to %d bytes. Shorten it.", maxPathLength)
	case !utf8.ValidString(file) || slices.ContainsFunc(strings.Split(file, "/"), unportable.MatchString):
		return invalidPath(`%s is not a path that every system can hold. Write it like journeys/photo.png, with no ".." and none of \ < > : " | ? *.`, journey.Quote(file))
	case ownFile.MatchString(file):
		return invalidPath("%s is a name that Approxima keeps for its own files. Choose another.", journey.Quote(file))
	}
	return nil
}

func pathTaken(by string) error {
	return invalidPath("The app already has %s in that place. Choose another path.", journey.Quote(by))
}

func (w *Workspace) checkEntryPath(ctx context.Context, appID string, kind catalog.Kind, file string) error {
	if err := checkPath(file); err != nil {
		return err
	}
	role := project.RoleOf(file)
	fits := role == project.JourneyFile
	if kind == catalog.Skill {
		fits = role == project.SkillFile && strings.HasPrefix(file, folderOf(kind))
	}
	if !fits {
		return invalidPath("%s cannot be the file of a %s. Write it like %sname.yaml.", journey.Quote(file), kind, folderOf(kind))
	}
	taken, err := w.store.PathsInTheWay(ctx, appID, file)
	if len(taken) > 0 {
		return pathTaken(taken[0])
	}
	return err
}

// freePath makes a path of a name. number is 1, or else what was added to make it unique.
func (w *Workspace) freePath(ctx context.Context, appID, folder, name string) (file string, number int, err error) {
	stem := slug.Make(name)
	stem = cmp.Or(strings.Trim(stem[:min(len(stem), maxSlugLength)], "-_"), "untitled")
	file = folder + stem + ".yaml"
	for number = 1; number <= maxEntries+maxFiles; number++ {
		if number > 1 {
			file = fmt.Sprintf("%s%s-%d.yaml", folder, stem, number)
		}
		taken, err := w.store.PathsInTheWay(ctx, appID, file)
		if err != nil || len(taken) == 0 && checkPath(file) == nil {
			return file, number, err
		}
	}
	return "", 0, invalidPath("No file can be made in %s. Choose another path.", journey.Quote(folder))
}
