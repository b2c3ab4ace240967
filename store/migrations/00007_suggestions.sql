-- +goose Up
-- Only open suggestions are here. One that is accepted, dismissed or withdrawn is removed.
CREATE TABLE suggestions (
    id            TEXT PRIMARY KEY,
    entry_id      TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    position      INTEGER NOT NULL, -- among the steps of the entry's current revision; -1 for its closing check
    advice        TEXT NOT NULL, -- JSON
    UNIQUE (entry_id, position)
) STRICT;

CREATE TABLE dismissals (
    entry_id      TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    change        TEXT NOT NULL, -- the ID of a journey.Suggestion
    PRIMARY KEY (entry_id, change)
) STRICT, WITHOUT ROWID;

-- When a suggestion last changed a journey, or a skill that it uses.
CREATE TABLE acceptances (
    journey_id    TEXT PRIMARY KEY REFERENCES entries (id) ON DELETE CASCADE,
    revision      INTEGER NOT NULL, -- the journey's, just afterwards
    last_run      INTEGER NOT NULL -- the serial of its newest run until then
) STRICT;
