-- +goose Up
-- What ran inside a step is read only with it, so it is kept as JSON.
ALTER TABLE steps ADD COLUMN inside   TEXT    NOT NULL DEFAULT 'null';
ALTER TABLE steps ADD COLUMN branch   TEXT    NOT NULL DEFAULT '';
ALTER TABLE steps ADD COLUMN is_after INTEGER NOT NULL DEFAULT 0;
