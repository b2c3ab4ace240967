-- +goose Up
-- A credential of a project's files has no row anywhere, so nothing is referenced.
CREATE TABLE logins (
    credential_id TEXT NOT NULL,
    origin        TEXT NOT NULL,
    captured      INTEGER NOT NULL, -- a person signed in
    saved_at      INTEGER NOT NULL,
    sealed        BLOB NOT NULL,
    PRIMARY KEY (credential_id, origin)
) STRICT;
