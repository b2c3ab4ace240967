package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/workspace"
)

// merge is one import: it plans by reading alone, and then applies.
type merge struct {
	given   *folder
	held    *stored
	past    *ledger
	options Options
	// app has no ID until a new one is made.
	app       catalog.App
	decisions map[key]*decision
	// movedFrom has the former path of each entry that moves.
	movedFrom map[string]string
	// renamedFrom has the former name of each credential that is renamed.
	renamedFrom map[string]string
	// typed are the secrets that take the value which the files spell out, and confirmed those that have it already.
	typed, confirmed []string
	// recordings are what each journey whose recordings change will have.
	recordings map[string]map[string]journey.Recording
	// others are the changes that belong to no item.
	others []Change
	// late are those that show only once the plan is applied.
	late []Change
}

// outcome is what becomes of an item.
type outcome int

const (
	agreed outcome = iota
	// taken makes the database follow the files.
	taken
	// kept leaves the database's version, since the files have not changed.
	kept
	// overruled leaves the database's version for good, though the files have changed.
	overruled
	disputed
)

// decision is the outcome for one item, with the versions that led to it.
type decision struct {
	key
	files, database item
	trail           *trail
	origin, base    string
	outcome         outcome
	reason          string
}

const earlierReason = "the files have an earlier version, which would undo newer work"

// judge is the three-way comparison.
func (d *decision) judge() {
	files, database := d.files.version, d.database.version
	switch {
	case files == database:
		d.outcome = agreed
	case files == d.base:
		d.outcome, d.reason = kept, d.databaseChange()
	case d.exportedAsItIs() && !d.mayRevert() && slices.Contains(d.trail.Known, files):
		d.outcome, d.reason = disputed, earlierReason
	case d.exportedAsItIs():
		d.outcome = taken
	case database != d.base && d.base == absent:
		d.outcome, d.reason = disputed, "the files and the dashboard each have one, and they differ"
	case database != d.base && files == absent:
		d.outcome, d.reason = disputed, "removed from the files, but "+d.databaseChange()
	case database != d.base:
		d.outcome, d.reason = disputed, "changed in the files, but "+d.databaseChange()
	case files == absent && d.trail.Deleted:
		d.outcome, d.reason = overruled, "made again in the dashboard"
	case slices.Contains(d.trail.Known, files) && (database != absent || d.trail.Deleted):
		d.outcome, d.reason = disputed, earlierReason
	default:
		d.outcome = taken
	}
}

// exportedAsItIs reports whether the folder was given the very version that the database has.
func (d *decision) exportedAsItIs() bool {
	version := d.database.version
	return version != absent && d.origin == version && (d.base == version || d.trail.Exported == version)
}

// mayRevert lets the files take back their own change, once an export shows that the folder knew of it.
// It never holds for the dashboard's work, since "git stash" can leave new sums beside an old file.
func (d *decision) mayRevert() bool { return d.exportedAsItIs() && d.trail.Taken == d.database.version }

func (d *decision) databaseChange() string {
	switch {
	case d.database.version == absent:
		return "deleted in the dashboard"
	case d.base == absent:
		return "not in the files yet"
	default:
		return "newer in the dashboard"
	}
}

// result is the item as the database will have it, if the import is applied.
func (d *decision) result() item {
	if d.outcome == kept || d.outcome == overruled {
		return d.database
	}
	return d.files
}

func (d *decision) removes() bool { return d.outcome == taken && d.files.version == absent }
func (d *decision) writes() bool  { return d.outcome == taken && d.files.version != absent }

// of lists the decisions of some kinds, in the order of reports.
func (m *merge) of(wanted ...string) []*decision {
	var listed []*decision
	for _, d := range m.decisions {
		if slices.Contains(wanted, d.kind) {
			listed = append(listed, d)
		}
	}
	slices.SortFunc(listed, func(a, b *decision) int {
		return cmp.Or(cmp.Compare(slices.Index(kinds, a.kind), slices.Index(kinds, b.kind)),
			strings.Compare(a.environment, b.environment), strings.Compare(a.name, b.name))
	})
	return listed
}

func (m *merge) base(k key) string { return m.past.trail(k).base(m.given.sums[k.String()]) }

func (m *merge) plan(ctx context.Context, w *workspace.Workspace) error {
	if err := m.completeEnvironments(); err != nil {
		return err
	}
	m.followMoves()
	files, err := m.given.items()
	if err != nil {
		return err
	}
	database, err := m.held.items()
	if err != nil {
		return err
	}
	m.past.noteAbsences(database)
	m.decisions = map[key]*decision{}
	for _, k := range slices.Concat(slices.Collect(maps.Keys(files)), slices.Collect(maps.Keys(database))) {
		if m.speaksOf(k) {
			d := &decision{key: k, files: files[k], database: database[k], trail: m.past.trail(k), origin: m.given.sums[k.String()], base: m.base(k)}
			m.decisions[k] = d
			d.judge()
		}
	}
	m.settleApp()
	if err := m.guardRevisions(ctx, w); err != nil {
		return err
	}
	m.guardSecrets()
	m.force()
	m.guardSuites()
	m.guardEnvironments()
	m.followRenamedCredentials()
	m.guardCredentials()
	m.force()
	m.guardDeletedSkills()
	m.force()
	m.guardSkills()
	m.guardUploads()
	if err := m.planTypedSecrets(ctx, w); err != nil {
		return err
	}
	return m.planRecordings(ctx, w)
}

// speaksOf is false for what an app cannot be without, and the files leave out.
func (m *merge) speaksOf(k key) bool {
	switch {
	case k == nameKey:
		return m.given.settings.Name != ""
	case k == defaultKey, k == orderKey, k.kind == environmentKind, k.kind == connectionKind:
		return len(m.given.settings.Environments) > 0
	default:
		return true
	}
}

// force leaves recordings alone, since they are never in dispute for long.
func (m *merge) force() {
	for _, d := range m.decisions {
		if m.options.Force && d.outcome == disputed && d.kind != recordingsKind {
			d.outcome, d.reason = taken, "forced: "+d.reason
		}
	}
}

// note enters an applied import in the ledger.
func (m *merge) note() {
	decided := map[string]bool{}
	for k, d := range m.decisions {
		if decided[k.String()] = true; d.outcome != kept {
			d.trail.imported(d.origin, d.files.version)
		}
		if d.outcome == taken {
			d.trail.Taken = d.files.version
		}
	}
	for text, t := range m.past.Trails {
		// Neither side has it any more.
		if origin := m.given.sums[text]; !decided[text] && t.base(origin) != absent {
			t.setBase(origin, absent)
		}
	}
	for _, path := range m.given.lockPaths {
		m.past.knowText(path, m.given.texts[path])
	}
	for _, d := range m.of(journeyKind, skillKind, fileKind) {
		switch text := m.given.texts[d.name]; {
		case d.removes():
			delete(m.past.Sources, d.name)
		case d.outcome == agreed || d.outcome == taken:
			if m.past.knowText(d.name, text); d.kind != fileKind {
				m.past.Sources[d.name] = source{d.files.version, text}
			}
		}
	}
}
