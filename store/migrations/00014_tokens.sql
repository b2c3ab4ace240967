-- +goose Up
-- A revoked token stays, so that the server's variable cannot bring it back.
CREATE TABLE tokens (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    hash          BLOB NOT NULL UNIQUE,
    created_at    INTEGER NOT NULL,
    last_used_at  INTEGER NOT NULL DEFAULT 0,
    revoked       INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The browsers that are signed in to the dashboard.
CREATE TABLE token_cookies (
    hash          BLOB PRIMARY KEY,
    token_id      TEXT NOT NULL REFERENCES tokens (id),
    expires_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX token_cookies_by_token ON token_cookies (token_id, expires_at);
