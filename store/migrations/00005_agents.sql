-- +goose Up
ALTER TABLE runs ADD COLUMN prompt_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN suggestions TEXT NOT NULL DEFAULT 'null'; -- JSON
ALTER TABLE runs ADD COLUMN discovery   TEXT NOT NULL DEFAULT 'null'; -- JSON

-- The versions that users made. The built-in ones are in the program.
CREATE TABLE agent_versions (
    kind          TEXT NOT NULL,
    version       TEXT NOT NULL,
    prompts       TEXT NOT NULL, -- JSON, by file name
    model         TEXT NOT NULL,
    note          TEXT NOT NULL,
    frozen        INTEGER NOT NULL,
    created_at    INTEGER NOT NULL,
    PRIMARY KEY (kind, version)
) STRICT;

-- A kind with no row has the roles that the program comes with.
CREATE TABLE agent_roles (
    kind          TEXT PRIMARY KEY,
    stable        TEXT NOT NULL,
    beta          TEXT NOT NULL CHECK (beta != stable) -- empty for none
) STRICT;

ALTER TABLE recordings ADD COLUMN review TEXT NOT NULL DEFAULT 'null'; -- JSON

-- A run keeps its file's path as it was typed, so the absolute one is kept here.
CREATE TABLE latest_file_runs (
    file          TEXT PRIMARY KEY,
    run_id        TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX latest_file_runs_by_run ON latest_file_runs (run_id);

CREATE TABLE file_dismissals (
    file          TEXT NOT NULL, -- the absolute path of a journey or a skill
    suggestion    TEXT NOT NULL,
    PRIMARY KEY (file, suggestion)
) STRICT;
