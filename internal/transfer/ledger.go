package transfer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/project"
	"approxima/internal/workspace"
)

// ledger is what the database remembers of an app's imports and exports.
type ledger struct {
	// Trails are by the text of their key.
	Trails map[string]*trail `json:"trails"`
	// Sources keep the comments and layout of imported files, by path.
	Sources map[string]source `json:"sources"`
	// Texts has the digests of every text that was imported from a path, or exported to it.
	Texts map[string][]string `json:"texts"`
	// Typed has, for each secret that a file spelt out, when the database was given that value.
	Typed map[string]time.Time `json:"typed,omitempty"`
}

// source is the text of a file that had one version of a journey or skill, or the settings.
type source struct {
	Version string `json:"version,omitempty"`
	Text    []byte `json:"text"`
}

// trail is the past of one item.
//
// A folder's origin for the item is the version that its sums file lists, which is what it was
// exported with, or absent. Folders of different origins have different bases, so that neither an
// export nor an import from one can make another look up to date.
type trail struct {
	// Bases has, by origin, the version last imported.
	Bases map[string]string `json:"bases,omitempty"`
	// Imported is the version last imported from any origin.
	Imported string `json:"imported,omitempty"`
	// Taken is the version that an import last changed it to.
	Taken string `json:"taken,omitempty"`
	// Exported is the version last exported, until an import brings another.
	Exported string `json:"exported,omitempty"`
	// Known lists every version that was imported or exported.
	Known []string `json:"known,omitempty"`
	// Deleted says that it was deleted in the database, and has not been imported since.
	Deleted bool `json:"deleted,omitempty"`
}

func newLedger() *ledger {
	return &ledger{Trails: map[string]*trail{}, Sources: map[string]source{}, Texts: map[string][]string{}}
}

func readLedger(ctx context.Context, w *workspace.Workspace, appID string) (*ledger, error) {
	l := newLedger()
	encoded, err := w.Store().Ledger(ctx, appID)
	if err == nil && encoded != nil {
		err = json.Unmarshal(encoded, l)
	}
	return l, err
}

func (l *ledger) save(ctx context.Context, w *workspace.Workspace, appID string) error {
	encoded, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return w.Store().SaveLedger(ctx, appID, encoded)
}

func (l *ledger) trail(k key) *trail {
	if l.Trails[k.String()] == nil {
		l.Trails[k.String()] = &trail{}
	}
	return l.Trails[k.String()]
}

// base is the version that a folder of this origin last had in common with the database.
func (t *trail) base(origin string) string {
	if base, imported := t.Bases[origin]; imported {
		return base
	}
	if origin == absent || slices.Contains(t.Known, origin) {
		return origin
	}
	// The folder was exported from another database, which says nothing of this one.
	return t.Imported
}

func (t *trail) setBase(origin, version string) {
	if t.Bases == nil {
		t.Bases = map[string]string{}
	}
	t.Bases[origin] = version
}

func (t *trail) know(version string) {
	if version != absent && !slices.Contains(t.Known, version) {
		t.Known = append(t.Known, version)
	}
}

// imported notes that the database has taken in a folder's version.
func (t *trail) imported(origin, version string) {
	t.setBase(origin, version)
	t.know(version)
	t.Imported, t.Deleted = version, t.Deleted && version == absent
	if t.Exported != version {
		t.Exported = absent
	}
}

// noteAbsences marks the items that a folder had, and that the database has lost by other means than an import.
func (l *ledger) noteAbsences(held map[key]item) {
	present := map[string]bool{}
	for k := range held {
		present[k.String()] = true
	}
	for text, t := range l.Trails {
		t.Deleted = t.Deleted || !present[text] && (t.Imported != absent || t.Exported != absent)
	}
}

// textOf gives an entry's file: as it was imported, if it has not changed since.
func (l *ledger) textOf(path string, document catalog.Document) []byte {
	if kept := l.Sources[path]; kept.Version == versionOf(document) {
		return kept.Text
	}
	return project.RenderDocument(document)
}

// SameText reports whether two contents of a file differ at most as Git makes them differ on Windows.
func SameText(path string, a, b []byte) bool { return textDigest(path, a) == textDigest(path, b) }

func textDigest(path string, text []byte) string {
	if project.IsYAML(path) || path == SumsName {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return digest(text)
}

func (l *ledger) knowText(path string, text []byte) {
	if !l.knowsText(path, text) {
		l.Texts[path] = append(l.Texts[path], textDigest(path, text))
	}
}

func (l *ledger) knowsText(path string, text []byte) bool {
	return slices.Contains(l.Texts[path], textDigest(path, text))
}

func (l *ledger) replaceable(texts map[string][]byte) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(texts)), func(path string) bool {
		return !l.knowsText(path, texts[path])
	})
}

// SumsName is the file in which an export lists the version of each thing that it wrote.
const SumsName = project.SumsName

const sumsHeading = "# Written by `approxima export`, so that an import can tell what has changed since. Commit this file.\n"

// sums are the origins of a folder's items, by the text of their key.
type sums map[string]string

func renderSums(items map[key]item) []byte {
	var listed []string
	for k, each := range items {
		listed = append(listed, k.String()+" "+each.version+"\n")
	}
	slices.Sort(listed)
	return []byte(sumsHeading + strings.Join(listed, ""))
}

var sumPattern = regexp.MustCompile(`^(\w+ ".*") (\w+)$`)

func parseSums(text []byte) (sums, error) {
	parsed := sums{}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		found := sumPattern.FindStringSubmatch(line)
		if found == nil || parsed[found[1]] != absent {
			return nil, project.Problem{File: SumsName, Line: i + 1, Cause: "the line is not as an export wrote it",
				Suggestion: "After a merge conflict, keep the side of the later export"}
		}
		parsed[found[1]] = found[2]
	}
	return parsed, nil
}

func faultAt(path, format string, values ...any) catalog.Invalid {
	return catalog.Invalid{path: fmt.Sprintf(format, values...)}
}
