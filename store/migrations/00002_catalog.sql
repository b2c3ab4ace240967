-- +goose Up
-- Times are Unix milliseconds. A path_key is the path in lower case, since
-- some file systems would take two paths that differ only so for one file.
CREATE TABLE apps (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    environments  TEXT NOT NULL, -- JSON, the default first
    allowed_hosts TEXT NOT NULL, -- JSON
    demo          INTEGER NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE entries (
    id            TEXT PRIMARY KEY,
    app_id        TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    kind          TEXT NOT NULL,
    path          TEXT NOT NULL,
    path_key      TEXT NOT NULL,
    revision      INTEGER NOT NULL,
    updated_at    INTEGER NOT NULL,
    document      TEXT NOT NULL, -- JSON
    UNIQUE (app_id, path_key)
) STRICT;
CREATE INDEX entries_by_kind ON entries (app_id, kind);

CREATE TABLE revisions (
    entry_id      TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    number        INTEGER NOT NULL,
    saved_at      INTEGER NOT NULL,
    note          TEXT NOT NULL,
    refused       INTEGER NOT NULL,
    document      TEXT NOT NULL, -- JSON
    PRIMARY KEY (entry_id, number)
) STRICT;

CREATE TABLE variables (
    app_id        TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    environment   TEXT NOT NULL, -- empty for the whole app
    name          TEXT NOT NULL,
    secret        INTEGER NOT NULL,
    value         TEXT NOT NULL,
    sealed        BLOB, -- NULL for a secret that awaits its value
    updated_at    INTEGER NOT NULL,
    PRIMARY KEY (app_id, environment, name),
    CHECK (CASE WHEN secret THEN value = '' ELSE sealed IS NULL END)
) STRICT;

CREATE TABLE files (
    app_id        TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    path          TEXT NOT NULL,
    path_key      TEXT NOT NULL,
    updated_at    INTEGER NOT NULL,
    content       BLOB NOT NULL,
    PRIMARY KEY (app_id, path_key)
) STRICT;

CREATE TABLE suites (
    id              TEXT PRIMARY KEY,
    app_id          TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    fields          TEXT NOT NULL, -- JSON
    scheduled_since INTEGER NOT NULL
) STRICT;

CREATE TABLE model (
    id            INTEGER PRIMARY KEY CHECK (id = 1),
    name          TEXT NOT NULL,
    url           TEXT NOT NULL,
    price         TEXT NOT NULL,
    sealed        BLOB -- its key
) STRICT;
INSERT INTO model (id, name, url, price) VALUES (1, '', '', '');
