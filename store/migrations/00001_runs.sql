-- +goose Up
CREATE TABLE runs (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    file          TEXT NOT NULL,
    status        TEXT NOT NULL,
    reason        TEXT NOT NULL,
    started_at    INTEGER, -- Unix milliseconds; NULL for a run that never started
    duration_ms   INTEGER NOT NULL,
    model_calls   INTEGER NOT NULL,
    model         TEXT NOT NULL,
    agent         TEXT NOT NULL,
    input_tokens  INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd      REAL NOT NULL,
    screenshot    TEXT NOT NULL,
    console_log   TEXT NOT NULL,
    network_log   TEXT NOT NULL
) STRICT;

CREATE TABLE steps (
    run_id        TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    text          TEXT NOT NULL,
    status        TEXT NOT NULL,
    source        TEXT NOT NULL,
    reason        TEXT NOT NULL,
    origin_file   TEXT NOT NULL,
    origin_line   INTEGER NOT NULL,
    origin_skill  TEXT NOT NULL,
    duration_ms   INTEGER NOT NULL,
    model_calls   INTEGER NOT NULL,
    input_tokens  INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd      REAL NOT NULL,
    healed        TEXT NOT NULL,
    miss          TEXT NOT NULL,
    suggestion    TEXT NOT NULL,
    evidence      TEXT NOT NULL, -- JSON, since it is only ever read with its step
    PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE recordings (
    journey       TEXT NOT NULL, -- the absolute path of its file, or a prefix and a name
    key           TEXT NOT NULL,
    step          TEXT NOT NULL,
    plan          TEXT NOT NULL, -- JSON
    healed        TEXT NOT NULL,
    literal       INTEGER NOT NULL,
    PRIMARY KEY (journey, key)
) STRICT;
