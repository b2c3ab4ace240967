-- +goose Up
-- A run that an earlier version left running may have acted. Claiming a run clears the mark.
ALTER TABLE open_runs ADD COLUMN acted    INTEGER NOT NULL DEFAULT 1;
ALTER TABLE open_runs ADD COLUMN restarts INTEGER NOT NULL DEFAULT 0;
