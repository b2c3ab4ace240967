-- +goose Up
-- The worker that holds a running run, as JSON, and how often one has been given it.
ALTER TABLE open_runs ADD COLUMN lease  TEXT;
ALTER TABLE open_runs ADD COLUMN grants INTEGER NOT NULL DEFAULT 0;
