-- +goose Up
ALTER TABLE apps ADD COLUMN limits TEXT NOT NULL DEFAULT '{}'; -- JSON

CREATE TABLE credentials (
    id            TEXT PRIMARY KEY,
    app_id        TEXT NOT NULL REFERENCES apps (id) ON DELETE CASCADE,
    fields        TEXT NOT NULL, -- JSON, which names variables and holds no secret
    former_name   TEXT NOT NULL
) STRICT;
CREATE INDEX credentials_by_app ON credentials (app_id);
