-- +goose Up
-- An exploration that found steps, which are in its discovery, and the run that validates them.
CREATE TABLE findings (
    serial         INTEGER PRIMARY KEY,
    exploration_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
    validation_id  TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
    journey_id     TEXT NOT NULL,
    state          TEXT NOT NULL, -- draft, used or discarded; a draft whose validation is open is validating
    reason         TEXT NOT NULL, -- why steps that passed were not used
    revision       INTEGER NOT NULL -- the one that they became, or 0
) STRICT;
CREATE INDEX findings_by_journey ON findings (journey_id, serial);
