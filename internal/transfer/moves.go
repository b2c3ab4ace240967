package transfer

import (
	"slices"
	"strings"

	"approxima/internal/catalog"
)

// followMoves pairs the files that are gone with those that are new, where only one pairing is
// likely, and has the database's side and the ledger go on under the new paths.
func (m *merge) followMoves() {
	m.movedFrom = map[string]string{}
	for _, kind := range []string{journeyKind, skillKind} {
		held, given := m.held.documents(kind), m.given.documents(kind)
		for _, likeness := range []func(catalog.Document) string{byAll, byName, byAllButName} {
			gone, come := m.alone(kind, held, given, likeness, true), m.alone(kind, given, held, likeness, false)
			for like, from := range gone {
				if to := come[like]; like != "" && len(from) == 1 && len(to) == 1 {
					m.move(kind, from[0], to[0])
				}
			}
		}
	}
}

func byAll(d catalog.Document) string  { return versionOf(d) }
func byName(d catalog.Document) string { return strings.ToLower(d.Name) }

func byAllButName(d catalog.Document) string {
	if d.Name = ""; d.Empty() {
		return ""
	}
	return versionOf(d)
}

// alone groups the paths that only one side has, and that the folder had before or had not.
func (m *merge) alone(kind string, these, others map[string]catalog.Document, likeness func(catalog.Document) string, hadBefore bool) map[string][]string {
	groups := map[string][]string{}
	for path, document := range these {
		if _, shared := others[path]; !shared && (m.base(key{kind: kind, name: path}) != absent) == hadBefore {
			groups[likeness(document)] = append(groups[likeness(document)], path)
		}
	}
	return groups
}

func (m *merge) move(kind, from, to string) {
	m.movedFrom[to] = from
	rekey(m.held.documents(kind), from, to)
	rekey(m.held.recordings, from, to)
	rekey(m.held.entryIDs, from, to)
	rekey(m.past.Sources, from, to)
	for _, kind := range []string{kind, recordingsKind} {
		former, next := key{kind: kind, name: from}, key{kind: kind, name: to}
		t := m.past.trail(next)
		t.setBase(m.given.sums[next.String()], m.base(former))
		t.Known = slices.Clone(m.past.trail(former).Known)
		m.past.trail(former).imported(m.given.sums[former.String()], absent)
	}
}

func rekey[V any](values map[string]V, from, to string) {
	if value, found := values[from]; found {
		values[to] = value
		delete(values, from)
	}
}
