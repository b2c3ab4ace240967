-- +goose Up
ALTER TABLE apps ADD COLUMN worker_label TEXT NOT NULL DEFAULT '';
-- The name of the worker that has the run, or had it last.
ALTER TABLE runs ADD COLUMN worker TEXT NOT NULL DEFAULT '';
