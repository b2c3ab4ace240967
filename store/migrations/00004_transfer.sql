-- +goose Up
-- What an app's imports and exports have left behind: versions to merge from, and the text of its files.
CREATE TABLE ledgers (
    app_id        TEXT PRIMARY KEY REFERENCES apps (id) ON DELETE CASCADE,
    ledger        BLOB NOT NULL -- JSON
) STRICT;
