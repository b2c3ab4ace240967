-- +goose Up
-- Only the origin of a remote browser's address is ever shown.
CREATE TABLE browsers (
    name            TEXT PRIMARY KEY COLLATE NOCASE,
    origin          TEXT NOT NULL,
    sealed_address  BLOB NOT NULL
) STRICT;

ALTER TABLE runs ADD COLUMN browser TEXT NOT NULL DEFAULT '';
