-- +goose Up
-- Where a journey was imported from, and a sum of what was imported, by which a later edit shows.
CREATE TABLE imported_cases (
    entry_id      TEXT PRIMARY KEY REFERENCES entries (id) ON DELETE CASCADE,
    file          TEXT NOT NULL,
    title_key     TEXT NOT NULL,
    sum           TEXT NOT NULL
) STRICT;
